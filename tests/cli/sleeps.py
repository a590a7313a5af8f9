# SPDX-License-Identifier: GPL-2.0-only
"""Gives a composed recording the sleeps that --sleeps would have recorded."""

from dataclasses import dataclass
from typing import Any

from recordings import Load, Recording

C1, C1E, C6 = 1, 2, 3


@dataclass
class Sleeps:
    """Like sleeps of one CPU, in each interval."""

    count: int
    us: int
    from_us: int
    state: int = C1
    kind: str = "timer"
    name: str = "hrtimer_wakeup"
    comm: str = ""
    pid: int = 0
    irq: int = -1
    cpu: int = 3


def with_sleeps(recording: Recording, rows: list[Sleeps], **more: Any) -> Recording:
    def column(name: str) -> list[Any]:
        return [getattr(row, name) for row in rows]

    table = {"cpu": column("cpu"), "state": column("state"), "from_us": column("from_us"),
             "count": column("count"), "ns": [row.count * row.us * 1000 for row in rows],
             "waker": {"kind": column("kind"), "name": column("name"), "irq": column("irq"),
                       "thread": {"pid": column("pid"), "tid": column("pid"),
                                  "comm": column("comm")}}}
    for line in recording.lines:
        if "sample" in line:
            line["sample"]["sleeps"] = {"nr_rows": len(rows), "rows": table, **more}
    return recording


def beside_a_light_sleeper(intervals: int = 1, **options: Any) -> Recording:
    return Recording(**options).run(intervals, {2: Load(busy=1, comm="l2fwd"),
                                                3: Load(entries=2000)}, Load(state="C6"))


# C6 needs 600 us. Of 2,000 sleeps in 1 s, 1,800 are shorter, and 100 are longer but spent in C1E.
POLLED = [Sleeps(1500, 300, 200, comm="poller", pid=77),
          Sleeps(300, 550, 500, kind="irq", name="eth0-rx-3", irq=41),
          Sleeps(100, 650, 600, C6, comm="poller", pid=77),
          Sleeps(100, 3200, 2000, C1E, kind="thread", name="", comm="logger", pid=90)]
