# SPDX-License-Identifier: GPL-2.0-only
"""The kernel that `make qualify` was given, and how its scenarios take "I cannot tell"."""

import os
from typing import Sequence

import pytest

from guest import Guest

KERNEL = os.environ.get("SPECCTRL_KERNEL") or "6.12"


def needs(guest: Guest, test: str, option: str) -> None:
    if guest.run(test, check=False).status:
        pytest.skip(f"the kernel was built without {option}")


def expect(found: object, right: Sequence[object], unknown: object) -> None:
    if found == unknown:
        pytest.xfail(f"it cannot tell; the ledger says {right[0]}")
    assert found in right
