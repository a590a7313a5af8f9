# SPDX-License-Identifier: GPL-2.0-only
"""The kernel's own log of a core, CPUs 2 and 3, summed by brute force: the truth about threads."""

import re
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Iterator, NamedTuple, Optional

from guest import Guest

TRACING = "/sys/kernel/tracing"
EVENTS = ("sched:sched_switch sched:sched_wakeup sched:sched_wakeup_new sched:sched_migrate_task "
          "power:cpu_idle workqueue:workqueue_execute_start "
          "irq:irq_handler_entry irq:irq_handler_exit irq:softirq_entry irq:softirq_exit "
          + " ".join(f"irq_vectors:{vector}_{end}" for end in ("entry", "exit") for vector in (
              "local_timer", "reschedule", "call_function", "call_function_single", "irq_work")))
# Wake-ups and migrations are logged on every CPU, as another may make them.
FILTERS = {"sched:sched_wakeup": "target_cpu >= 2", "sched:sched_wakeup_new": "target_cpu >= 2",
           "sched:sched_migrate_task": "orig_cpu >= 2 || dest_cpu >= 2"}
LINE = re.compile(r"-(\d+) +\[(\d+)\] \S+ +([\d.]+): (\w+): (.*)")
IDLE_EXIT = "4294967295"

# ("idle", None), ("thread", TID) or ("irq", NAME)
Activity = tuple[str, object]


@dataclass
class Times:
    """One thread's, in shares of the window; but waits and stalls are in seconds."""

    ran: float = 0
    waited: float = 0
    longest_wait: float = 0
    beside: dict[Activity, float] = field(default_factory=lambda: defaultdict(float))
    behind: dict[Activity, float] = field(default_factory=lambda: defaultdict(float))
    interrupts: dict[Activity, float] = field(default_factory=lambda: defaultdict(float))
    moves_while_waiting: int = 0
    # From when to when it waited, or was interrupted.
    stops: list[tuple[float, float]] = field(default_factory=list)

    def stop(self, since: float, until: float) -> None:
        if self.stops and self.stops[-1][1] == since:
            since = self.stops.pop()[0]
        self.stops.append((since, until))

    def stalls(self, gap: float = 0) -> list[tuple[float, float]]:
        """From when to when it made no progress, if a run of `gap` seconds counts as none."""
        joined: list[tuple[float, float]] = []
        for since, until in self.stops:
            if joined and since - joined[-1][1] <= gap:
                since = joined.pop()[0]
            joined.append((since, until))
        return joined


@dataclass
class _Wait:
    since: float
    cpu: int


@dataclass
class _Cpu:
    tid: int = 0
    idle: bool = True
    softirq: Optional[str] = None
    hardirq: Optional[str] = None

    def activity(self) -> Activity:
        if self.hardirq or self.softirq:
            return "irq", self.hardirq or self.softirq
        return ("idle", None) if self.idle else ("thread", self.tid)

    def rival(self) -> Activity:
        """To a thread that waits, the way into idle and out of it is idle too."""
        return ("idle", None) if self.activity() == ("thread", 0) else self.activity()

    def follow(self, event: str, fields: dict[str, str]) -> None:
        if event == "sched_switch":
            self.tid, self.idle, self.softirq = int(fields["next_pid"]), False, None
        elif event == "cpu_idle":
            self.idle = fields["state"] != IDLE_EXIT
        elif event.startswith("softirq"):
            self.softirq = f"softirq/{fields['action']}" if event.endswith("entry") else None
        elif event.endswith("_entry"):
            self.hardirq = fields.get("name", event.removesuffix("_entry"))
        elif event.endswith("_exit"):
            self.hardirq = None


@contextmanager
def logging(guest: Guest, more_events: str = "") -> Iterator[None]:
    """The core must be idle when the block begins. More events are logged on every CPU."""
    filters = "".join(f"echo '{FILTERS.get(event, 'CPU >= 2')}' "
                      f">events/{event.replace(':', '/')}/filter; " for event in EVENTS.split())
    guest.run(f"set -e; cd {TRACING}; echo mono >trace_clock; {filters}echo 8192 >buffer_size_kb; "
              f"echo '{EVENTS} {more_events}' >set_event; echo 1 >tracing_on")
    try:
        yield
    finally:
        guest.run(f"cd {TRACING}; echo 0 >tracing_on; cat trace >/tmp/trace; "
                  "mv /tmp/trace /run/share; : >set_event; : >trace")


class Event(NamedTuple):
    tid: int
    cpu: int
    time: float
    name: str
    text: str


def events(guest: Guest) -> list[Event]:
    log = (guest.share / "trace").read_text()
    kept, written = re.findall(r"entries-written: (\d+)/(\d+)", log)[0]
    assert kept == written, "the log has overflowed"
    return [Event(int(tid), int(cpu), float(time), name, text)
            for tid, cpu, time, name, text in LINE.findall(log)]


def sum_log(guest: Guest, start: float, end: float, waits: bool = True) -> dict[int, Times]:
    """By TID, between two moments of the monotonic clock. A crowd's waits take minutes to sum."""
    times: dict[int, Times] = defaultdict(Times)
    cpus = {2: _Cpu(), 3: _Cpu()}
    waiting: dict[int, _Wait] = {}
    last = start

    def pass_time(now: float) -> None:
        if now <= last:
            return
        share = (now - last) / (end - start)
        for cpu, own in cpus.items():
            times[own.tid].ran += share
            times[own.tid].beside[cpus[cpu ^ 1].activity()] += share
            if own.activity()[0] == "irq":
                times[own.tid].interrupts[own.activity()] += share
                times[own.tid].stop(last, now)
        for tid, wait in waiting.items() if waits else ():
            times[tid].waited += share
            times[tid].behind[cpus[wait.cpu].rival()] += share
            times[tid].longest_wait = max(times[tid].longest_wait, now - wait.since)
            times[tid].stop(last, now)

    def migrate(tid: int, origin: int, destination: int, now: float) -> None:
        if destination not in cpus:
            waiting.pop(tid, None)
        elif tid in waiting or origin not in cpus:
            waiting.setdefault(tid, _Wait(now, destination)).cpu = destination
            times[tid].moves_while_waiting += now > start

    for _, cpu, now, event, text in events(guest):
        if now > end:
            break
        pass_time(now)
        last = max(last, now)
        fields = dict(re.findall(r"(\w+)=([^\s\]]+)", text))
        if event == "sched_switch":
            waiting.pop(int(fields["next_pid"]), None)
            if fields["prev_state"].startswith("R"):
                waiting[int(fields["prev_pid"])] = _Wait(now, cpu)
        elif event == "sched_migrate_task":
            migrate(int(fields["pid"]), int(fields["orig_cpu"]), int(fields["dest_cpu"]), now)
        elif event.startswith("sched_wakeup"):
            tid, target = int(fields["pid"]), int(fields["target_cpu"])
            if target in cpus and all(tid != own.tid for own in cpus.values()):
                waiting.setdefault(tid, _Wait(now, target))
        if cpu in cpus:
            cpus[cpu].follow(event, fields)
    pass_time(end)
    return times
