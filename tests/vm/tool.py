# SPDX-License-Identifier: GPL-2.0-only
"""Running specctrl-top in a guest, beside the ledger."""

import json
import shlex
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Optional

from guest import Guest

Report = dict[str, Any]

CPUS = "/sys/devices/system/cpu"
ISOLATED = "isolcpus=2,3 nohz_full=2,3"
STEADY = "taskset -c 2 duty 1000 0"
PART_TIME = "taskset -c 2 duty 50000 50000"
# A pause of the emulator's during a tick passes for a stall.
PATIENT = "--stall 10s"
STATUSES = {"clear": 0, "at-risk": 1, "affected": 2, "unknown": 3}


def limit_latency(microseconds: int) -> str:
    """A shell command that takes a latency limit, for as long as its shell lives."""
    return f"exec 3>/dev/cpu_dma_latency; printf 0x{microseconds:08x} >&3"


def in_pid_namespace(script: str) -> str:
    """A shell command that runs the script as the first process of a new pid namespace."""
    return f"unshare -pf --mount-proc bash -c {shlex.quote(script)}"


def held(guest: Guest) -> float:
    """The share of its idle time for which CPU 3 has IBRS on, whether it sleeps or polls.

    A CPU that sleeps may keep its tick, which takes the emulator up to a tenth of the time. The
    kernel handles that with IBRS on, but it is not idle time.
    """
    row = guest.ledger(0.5, 3)[3]
    asleep = row["asleep_ibrs_on"] + row["asleep_ibrs_off"]
    return row["asleep_ibrs_on"] / asleep if asleep > 0.8 else row["ibrs_on"]


def observer(guest: Guest, wanted: bool) -> AbstractContextManager[None]:
    return guest.module("spec_ctrl_msrs") if wanted else nullcontext()


def parse(text: str) -> Report:
    """With its CPUs keyed by number."""
    report: Report = json.loads(text)
    report["cpus"] = {cpu["cpu"]: cpu for cpu in report["cpus"]}
    return report


def beside_ledger(guest: Guest, command: str = "sleep 2", options: str = "",
                  prefix: str = "") -> tuple[Report, dict[int, dict[str, float]]]:
    """The report and the ledger of CPUs 2 and 3, both over the life of a command."""
    result = guest.run(f"{prefix} specctrl-top --json {options} -- ledger 2 3 -- {command}")
    return parse(result.err), {int(cpu): row for cpu, row in json.loads(result.out).items()}


def load_beside_ledger(guest: Guest, load: str, script: str,
                       options: str) -> tuple[Report, dict[int, dict[str, float]]]:
    """As beside_ledger, with a load on CPU 2 for the script's life.

    The tool's interval is the longer, by the ledger's start and exit. CPU 2 is idle then, so
    both see the same time exposed, and the ledger's is given as a share of the tool's interval.
    """
    script = f"{load} 2>/dev/null & {script}; kill $! && {{ wait; }} 2>/dev/null"
    report, ledger = beside_ledger(guest, f"bash -c {shlex.quote(script)}", options)
    ledger[2]["exposed"] *= ledger[2]["seconds"] / report["seconds"]
    return report, ledger


def check(guest: Guest, options: str = "-c 2", user: Optional[str] = None) -> Report:
    """The report, once the exit status has been held to its verdict."""
    result = guest.run(f"specctrl-top check --json {options}", check=False, user=user)
    assert not result.err, result.err
    report = parse(result.out)
    assert result.status == STATUSES[report["verdict"]]
    return report


def named(items: list[Report], name: str) -> Report:
    """The one finding, cause, fix or note of that id."""
    found = [item for item in items if item["id"] == name]
    assert len(found) == 1, f"no single {name} in {items}"
    return found[0]


def ids(items: list[Report]) -> list[str]:
    return [item["id"] for item in items]
