# SPDX-License-Identifier: GPL-2.0-only
"""How often a tool wakes an isolated CPU, by the ledger, and the memory that it takes."""

import json
import re

from bench import Table
from bench.tools import TOOLS, peak_mib, watch
from guest import Guest

CPU = 3
INTERVAL = 0.2
REFRESHES = 10


def measure(tools: list[str]) -> Table:
    table = Table("Wake-ups of an isolated CPU, and peak memory (emulated)",
                  ["a refresh", "start and exit", "MiB"])
    with Guest(cmdline="isolcpus=2,3 nohz_full=2,3") as guest:
        for tool in tools:
            before = guest.ledger_raw(CPU)[CPU]["sleeps"]
            ledger = watch(guest, tool, INTERVAL,
                           f"/opt/bin/ledger {INTERVAL * REFRESHES} {CPU}")
            running = json.loads(ledger)[str(CPU)]["sleeps"]
            # The kernel finishes a detach after the tool has gone.
            guest.run("sleep 0.5")
            total = guest.ledger_raw(CPU)[CPU]["sleeps"] - before
            table.rows.append([TOOLS[tool].title, f"{running / REFRESHES:.1f}",
                               f"{total - running:.0f}", peak_mib(guest)])
    return table


def measure_service() -> Table:
    table = Table("The memory of export, in MiB (emulated)", ["once started", "at its peak"])
    with Guest() as guest:
        for options in "", "--flight /tmp/flight", "--comm sleep":
            command = f"exec specctrl-top export --prometheus /tmp/metrics -i {INTERVAL} {options}"
            guest.run("rm -f /tmp/metrics")
            with guest.background(command) as service:
                status = guest.run("until [ -e /tmp/metrics ]; do sleep 0.1; done; "
                                   f"sleep {INTERVAL * REFRESHES}; cat /proc/{service.pid}/status")
            kib = dict(re.findall(r"(\w+):\s+(\d+) kB", status.out))
            table.rows.append([f"export {options}",
                               *(f"{int(kib[name]) / 1024:.1f}" for name in ("VmRSS", "VmHWM"))])
    return table
