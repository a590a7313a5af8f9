# SPDX-License-Identifier: GPL-2.0-only
"""ibrs_off.ko as built for each of the rig's kernels. A warning from objtool fails the build."""

import subprocess

import pytest

from ibrs_off_object import check_object
from matrix import KERNELS
from rig import BUILD, RIG


@pytest.mark.parametrize("kernel", KERNELS)
def test_nothing_unsafe_runs_with_ibrs_clear(kernel):
    subprocess.run([RIG / "build-modules", kernel], check=True)
    check_object(BUILD / "modules" / kernel / "module/ibrs_off.ko")
