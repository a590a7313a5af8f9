# SPDX-License-Identifier: GPL-2.0-only
"""Reads the observer module's table in a guest, and sets up what the modules' tests share."""

import re
from contextlib import contextmanager
from typing import Iterator

from guest import Guest
from tool import CPUS

TABLE = "/sys/kernel/debug/x86/spec_ctrl_msrs"
# Twenty sleeps on CPU 3, each long enough for any state.
NAPS = "taskset -c 3 bash -c 'exec <> <(:); for i in {1..20}; do read -t 0.01 || :; done'"
REBUILD_ACPI_IDLE = "modprobe rebuild_acpi_idle && rmmod rebuild_acpi_idle"
LOOKS = 50
# The summary's lines that list CPUs.
EXPOSED = "Running beside a sibling that holds it"
MAYBE_EXPOSED = "Running beside a sibling that may hold it"
DRIFTED = "IBRS has drifted on or off"


class Table:
    def __init__(self, text: str) -> None:
        self.text = text
        comments = [line for line in text.splitlines() if line.startswith("#")]
        self.header = dict(re.findall(r"^# (\w[\w ]*): ?(.*)$", text, re.MULTILINE))
        self.summary = text.split("\n#\n")[2].replace("# ", "").splitlines()
        self.columns = comments[-1].split()[2:]
        self.rows = {int(cpu): dict(zip(self.columns, cells.split(), strict=True))
                     for cpu, cells in re.findall(r"^CPU  (\d+): (0x.*)$", text, re.MULTILINE)}
        assert len(comments) + len(self.rows) == len(text.splitlines()), text


def table(guest: Guest, suffix: str = "") -> Table:
    """Where the kernel has a file of our name, as RHEL's has, the table is beside it."""
    choose = f"file={TABLE}{suffix}; [ ! -e ${{file}}_idle ] || file+=_idle"
    return Table(guest.run(f'{choose}; echo "$(<$file)"').out)


def cells(row: dict[str, str], names: str) -> str:
    return " ".join(row[name] for name in names.split())


def table_with(guest: Guest, state: str, cpu: int = 3) -> Table:
    """The table, once a CPU is in this state: even an idle CPU is awake now and then."""
    for _ in range(LOOKS):
        found = table(guest)
        if found.rows[cpu]["now"] == state:
            return found
    raise AssertionError(f"CPU {cpu} is never in {state}: {found.rows[cpu]}")


def asleep(guest: Guest, state: str, cpu: int = 3) -> dict[str, str]:
    return table_with(guest, state, cpu).rows[cpu]


def counts_during(guest: Guest, command: str = NAPS, cpu: int = 3) -> dict[str, int]:
    """By how much each of a CPU's counts rises."""
    before = table(guest)
    guest.run(command)
    after = table(guest).rows[cpu]
    names = before.columns[before.columns.index("idle_entries"):]
    return {name: int(after[name]) - int(before.rows[cpu][name]) for name in names}


def summary_cpus(found: Table, label: str) -> set[int]:
    """The CPUs on that line of the summary; none if there is no such line."""
    ranges = re.findall(r"(\d+)(?:-(\d+))?", found.header.get(label, ""))
    return {cpu for first, last in ranges for cpu in range(int(first), int(last or first) + 1)}


@contextmanager
def setting(guest: Guest, path: str, during: object, after: object) -> Iterator[None]:
    write = f"set -e; for file in {path}; do echo %s >$file; done"
    guest.run(write % during)
    try:
        yield
    finally:
        guest.run(write % after)


@contextmanager
def only_state(guest: Guest, index: int, cpu: int = 3) -> Iterator[None]:
    """Leaves a CPU one idle state, and wakes it to go there."""
    with setting(guest, f"{CPUS}/cpu{cpu}/cpuidle/state[!{index}]/disable", 1, 0):
        guest.run(f"taskset -c {cpu} true")
        yield


@contextmanager
def offline(guest: Guest, cpu: int) -> Iterator[None]:
    with setting(guest, f"{CPUS}/cpu{cpu}/online", 0, 1):
        yield


def ledger_ibrs(guest: Guest, cpu: int = 3) -> str:
    """What the register of a CPU that is left alone really holds, in the table's words."""
    share = guest.ledger(0.3, cpu)[cpu]["ibrs_on"]
    return "on" if share > 0.8 else "off" if share < 0.2 else f"on for {share} of the time"
