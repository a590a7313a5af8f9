# SPDX-License-Identifier: GPL-2.0-only
"""--sleeps, on composed recordings whose figures follow by arithmetic."""

import json
import re

import pytest

from recordings import STATES, Load, Recording
from sleeps import POLLED, Sleeps, beside_a_light_sleeper, with_sleeps
from trees import run


@pytest.fixture
def replay(tmp_path):
    return lambda recording, *options: run("replay", recording.write(tmp_path / "run"), *options)


@pytest.fixture
def report(replay):
    return lambda recording, *options: json.loads(replay(recording, "--json", *options).stdout)


def cause_of(report):
    [cause] = report["findings"][0]["causes"]
    assert cause["id"] == "short-sleeps"
    return cause["text"]


def test_without_the_option_the_cause_tells_of_it_and_nothing_is_added(report):
    plain = report(beside_a_light_sleeper())
    assert "sleeps" not in plain and "--sleeps shows" in cause_of(plain)


def test_the_cause_names_the_waker(report):
    assert cause_of(report(with_sleeps(beside_a_light_sleeper(), POLLED))).endswith(
        "83% of the short sleeps were ended by timer hrtimer_wakeup, for poller (pid 77).")


def test_every_field_and_that_intervals_add(report):
    sleeps = report(with_sleeps(beside_a_light_sleeper(3, command=True), POLLED))["sleeps"]
    assert [cpu["cpu"] for cpu in sleeps] == [3, 0, 1, 2]
    sibling = sleeps[0]
    assert {key: sibling[key] for key in sibling.keys() - {"text", "bins", "wakers"}} == {
        "cpu": 3, "target": "C6", "target_us": 600, "target_clears_ibrs": True, "count": 6000,
        "seconds": 3, "too_short": {"count": 5400, "seconds": 1.845},
        "shallow": {"count": 300, "seconds": 0.96}}
    assert [tuple(part.values()) for part in sibling["bins"] if part["count"]] == [
        (200, 500, 4500, 1.35), (500, 600, 900, 0.495), (600, 1000, 300, 0.195),
        (2000, 5000, 300, 0.96)]
    assert (sibling["bins"][0]["from_us"], sibling["bins"][-1]["to_us"]) == (0, None)
    assert [tuple(waker.values()) for waker in sibling["wakers"]] == [
        ("timer", "hrtimer_wakeup", None, 77, 77, "poller", 4800, 4500),
        ("irq", "eth0-rx-3", 41, None, None, None, 900, 900),
        ("thread", None, None, 90, 90, "logger", 300, 0)]


def test_the_text_parts_the_histogram_at_the_target(replay):
    text = replay(with_sleeps(beside_a_light_sleeper(), POLLED), "-b", "-c", "2").stdout
    assert "CPU 3 woke 2000 times in 1.0 s, and 90% of its sleeps were too short for C6" in text
    assert "32% of its time asleep was in sleeps that were long enough, but shallower: the " \
           "governor expected" in text
    assert re.search(r"200-500 us +1500 +45.0 #{40}\n +500-600 us +300 +16.5 #{8}\n"
                     r" +-+ C6 needs 600 us\n +600-1000 us +100 +6.5 #{3}\n +1-2 ms +0 +0.0\n",
                     text)
    assert re.search(r" 300 +300 interrupt eth0-rx-3 \(irq 41\)\n +0 +100 another CPU, for logger",
                     text)
    assert "CPU 2 ended" not in text


@pytest.mark.parametrize("disabled, target, target_us", [(0, "C6", 600), (0b1000, "C8", 1000)])
def test_the_target_is_a_state_that_is_allowed(report, monkeypatch, disabled, target, target_us):
    monkeypatch.setattr("recordings.STATES", [*STATES, ("C8", "intel_idle_ibrs", 200, 1000)])
    recording = beside_a_light_sleeper(0)
    recording.machine["cpus"]["disabled"] = [0, 0, 0, disabled]
    recording.run(1, {2: Load(busy=1), 3: Load(entries=2000)}, Load(state="C6"))
    found = report(with_sleeps(recording, POLLED), "-c", "2")
    assert cause_of(found).startswith(f"{target} is allowed")
    assert f"expects to last {target_us} us" in cause_of(found)
    assert (found["sleeps"][0]["target"], found["sleeps"][0]["target_us"]) == (target, target_us)


