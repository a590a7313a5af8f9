# SPDX-License-Identifier: GPL-2.0-only
"""Usage errors, and `-- COMMAND`, on the machine that runs the tests."""

import csv
import json
import os
import signal
import subprocess

import pytest

from trees import TOOL, run

CPUS = sorted(os.sched_getaffinity(0))


@pytest.mark.parametrize("arguments, words", [
    ("--nonsense", "unknown option --nonsense"),
    ("-Z", "unknown option -Z"),
    ("-i", "-i needs SECONDS"),
    ("-i 0", "from 0.01"),
    ("-i nan", "not 'nan'"),
    ("-i 1,5", "not '1,5'"),
    ("-n 0", "1 or more"),
    ("-n -1", "1 or more"),
    ("-c 3-1", "a list of CPUs"),
    ("-c 9000", "there is no CPU 9000"),
    ("--threshold 101", "from 0 to 100"),
    ("--json --csv", "cannot be used together"),
    ("--json=yes", "takes no value"),
    ("--show nothing", "no column 'nothing'"),
    ("--force", "specctrl-top record"),
    ("check --csv", "check does not take --csv"),
    ("check recording extra", "does not expect 'extra'"),
    ("check -p 0", "a process id"),
    ("check -p 2147483647", "no such process"),
    ("measure", "one CPU"),
    ("measure -c 0 -n 2", "from 3"),
    ("measure -c 0 --metric x", "needs -- COMMAND"),
    ("measure -c 0 --metric ( -- true", "--metric '('"),
    ("--json check", "before the options"),
    ("sleep 1", "put -- before it"),
    ("--", "needs a command"),
    ("-n 2 -- true", "one report"),
])
def test_bad_usage_gets_one_line_and_64(arguments, words):
    result = run(*arguments.split())
    assert (result.returncode, result.stdout) == (64, "")
    assert words in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize("arguments, status", [("-n 1", 71), ("check", 3)])
@pytest.mark.parametrize("path", ["/dev/full", "/nonexistent/report"])
def test_output_that_cannot_be_written_is_a_failure(arguments, status, path):
    result = run(*arguments.split(), "-i", "0.05", "-o", path)
    assert result.returncode == status
    assert f"cannot write to {path}" in result.stderr


def test_output_that_is_no_terminal_is_a_table():
    result = run("-n", "2", "-i", "0.05")
    assert result.returncode == 0
    assert result.stdout.count("Exposed%") == 2 and "\033" not in result.stdout


def test_json_is_one_object_an_interval_with_the_promised_fields():
    lines = run("--json", "-n", "3", "-i", "0.1").stdout.splitlines()
    assert len(lines) == 3
    for report in map(json.loads, lines):
        assert report["format"] == 1 and report["sources"][0] == "sysfs"
        assert report.keys() >= {"seconds", "mode", "verdict", "findings", "cpus"}
        assert report["cpus"][0].keys() >= {
            "cpu", "online", "siblings", "spec_ctrl", "evidence", "busy", "idle_ibrs_on",
            "idle_ibrs_off", "idle_entries", "exposed", "exposed_min", "exposed_max", "states"}


def test_csv_has_one_header_and_a_row_for_each_cpu_and_interval():
    rows = list(csv.DictReader(run("--csv", "-n", "2", "-i", "0.1").stdout.splitlines()))
    cpus = [int(row["cpu"]) for row in rows]
    assert cpus[:len(cpus) // 2] == cpus[len(cpus) // 2:] and set(CPUS) <= set(cpus)
    assert all(None not in row and None not in row.values() for row in rows)


@pytest.mark.parametrize("script, status", [("exit 0", 0), ("exit 42", 42), ("kill -USR1 $$", 138),
                                            ("kill -PIPE $$", 141)])
def test_the_status_is_the_commands_and_the_report_goes_to_stderr(script, status):
    result = run("--json", "--", "sh", "-c", f"echo own; {script}")
    assert (result.returncode, result.stdout) == (status, "own\n")
    assert json.loads(result.stderr)["format"] == 1


def test_a_command_that_cannot_run_is_reported_as_by_a_shell(tmp_path):
    assert run("--", tmp_path / "absent").returncode == 127
    assert run("--", tmp_path).returncode == 126


def test_one_report_spans_the_commands_life(tmp_path):
    result = run("--json", "-i", "0.1", "-o", tmp_path / "report", "--", "sleep", "0.55")
    assert (result.returncode, result.stderr) == (0, "")
    assert json.loads((tmp_path / "report").read_text())["seconds"] >= 0.55


def test_the_command_gets_the_callers_cpus_and_no_descriptor_of_ours():
    script = "grep Cpus_allowed_list /proc/$$/status; ls /proc/$$/fd"
    plain = subprocess.run(["sh", "-c", script], capture_output=True, text=True).stdout
    assert run("-H", str(CPUS[-1]), "--", "sh", "-c", script).stdout == plain


def test_sigterm_is_passed_on_and_the_report_still_comes():
    with subprocess.Popen([TOOL, "--json", "--", "sh", "-c", "echo up; exec sleep 60"],
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as tool:
        assert tool.stdout.readline() == b"up\n"
        tool.terminate()
        assert json.loads(tool.communicate(timeout=30)[1])["format"] == 1
    assert tool.returncode == 128 + signal.SIGTERM
