# SPDX-License-Identifier: GPL-2.0-only
"""A program that was written against release 0.1.0 keeps working."""

import csv
import json

import pytest

import released
from monitoring import read_metrics
from released import DATA, objects
from trees import SERVER, SPECTRE_V2, machine, run, write

# What the ledger showed of CPU 2 right after each recording was made.
EXPOSED = {"affected": 1, "unprivileged": 1, "ibrs-off-module": 0, "latency-holder": 1,
           "offline": 1}


def spellings(name):
    letter = [f"-{released.LETTERS[name]}"] if name in released.LETTERS else []
    return [*letter, f"--{name}"]


def assert_kept(old, new, path=""):
    """Fields may be added, and so may notes, causes and fixes."""
    if isinstance(old, dict):
        for key in old:
            assert key in new, f"{path}.{key}"
            if key not in released.PROSE:
                assert_kept(old[key], new[key], f"{path}.{key}")
    elif path.endswith((".notes", ".causes", ".fixes")):
        for item in old:
            same = [each for each in new if each["id"] == item["id"]]
            assert same, f"{path}: {item['id']}"
            # The release offered to kill the holder of a latency limit, which was wrong.
            # Its undo also left the files that keep a fix, which now have names of their own.
            if item.get("keep_command"):
                item = {**item, "keep_command": same[0]["keep_command"],
                        "undo_command": same[0]["undo_command"]}
            if not (item.get("command") or "").startswith("kill"):
                assert_kept(item, same[0], f"{path}[{item['id']}]")
    elif isinstance(old, list):
        assert len(old) == len(new), path
        for index, pair in enumerate(zip(old, new)):
            assert_kept(*pair, f"{path}[{index}]")
    else:
        assert new == (pytest.approx(old, abs=2e-4) if isinstance(old, float) else old), path


@pytest.mark.parametrize("command", released.OPTIONS, ids=lambda name: name or "top")
def test_every_spelling_of_an_option_is_taken(command):
    for name in released.OPTIONS[command].split():
        argument = [released.ARGUMENTS[name]] if name in released.ARGUMENTS else []
        for spelling in spellings(name):
            result = run(*command.split(), spelling, *argument, "--version")
            assert (result.returncode, result.stderr) == (0, ""), spelling


def test_the_exit_statuses(tmp_path):
    trees = {0: machine(), 1: machine(states=SERVER[:2], cmdline="intel_idle.max_cstate=1"),
             3: {**machine(), SPECTRE_V2: "Mitigation: Something new"}}
    for status, files in trees.items():
        assert run("check", "--root", write(tmp_path / str(status), files)).returncode == status
    assert run("--no-such-option").returncode == 64
    assert run("replay", tmp_path / "absent").returncode == 65
    assert run("-n", "1", "-i", "0.01", "-o", tmp_path / "absent/file").returncode == 71
    assert run("-o", "/dev/null", "--", "sh", "-c", "exit 7").returncode == 7
    assert run("--", tmp_path / "absent").returncode == 127


@pytest.mark.parametrize("name", EXPOSED)
def test_its_recordings_give_its_reports(name):
    result = run("replay", "--json", DATA / f"{name}.jsonl")
    assert (result.returncode, result.stderr) == (0, "")
    reports = [json.loads(line) for line in result.stdout.splitlines()]
    assert_kept(objects(f"{name}.reports"), reports)
    for report in reports:
        [victim] = [cpu for cpu in report["cpus"] if cpu["cpu"] == 2]
        assert victim["exposed_min"] - 0.02 <= EXPOSED[name] <= victim["exposed_max"] + 0.02


def assert_same_times(old, new):
    assert_kept({key: old[key] for key in ("verdict", "seconds", "cpus", "workload", "threads")},
                new)


@pytest.mark.parametrize("name", ["workload.jsonl", "untraced.jsonl", "threads.compact"])
def test_its_recordings_of_threads_give_its_figures(name):
    stem = name.partition(".")[0]
    for command, kept in ("replay", f"{stem}.reports"), ("check", f"{stem}.check"):
        result = run(command, "--json", DATA / name)
        reports = [json.loads(line) for line in result.stdout.splitlines()]
        assert (result.stderr, len(reports)) == ("", len(objects(kept)))
        for old, new in zip(objects(kept), reports):
            assert_same_times(old, new)
            assert new["neighbours"] == old["neighbours"]


def test_a_diff_of_workloads_keeps_its_fields():
    result = run("diff", "--json", DATA / "workload.jsonl", DATA / "threads.compact")
    assert released.fields(objects("workload.diff")) <= released.fields([json.loads(result.stdout)])


def test_csv_keeps_its_columns_and_their_places():
    old = list(csv.reader((DATA / "affected.csv").read_text().splitlines()))
    new = list(csv.reader(run("replay", "--csv", DATA / "affected.jsonl").stdout.splitlines()))
    assert [row[:len(old[0])] for row in new] == old


def test_diff_keeps_its_fields():
    result = run("diff", "--json", "-c", "2", DATA / "affected.jsonl",
                 DATA / "ibrs-off-module.jsonl")
    assert_kept(objects("diff.json")[0], json.loads(result.stdout))


def test_metrics_keep_their_names_and_types(tmp_path):
    def types(path):
        return {line for line in path.read_text().splitlines() if line.startswith("# TYPE")}

    run("export", "--prometheus", tmp_path / "m", "-i", "0.01", "-n", "1", "--per-cpu", check=True)
    # These need a finding, or a reading of the register; tests/vm/test_recordings.py has both.
    occasional = {f"# TYPE specctrl_{name} gauge" for name in ("finding", "cause", "drifted_cpus")}
    assert types(DATA / "specctrl.prom") - occasional <= types(tmp_path / "m")
    choices = [series for series in read_metrics((DATA / "specctrl.prom").read_text())
               if series.startswith(("specctrl_verdict", "specctrl_mode", "specctrl_source"))]
    assert set(choices) <= set(read_metrics((tmp_path / "m").read_text()))
