# SPDX-License-Identifier: GPL-2.0-only
"""Names beyond ASCII reach people whose terminals have them, and never reach programs."""

import json
import os
import subprocess
import sys

import pytest

from recordings import Load, Recording
from trees import TOOL


def output(*arguments, locale="C.UTF-8"):
    return subprocess.check_output([TOOL, *arguments], env={**os.environ, "LC_ALL": locale},
                                   encoding="utf-8")


def running(name, folder):
    return Recording().run(1, {2: Load(busy=1, comm=name)}).write(folder / "run")


@pytest.mark.parametrize("name, shown", [
    ("größe", "größe"), ("数据库", "数据库"), ("e\u0301", "e\u0301"), ("a\u202eb", "a???b"),
    ("a\u200bb", "a???b"), ("a\u2028b", "a???b"), ("\x9b1m", "??1m")])
def test_a_table_has_what_can_be_seen_and_its_columns_stay_in_line(tmp_path, name, shown):
    heading, _, _, row, *_ = output("replay", running(name, tmp_path), "-q", "--show",
                                    "thread,pid").splitlines()
    assert row.split() == [shown, "812"]
    assert len(row) + row.count("数") * 3 - row.count("\u0301") == len(heading)


@pytest.mark.parametrize("option, locale", [
    ("--json", "C.UTF-8"), ("--csv", "C.UTF-8"), ("-b", "C")])
def test_programs_and_plain_terminals_get_ascii(tmp_path, option, locale):
    text = output("replay", running("größe", tmp_path), option, locale=locale)
    assert text.isascii() and "gr????e" in text


def test_a_recording_is_ascii_and_keeps_the_name(tmp_path):
    program = ("import time; open('/proc/self/comm', 'wb').write(b'gr\\xc3\\xb6\\xc3\\x9fe'); "
               "time.sleep(0.5)")
    output("record", "-o", tmp_path / "run", "-i", "0.1", "--threads", "--", sys.executable, "-c",
           program, locale="C")
    text = (tmp_path / "run").read_text()
    assert text.isascii() and json.dumps("größe") in text
    assert "größe" in output("replay", tmp_path / "run")
