# SPDX-License-Identifier: GPL-2.0-only
"""Running make as a user does, and seeing what it left."""

import os
import subprocess
from pathlib import Path
from typing import Optional, Union

from rig import PROJECT

Word = Union[str, Path]


def output(*command: Word, cwd: Optional[Path] = None, **variables: str) -> str:
    """Of a command that must succeed, and that owes nothing to a make that runs the tests."""
    environment = {k: v for k, v in os.environ.items() if k not in ("MAKEFLAGS", "MAKELEVEL")}
    result = subprocess.run(command, cwd=cwd, env=environment | variables, text=True,
                            stdin=subprocess.DEVNULL, capture_output=True)
    assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]
    return result.stdout


def make(*arguments: Word, cwd: Path = PROJECT, **variables: str) -> str:
    return output("make", f"-j{os.cpu_count()}", *arguments, cwd=cwd, **variables)


def files_in(folder: Path) -> set[str]:
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}
