# SPDX-License-Identifier: GPL-2.0-only
"""Composes what a fix must know: who is pinned where, the machine's settings, and stalls."""

from typing import Any, Optional, Sequence

from recordings import SECOND, START_NS, Recording
from workloads import Object, actors_by_column, by_column, placements


def resident(actor: Object, affinity: str, **more: Any) -> Object:
    return {"actor": actor, "affinity": affinity, "nr_threads": 1, **more}


def survey(*residents: Object, rps: Sequence[Object] = (), roaming: str = "0-7",
           **more: Any) -> Object:
    """The argument `survey` of placements(), as root finds it on a machine with cgroup v2."""
    columns = by_column(residents)
    if residents:
        columns["actor"] = actors_by_column(columns["actor"])
    tables = {"residents": columns, "rps": by_column(rps)}
    return {"saw_everyone": True, "roaming": roaming, "has_unified_cpusets": True,
            "rt_runtime_us": 950000, "rt_period_us": 1000000, "nr_residents": len(residents),
            "nr_rps": len(rps), **{name: table for name, table in tables.items() if table}, **more}


def surveyed(*places: Object, found: Optional[Object] = None, **more: Any) -> Object:
    """As placements(), with a survey. A thread has the ordinary policy unless it names another."""
    return {"has_stalls": True, **placements(
        *[{**place, "actor": {"policy": "other", **place["actor"]}} for place in places],
        survey=found or survey(), **more)}


def in_group(cgroup: str, threads: int = 1, cpus: Optional[str] = None, **more: Any) -> Object:
    """More arguments of placed(), for a thread whose cgroup has so many and that cpuset."""
    return {"group": cgroup, "group_folder": f"/sys/fs/cgroup{cgroup}", "has_cpuset": True,
            "group_threads": threads, "group_processes": 1, "group_cpus": cpus or "",
            "limited_by": cgroup if cpus else "", **more}


def quota(cgroup: str, quota_us: int = 0, **more: Any) -> Object:
    return {"cgroup": cgroup, "folder": f"/sys/fs/cgroup{cgroup}", "quota_us": quota_us,
            "period_us": 100000, "was_reached": bool(quota_us), "weight": 100, **more}


def add_stalls(recording: Recording, cpu: int, *stalls: tuple[float, float]) -> Recording:
    """Makes stalls of the first row that waited. Each is given as its start and its length."""
    for line in recording.lines[1:]:
        if "sample" not in line:
            continue
        workload = line["sample"]["workload"]
        rows = workload["rows"]
        row = rows["measure"].index("waited")
        lengths = [round(length * SECOND) for _, length in stalls]
        counted = {"thread": rows["thread"][row], "cpu": cpu, "measure": "stalled", "actor": None,
                   "ns": sum(lengths), "slack_ns": 0, "count": len(stalls),
                   "longest_ns": max(lengths), "least_us": min(lengths) // 1000}
        nr_rows = workload["nr_rows"]
        for key, value in counted.items():
            rows.setdefault(key, [0] * nr_rows).append(value)
        rows["longest_ns"][row] = max(lengths)
        workload.update(nr_rows=nr_rows + 1, nr_stalls=len(stalls), has_stalls=True, stalls={
            "thread": rows["thread"][row], "cpu": cpu, "ns": lengths,
            "began_ns": [START_NS + round(start * SECOND) for start, _ in stalls],
            "behind": [{"actor": rows["actor"][row], "ns": lengths}]})
    return recording
