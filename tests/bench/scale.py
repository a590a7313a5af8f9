# SPDX-License-Identifier: GPL-2.0-only
"""The CPU time that large machines take, from composed trees and recordings."""

import resource
import subprocess
import tempfile
from pathlib import Path
from typing import Union

import trees
from bench import Table
from recordings import Load, Recording
from rig import RigError

SIZES = (512, 5120)
RUNS = 5
REFRESHES = 10
FORMATS = ("--summary", "--batch", "--json", "--csv")
AT_RISK = 1


def _children_ms() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1000


def _least_ms(*arguments: Union[str, Path], status: int = 0) -> float:
    times = []
    for _ in range(RUNS):
        start = _children_ms()
        result = subprocess.run([trees.TOOL, *arguments], stdout=subprocess.DEVNULL)
        times.append(_children_ms() - start)
        if result.returncode != status:
            raise RigError(f"`{arguments[0]}` exited with {result.returncode}, not {status}")
    return min(times)


def _check_ms(folder: Path, cpus: int) -> float:
    files = trees.machine(cpus, cmdline="intel_idle.states_off=8")
    files.update({path: "1" for path in files if path.endswith("state3/disable")})
    return _least_ms("check", "--root", trees.write(folder / "tree", files), status=AT_RISK)


def _refresh_ms(folder: Path, cpus: int) -> list[float]:
    """Every core is exposed, which is the most work. The first refresh is left out."""
    loads = {cpu: Load(busy=0.9, comm="l2fwd", pid=1000 + cpu) for cpu in range(0, cpus, 2)}
    recording = Recording(cpus)
    short = recording.run(1, loads).write(folder / "short")
    long = recording.run(REFRESHES, loads).write(folder / "long")
    return [(_least_ms("replay", form, long) - _least_ms("replay", form, short)) / REFRESHES
            for form in FORMATS]


def measure() -> Table:
    table = Table("Milliseconds of CPU time, on this machine", [f"{n:,} CPUs" for n in SIZES],
                  [["check --root"], *([f"a refresh of replay {form}"] for form in FORMATS)])
    for cpus in SIZES:
        with tempfile.TemporaryDirectory(prefix="specctrl-bench-", dir="/dev/shm") as name:
            times = [_check_ms(Path(name), cpus), *_refresh_ms(Path(name), cpus)]
        for row, ms in zip(table.rows, times):
            row.append(f"{ms:.1f}")
    return table
