# SPDX-License-Identifier: GPL-2.0-only
"""replay, on composed recordings and on one of each format: whole, cut short and damaged."""

import json
import subprocess
from pathlib import Path

import pytest

from recordings import Load, Recording
from trees import TOOL, ids, run

DATA = Path(__file__).parent / "data"
VICTIM = {2: Load(busy=0.75, comm="l2fwd"), 3: Load(busy=0.25)}


def reports(path, *arguments):
    result = run("replay", "--json", path, *arguments)
    assert (result.returncode, result.stderr) == (0, "")
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


def test_each_interval_is_judged_on_the_machine_of_its_time(path):
    recording = Recording().run(1, VICTIM).run(1, {2: Load(busy=1), 3: Load(state="C6")})
    recording.plug(3, False).run(2, {2: Load(busy=1)}).run(1, {2: Load(busy=0.5, drift=True)})
    first, deep, _, offline, drifted = reports(recording.write(path))
    assert (first["verdict"], first["cpus"][2]["exposed"]) == ("affected", 0.5)
    assert (first["cpus"][2]["thread"], first["time"]) == ("l2fwd", 1_700_000_001)
    assert (deep["verdict"], deep["cpus"][3]["idle_ibrs_off"]) == ("clear", 1)
    assert (offline["verdict"], offline["cpus"][3]["online"]) == ("clear", False)
    assert ids(drifted["findings"]) == ["msr-drift"]


def test_format_1_reads_as_it_always_did():
    """Composed, and never to be made again: CPU 2 runs for 0.75 and then 1, CPU 3 for 0.25."""
    first, second = reports(DATA / "format-1.jsonl")
    assert (first["verdict"], first["mode"], first["seconds"]) == ("affected", "ibrs", 1)
    assert ids(first["findings"][0]["causes"]) == ["max-cstate"]
    assert (first["cpus"][2]["exposed"], first["cpus"][2]["thread"]) == (0.5, "l2fwd")
    assert "msr-drift" in ids(second["findings"]) and not second["cpus"][1]["online"]


def test_the_header_gives_the_scope_and_options_override_it(path):
    recording = Recording(cpus=8, threshold=0.6).run(3, VICTIM)
    recording.header["cpus"] = "2,4"
    recording.write(path)
    assert [cpu["cpu"] for cpu in reports(path)[0]["cpus"]] == [2, 3, 4, 5]
    assert [report["verdict"] for report in reports(path, "-n", "2")] == ["clear"] * 2
    assert reports(path, "--threshold", "50")[0]["verdict"] == "affected"
    assert reports(path, "--threshold", "50", "-c", "3")[0]["verdict"] == "clear"

    for cpu, words in ("0", "recorded with -c 2,4"), ("8", "there is no CPU 8"):
        result = run("replay", path, "-c", cpu)
        assert result.returncode == 64 and words in result.stderr


def test_a_command_gives_one_report(path):
    Recording(command=True).run(1, {2: Load(busy=1)}).run(3).write(path)
    report, = reports(path)
    assert (report["seconds"], report["cpus"][2]["exposed"]) == (4, 0.25)
    assert run("replay", path, "-n", "1").returncode == 64


@pytest.mark.parametrize("change", [
    lambda text: "\ufeff" + text,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: "\n" + text.replace("\n", " \n\n"),
    lambda text: text.rstrip(),
    lambda text: "".join(json.dumps(json.loads(line), sort_keys=True) + "\n"
                         for line in text.splitlines()),
    lambda text: text.replace('"watched"', '"newer":{"field":[1]},"watched"'),
], ids=["bom", "crlf", "blank-lines", "no-last-newline", "reformatted", "new-field"])
def test_harmless_changes_read_the_same(path, change):
    recording = Recording().run(2, VICTIM)
    expected = reports(recording.write(path))
    assert [report["cpus"][2]["exposed"] for report in expected] == [0.5, 0.5]
    path.write_bytes(change(recording.text()).encode())
    assert reports(path) == expected


