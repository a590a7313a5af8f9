# SPDX-License-Identifier: GPL-2.0-only
"""check RECORDING: one verdict, and when things began and ended. Figures follow by arithmetic."""

import json
import os
import re
import shlex

import pytest
from pytest import approx

from recordings import SECOND, WALL_NS, Load, Recording
from test_changes import EXPOSED, FREE, HEALTHY, HELD
from tmux import Terminal
from trees import TOOL, ids, run
from workloads import C1, C6, GZIP, WORKER, compose

START = WALL_NS // SECOND  # 2023-11-14 22:13:20 UTC
SHARED = {2: Load(busy=1, comm="l2fwd"), 3: Load(busy=1, comm="gzip", pid=901)}
STATUSES = ["clear", "at-risk", "affected", "unknown"]


def in_zone(zone="UTC"):
    return {**os.environ, "TZ": zone}


def check(path, *arguments, zone="UTC"):
    result = run("check", path, "--json", *arguments, env=in_zone(zone))
    assert not result.stderr
    report = json.loads(result.stdout)
    assert result.returncode == STATUSES.index(report["verdict"])
    return report


def stretches(episodes):
    return [(episode.get("verdict"), episode["from"] - START, episode["to"] - START)
            for episode in episodes]


def incident(before, during, after, seconds=2):
    """A holder of the latency limit comes for some intervals, and goes."""
    recording = Recording(seconds=seconds).run(before, HEALTHY)
    recording.machine["dma"] = HELD
    recording.run(during, EXPOSED)
    recording.machine["dma"] = FREE
    return recording.run(after, HEALTHY)


@pytest.fixture(scope="module")
def day(tmp_path_factory):
    """A day at 40 s, with an incident from 03:10 to 03:20."""
    return incident(445, 15, 1700, seconds=40).write(tmp_path_factory.mktemp("day") / "day.jsonl")


@pytest.fixture
def judge(tmp_path):
    return lambda recording, *more: check(recording.write(tmp_path / "run.jsonl"), *more)


def test_ten_minutes_do_not_vanish_into_a_day(day):
    report = check(day)
    assert report["cpus"][2]["exposed"] == approx(600 / 86400, abs=1e-4)
    assert (report["verdict"], report["from"], report["seconds"]) == ("affected", START, 86400)
    assert stretches(report["episodes"]) == [("affected", 17800, 18400)]
    assert (report["episodes"][0]["comm"], report["episodes"][0]["share_min"]) == ("l2fwd", 1)
    (finding,) = report["findings"]
    assert (finding["over"], finding["fixes"]) == (True, [])
    assert ids(finding["causes"]) == ["dma-latency"]
    assert [(change["to"] - START, change["before"], change["after"])
            for change in report["changes"] if change["id"] == "latency-holders"] == [
        (17840, "none", "cyclictest"), (18440, "cyclictest", "none")]


def test_the_text_tells_what_changed_and_its_options_select_the_incident(day):
    text = run("check", day, env=in_zone()).stdout
    assert "It was affected for 10m of the 24h" in text
    told = re.search(r"^affected +2023-11-15 03:10:00 to 2023-11-15 03:20:00 .*\n"
                     r"  at start (.*)\n  at end +(.*)\n  select +(.*)", text, re.M)
    assert "none -> cyclictest" in told[1] and "cyclictest -> none" in told[2]

    report = check(day, *shlex.split(told[3]))
    assert (report["seconds"], report["cpus"][2]["exposed"]) == (600, 1)
    assert report["episodes"][0]["offset"] == 17800
    assert report["findings"][0]["fixes"]


