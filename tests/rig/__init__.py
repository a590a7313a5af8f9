# SPDX-License-Identifier: GPL-2.0-only
"""An emulated Skylake with a working SPEC_CTRL; see Documentation/testing.rst."""

import os
from pathlib import Path

RIG = Path(__file__).resolve().parent
PROJECT = RIG.parents[1]
BUILD = PROJECT / "build"
CACHE = Path(os.environ.get("SPECCTRL_RIG_CACHE")
             or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "specctrl-rig")


class RigError(Exception):
    """The rig could not do what was asked, or the guest's kernel complained."""