def test_a_pipe_reads_as_a_file_does(path):
    recording = Recording().run(2, VICTIM)
    piped = run("replay", "-", "--csv", input=recording.text())
    assert piped.stdout == run("replay", recording.write(path), "--csv").stdout != ""


def test_what_is_absent_is_unknown(path):
    recording = Recording().run(1, VICTIM)
    del recording.lines[1]["machine"]["mode"], recording.lines[-1]["sample"]["cpus"]["has_ticks"]
    report, = reports(recording.write(path))
    assert (report["mode"], report["verdict"]) == ("unknown", "unknown")
    assert report["cpus"][2]["busy"] is None


def test_no_control_code_reaches_the_terminal(path):
    Recording().run(1, {2: Load(busy=1, comm="\x1b[2Ja\n\u009b" + "x" * 99)}).write(path)
    assert reports(path)[0]["cpus"][2]["thread"] == "?[2Ja???".ljust(31, "x")


@pytest.mark.parametrize("tail", ["", "\0" * 4096], ids=["killed", "power-cut"])
@pytest.mark.parametrize("kept", [1, 11, 300, -2])
def test_a_cut_last_line_costs_only_itself(path, kept, tail):
    *whole, last = Recording().run(3, VICTIM).text().splitlines(keepends=True)
    path.write_text("".join(whole) + last[:kept] + tail)
    result = run("replay", "-S", "-q", path)
    assert (result.returncode, result.stdout.count("affected:")) == (0, 2)
    assert result.stderr == f"specctrl-top: {path}, line 6: cut short, and left out\n"


@pytest.mark.parametrize("line, where, value, words", [
    (1, "format", 4, "format 4 is newer"),
    (1, "format", "1", "not a recording"),
    (1, "specctrl.threshold", 5, "threshold should be a number from 0 to 1"),
    (1, "specctrl.cpus", "3-1", "cpus should be a list of CPUs"),
    (2, "machine.mode", "fast", "mode should be unknown, ibrs,"),
    (2, "machine.present", "0-99999", "present should be a list of CPUs"),
    (2, "machine.present", "0-7", "next_sibling has 4 values, and should have 8"),
    (2, "machine.online", "0-4", "CPU 4 online but not present"),
    (2, "machine.isolated", "9", "CPU 9 isolated but not present"),
    (2, "machine.nr_states", 11, "from 0 to 10"),
    (2, "machine.nr_states", 5, "no name for idle state 4"),
    (2, "machine.nr_states", 0, "no idle state"),
    (2, "machine.states", [None] * 12, "more than 11"),
    (2, "machine.dma.pids", "1; reboot", "process ids"),
    (2, "machine.cpus", None, "machine.cpus is missing"),
    (2, "machine.cpus.next_sibling", [1, 2, 1, 3], "impossible sibling, 1, for CPU 2"),
    (2, "machine.cpus.next_sibling", [1, 0, 3, 4], "impossible sibling, 4, for CPU 3"),
    (2, "machine.cpus.next_sibling", -1, "from 0 to"),
    (2, "machine.cpus.disabled", 2048, "from 0 to 2047"),
    (5, "sample", [], "sample should be an object"),
    (5, "sample.time_ns", 1, "no later than the one before"),
    (5, "sample.time_ns", 2**64, "time_ns should be a whole number"),
    (5, "sample.wall_ns", 1.5, "wall_ns should be a whole number"),
    (5, "sample.cpus.time_ns", 1, "no later on CPU 0"),
    (5, "sample.cpus.states", [], "fewer idle entries"),
    (5, "sample.cpus.idle_ticks", None, "sample.cpus.idle_ticks is missing"),
    (5, "sample.cpus.idle_ticks", [1, None, 1, 1], "not null"),
    (5, "sample.cpus.state", 12, "from -1 to 11"),
    (5, "sample.cpus.partner", 4, "impossible partner"),
    (5, "sample.cpus.traced", 1, "true or false"),
    (5, "sample.cpus.thread.pid", 2**31, "sample.cpus.thread.pid should be"),
    (5, "sample.cpus.thread.comm", 7, "a string"),
])
def test_a_wrong_value_is_named_with_its_line(path, line, where, value, words):
    recording = Recording().run(3, VICTIM)
    parent = recording.lines[line - 1]
    *parents, key = where.split(".")
    for name in parents:
        parent = parent[name]
    parent[key] = value
    result = run("replay", "--json", recording.write(path))
    assert result.returncode == 65 and result.stderr.count("\n") == 1
    assert f"{path}, line {line}: " in result.stderr and words in result.stderr
    assert len(result.stdout.splitlines()) == (line == 5)


