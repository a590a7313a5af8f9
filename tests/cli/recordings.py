# SPDX-License-Identifier: GPL-2.0-only
"""Composes recordings of an imagined Skylake server, whose every figure follows by arithmetic.

    recording = Recording(cpus=4)
    recording.run(3, {2: Load(busy=1, comm="l2fwd")})      # CPU 3 idles in C1, and exposes it
    recording.run(3, {2: Load(busy=1), 3: Load(state="C6")})
    recording.write(path)

Siblings are neighbours: 0-1, 2-3 and so on. Each CPU runs at the start of an interval and
sleeps for the rest, so CPU a is exposed by CPU b for max(0, a.busy - b.busy) of it.
"""

import copy
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterable, Mapping, Optional

SECOND = 10**9
START_NS = 1000 * SECOND
WALL_NS = 1_700_000_000 * SECOND
RUNNING = 11
STATES = [("POLL", "poll_idle", 0, 0), ("C1", "intel_idle_irq", 2, 2),
          ("C1E", "intel_idle", 10, 20), ("C6", "intel_idle_ibrs", 133, 600)]
SPECTRE_V2 = {"ibrs": "Mitigation: IBRS", "eibrs": "Mitigation: Enhanced / Automatic IBRS",
              "none": "Mitigation: Retpolines"}


@dataclass
class Load:
    """What one CPU does in an interval."""

    busy: float = 0
    state: str = "C1"   # where it spends the rest
    entries: int = 10
    kernel: float = 0   # the part of the interval, out of `busy`, that is spent in the kernel
    comm: str = ""
    pid: int = 812
    drift: bool = False  # the register has IBRS on, and the cache has it off


def cpu_list(cpus: Iterable[int]) -> str:
    return ",".join(map(str, sorted(cpus)))


