# SPDX-License-Identifier: GPL-2.0-only
"""The tool must build with json-c 0.14, which is what RHEL 9 has."""

import subprocess

from trees import TOOL


def test_no_function_is_newer_than_0_14():
    """Debian's json-c marks each symbol with the release that brought it."""
    symbols = subprocess.check_output(["nm", "-D", "--undefined-only", TOOL], text=True).split()
    used = [symbol for symbol in symbols if symbol.startswith("json_")]
    assert used and not [symbol for symbol in used if symbol.partition("@")[2] > "JSONC_0.14"]
