# SPDX-License-Identifier: GPL-2.0-only
"""A long recording of 256 busy CPUs: its size, and the time to judge it and to seek in it."""

import subprocess
import tempfile
import time
from pathlib import Path
from typing import Callable

from bench import Table
from rig import BUILD
from tmux import Terminal
from trees import TOOL

INTERVALS = 4320
PATIENCE = 600


def _seconds(action: Callable[[], object]) -> str:
    start = time.monotonic()
    action()
    return f"{time.monotonic() - start:.2f}"


def _column(path: Path, kind: str) -> list[str]:
    subprocess.run([BUILD / "bench/day", path, kind, str(INTERVALS + 1)], check=True)
    verdict = _seconds(lambda: subprocess.run([TOOL, "check", path], stdout=subprocess.DEVNULL))
    with Terminal(f"exec {TOOL} replay {path}") as terminal:
        def seek() -> None:
            terminal.press("]")
            terminal.wait(f" 43\\d/{INTERVALS} ", PATIENCE)

        opening = _seconds(lambda: terminal.wait(f" \\d/{INTERVALS} ", PATIENCE))
        return [f"{path.stat().st_size / 1e6:,.1f}", verdict, opening, _seconds(seek)]


def measure() -> Table:
    table = Table("A tenth of a day of 256 busy CPUs at 2 s, on this machine", ["plain", "compact"],
                  [["MB"], ["check, s"], ["the screen opens, s"], ["a seek, s"]])
    for kind in table.heads:
        with tempfile.TemporaryDirectory(prefix="specctrl-bench-") as name:
            for row, cell in zip(table.rows, _column(Path(name, "day"), kind)):
                row.append(cell)
    return table