class Recording:
    """`header`, `machine` and `lines` are the format's own objects, and may be edited."""

    def __init__(self, cpus: int = 4, threads: int = 2, mode: str = "ibrs",
                 max_cstate: Optional[int] = None, ibrs_off: bool = False, seconds: float = 1,
                 **header: Any) -> None:
        self.cpus = range(cpus)
        self.threads = threads
        self.interval_ns = round(seconds * SECOND)
        self.header = {"interval_ns": self.interval_ns, "threshold": 0.05, **header}
        self.lines: list[dict[str, Any]] = [{"format": 1, "specctrl": self.header}]
        self.online = set(self.cpus)
        self.machine = self._describe(mode, max_cstate, ibrs_off)

        self._written: Optional[dict[str, Any]] = None
        self._elapsed_ns = 0
        self._ran_ns = {kind: [0] * cpus for kind in ("idle", "user", "kernel")}
        self._states = [{key: [0] * cpus for key in ("entries", "asleep_ns", "partner_ran_ns")}
                        for _ in self.machine["states"]]

    def _describe(self, mode: str, max_cstate: Optional[int], ibrs_off: bool) -> dict[str, Any]:
        boot = {name: {"given": True, "number": int(value), "typed": f"{name}={int(value)}"}
                for name, value in [("intel_idle.max_cstate", max_cstate),
                                    ("intel_idle.ibrs_off", ibrs_off)] if value}
        states = [{"name": name, "enter": "intel_idle_ibrs" if ibrs_off and latency else enter,
                   "latency_us": latency, "residency_us": residency, "mwait": latency > 0}
                  for name, enter, latency, residency in STATES[:(max_cstate or 9) + 1]]
        return {
            "live": True, "mode": mode, "spectre_v2": SPECTRE_V2.get(mode, ""), "model": 0x55,
            "guest": "no", "has_mwait": "yes", "boot": boot,
            "kernel": {"release": "6.12.0", "has_ibrs_off": "yes", "has_retbleed_stuff": "yes",
                       "ibrs_off": "yes" if ibrs_off else "no", "loads_modules": "yes"},
            "present": cpu_list(self.cpus), "online": cpu_list(self.online),
            "smt_control": "on" if self.threads > 1 else "notsupported",
            "driver": "intel_idle", "governor": "menu", "nr_states": len(states),
            "states": states, "dma": {"limit_us": "any"},
            "cpus": {"next_sibling": [self._sibling(cpu) for cpu in self.cpus], "paired": True,
                     "booted": "yes", "has_cpuidle": True, "resume_latency_us": "any",
                     "plug_id": [1] * len(self.cpus)},
        }

    def _sibling(self, cpu: int) -> int:
        return cpu - cpu % self.threads + (cpu + 1) % self.threads

    def plug(self, cpu: int, online: bool) -> "Recording":
        """Takes a CPU offline or brings it back, during the next interval."""
        (self.online.add if online else self.online.discard)(cpu)
        self.machine["online"] = cpu_list(self.online)
        self.machine["cpus"]["plug_id"][cpu] += 1
        return self

    def run(self, intervals: int = 1, loads: Optional[Mapping[int, Load]] = None,
            others: Load = Load()) -> "Recording":
        """Adds intervals, in which the CPUs that `loads` leaves out do as `others` says."""
        every = [(loads or {}).get(cpu, others) for cpu in self.cpus]
        if not self._written:
            self._sample(every)
        for _ in range(intervals):
            self._elapsed_ns += self.interval_ns
            for cpu in self.online:
                self._account(cpu, every[cpu], every[self._sibling(cpu)])
            self._sample(every)
        return self

    def _state(self, load: Load) -> int:
        return [state["name"] for state in self.machine["states"]].index(load.state)

    def _account(self, cpu: int, load: Load, sibling: Load) -> None:
        def ns(share: float) -> int:
            return round(share * self.interval_ns)

        self._ran_ns["idle"][cpu] += ns(1 - load.busy)
        self._ran_ns["user"][cpu] += ns(load.busy - load.kernel)
        self._ran_ns["kernel"][cpu] += ns(load.kernel)
        counts = self._states[self._state(load)]
        counts["entries"][cpu] += load.entries if load.busy < 1 else 0
        counts["asleep_ns"][cpu] += ns(1 - load.busy)
        if self._sibling(cpu) in self.online:
            counts["partner_ran_ns"][cpu] += ns(max(sibling.busy - load.busy, 0))

    def _sample(self, loads: list[Load]) -> None:
        if self.machine != self._written:
            self._written = copy.deepcopy(self.machine)
            self.lines.append({"machine": self._written})

        online = [cpu in self.online for cpu in self.cpus]
        drift = [int(load.drift) for load in loads]
        pids = [load.pid if load.comm else 0 for load in loads]
        cpus = {
            "watched": True, "traced": online, "has_ticks": online,
            "partner": [self._sibling(cpu) if self.threads == 2 else None for cpu in self.cpus],
            "time_ns": START_NS + self._elapsed_ns,
            "states": [{key: list(column) for key, column in counts.items()}
                       for counts in self._states],
            "state": [self._state(load) if load.busy < 1 else RUNNING for load in loads],
            **{f"{kind}_ticks": [ns * 100 // SECOND for ns in column]
               for kind, column in self._ran_ns.items()},
            "cache": 0, "entries": 0,
            "thread": {"pid": pids, "tid": pids, "comm": [load.comm for load in loads]},
        }
        if any(drift):
            cpus["hardware"] = {"taken": [load.drift for load in loads], "value": drift,
                                "drifted": drift}
        self.lines.append({"sample": {
            "time_ns": START_NS + self._elapsed_ns, "wall_ns": WALL_NS + self._elapsed_ns,
            "sysfs": {"on": True}, "bpf": {"on": True}, "cpus": cpus}})

    def text(self) -> str:
        return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in self.lines)

    def write(self, path: Path) -> Path:
        path.write_text(self.text())
        return path
