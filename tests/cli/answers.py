# SPDX-License-Identifier: GPL-2.0-only
"""Composed runs, each with the answer that it should get. Times are seconds since its start."""

from dataclasses import dataclass
from typing import Callable, Mapping, Optional

from recordings import Load, Recording
from workloads import C1, C6, GZIP, WORKER, compose, placed, placements, thread

DEEP = Load(state="C6")
FREE = {"limit_us": "any"}
HELD = {"limit_us": 2, "nr_holders": 1, "held_by": [{"pid": 701, "comm": "probe"}]}
ROUTER, CACHE = Load(1, comm="router"), Load(1, comm="cache", pid=333)


@dataclass
class Case:
    make: Callable[[], Recording]
    topic: str
    victim: Optional[str] = None
    course: Optional[str] = None
    times: tuple[Optional[int], Optional[int]] = (None, None)
    fix: Optional[str] = None
    cause: str = ""  # words that the page's first screen must have


def hold_the_limit(recording: Recording, intervals: int, loads: Mapping[int, Load]) -> Recording:
    recording.machine["dma"] = HELD
    recording.run(intervals, loads)
    recording.machine["dma"] = FREE
    return recording


def one_incident(quiet: int = 10) -> Recording:
    recording = Recording(cpus=8, seconds=10).run(6, {2: ROUTER}, DEEP)
    return hold_the_limit(recording, 30, {2: ROUTER}).run(quiet, {2: ROUTER}, DEEP)


def second_incident_goes_on() -> Recording:
    recording = one_incident()
    recording.machine["cpus"]["disabled"] = [0] * 7 + [8]
    return recording.run(12, {2: ROUTER, 6: CACHE, 7: Load()}, DEEP)


def incidents_overlap() -> Recording:
    """The second begins at 100 s, before the first ends."""
    recording = Recording(cpus=8, seconds=10).run(10, {2: ROUTER, 3: Load()}, DEEP)
    recording.run(20, {2: ROUTER, 3: Load(), 6: CACHE, 7: Load()}, DEEP)
    return recording.run(6, {2: ROUTER, 6: CACHE, 7: Load()}, DEEP)


def every_night(hours_after: int = 9) -> Recording:
    recording = Recording(seconds=3600)
    for hours in 3, 23, 23:
        hold_the_limit(recording.run(hours, {2: ROUTER}, DEEP), 1, {2: ROUTER})
    return recording.run(hours_after, {2: ROUTER}, DEEP)


def victim_changes() -> Recording:
    recording = Recording(seconds=10).run(36, {2: Load(1, comm="backup", pid=100)}, DEEP)
    return hold_the_limit(recording, 12, {2: Load(1, comm="trading", pid=200)})


def drift_healed() -> Recording:
    recording = Recording(mode="none", seconds=10).run(3, {2: ROUTER})
    recording.run(12, {2: Load(1, comm="router", drift=True)}).run(12, {2: ROUTER})
    recording.lines[-1]["sample"]["cpus"]["hardware"] = {"taken": True, "value": 0, "drifted": 0}
    return recording


def workload(beside: dict[str, object], mode: str = "eibrs") -> Recording:
    sibling = Load(1) if beside is GZIP else Load() if beside is C1 else DEEP
    return compose({2: Load(1), 3: sibling}, [(WORKER, 2, "beside", beside, 1)], cpus=8, mode=mode,
                   max_cstate=None, intervals=5,
                   workload=placements(placed(WORKER, "2"), placed(GZIP, "0-7")))


def second_victim_goes_on() -> Recording:
    """worker-2 shares its core for four minutes. Two minutes later cache does, to the end."""
    cache = thread(333, "cache")
    places = placements(placed(WORKER, "2"), placed(GZIP, "0-7"), placed(cache, "6"))
    recording, tables = Recording(cpus=8, mode="eibrs", seconds=1), []
    for seconds, crowded in (240, 2), (120, None), (90, 6):
        loads = {2: ROUTER, 6: CACHE, **({crowded + 1: Load(1)} if crowded else {})}
        rows = [(who, cpu, "beside", GZIP if cpu == crowded else C6, 1)
                for who, cpu in [(WORKER, 2), (cache, 6)]]
        recording.run(seconds, loads, DEEP)
        one = compose(loads, rows, cpus=8, max_cstate=None, workload=places)
        tables += [one.lines[-1]["sample"]["workload"]] * seconds
    for line, table in zip(recording.lines[2:], tables[:1] + tables):
        line["sample"]["workload"] = table
    return recording


CASES = {
    "over": Case(one_incident, "ibrs", "router", "over", (60, 360), None, "by probe (pid 701)"),
    "second-goes-on": Case(second_incident_goes_on, "ibrs", "cache", "goes-on", (460, 580),
                           "allow-deep-state", "is disabled on CPU 7"),
    "overlap": Case(incidents_overlap, "ibrs", "cache", "goes-on", (100, 360), "ibrs-off-module"),
    "every-night": Case(every_night, "ibrs", "router", "recurs", (51 * 3600, 52 * 3600),
                        "ibrs-off-module", "It came 3 times"),
    "no-more-nights": Case(lambda: every_night(60), "ibrs", "router", "over",
                           (51 * 3600, 52 * 3600)),
    "victim-changes": Case(victim_changes, "ibrs", "trading", "goes-on", (360, 480),
                           "ibrs-off-module", "limited to 2 us"),
    "drift-healed": Case(drift_healed, "ibrs", "router", "paused", (30, 150), "upgrade-kernel",
                         "behind the kernel's back"),
    "at-risk": Case(lambda: Recording(max_cstate=1).run(3), "ibrs", fix="ibrs-off-module",
                    cause="max_cstate=1"),
    "healthy": Case(lambda: Recording().run(3, {2: ROUTER}, DEEP), "ibrs"),
    "shared-cores": Case(lambda: Recording(mode="eibrs").run(3, {2: ROUTER, 3: CACHE}),
                         "neighbours", "router", "goes-on", (0, 3), cause="--threads"),
    "quiet-workload": Case(lambda: workload(C6, "ibrs"), "neighbours"),
    "noisy-workload": Case(lambda: workload(GZIP), "neighbours", "worker-2", "goes-on", (0, 5),
                           "move-neighbour", "gzip (pid 901)"),
    "second-victim": Case(second_victim_goes_on, "neighbours", "cache", "goes-on", (360, 450),
                          "move-neighbour", "gzip (pid 901)"),
    "exposed-workload": Case(lambda: workload(C1, "ibrs"), "ibrs", "worker-2", "goes-on", (0, 5),
                             "ibrs-off-module"),
}
