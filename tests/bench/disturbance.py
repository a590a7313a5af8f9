# SPDX-License-Identifier: GPL-2.0-only
"""How often a tool wakes an isolated CPU, by the ledger, and the memory that it takes."""

import json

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
