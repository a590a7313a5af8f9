# SPDX-License-Identifier: GPL-2.0-only
"""Puts a composed recording on the screen, and reads figures back off it."""

import re
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator, Optional

from recordings import Load, Recording
from tmux import Terminal
from trees import TOOL

ROW = re.compile(r"^([▶> ]) +([\d.?-]+) [│|] *(\d+)", re.MULTILINE)


@contextmanager
def replay(recording: Recording, columns: int = 80, lines: int = 24, settings: str = "",
           options: str = "") -> Iterator[Terminal]:
    """Begins once the first report is up. `settings` are the environment's."""
    with tempfile.TemporaryDirectory() as folder:
        path = recording.write(Path(folder, "recording"))
        with Terminal(f"exec env TZ=UTC {settings} {TOOL} replay {path} {options}",
                      columns, lines) as terminal:
            terminal.wait("cores? (exposed|shared)|(thread|cgroup)s? in ")
            yield terminal


def exposures(text: str) -> dict[int, str]:
    """What each row says of its core, by the core's first CPU, from the top down."""
    return {int(cpu): exposed for _, exposed, cpu in ROW.findall(text)}


def selected(text: str) -> Optional[int]:
    return next((int(cpu) for cursor, _, cpu in ROW.findall(text) if cursor != " "), None)


def four_cores() -> Recording:
    """Exposed for 10%, 100%, 0 and 40%, and in another order by every other figure."""
    return Recording(cpus=8, max_cstate=1).run(1, {
        0: Load(busy=0.3, kernel=0.03, comm="postgres", entries=5000), 1: Load(busy=0.2),
        2: Load(busy=1, comm="l2fwd"),
        4: Load(busy=0.9, kernel=0.04, comm="ffmpeg", entries=700), 5: Load(busy=0.9),
        6: Load(busy=0.1, entries=90), 7: Load(busy=0.5, kernel=0.01, comm="cc1")})


def large_server() -> Recording:
    """576 CPUs, of which only 570 is exposed."""
    return Recording(cpus=576).run(1, {570: Load(busy=1, comm="l2fwd"), 571: Load()},
                                   others=Load(state="C6"))