def test_a_barred_target_is_not_blamed_on_the_governor(report):
    recording = beside_a_light_sleeper(0)
    recording.machine["cpus"]["disabled"] = [0, 0, 0, 0b1000]
    text = report(with_sleeps(recording.run(1), POLLED), "-c", "2")["sleeps"][0]["text"]
    assert text.endswith("but shallower: C6 is barred.")


@pytest.mark.parametrize("options, target, clears, too_short", [
    ({"ibrs_off": True}, "C1", True, {"count": 0, "seconds": 0}),
    ({"mode": "eibrs"}, "C6", False, {"count": 1800, "seconds": 0.615})])
def test_the_target_depends_on_the_mitigation(report, options, target, clears, too_short):
    sibling = report(with_sleeps(beside_a_light_sleeper(**options), POLLED), "-c", "2")["sleeps"][0]
    assert (sibling["target"], sibling["target_clears_ibrs"], sibling["too_short"]) == \
        (target, clears, too_short)


def test_with_no_clearing_state_no_sleep_is_called_too_short(report):
    recording = with_sleeps(Recording(max_cstate=1).run(1), POLLED[:1])
    sibling = report(recording, "-c", "2")["sleeps"][0]
    assert sibling["target"] is sibling["too_short"] is sibling["wakers"][0]["too_short"] is None
    assert "no idle state that is known to clear IBRS" in sibling["text"]


def test_a_crowd_of_wakers_keeps_its_total(report):
    crowd = [Sleeps(pid, 300, 200, comm="job", pid=pid) for pid in range(1, 101)]
    recording = with_sleeps(beside_a_light_sleeper(2, command=True), crowd)
    wakers = report(recording)["sleeps"][0]["wakers"]
    assert [waker["pid"] for waker in wakers] == [*range(100, 93, -1), None]
    assert (wakers[-1]["kind"], wakers[-1]["count"]) == ("other", 2 * sum(range(94)))


def test_what_was_not_traced_is_not_shown_as_none(report):
    untraced = report(with_sleeps(beside_a_light_sleeper(), [], untraced="denied"))
    assert untraced["sleeps"] is None
    assert [note["id"] for note in untraced["notes"]] == ["no-sleep-tracer"]
    [note] = report(with_sleeps(beside_a_light_sleeper(), POLLED, lost=7))["notes"]
    assert note["id"] == "lost-sleeps" and "no room for 7 sleeps" in note["text"]


@pytest.mark.parametrize("rows, more, words", [
    ([Sleeps(1, 1, 0, cpu=4)], {}, "sleeps.rows name CPU 4, which is not present"),
    ([Sleeps(0, 1, 0)], {}, "sleeps.rows.count should be a whole number from 1"),
    ([Sleeps(1, 1, 0, kind="ghost")], {}, "sleeps.rows.waker.kind should be"),
    (POLLED, {"nr_rows": 10**6}, "sleeps.nr_rows should be a whole number from 0 to 32768")])
def test_damage_is_named(replay, rows, more, words):
    result = replay(with_sleeps(beside_a_light_sleeper(), rows, **more), "--json")
    assert result.returncode == 65 and words in result.stderr.replace('"', "")


def test_it_is_refused_where_it_could_show_nothing(replay):
    for result, words in [(replay(beside_a_light_sleeper(), "--sleeps"), "without --sleeps"),
                          (run("--sleeps", "--csv"), "cannot be used with --csv")]:
        assert result.returncode == 64 and words in result.stderr
