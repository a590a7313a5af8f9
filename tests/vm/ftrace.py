# SPDX-License-Identifier: GPL-2.0-only
"""The kernel's own log of a core, CPUs 2 and 3, summed by brute force: the truth about threads."""

import re
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Iterator, Optional

from guest import Guest

TRACING = "/sys/kernel/tracing"
EVENTS = ("sched:sched_switch sched:sched_wakeup sched:sched_wakeup_new power:cpu_idle "
          "irq:irq_handler_entry irq:irq_handler_exit irq:softirq_entry irq:softirq_exit "
          + " ".join(f"irq_vectors:{vector}_{end}" for end in ("entry", "exit") for vector in (
              "local_timer", "reschedule", "call_function", "call_function_single", "irq_work")))
LINE = re.compile(r"-(\d+) +\[(\d+)\] \S+ +([\d.]+): (\w+): (.*)")
IDLE_EXIT = "4294967295"

# ("idle", None), ("thread", TID) or ("irq", NAME)
Activity = tuple[str, object]


@dataclass
class Times:
    """One thread's, in shares of the window; but the longest wait is in seconds."""

    ran: float = 0
    waited: float = 0
    longest_wait: float = 0
    beside: dict[Activity, float] = field(default_factory=lambda: defaultdict(float))
    interrupts: dict[Activity, float] = field(default_factory=lambda: defaultdict(float))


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
def logging(guest: Guest) -> Iterator[None]:
    """The core must be idle when the block begins.

    Wake-ups are logged on every CPU, as a tickless CPU's timers fire on another.
    """
    filters = "".join(f"echo '{'target_cpu' if 'wakeup' in event else 'CPU'} >= 2' "
                      f">events/{event.replace(':', '/')}/filter; " for event in EVENTS.split())
    guest.run(f"set -e; cd {TRACING}; echo mono >trace_clock; {filters}"
              f"echo 8192 >buffer_size_kb; echo '{EVENTS}' >set_event; echo 1 >tracing_on")
    try:
        yield
    finally:
        guest.run(f"cd {TRACING}; echo 0 >tracing_on; cat trace >/tmp/trace; "
                  "mv /tmp/trace /run/share; : >set_event; : >trace")


def sum_log(guest: Guest, start: float, end: float) -> dict[int, Times]:
    """By TID, between two moments of the monotonic clock."""
    log = (guest.share / "trace").read_text()
    kept, written = re.findall(r"entries-written: (\d+)/(\d+)", log)[0]
    assert kept == written, "the log has overflowed"

    times: dict[int, Times] = defaultdict(Times)
    cpus = {2: _Cpu(), 3: _Cpu()}
    waiting: dict[int, float] = {}
    last = start

    def pass_time(now: float) -> None:
        share = max(now - last, 0) / (end - start)
        for cpu, own in cpus.items():
            times[own.tid].ran += share
            times[own.tid].beside[cpus[cpu ^ 1].activity()] += share
            if own.activity()[0] == "irq":
                times[own.tid].interrupts[own.activity()] += share
        for tid, since in waiting.items():
            times[tid].waited += share
            if share:
                times[tid].longest_wait = max(times[tid].longest_wait, now - since)

    for _, cpu, stamp, event, text in LINE.findall(log):
        now = float(stamp)
        if now > end:
            break
        pass_time(now)
        last = max(last, now)
        fields = dict(re.findall(r"(\w+)=([^\s\]]+)", text))
        if event == "sched_switch":
            waiting.pop(int(fields["next_pid"]), None)
            if fields["prev_state"].startswith("R"):
                waiting[int(fields["prev_pid"])] = now
        elif event.startswith("sched_wakeup"):
            if int(fields["target_cpu"]) in cpus and all(
                    int(fields["pid"]) != own.tid for own in cpus.values()):
                waiting.setdefault(int(fields["pid"]), now)
        if int(cpu) in cpus:
            cpus[int(cpu)].follow(event, fields)
    pass_time(end)
    return times
