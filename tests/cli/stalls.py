# SPDX-License-Identifier: GPL-2.0-only
"""Composes recordings in which threads stall. Lengths and times are in milliseconds."""

from dataclasses import dataclass
from typing import Any, Sequence

from recordings import SECOND, START_NS, WALL_NS, Load, Recording
from workloads import C6, GZIP, WORKER, Object, actors_by_column, by_column, compose, thread

MS = SECOND // 1000
LOGSHIP = thread(902, "logship", policy="fifo", priority=60)
NIC = {"kind": "irq", "name": "eth0-rx-3", "irq": 41}

Parts = Sequence[tuple[Object, float]]


@dataclass
class Stall:
    at: float  # since the recording began, which was at 22:13:20 UTC
    behind: Parts
    sibling: Parts = ()
    who: Any = None  # WORKER
    cpu: int = 2

    @property
    def length(self) -> float:
        return sum(ms for _, ms in self.behind)


def _first(parts: Parts, length: float) -> Parts:
    cut = []
    for actor, ms in parts:
        cut.append((actor, min(ms, length)))
        length -= cut[-1][1]
    return [part for part in cut if part[1]]


def _interval(stalls: Sequence[Stall], start: float, end: float) -> Object:
    """The table of one sample, which has a stall as far as that had got."""
    actors = [WORKER, C6]

    def index(actor: Object) -> int:
        if actor not in actors:
            actors.append(actor)
        return actors.index(actor)

    def strip(strips: Sequence[Parts]) -> list[Object]:
        return [by_column([{"actor": index(parts[i][0]), "ns": round(parts[i][1] * MS)}
                           if i < len(parts) else {} for parts in strips])
                for i in range(max(map(len, strips)))]

    seen = [stall for stall in stalls if stall.at < end and stall.at + stall.length > start]
    rows = [{"thread": 0, "cpu": 2, "measure": "beside", "actor": 1, "ns": SECOND // 10}]
    stored = []
    for stall in seen:
        length = min(stall.length, end - stall.at)
        ns, ended = round(length * MS), length == stall.length
        place = {"thread": index(stall.who or WORKER), "cpu": stall.cpu}
        rows.append({**place, "measure": "waited", "actor": index(stall.behind[0][0]),
                     "ns": round((stall.at + length - max(stall.at, start)) * MS)})
        rows.append({**place, "measure": "stalled", "ns": ns * ended, "count": int(ended),
                     "longest_ns": ns, "least_us": ns // 1000})
        stored.append({**place, "began_ns": START_NS + round(stall.at * MS), "ns": ns,
                       "wall_ns": WALL_NS + round(stall.at * MS), "goes_on": not ended})
    table = {"nr_stalls": len(seen), "stalls": {**by_column(stored), **{
        name: strip([_first(getattr(stall, name), end - stall.at) for stall in seen])
        for name in ("behind", "sibling")}}} if seen else {}
    return {**table, "nr_actors": len(actors), "actors": actors_by_column(actors),
            "nr_rows": len(rows), "rows": by_column(rows)}


def samples(recording: Recording) -> list[Object]:
    """The workload of each interval."""
    return [line["sample"]["workload"] for line in recording.lines if "sample" in line][1:]


def stalling(*stalls: Stall, intervals: int = 1, **workload: Any) -> Recording:
    recording = compose({2: Load(1), 3: Load(0.5, "C6")}, [], intervals=intervals, cpus=8,
                        mode="eibrs", max_cstate=None, workload={"has_stalls": True, **workload})
    for second, table in enumerate(samples(recording)):
        table.update(_interval(stalls, 1000 * second, 1000 * (second + 1)))
    return recording


BURST = Stall(412, [(LOGSHIP, 50), (NIC, 10), (LOGSHIP, 40)], [(C6, 75), (GZIP, 25)])


def three_stalls() -> Recording:
    """One in each of the first three seconds, of four; the last is under --stall."""
    return stalling(BURST, Stall(1250, [(GZIP, 200)], who=thread(700, "logger"), cpu=4),
                    Stall(2500, [(NIC, 4)]), intervals=4)
