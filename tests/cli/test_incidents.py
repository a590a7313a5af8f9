# SPDX-License-Identifier: GPL-2.0-only
"""Short episodes of a long run, the gate, and what the kernel's counters show of waiting."""

import csv
import json
import subprocess

import pytest

from recordings import WALL_NS, Load, Recording
from surveys import add_stalls
from trees import TOOL, run
from workloads import C1, GZIP, WORKER, actors_by_column, compose, thread

CRON = thread(300, "cron")
CACHE = thread(700, "cache")
BACKUP = thread(950, "backup")
NET_RX = {"kind": "irq", "name": "softirq/NET_RX", "irq": -1}
START = WALL_NS / 1e9

# Over a minute cron takes more from the worker than any incident does, and never enough to matter.
CALM = [(WORKER, 2, "beside", C1, 0.9), (WORKER, 2, "waited", CRON, 0.1)]
BEHIND_GZIP = [(WORKER, 2, "beside", C1, 0.2), (WORKER, 2, "waited", GZIP, 0.8)]


def run_of(*stretches, seconds=1):
    """Each stretch is a count of intervals and its rows, whose shares are of an interval."""
    options = {"cpus": 8, "mode": "eibrs", "max_cstate": None, "seconds": seconds}
    recording = compose({2: Load(1)}, [], intervals=sum(count for count, _ in stretches), **options)
    samples = (line["sample"] for line in recording.lines[3:] if "sample" in line)
    for count, rows in stretches:
        scaled = [(*row[:-1], row[-1] * seconds) for row in rows]
        workload = compose({}, scaled, **options).lines[-1]["sample"]["workload"]
        for _ in range(count):
            next(samples)["workload"] = workload
    return recording


def check(folder, recording, *arguments):
    path = recording.write(folder / "run")
    text, data = (run("check", path, *arguments, *view) for view in ([], ["--json"]))
    assert (text.stderr, text.returncode) == ("", data.returncode)
    return {**json.loads(data.stdout), "text": text.stdout, "status": text.returncode}


def incidents(result):
    return [(item["from"] - START, item["seconds"], item["comm"], item["finding"],
             item["culprit"].get("comm", item["culprit"].get("name")))
            for item in result["sharing"]]


@pytest.mark.parametrize("seconds", [0.25, 0.5, 1])
def test_one_noisy_second_makes_the_run_noisy_and_names_its_own_culprit(tmp_path, seconds):
    count = round(1 / seconds)
    result = check(tmp_path, run_of((40 * count, CALM), (count, BEHIND_GZIP), (80 * count, CALM),
                                    seconds=seconds))
    assert result["neighbours"] == "noisy"
    assert incidents(result) == [(40, 1, "worker-2", "run-queue", "gzip")]
    assert result["sharing"][0]["lost"] == 0.8
    assert [victim["pid"] for victim in result["victims"]] == [812]
    [finding] = result["findings"]
    assert [culprit["comm"] for culprit in finding["neighbours"]] == ["gzip"]
    first_line = result["text"].splitlines()[0]
    assert first_line.startswith("noisy:") and "behind gzip (pid 901)" in first_line
    assert "It lasted from" in result["text"]


def test_half_a_second_counts_only_if_its_second_does(tmp_path):
    slight = [(WORKER, 2, "beside", C1, 0.8), (WORKER, 2, "waited", GZIP, 0.2)]
    alone = [(WORKER, 2, "beside", C1, 1)]
    result = check(tmp_path, run_of((9, alone), (1, slight), (10, alone), seconds=0.5))
    assert (result["neighbours"], result["sharing"]) == ("quiet", [])
    result = check(tmp_path, run_of((9, alone), (2, slight), (9, alone), seconds=0.5))
    assert incidents(result) == [(4.5, 1, "worker-2", "run-queue", "gzip")]


