# SPDX-License-Identifier: GPL-2.0-only
"""The habits of batch output: choosing columns, saying less, keeping time, and ending."""

import csv
import json
import os
import re
import signal
import subprocess
from contextlib import contextmanager

import pytest

from recordings import Load, Recording
from trees import TOOL, run


@pytest.fixture
def affected(tmp_path):
    recording = Recording(max_cstate=1).run(2, {2: Load(busy=1, comm="l2fwd")})
    return recording.write(tmp_path / "affected")


def replay(path, *options):
    result = run("replay", path, *options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.splitlines()


@contextmanager
def running(*options):
    with subprocess.Popen([TOOL, *options], stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True) as tool:
        try:
            yield tool
        finally:
            tool.kill()


def test_show_takes_ids_and_headings_in_any_case(affected):
    lines = replay(affected, "-q", "-n", "1", "--show", "CPU,exposed%", "--show", "thread")
    assert [line.split() for line in lines[:5]] == [
        ["CPU", "Exposed%", "Thread"], ["0", "0.0", "-"], ["1", "0.0", "-"],
        ["2", "100.0", "l2fwd"], ["3", "0.0", "-"]]


def test_hide_takes_columns_from_the_usual_ones(affected):
    usual = replay(affected, "-q")[0].split()
    assert replay(affected, "-q", "--hide", "busy,states")[0].split() == [
        heading for heading in usual if heading not in ("Busy%", "States")]


def test_hiding_every_column_leaves_the_verdict(affected):
    usual = ",".join(replay(affected, "-q")[0].split())
    assert [line[:9] for line in replay(affected, "-q", "--hide", usual)] == ["affected:"] * 2


def test_every_listed_column_can_be_shown_and_is_in_the_csv(affected):
    ids = replay(affected, "--csv")[0].split(",")[4:]
    listed = re.findall(r"^ *([a-z_]+) ", run("--list").stdout, re.MULTILINE)
    assert listed == ids and "exposed" in ids
    assert len(replay(affected, "-q", "--show", ",".join(ids))[0].split()) == len(ids)
    assert replay(affected, "--csv", "--show", "cpu,busy", "--hide", "busy")[0].endswith("ct,cpu")


def test_summary_and_quiet_say_less(affected):
    def kinds(*options):
        return [line.split()[0] for line in replay(affected, *options) if line]

    table = ["CPU", "0", "1", "2", "3", "affected:"]
    assert kinds() == ["legacy", *(table + ["fix:"]) * 2]
    assert kinds("-q") == table * 2
    assert kinds("-S") == ["legacy", "affected:", "affected:"]
    assert kinds("-S", "-q") == ["affected:", "affected:"]


@pytest.mark.parametrize("options", [[], ["--show", "busy,idle_entries,idle_rate,thread,pid,tid"]])
def test_columns_stay_where_they_are_whatever_is_in_them(tmp_path, options):
    recording = Recording().run(1).run(1, {
        2: Load(busy=1, kernel=1, comm="kworker/u1153:2-events_unbound", pid=4194303),
        3: Load(entries=123_456_789)}).plug(3, False).run(1)
    lines = replay(recording.write(tmp_path / "varied"), "-q", *options)
    headings = [line for line in lines if "Busy%" in line]
    assert len(headings) == 3 and len(set(headings)) == 1
    assert not [line for line in lines if line.endswith(" ")]


@pytest.mark.parametrize("name, cell", [
    ("=1+1", "'=1+1"), ("+1", "'+1"), ("-bash", "'-bash"), ("@SUM(A1)", "'@SUM(A1)"),
    ("  =1", "'  =1"), ("\t=1", "?=1"), ("\r=1", "?=1"), ('a,"=1"', 'a,"=1"'), ("a-b", "a-b"),
    # Where a spreadsheet splits at semicolons, a quote in mid-line protects nothing.
    ("a;=1", "a;'=1"), ('a;"=1', "a;'\"=1")])
def test_no_csv_cell_is_a_formula(tmp_path, name, cell):
    path = Recording().run(1, {2: Load(busy=1, comm=name)}).write(tmp_path / "named")
    assert list(csv.DictReader(replay(path, "--csv")))[2]["thread"] == cell


def test_no_escape_code_gets_into_a_table(tmp_path):
    path = Recording().run(1, {2: Load(busy=1, comm="\033[2J\x9b\n")}).write(tmp_path / "named")
    lines = replay(path)
    assert "?[2J???" in "".join(lines) and all(map(str.isprintable, lines))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_brings_a_last_report(number):
    with running("--json", "-i", "1") as tool:
        tool.stdout.readline()
        tool.send_signal(number)
        out, err = tool.communicate(timeout=30)
    assert (tool.returncode, err) == (0, "")
    assert 0 < json.loads(out.splitlines()[-1])["seconds"] < 1


def test_intervals_do_not_drift():
    """Sleeping for an interval each time could never make up for a late one with a short one."""
    lines = run("--json", "-i", "0.05", "-n", "30").stdout.splitlines()
    seconds = [json.loads(line)["seconds"] for line in lines]
    assert len(seconds) == 30 and sum(seconds) >= 30 * 0.05 - 0.0001
    assert min(seconds) < 0.05


@pytest.mark.parametrize("option", ["-b", "--csv", "--json"])
def test_a_closed_pipe_ends_it_quietly(option):
    with running(option, "-i", "0.02") as tool:
        assert tool.stdout.readline()
        tool.stdout.close()
        assert (tool.wait(30), tool.stderr.read()) == (0, "")


def test_it_runs_on_the_housekeeping_cpus():
    cpu = max(os.sched_getaffinity(0))
    with running("-H", str(cpu), "-i", "0.05") as tool:
        tool.stdout.readline()
        assert os.sched_getaffinity(tool.pid) == {cpu}
    assert run("-H", "9000").returncode == 64
