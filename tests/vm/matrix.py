# SPDX-License-Identifier: GPL-2.0-only
"""Divides a test's cases between `make test` and the full matrix of `make test-all`."""

from typing import Iterable

import pytest

KERNELS = ["6.1", "6.12", "5.10", "6.12-rt", "newest"]


def quick_among(cases: Iterable[object], *quick: object) -> list[object]:
    """Each case as one parameter; all but the quick ones belong to the full matrix."""
    return [pytest.param(case, marks=() if case in quick else pytest.mark.full) for case in cases]


def kernels(*quick: str) -> list[object]:
    return quick_among(KERNELS, *quick)