def test_incidents_with_another_victim_or_culprit_stay_apart(tmp_path):
    interrupted = [(CACHE, 2, "beside", C1, 1), (CACHE, 2, "interrupted", NET_RX, 0.5)]
    behind_backup = [(WORKER, 2, "beside", C1, 0.5), (WORKER, 2, "waited", BACKUP, 0.5)]
    result = check(tmp_path, run_of((30, CALM), (2, BEHIND_GZIP), (2, CALM), (1, behind_backup),
                                    (20, [(CACHE, 2, "beside", C1, 1)]), (1, interrupted),
                                    (5, CALM), (1, BEHIND_GZIP), (60, CALM)))
    assert incidents(result) == [(30, 2, "worker-2", "run-queue", "gzip"),
                                 (34, 1, "worker-2", "run-queue", "backup"),
                                 (55, 1, "cache", "own-irq", "softirq/NET_RX"),
                                 (61, 1, "worker-2", "run-queue", "gzip")]
    assert {victim["comm"] for victim in result["victims"]} == {"server", "cache"}


def test_a_culprit_that_has_exited_is_no_victim(tmp_path):
    def sharing(job):
        return [(WORKER, 2, "beside", C1, 0.55), (WORKER, 2, "waited", job, 0.45),
                (job, 2, "beside", C1, 0.45), (job, 2, "waited", WORKER, 0.55)]

    result = check(tmp_path, run_of((30, CALM), (1, sharing(GZIP)),
                                    (1, sharing({**GZIP, "exited": True})), (60, CALM)))
    assert incidents(result) == [(30, 2, "worker-2", "run-queue", "gzip")]
    assert [victim["pid"] for victim in result["victims"]] == [812]


def test_past_the_limit_the_least_incidents_go_and_every_victim_stays(tmp_path):
    slight = [(CACHE, 2, "beside", C1, 0.7), (CACHE, 2, "waited", GZIP, 0.3)]
    jobs = [(1, [(WORKER, 2, "beside", C1, 0.2), (WORKER, 2, "waited", thread(pid, "job"), 0.8)])
            for pid in range(2000, 2110)]
    result = check(tmp_path, run_of((1, slight), *jobs))
    assert (len(result["sharing"]), result["sharing_dropped"]) == (100, 11)
    assert incidents(result)[0] == (0, 1, "cache", "run-queue", "gzip")


def stalled():
    rows = [(WORKER, 2, "beside", C1, 0.9), (WORKER, 2, "waited", GZIP, 0.005)]
    return add_stalls(compose({2: Load(1)}, rows, mode="eibrs"), 2, (0.5, 0.005))


@pytest.mark.parametrize("stall, status", [([], 0), (["--stall", "5ms"], 2),
                                           (["--stall", "5001us"], 0), (["--stall=0.004 s"], 2)])
def test_the_gate_fails_at_the_stall_that_was_asked_for(tmp_path, stall, status):
    assert check(tmp_path, stalled(), "--fail-on", "noisy", *stall)["status"] == status
    assert check(tmp_path, stalled(), *stall)["status"] == 0


def test_a_recording_keeps_its_own_stall(tmp_path):
    recording = stalled()
    recording.header["stall_ns"] = 5_000_000
    assert check(tmp_path, recording)["neighbours"] == "noisy"
    assert check(tmp_path, recording, "--stall", "6ms")["neighbours"] == "quiet"


def test_the_gate_does_not_pass_what_it_could_not_see(tmp_path):
    without_threads = Recording(mode="eibrs").run(2, {2: Load(1)})
    assert check(tmp_path, without_threads, "--fail-on", "noisy")["status"] == 3
    without_waits = compose({2: Load(1)}, CALM[:1], mode="eibrs", workload={"waits_unknown": True})
    assert check(tmp_path, without_waits, "--fail-on", "noisy")["status"] == 3


@pytest.mark.parametrize("script, status", [("", 2), ("exit 7", 7)])
def test_the_gate_fails_a_command_that_gave_0(script, status):
    crowd = f"for i in 1 2 3; do timeout 1.5 sh -c 'while :; do :; done' & done; wait; {script}"
    result = run("-S", "-i", "0.5", "--fail-on", "noisy", "--", "sh", "-c",
                 f"taskset -pc $(taskset -pc $$ | grep -o '[0-9]*$') $$; {crowd}")
    assert result.returncode == status, result.stderr


@pytest.mark.parametrize("arguments, words", [
    (["check", "--stall", "10"], "with its unit"), (["check", "--stall", "0,5ms"], "no comma"),
    (["check", "--stall", "0us"], "from 1us"), (["check", "--fail-on", "affected"], "takes noisy"),
    (["--fail-on", "noisy"], "needs -- COMMAND"), (["--per-thread"], "needs --csv")])
