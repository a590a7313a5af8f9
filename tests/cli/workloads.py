# SPDX-License-Identifier: GPL-2.0-only
"""Composes recordings that have a workload: its threads' times, and where they may run."""

from typing import Any, Mapping, Optional, Sequence

from recordings import SECOND, Load, Recording

Object = dict[str, Any]

C1, C6, POLL = ({"kind": "idle", "state": state} for state in (1, 3, 0))
TIMER = {"kind": "irq", "name": "local_timer", "irq": -1}
OTHER = {"kind": "other"}


def thread(pid: int, comm: str, tid: Optional[int] = None, **more: Any) -> Object:
    return {"kind": "thread", "pid": pid, "tid": tid or pid, "comm": comm, "process_comm": comm,
            "cgroup": "/system.slice/x.service", **more}


WORKER = thread(812, "worker-2", 815, process_comm="server")
HELPER = thread(820, "helper", parent=812)
GZIP = thread(901, "gzip", cgroup="/user.slice")


def by_column(objects: Sequence[Object]) -> Object:
    return {key: [item.get(key) for item in objects] for key in set().union(*objects)}


def actors_by_column(actors: Sequence[Object]) -> Object:
    columns = by_column(actors)
    ids = {key: columns.pop(key) for key in ("pid", "tid", "comm", "ssbd") if key in columns}
    if "tenant" in columns:
        columns["tenant"] = by_column([tenant or {} for tenant in columns["tenant"]])
    return {**columns, "thread": ids}


def placed(actor: Object, affinity: str, permitted: str = "0-7", **more: Any) -> Object:
    """Where a thread or an interrupt may run when the recording ends."""
    return {"actor": actor, "affinity": affinity, "permitted": permitted,
            "group_permitted": permitted, **more}


def placements(*places: Object, quotas: Sequence[Object] = (), nodes: Sequence[str] = (),
               **more: Any) -> Object:
    """The argument `workload` of compose(), for a recording that has what fixes need."""
    columns = by_column(places)
    for key in {"actor", "ssbd_from"} & {*columns}:
        items = [item or {} for item in columns[key]]
        columns[key] = actors_by_column(items) if key == "actor" else by_column(items)
    tables = {"list": columns, "quotas": by_column(quotas), "nodes": nodes and {"cpus": nodes}}
    return {"placements": {"count": len(places), "nr_quotas": len(quotas), "nr_nodes": len(nodes),
                           **{name: table for name, table in tables.items() if table}, **more}}


def compose(loads: Mapping[int, Load], rows: Sequence[Sequence[Any]],
            machine: Optional[Object] = None, intervals: int = 1,
            workload: Optional[Object] = None, **options: Any) -> Recording:
    """Each row is a thread, a CPU, a measure, perhaps an actor, and a share of each interval."""
    options.setdefault("max_cstate", 1)
    recording = Recording(**options)
    recording.machine.update(machine or {})
    recording.run(intervals, loads)
    actors: list[Object] = []
    stored = []

    def index(actor: Object) -> int:
        if actor not in actors:
            actors.append(actor)
        return actors.index(actor)

    for who, cpu, measure, *actor, share in rows:
        least, most = share if isinstance(share, tuple) else (share, share)
        stored.append({"thread": index(who), "cpu": cpu, "measure": measure,
                       "actor": index(*actor) if actor else None, "ns": round(least * SECOND),
                       "slack_ns": round((most - least) * SECOND)})
    for line in recording.lines[1:]:
        if "sample" in line:
            line["sample"]["workload"] = {
                "name": "--threads", "nr_actors": len(actors), "nr_rows": len(stored),
                **({"actors": actors_by_column(actors), "rows": by_column(stored)} if rows else {}),
                **(workload or {})}
    return recording
