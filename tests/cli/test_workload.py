# SPDX-License-Identifier: GPL-2.0-only
"""A workload's verdict, figures and formats: from composed recordings, and on this machine."""

import json
import os
import sys

import pytest
from pytest import approx

from recordings import Load, Recording
from trees import run
from workloads import C1, C6, GZIP, HELPER, OTHER, POLL, TIMER, WORKER, compose, thread


@pytest.fixture
def replay(tmp_path):
    def report(recording, *options):
        result = run("replay", recording.write(tmp_path / "run"), "--json", *options)
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout)
    return report


def busy_core(**options):
    return compose({2: Load(0.9, comm="worker-2"), 3: Load(0.5, comm="gzip", pid=901)}, [
        (WORKER, 2, "beside", GZIP, 0.5), (WORKER, 2, "beside", C1, 0.4),
        (WORKER, 2, "interrupted", TIMER, 0.01), (WORKER, 2, "waited", 0.05),
        (WORKER, 2, "throttled", 0.02), (WORKER, 2, "longest-wait", 0.004),
        (HELPER, 0, "ran", 0), (GZIP, 3, "beside", WORKER, 0.5)], **options)


def test_every_field_of_a_thread(replay):
    report = replay(busy_core(command=True, intervals=3))
    assert (report["verdict"], report["neighbours"]) == ("affected", "noisy")
    assert report["threads"][0] == {
        "pid": 812, "tid": 815, "comm": "worker-2", "cgroup": "/system.slice/x.service",
        "tenant": None, "policy": None, "priority": None,
        "cpus": [2], "ran": 0.9, "ran_min": 0.9, "ran_max": 0.9, "waited": 0.05,
        "waited_min": 0.05, "waited_max": 0.05, "throttled": 0.02, "interrupted": 0.01,
        "longest_wait": 0.004, "longest_stall": None, "stall_count": None, "shared": 0.5,
        "shared_min": 0.5, "shared_max": 0.5, "exposed": 0.4, "exposed_min": 0.4,
        "exposed_max": 0.4,
        "behind": [{"kind": "unknown", "share": 0.03},
                   {"kind": "quota", "cgroup": None, "share": 0.02}],
        "beside": [{"kind": "thread", "pid": 901, "tid": 901, "comm": "gzip", "tenant": None,
                    "cgroup": "/user.slice", "policy": None, "priority": None, "share": 0.5},
                   {"kind": "idle", "state": "C1", "ibrs": "on", "share": 0.4}],
        "interrupts": [{"kind": "irq", "name": "local_timer", "irq": None, "share": 0.01}]}
    assert [report["workload"][key] for key in ("threads", "ran", "shared", "exposed")] == \
        [3, 1.4, 1.0, 0.4]
    assert [cpu["cpu"] for cpu in report["cpus"]] == [2, 3]
    assert "worker-2 (pid 812, thread 815)" in report["findings"][0]["victim_text"]


def test_the_table_of_threads(tmp_path):
    lines = run("replay", busy_core().write(tmp_path / "run"), "-b").stdout.splitlines()
    [row] = [line.split() for line in lines if line.split()[:2] == ["812", "815"]]
    assert " ".join(row) == ("812 815 worker-2 2 90.0 5.0 2.0 1.0 50.0 40.0 "
                             "unknown 60%, quota 40% gzip 56%, IBRS in C1 44%")
    assert "noisy: worker-2 (pid 812) shared its core for 56% of the time that it ran: the " \
        "workload's own gzip (pid 901) 56%. 1 more thread shared or waited too." \
        in [line.partition(" [")[0] for line in lines]


@pytest.mark.parametrize("rows, verdict", [
    pytest.param([(WORKER, 2, "ran", 0)], "at-risk", id="another's exposure"),
    pytest.param([(WORKER, 2, "beside", C1, 0.04)], "at-risk", id="hardly ran"),
    pytest.param([(WORKER, 2, "beside", C1, 0.01), (WORKER, 2, "beside", GZIP, 0.1)], "affected",
                 id="of its running time"),
    pytest.param([(WORKER, 2, "beside", C1, 0.01), (WORKER, 2, "beside", GZIP, 0.5)], "at-risk",
                 id="too little of its running time"),
    pytest.param([(WORKER, 2, "beside", C1, 0.03), (WORKER, 4, "beside", C1, 0.03),
                  (HELPER, 0, "beside", GZIP, 1), (GZIP, 1, "beside", HELPER, 1)], "affected",
                 id="one thread on two CPUs"),
    pytest.param([(WORKER, 2, "beside", C1, 0.03), (OTHER, 2, "beside", C1, 0.03),
                  (HELPER, 0, "beside", GZIP, 1), (GZIP, 1, "beside", HELPER, 1)], "affected",
                 id="two threads on one CPU"),
    pytest.param([(WORKER, 2, "beside", C1, 0.03), (OTHER, 4, "beside", C1, 0.03),
                  (HELPER, 0, "beside", GZIP, 1), (GZIP, 1, "beside", HELPER, 1)], "at-risk",
                 id="two threads on two CPUs"),
])
def test_whose_exposure_counts(replay, rows, verdict):
    loads = {0: Load(1), 1: Load(1), 2: Load(1, comm="stranger"), 3: Load(0.5), 4: Load(1)}
    report = replay(compose(loads, rows, cpus=6))
    assert (report["verdict"], report["findings"][0]["id"]) == (verdict, "idle-ibrs")
    assert "stranger" not in report["findings"][0]["victim_text"]