def test_bad_usage_names_its_cause(arguments, words):
    result = run(*arguments)
    assert result.returncode == 64 and words in result.stderr


def test_csv_has_a_row_for_each_thread(tmp_path):
    hostile = thread(901, '=1,"2')
    recording = run_of((2, [(WORKER, 2, "beside", C1, 0.2), (WORKER, 2, "waited", hostile, 0.8),
                            (hostile, 2, "beside", C1, 0.8)]))
    result = run("replay", recording.write(tmp_path / "run"), "--csv", "--per-thread")
    rows = list(csv.DictReader(result.stdout.splitlines()))
    assert [(row["tid"], row["comm"], float(row["ran"]), float(row["waited"]), row["cpus"])
            for row in rows] == [("901", '\'=1,"2', 0.8, 0, "2"),
                                 ("815", "worker-2", 0.2, 0.8, "2")] * 2
    assert (rows[1]["behind"], rows[1]["longest_stall"]) == ('\'=1,"2 (pid 901):0.800000', "")


def with_counters(run_delay_ms=None, pressure_ms=0):
    recording = Recording(mode="eibrs").run(1, {2: Load(1, comm="hog")})
    for count, line in enumerate(line for line in recording.lines if "sample" in line):
        if run_delay_ms:
            line["sample"]["cpus"].update(has_run_delay=True,
                                          run_delay_ms=[count * ms for ms in run_delay_ms])
        line["sample"]["pressure_ms"] = (count + 1) * pressure_ms
    return recording


@pytest.mark.parametrize("recording, scope, words", [
    (with_counters([0, 0, 750, 0]), [], "noisy:     Threads waited for CPU 2 for 75% of the time"),
    (with_counters([0, 0, 3000, 0]), [], "noisy:     On average 3.0 threads waited for CPU 2"),
    (with_counters([0, 0, 750, 0]), ["-c", "0"], "quiet:"),
    (with_counters([190] * 4), [], "quiet:"),
    (with_counters(pressure_ms=750), [], "noisy:     Threads waited for a CPU for 75%"),
    (with_counters(pressure_ms=750), ["-c", "0"], "quiet:")])
def test_without_a_workload_the_kernels_counters_tell_of_waiting(tmp_path, recording, scope, words):
    result = check(tmp_path, recording, *scope)
    assert result["text"].startswith(words)
    assert (result["verdict"], result["status"]) == ("clear", 0)


@pytest.mark.slow
def test_a_minute_of_4000_threads_that_all_wait_is_judged_in_100_mb(tmp_path):
    count = 4000
    threads = [thread(1000 + number, f"w{number}") for number in range(count)]
    rows = {"thread": [*range(count)] * 2, "cpu": [number % 256 for number in range(count)] * 2,
            "measure": ["beside"] * count + ["waited"] * count, "ns": 30_000_000,
            "actor": [(number + step) % count for step in (1, 256) for number in range(count)]}
    recording = compose(dict.fromkeys(range(256), Load(1)), [], intervals=121, cpus=256,
                        seconds=0.5, mode="eibrs", workload={
                            "nr_actors": count, "nr_rows": 2 * count,
                            "actors": actors_by_column(threads), "rows": rows})
    result = subprocess.run(["/usr/bin/time", "-f", "%M", TOOL, "check",
                             recording.write(tmp_path / "run")], capture_output=True, text=True)
    assert result.stdout.startswith("noisy:") and "3999 more threads" in result.stdout
    assert int(result.stderr) * 1024 < 100e6


@pytest.mark.parametrize("typed", ["Lamplighter", "lampligter", "lampligther", "lamp"])
def test_a_name_that_matches_nothing_is_told_first_with_names_like_it(tmp_path, typed):
    (tmp_path / "lamplighter").symlink_to("/bin/sleep")
    with subprocess.Popen([tmp_path / "lamplighter", "60"]) as process:
        result = run("check", "-i", "0.05", "--comm", typed)
        process.kill()
    first_line = result.stdout.splitlines()[0]
    assert first_line.startswith(f"unknown:   No thread matches --comm {typed}. Names like it:")
    assert "lamplighter" in first_line