@pytest.mark.parametrize("change, words", [
    (lambda lines: [], "is empty"),
    (lambda lines: lines[1:], "line 1: not a recording"),
    (lambda lines: lines[:3], "ends before its first interval"),
    (lambda lines: lines[:1] + lines[2:], "line 2: damaged: a sample comes before any machine"),
    (lambda lines: lines[:4] + lines[3:], "line 5: damaged: sample is no later"),
    (lambda lines: lines + lines, "line 6: a second recording"),
    (lambda lines: lines[:3] + [lines[3][:99] + b"\n"] + lines[4:], "line 4: damaged: not one"),
    (lambda lines: lines[:3] + [lines[3][:-1]] + lines[4:], "line 4: damaged: not one"),
    (lambda lines: lines[:3] + [lines[3][:-1] + b"\0"] + lines[4:], "line 4: damaged: not one"),
    (lambda lines: lines + [b"[" * 9999 + b"\n"], "line 6: damaged: not one"),
    (lambda lines: lines + [b"{}\n"], "line 6: damaged: neither"),
    (lambda lines: [b"".join(lines).decode().encode("utf-16")], "UTF-16"),
])
def test_wrong_lines_are_named(path, change, words):
    path.write_bytes(b"".join(change(Recording().run(2).text().encode().splitlines(True))))
    result = run("replay", path)
    assert result.returncode == 65 and words in result.stderr


def test_other_files_are_refused(path):
    path.write_text(run("--json", "-n", "1", "-i", "0.01").stdout)
    for name, words in [(path, "what --json prints"), (path.parent, "Is a directory"),
                        (path.with_suffix(".no"), "No such file"), ("/dev/zero", "line 1: longer")]:
        result = run("replay", name)
        assert result.returncode == 65 and words in result.stderr


@pytest.mark.slow
def test_memory_does_not_grow_with_length(path):
    def peak_kb(intervals):
        Recording(cpus=256).run(intervals, others=Load(busy=0.5)).write(path)
        with subprocess.Popen([TOOL, "replay", "--json", path], stdout=subprocess.PIPE) as replay:
            # A report is more than a pipe holds, so the last one keeps it alive.
            for _ in range(intervals - 1):
                replay.stdout.readline()
            status = Path(f"/proc/{replay.pid}/status").read_text()
            replay.stdout.read()
        return int(status.split("VmHWM:")[1].split()[0])

    # 200 more samples would be 6 MB as text, and 20 MB as structs.
    assert peak_kb(210) < peak_kb(10) + 2000


@pytest.mark.parametrize("machine, causes, first_fix", [
    ({"ibrs_off": True}, ["poll-state"], "disable-poll"),
    ({"max_cstate": 1}, ["max-cstate", "poll-state"], "ibrs-off-module")])
def test_every_idle_fix_for_a_sibling_that_polls_disables_poll(path, machine, causes, first_fix):
    recording = Recording(**machine).run(1, {2: Load(busy=1), 3: Load(busy=0.8, state="POLL")})
    [report] = reports(recording.write(path), "-c", "2")
    finding = report["findings"][0]
    assert (ids(finding["causes"]), finding["fixes"][0]["id"]) == (causes, first_fix)
    assert "20%" in finding["causes"][-1]["text"]
    *idle_fixes, other = finding["fixes"]
    assert (other["id"], other["command"]) == ("retbleed-stuff", None)
    for fix in idle_fixes:
        assert "echo 1 > /sys/devices/system/cpu/cpu3/cpuidle/state0/disable" in fix["command"]
        assert "echo 0 > /sys/devices/system/cpu/cpu3/cpuidle/state0/disable" in fix["undo_command"]