def test_a_sleeper_s_cpus_cast_no_doubt(replay):
    """CPU 1 has not been seen in a state that clears IBRS, and whether it may cannot be read."""
    def verdict(rows):
        recording = compose({2: Load(1), 3: Load(state="C6")}, rows, max_cstate=None,
                            workload={"pinned": "0,2"})
        recording.machine["cpus"]["unreadable"] = [0, 0b1000, 0, 0]
        recording.lines[1]["machine"] = recording.machine
        return replay(recording)["verdict"]

    assert verdict([(WORKER, 2, "beside", C6, 1), (HELPER, 0, "ran", 0)]) == "clear"
    assert verdict([(WORKER, 2, "beside", C6, 1), (HELPER, 0, "beside", GZIP, 0.01)]) == "unknown"


@pytest.mark.parametrize("rows, machine, neighbours", [
    ([(WORKER, 2, "beside", C1, 0.81), (WORKER, 2, "beside", GZIP, 0.19)], {}, "quiet"),
    ([(WORKER, 2, "beside", C1, 0.79), (WORKER, 2, "beside", POLL, 0.21)], {}, "noisy"),
    ([(WORKER, 2, "beside", C1, 0.8), (WORKER, 2, "waited", 0.2)], {}, "noisy"),
    ([(WORKER, 2, "beside", C1, 1), (HELPER, 0, "waited", 0.1)], {}, "noisy"),
    ([(WORKER, 2, "beside", C1, 1), (HELPER, 0, "beside", GZIP, 0.01)], {}, "quiet"),
    ([(WORKER, 2, "beside", C1, 1)], {"guest": "yes"}, "unknown"),
    ([], {}, "unknown"),
])
def test_neighbours_on_current_hardware(replay, rows, machine, neighbours):
    report = replay(compose({2: Load(1)}, rows, machine, mode="eibrs"))
    assert (report["verdict"], report["neighbours"]) == ("clear", neighbours)
    assert report["workload"]["exposed"] == 0


def test_a_workload_with_no_threads_is_not_clear(replay):
    report = replay(compose({}, [], max_cstate=None))
    assert report["verdict"] == "unknown" and "No thread" in report["summary"]


@pytest.mark.parametrize("cpu, allowed", [(2, ""), (-1, "2")])
def test_without_the_tracer_a_thread_has_its_part_of_the_cpu_s(replay, cpu, allowed):
    """CPU 2 was exposed for 0.6 and shared for 0.4. The thread missed 0.1 to 0.3 of its time."""
    report = replay(compose({2: Load(1), 3: Load(0.4)}, [(WORKER, cpu, "ran", (0.7, 0.9))],
                            workload={"untraced": "no-btf", "allowed": allowed}))
    assert [report["threads"][0][key] for key in (
        "ran", "exposed", "exposed_min", "exposed_max", "shared_min", "shared_max")] == \
        [None, None, 0.3, 0.6, 0.1, 0.4]
    assert report["verdict"] == "affected"
    assert "no-thread-tracer" in [note["id"] for note in report["notes"]]


def test_without_the_tracer_a_thread_that_roams_is_affected_if_all_its_cpus_are(replay):
    report = replay(compose({0: Load(0.5), 2: Load(0.5)}, [(WORKER, -1, "ran", 0.4)],
                            workload={"untraced": "denied", "allowed": "0-3"}))
    assert (report["verdict"], report["findings"][0]["cpus"]) == ("affected", [0, 2])


@pytest.mark.parametrize("options, tids", [
    ("-p 812", [815, 820]), ("-p 815", [815, 820]), ("--tid 815", [815]), ("--comm server", [815]),
    ("--comm helper --tid 901", [901, 820]), ("--cgroup /sys/fs/cgroup/user.slice/", [901]),
    ("--cgroup system.slice", [815, 820]), ("--cgroup /system", []), ("-c 3", [901]),
    ("--threads", [815, 901, 820]),
])
def test_a_replay_narrows_the_workload(replay, options, tids):
    assert [item["tid"] for item in replay(busy_core(), *options.split())["threads"]] == tids


def test_a_recording_without_threads_refuses_selectors(tmp_path):
    path = Recording().run().write(tmp_path / "run")
    for arguments in ("replay", path), ("diff", path, path):
        result = run(*arguments, "--comm", "gzip")
        assert result.returncode == 64 and "recorded without a workload" in result.stderr


