# SPDX-License-Identifier: GPL-2.0-only
"""An emulated Skylake with a working SPEC_CTRL; see Documentation/testing.rst."""

import os
from pathlib import Path

RIG = Path(__file__).resolve().parent
PROJECT = RIG.parents[1]
BUILD = PROJECT / "build"
_CACHES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CACHE = Path(os.environ.get("SPECCTRL_RIG_CACHE") or _CACHES / "specctrl-rig").resolve()


class RigError(Exception):
    """The rig could not do what was asked, or the guest's kernel complained."""
