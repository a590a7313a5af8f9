# SPDX-License-Identifier: GPL-2.0-only
"""Runs the programs built from tests/unit, and reports each of their cases as a test."""

import functools
import re
import subprocess

import pytest

from rig import BUILD, PROJECT

SOURCES = sorted((PROJECT / "tests/unit").glob("test_*.c"))
CASES = [(source.stem, case) for source in SOURCES
         for case in re.findall(r"cmocka_unit_test\w*\(\s*(\w+)", source.read_text())]


@functools.cache
def run(program):
    return subprocess.run([BUILD / "tests/unit" / program], cwd=PROJECT, timeout=300, text=True,
                          errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


@pytest.mark.parametrize("program, case", CASES)
def test_case(program, case):
    if f"[       OK ] {case}\n" not in run(program).stdout:
        pytest.fail(run(program).stdout, pytrace=False)


@pytest.mark.parametrize("program", [source.stem for source in SOURCES])
def test_clean_exit(program):
    """A leak, for one, shows only after the last case."""
    assert run(program).returncode == 0, run(program).stdout
