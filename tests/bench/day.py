# SPDX-License-Identifier: GPL-2.0-only
"""Whole days of large machines, as tests/bench/day.c composes them: their size, and the time to
judge them."""

import json
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Callable

from bench import Table
from rig import BUILD
from tmux import Terminal
from trees import TOOL

DAY = 86400
PATIENCE = 600
DAYS = {
    "256 CPUs, plain": ("plain", 256, 0, 2),
    "256 CPUs, compact": ("compact", 256, 0, 2),
    "128 CPUs and 2,000 threads, flight": ("flight", 128, 2000, 15),
}


def _seconds(action: Callable[[], object]) -> str:
    start = time.monotonic()
    action()
    return f"{time.monotonic() - start:.2f}"


def _check(path: Path, *arguments: str) -> tuple[float, str, str]:
    """The hours that were judged, and the seconds that it took: by the clock, and of CPU time."""
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start, before = time.monotonic(), used()
    out = subprocess.run([TOOL, "check", "--json", path, *arguments], stdout=subprocess.PIPE).stdout
    return (json.loads(out)["seconds"] / 3600, f"{time.monotonic() - start:.2f}",
            f"{used() - before:.2f}")


def _column(path: Path, kind: str, cpus: int, threads: int, seconds: int) -> list[str]:
    intervals = DAY // seconds
    subprocess.run([BUILD / "bench/day", path, kind,
                    *map(str, (cpus, threads, seconds, intervals + 1))], check=True)
    size = sum(part.stat().st_size for part in path.parent.iterdir())
    hours, *whole = _check(path)
    stretch = _check(path, "--from", "12h", "--to", "12h10m")[1]
    with Terminal(f"exec {TOOL} replay {path}") as terminal:
        opening = _seconds(lambda: terminal.wait(f" \\d/{intervals} ", PATIENCE))
    return [f"{size / 2**20:,.0f}", f"{hours:.1f}", *whole, stretch, opening]


def measure() -> Table:
    table = Table("A whole day, on this machine", list(DAYS),
                  [["MiB"], ["hours kept"], ["check, s"], ["its CPU time, s"],
                   ["check of ten minutes, s"], ["the screen opens, s"]])
    for day in DAYS.values():
        with tempfile.TemporaryDirectory(prefix="specctrl-bench-") as name:
            for row, cell in zip(table.rows, _column(Path(name, "day"), *day)):
                row.append(cell)
    return table
