# SPDX-License-Identifier: GPL-2.0-only
"""What release 0.1.0 showed to programs. Add to this for a later release, and change nothing.

The files in data/0.1.0 were written by that release in the rig, and are never made again.
"""

import json
from pathlib import Path
from typing import Any

DATA = Path(__file__).parent / "data/0.1.0"

_VIEWING = "count cpus threshold batch json csv output show hide list summary quiet"
_WATCHING = "interval cpus threshold hardware housekeeping"
OPTIONS = {
    "": f"{_VIEWING} {_WATCHING}",
    "check": f"{_WATCHING} pid root json output",
    "measure": "interval count cpus housekeeping metric json output",
    "record": f"{_VIEWING} {_WATCHING} force",
    "replay": _VIEWING,
    "diff": "cpus threshold json output",
    "export": f"{_WATCHING} count prometheus per-cpu",
}
LETTERS = {"interval": "i", "count": "n", "cpus": "c", "pid": "p", "housekeeping": "H",
           "batch": "b", "output": "o", "summary": "S", "quiet": "q", "help": "h", "version": "V"}
ARGUMENTS = {"interval": "0.5", "count": "3", "cpus": "0", "pid": "1", "threshold": "5",
             "housekeeping": "0", "root": "x", "metric": "x", "output": "x", "prometheus": "x",
             "show": "cpu", "hide": "cpu"}

CPU_FILES = {"age", "cached", "drift", "hardware", "idle_entries", "idle_entries_ibrs", "now",
             "siblings"}
IBRS_OFF_PARAMETERS = {"enabled", "cpus", "states", "changes"}

# These are for people, and their words may change.
PROSE = {"summary", "text", "victim_text", "holder_text", "price", "undo"}


def objects(name: str) -> list[Any]:
    return [json.loads(line) for line in (DATA / name).read_text().splitlines()]


def fields(value: Any, path: str = "") -> set[tuple[str, str]]:
    """The path and the type of each value that is not null."""
    if isinstance(value, dict):
        return {found for key, each in value.items() for found in fields(each, f"{path}.{key}")}
    if isinstance(value, list):
        return {found for each in value for found in fields(each, f"{path}[]")}
    return set() if value is None else {(path, type(value).__name__)}