@pytest.mark.parametrize("start, end, zone", [
    ("17800", "18400", "UTC"),
    ("+4h 56min 40s", " 5h6m40s\r", "UTC"),
    ("03:10", "3:20:00", "UTC"),
    ("04:10", "04:20", "CET-1"),
    ("2023-11-15 04:10", "04:20", "CET-1"),
    ("2023-11-15T03:10:00Z", "2023-11-15T05:20:00.000+02:00", "EST5"),
    ("2023-11-15 03:10:00 UTC", "2023-11-14 22:20:00 -0500", "CET-1"),
    (f"{START + 17800}.000", f"@{START + 18400}", "UTC"),
])
def test_times_as_people_type_them(day, start, end, zone):
    report = check(day, "--from", start, "--to", end, zone=zone)
    assert (report["from"], report["seconds"]) == (START + 17800, 600)


@pytest.mark.parametrize("arguments, seconds", [
    (["--to", "03:10"], 17800), (["--from", "03:20"], 68000),
    (["--from", "22:13", "--to", "2m"], 120),
    (["--from", "Tue 22:00", "--to", "22:15:20"], 120),
    (["--from", "23:00", "--to", "01:00"], 7200),
])
def test_the_rest_of_the_day_is_clear(day, arguments, seconds):
    report = check(day, *arguments)
    assert (report["verdict"], report["seconds"], report["episodes"]) == ("clear", seconds, [])


@pytest.mark.parametrize("arguments, error", [
    (["--from", "25h"], "begins at 2023-11-14 22:13:20 +0000, and lasts for 24h"),
    (["--from", "2h", "--to", "1h"], "--from must come before --to"),
    (["--root", "/"], "cannot be used with a recording"),
    (["--hardware"], "cannot be used with a recording"),
    *((["--to", text], "a time of day") for text in ("", "soon", "5m-", "1h30", "25:00", "nan",
                                                     "2023-02-30", "2023-11-15 03:10 CET")),
])
def test_bad_usage_names_its_cause(day, arguments, error):
    result = run("check", day, *arguments, env=in_zone())
    assert (result.returncode, result.stdout) == (64, "")
    assert error in result.stderr


def test_a_stretch_needs_a_recording():
    assert "none is named" in run("check", "--from", "5").stderr


@pytest.mark.parametrize("before", [0, 13, 29, 30, 44, 200])
@pytest.mark.parametrize("exposed, verdict", [(0.7, "clear"), (0.8, "affected")])
def test_any_minute_counts_wherever_it_falls(judge, before, exposed, verdict):
    """Two intervals of 2 s: 2.8 s is under 5% of a minute, and 3.2 s is over."""
    recording = Recording(seconds=2).run(before, HEALTHY)
    recording.run(2, {2: Load(busy=exposed), 3: Load(state="C1")}).run(200 - before, HEALTHY)
    report = judge(recording)
    assert report["verdict"] == verdict
    expected = [("affected", 2 * before, 2 * before + 4)] if verdict == "affected" else []
    assert stretches(report["episodes"]) == expected
    assert report["worst"][0]["share_min"] == approx(4 * exposed / 60, abs=1e-4)


def test_a_short_recording_is_judged_whole(judge):
    report = judge(Recording(seconds=0.1).run(10, HEALTHY).run(5, EXPOSED).run(20, HEALTHY))
    assert report["verdict"] == "affected"
    assert stretches(report["episodes"]) == [("affected", 1, 1.5)]


def test_a_pause_ends_an_episode_only_if_it_is_long(judge):
    recording = Recording().run(20, EXPOSED).run(10, HEALTHY).run(20, EXPOSED).run(11, HEALTHY)
    assert stretches(judge(recording.run(9, EXPOSED))["episodes"]) == [("affected", 0, 50),
                                                                       ("affected", 61, 70)]


def test_a_risk_that_has_gone_is_told_and_needs_no_fix(judge):
    recording = Recording().run(5, others=Load(state="C6"))
    recording.machine["dma"] = HELD
    recording.run(10)
    recording.machine["dma"] = FREE
    report = judge(recording.run(100, others=Load(state="C6")))
    assert (report["verdict"], stretches(report["episodes"])) == ("clear", [("at-risk", 5, 15)])
    assert "at risk for 10s" in report["summary"]


