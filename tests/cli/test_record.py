# SPDX-License-Identifier: GPL-2.0-only
"""record, on the machine that runs the tests."""

import json
import os
import re
import resource
import signal
import socket
import subprocess
import time

import pytest

from rig import BUILD, PROJECT
from trees import TOOL, run

CPU = str(max(os.sched_getaffinity(0)))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


def samples(path):
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    return sum(line.startswith('{"sample"') and line.endswith("\n") for line in lines)


def intervals(path):
    result = run("replay", "--json", path)
    assert result.returncode == 0
    return len(result.stdout.splitlines())


@pytest.mark.parametrize("view", ["-b", "--json", "--csv", "-S", "--show=cpu,busy"])
def test_a_replay_prints_what_the_run_printed(path, view):
    live = run("record", "-o", path, "-i", "0.05", "-n", "3", "-c", CPU, "--threshold=33.3", view)
    assert live.returncode == 0 and live.stdout.count("\n") >= 3
    assert run("replay", path, view).stdout == live.stdout
    assert json.loads(path.read_text().splitlines()[0])["specctrl"]["threshold"] == 33.3 / 100


def test_a_command_keeps_its_status_and_its_secrets(path):
    live = run("record", "-o", path, "-i", "0.05", "--json", "--",
               "sh", "-c", "sleep 0.2; echo out; exit 7", "password=swordfish")
    assert (live.returncode, live.stdout) == (7, "out\n")
    assert run("replay", path, "--json").stdout == live.stderr
    assert samples(path) > 2 and "swordfish" not in path.read_text()
    assert f'"{socket.gethostname()}"' not in path.read_text()


def test_it_is_silent_and_describes_an_unchanged_machine_once(path):
    result = run("record", "-o", path, "-i", "0.02", "-n", "4")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert [list(json.loads(line))[-1] for line in path.read_text().splitlines()] == [
        "specctrl", "machine"] + ["sample"] * 5


def test_it_overwrites_only_when_told(path):
    path.write_text("evidence")
    refused = run("record", "-o", path, "--", "echo", "ran")
    assert (refused.returncode, refused.stdout) == (71, "") and "--force" in refused.stderr
    assert run("record", "-o", path, "--force", "-c", "9000").returncode == 64
    assert path.read_text() == "evidence"
    assert run("record", "-o", path, "--force", "-i", "0.01", "-n", "1").returncode == 0
    assert intervals(path) == 1


def test_a_command_that_cannot_run_leaves_no_file_in_the_way(path):
    assert run("record", "-o", path, "--", "/nonexistent").returncode == 127
    assert not path.exists()


@pytest.mark.parametrize("stop, status", [(signal.SIGKILL, -9), (signal.SIGTERM, 0)])
def test_every_complete_sample_outlives_a_signal(path, stop, status):
    with subprocess.Popen([TOOL, "record", "-o", path, "-i", "0.02", "-n", "3000"]) as record:
        while samples(path) < 4 and record.poll() is None:
            time.sleep(0.01)
        record.send_signal(stop)
    assert record.returncode == status
    assert intervals(path) == samples(path) - 1 >= 3


def test_every_complete_sample_outlives_a_full_file(path):
    assert run("record", "-o", path, "-i", "0.01", "-n", "5").returncode == 0
    size = path.stat().st_size
    result = run("record", "-o", path, "--force", "-i", "0.01",
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))
    assert result.returncode == 71 and f"its first {samples(path)} samples" in result.stderr
    assert intervals(path) in (samples(path) - 1, samples(path))


def test_a_full_file_does_not_abandon_the_command(path):
    result = run("record", "-o", path, "-i", "0.01", "--", "sh", "-c", "sleep 0.5; exit 7",
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    assert result.returncode == 7 and result.stderr.count("File too large") == 1


def test_it_streams_to_a_pipe_and_ends_with_it():
    result = subprocess.run(["bash", "-o", "pipefail", "-c",
                             '"$0" record -o - -i 0.02 | "$0" replay - --json -n 2', TOOL],
                            capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout.count("\n"), result.stderr) == (0, 2, "")


@pytest.mark.parametrize("arguments, status, words", [
    ("record", 64, "needs -o FILE"),
    ("record -o - --json", 64, "no room for reports"),
    ("record -o - -- true", 64, "no room for the command's output"),
    ("record -o /dev/null -n 1 -- true", 64, "one report"),
    ("record -o /dev/full", 71, "No space left"),
    ("record -o /nonexistent/file", 71, "No such file"),
    ("replay", 64, "replay FILE"),
    ("replay file --hardware", 64, "does not take --hardware"),
    ("diff one", 64, "diff BEFORE AFTER"),
    ("diff - -", 64, "only one"),
])
def test_mistakes_get_one_line(arguments, status, words):
    result = run(*arguments.split())
    assert (result.returncode, result.stdout) == (status, "")
    assert words in result.stderr and result.stderr.count("\n") == 1


def test_every_member_of_a_recorded_struct_has_a_field():
    """The compiler's list of members, against the table that stands under each struct's name."""
    folder = "tools/specctrl-top/record"
    apart = {"machine": {"nr_cpus", "cpus", "saved"},
             "sample": {"machine", "cpus", "workload", "sleeps"},
             "recording_header": {"compact"}}
    _, *parts = re.split(r"#define OF struct (\w+)",
                         (PROJECT / folder / "fields.c").read_text())
    tables = dict(zip(parts[::2], parts[1::2]))
    layouts = subprocess.check_output(
        ["pahole", "-C", ",".join(tables), BUILD / folder / "reader.o"], text=True)
    structs = dict(re.findall(r"^struct (\w+) {(.*?)^}", layouts, re.M | re.S))
    assert set(structs) == set(tables)
    for name, body in structs.items():
        members = set(re.findall(r"(\w+)(?:\[\d+\])*; +/\*", body))
        carried = set(re.findall(r'[A-Z]\((?:"\w+", )?(\w+)', tables[name]))
        assert members and members - carried == apart.get(name, set()), name