def test_diff_judges_the_workload_and_not_its_cpu(tmp_path):
    """A stranger is exposed on the same CPU both times."""
    def side(name, beside):
        return compose({2: Load(1)}, [(WORKER, 2, "beside", beside, 0.5)],
                       max_cstate=None).write(tmp_path / name)

    result = json.loads(run("diff", side("a", C1), side("b", C6), "--json").stdout)
    assert result["outcome"] == "fixed" and result["after"]["workload"]["exposed"] == 0


def test_the_many_are_others_and_still_add_up(replay):
    rows = [(thread(1000 + i, "t"), 2, "beside", thread(5000 + i, "n"), (i + 1) * 1e-6)
            for i in range(1200)]
    report = replay(compose({2: Load(1), 3: Load(1)}, rows))
    workload = report["workload"]
    assert [item["tid"] for item in report["threads"]] == list(range(2199, 1199, -1))
    assert (workload["threads"], workload["other"]) == (1200, approx(200 * 201 / 2e6))
    assert len(workload["beside"]) == 11 and workload["beside"][0]["kind"] == "other"
    assert sum(part["share"] for part in workload["beside"]) == approx(1200 * 1201 / 2e6)


@pytest.mark.parametrize("column, value, words", [
    ("thread", 9, "not there"), ("actor", 9, "not there"), ("actor", None, "need an actor"),
    ("cpu", 4, "not present"), ("cpu", -1, "not present"), ("thread", 1, "no thread"),
    ("measure", "exposed", "should be ran"), ("ns", -1, "whole number"),
])
def test_a_damaged_row_is_refused(tmp_path, column, value, words):
    recording = compose({}, [(WORKER, 2, "beside", C1, 1)])
    recording.lines[-1]["sample"]["workload"]["rows"][column] = value
    result = run("replay", recording.write(tmp_path / "run"), "--json")
    assert result.returncode == 65 and "workload.rows" in result.stderr and words in result.stderr


@pytest.mark.parametrize("options, words", [
    ("--tid 2147483647", "no such thread"), ("--cgroup /no/such", "--cgroup /no/such: "),
    ("--pod no-such-pod", "--pod no-such-pod: "), ("--comm a " * 33, "32 times at most"),
])
def test_a_selector_of_nothing_is_refused(options, words):
    result = run("check", *options.split())
    assert result.returncode == 64 and words in result.stderr


def test_a_command_s_time_is_the_scheduler_s(tmp_path):
    """With or without the tracer, whichever this machine allows."""
    spin = "import time\nwhile time.process_time() < 0.3: pass\nprint(time.process_time())"
    result = run("--threads", "--json", "-i", "0.05", "-o", tmp_path / "report", "--",
                 "sh", "-c", f"{sys.executable} -c '{spin}'; true")
    report = json.loads((tmp_path / "report").read_text())
    least, most = (report["workload"][key] * report["seconds"] for key in ("ran_min", "ran_max"))
    # A hypervisor's steal time is ours, and not the scheduler's.
    assert 0.05 < least < report["seconds"] * 1.1 and most >= float(result.stdout) - 0.02
    assert report["threads"][0]["comm"].startswith("python")


def test_metrics_are_totals(tmp_path):
    path = tmp_path / "metrics"
    result = run("export", "--prometheus", path, "-p", str(os.getpid()), "-n", "2", "-i", "0.05")
    assert result.returncode == 0
    series = dict(line.rsplit(" ", 1) for line in path.read_text().splitlines()
                  if line.startswith(("specctrl_workload", "specctrl_neighbours")))
    assert int(series["specctrl_workload_threads"]) >= 2
    assert float(series["specctrl_workload_ran_max_seconds_total"]) > 0
    assert sum(int(series[f'specctrl_neighbours{{neighbours="{word}"}}'])
               for word in ("noisy", "quiet", "unknown")) == 1
    assert not [name for name in series if "tid=" in name or "pid=" in name]


@pytest.mark.parametrize("idle, state, kind", [("poll", 0, "poll"), ("halt", 1, "idle")])
def test_a_sibling_that_idles_with_no_driver(replay, idle, state, kind):
    """The tracepoint then calls polling state 0, and the default idle routine state 1."""
    recording = compose({2: Load(1)}, [(WORKER, 2, "beside", {"kind": "idle", "state": state}, 1)])
    for line in recording.lines:
        if "machine" in line:
            line["machine"].update(driver="none", nr_states=0, boot={
                "idle": {"given": True, "word": idle, "typed": f"idle={idle}"}})
            line["machine"]["cpus"]["has_cpuidle"] = False
    report = replay(recording)
    [worker] = report["threads"]
    assert (report["verdict"], worker["exposed"]) == ("affected", 1)
    assert (worker["beside"][0]["kind"], worker["shared"]) == (kind, idle == "poll")