def test_a_minute_in_doubt_is_not_clear(judge):
    """A sibling comes online within 10 s: under 5% of the run, and over 5% of a minute."""
    recording = Recording(seconds=10).plug(3, False).run(1, HEALTHY).plug(3, True).run(1, HEALTHY)
    report = judge(recording.run(100, HEALTHY))
    assert (report["verdict"], stretches(report["episodes"])) == ("unknown", [("unknown", 10, 20)])
    assert [(change["id"], change["after"]) for change in report["changes"]] == [("online", "0-3")]


def test_sharing_is_told_on_any_processor(judge):
    report = judge(Recording(mode="eibrs").run(100, HEALTHY).run(30, SHARED).run(100, HEALTHY))
    assert (report["verdict"], report["episodes"]) == ("clear", [])
    assert stretches(report["sharing"]) == [(None, 100, 130)]
    (worst,) = report["worst"]
    assert (worst["measure"], worst["share_min"]) == ("shared", 0.5)


def test_a_workload_s_minute_counts(judge):
    phases = [(HEALTHY, C6, 400), (EXPOSED, C1, 10), (SHARED, GZIP, 20), (HEALTHY, C6, 70)]
    recording, workloads = Recording(), []
    for loads, beside, count in phases:
        recording.run(count, loads)
        one = compose(loads, [(WORKER, 2, "beside", beside, 1)], max_cstate=None)
        workloads += [one.lines[-1]["sample"]["workload"]] * count
    for line, workload in zip(recording.lines[2:], workloads[:1] + workloads):
        line["sample"]["workload"] = workload

    report = judge(recording)
    assert (report["verdict"], report["workload"]["exposed"]) == ("affected", 10 / 500)
    assert stretches(report["episodes"]) == [("affected", 400, 410)]
    assert stretches(report["sharing"]) == [(None, 410, 430)]
    assert report["sharing"][0]["tid"] == WORKER["tid"]


def test_a_story_has_a_bounded_size(judge):
    recording = Recording(seconds=20)
    for _ in range(150):
        recording.machine["dma"] = HELD
        recording.run(1, EXPOSED)
        recording.machine["dma"] = FREE
        recording.run(1, HEALTHY)
    report = judge(recording)
    episodes = stretches(report["episodes"])
    assert (len(episodes), episodes[0][1], episodes[-1][2]) == (100, 0, 299 * 20)
    # The limit and its holder change at each sample but the first two.
    assert (len(report["changes"]), report["changes_dropped"]) == (400, 2 * 299 - 400)


def test_a_pipe_gives_what_the_file_does(day):
    with day.open() as file:
        piped = run("check", "-", "--json", "--from", "1h", stdin=file)
    assert json.loads(piped.stdout) == check(day, "--from", "1h")


def test_record_ends_with_what_check_says_of_its_file(tmp_path):
    with Terminal(f"cd {tmp_path}; {TOOL} record -o run.jsonl -n 3 -i 0.1; echo ==; "
                  f"{TOOL} check run.jsonl; echo == end", 100, 200) as terminal:
        recorded, checked, _ = terminal.wait("== end").split("==")
    assert re.search(r"^Run +0\.\ds from", recorded, re.M)
    assert recorded.strip() == checked.strip()
    assert not run("record", "-o", tmp_path / "piped.jsonl", "-n", "1", "-i", "0.1").stderr


@pytest.mark.parametrize("interrupted", [True, False])
def test_batch_output_ends_with_a_summary_after_ctrl_c(interrupted):
    count = "" if interrupted else "-n 2"
    with Terminal(f"trap : INT; {TOOL} -S -i 0.1 {count}; echo == end", 100, 200) as terminal:
        if interrupted:
            terminal.wait("|".join(STATUSES))
            terminal.press("C-c")
        assert bool(re.search("^Run ", terminal.wait("== end"), re.M)) == interrupted
