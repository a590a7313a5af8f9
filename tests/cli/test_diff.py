# SPDX-License-Identifier: GPL-2.0-only
"""diff, on composed recordings. Above all, it must not say "fixed" without cause."""

import json

import pytest

from recordings import Load, Recording
from trees import run

BUSY = Load(busy=1, comm="l2fwd")
DEEP = Load(state="C6")


def limited(loads, **choices):
    return Recording(max_cstate=1, **choices).run(2, loads)


def cleared(loads, **choices):
    return Recording(ibrs_off=True, **choices).run(2, loads)


def untraced(recording):
    for line in recording.lines[2:]:
        line["sample"]["bpf"]["on"] = line["sample"]["cpus"]["traced"] = False
    return recording


def narrowed(recording):
    recording.header["cpus"] = "0"
    for line in recording.lines[2:]:
        line["sample"]["cpus"]["watched"] = [True, True, False, False]
    return recording


def with_register_read(recording):
    for line in recording.lines[2:]:
        line["sample"]["cpus"]["hardware"] = {"taken": True, "value": 0, "drifted": 0}
    return recording


def in_guest(recording):
    recording.lines[1]["machine"]["guest"] = "yes"
    return recording


@pytest.fixture
def diff(tmp_path):
    def compare(before, after, *arguments):
        paths = before.write(tmp_path / "before"), after.write(tmp_path / "after")
        text, data = (run("diff", *paths, *arguments, *view) for view in ([], ["--json"]))
        assert (text.returncode, data.returncode, text.stderr) == (0, 0, "")
        result = json.loads(data.stdout)
        assert text.stdout.endswith(f"\n{result['outcome']}: {result['summary']}\n")
        return {**result, "text": text.stdout}
    return compare


@pytest.mark.parametrize("after, outcome, reason", [
    (cleared({2: BUSY}), "fixed", "fixed"),
    (cleared({2: Load(busy=0.75)}), "fixed", "fixed"),
    (untraced(cleared({2: BUSY})), "fixed", "fixed"),
    (Recording().run(2, {2: BUSY, 3: DEEP}), "fixed", "fixed"),
    (Recording(mode="none").run(2, {2: BUSY, 3: BUSY}), "fixed", "fixed"),
    (Recording().plug(3, False).run(2, {2: BUSY}), "fixed", "fixed"),
    (cleared({}), "inconclusive", "not-running"),
    (cleared({2: Load(busy=0.1)}), "inconclusive", "not-running"),
    (cleared({0: BUSY}), "inconclusive", "not-running"),
    (limited({}), "inconclusive", "not-running"),
    (Recording(mode="none").run(2), "inconclusive", "not-running"),
    (limited({2: BUSY, 3: BUSY}), "inconclusive", "sibling-busy"),
    (cleared({}, cpus=2), "inconclusive", "not-measured"),
    (cleared({2: BUSY}).plug(2, False).run(1), "inconclusive", "not-measured"),
    (narrowed(cleared({2: BUSY})), "inconclusive", "not-measured"),
    (in_guest(cleared({2: BUSY})), "inconclusive", "not-clear"),
    (Recording(mode="unknown").run(2, {2: BUSY}), "inconclusive", "bounds"),
    (Recording().run(1, {2: BUSY}).run(3, {2: BUSY, 3: DEEP}), "improved", "less-exposed"),
    (limited({2: BUSY}), "exposed", "still-exposed"),
    (limited({2: Load(busy=0.2)}), "exposed", "still-exposed"),
    (limited({2: BUSY, 3: Load(busy=0.8)}), "exposed", "still-exposed"),
])
def test_what_became_of_a_victim(diff, after, outcome, reason):
    result = diff(limited({2: BUSY}), after)
    assert result["cpus"][2] == {"cpu": 2, "outcome": outcome, "reason": reason}
    assert result["outcome"] == outcome
    assert ("fixed" in result["text"]) == (outcome == "fixed")


def test_a_lighter_load_that_slips_under_the_threshold_is_no_fix(diff):
    before, after = (Recording().run(2, {2: Load(busy=busy)}) for busy in (0.06, 0.04))
    assert diff(before, after)["outcome"] == "exposed"


def test_the_other_way_round_is_worse_only_if_it_ran_before(diff):
    assert diff(cleared({2: BUSY}), limited({2: BUSY}))["outcome"] == "worse"
    assert diff(cleared({}), limited({2: BUSY}))["cpus"][2]["reason"] == "newly-exposed"


def test_without_a_victim_there_is_nothing_to_fix(diff):
    assert diff(limited({}), cleared({2: BUSY}))["outcome"] == "inconclusive"
    assert diff(cleared({2: BUSY}), cleared({2: BUSY}))["outcome"] == "unexposed"


def test_drift_is_gone_only_if_it_was_looked_for(diff):
    before = cleared({2: Load(busy=1, drift=True)})
    assert diff(before, cleared({2: BUSY}))["cpus"][2]["reason"] == "drift-unread"
    assert diff(before, with_register_read(cleared({2: BUSY})))["outcome"] == "fixed"


def test_every_victim_counts_but_a_bystander_does_not(diff):
    after = cleared({2: BUSY})
    assert diff(limited({0: BUSY, 2: BUSY}), after)["outcome"] == "inconclusive"
    assert diff(limited({0: BUSY, 2: BUSY}), after, "-c", "2")["outcome"] == "fixed"
    assert diff(limited({0: Load(busy=0.1), 2: BUSY}), after)["outcome"] == "fixed"

    partly = Recording().run(2, {0: Load(busy=0.1), 2: BUSY, 3: DEEP})
    result = diff(limited({0: Load(busy=0.1), 2: BUSY}), partly)
    assert result["outcome"] == "exposed" and result["summary"].startswith("CPU 0 stayed exposed.")


def test_the_figures_are_those_of_the_whole_recordings(diff):
    result = diff(limited({2: BUSY}).run(2), cleared({2: BUSY}))
    assert (result["before"]["seconds"], result["before"]["cpus"][2]["exposed"]) == (4, 0.5)
    assert "2 3 50.0 -> 100.0 50.0 -> 0.0 l2fwd fixed" in " ".join(result["text"].split())


def test_it_lists_the_settings_that_changed_and_no_others(diff):
    after = Recording(ibrs_off=True)
    after.machine["kernel"]["release"] = "6.13.0"
    after.machine["cpus"].update(disabled=[0, 8, 12, 8], resume_latency_us=["any", 20, "any", 20])
    after.machine["remedy"] = {"loaded": True, "enabled": True, "cpus": "3"}
    del after.machine["dma"]
    changes = diff(limited({}), after.run(1))["changes"]
    assert {change["id"]: (change["before"], change["after"]) for change in changes} == {
        "kernel": ("6.12.0", "6.13.0"),
        "boot-parameters": ("intel_idle.max_cstate=1", "intel_idle.ibrs_off=1"),
        "states": ("POLL, C1", "POLL, C1, C1E, C6"),
        "disabled-states": ("none", "C6 on 1,3; C1E, C6 on 2"),
        "resume-latency": ("none", "20 us on 1,3"),
        "dma-latency": ("none", None),
        "latency-holders": ("none", None),
        "ibrs-off-module": ("not loaded", "enabled on 3"),
    }
    assert diff(limited({}), limited({}))["text"].startswith("No setting changed.\n")


def test_a_holder_that_ran_a_little_is_no_victim(diff):
    """CPU 3 ran beside an idle CPU 2 for 7.5% of the first recording."""
    before = Recording(max_cstate=1).run(3, {2: BUSY}).run(1, {3: Load(busy=0.3)})
    after = Recording(ibrs_off=True).run(3, {2: BUSY}).run(1, {3: Load(busy=0.3)})
    assert diff(before, after)["summary"] == "CPU 2 ran both times, exposed only the first time."


def exposed_by_turns(*shares):
    """CPU 2 runs throughout, and is exposed for each of these shares of an interval in turn."""
    recording = Recording()
    for share in shares:
        recording.run(1, {2: BUSY, 3: Load(busy=1 - share)})
    return recording


@pytest.mark.parametrize("before, after, reason, figures", [
    ([0.6] * 4, [0.9] * 4, "more-exposed", "worse: l2fwd on CPU 2: exposure rose from 60% to 90%"),
    ([0.9] * 4, [0.6] * 4, "less-exposed",
     "improved: l2fwd on CPU 2: exposure fell from 90% to 60%"),
    ([0.9] * 4, [0.86] * 4, "still-exposed",
     "exposed: l2fwd on CPU 2: exposure fell from 90% to 86%"),
    # The means are 0.5 and 0.6. Their standard errors are 0.004 at first, and then 0.15.
    ([0.49, 0.51] * 4, [0.59, 0.61] * 4, "more-exposed", "worse: "),
    ([0.1, 0.9] * 4, [0.2, 1] * 4, "within-variation", "exposed: "),
    ([0.2, 1] * 4, [0.1, 0.9] * 4, "within-variation", "exposed: "),
    # One interval shows no variation, so only a large change counts.
    ([0.5], [0.6], "within-variation", "exposed: "),
    ([0.5], [0.98], "more-exposed", "worse: "),
    # Forty intervals are joined into batches, in which these alternations cancel out.
    ([0.1, 0.9] * 20, [0.2, 1] * 20, "more-exposed", "worse: "),
])
def test_a_change_is_judged_against_how_much_the_intervals_vary(diff, before, after, reason,
                                                                figures):
    result = diff(exposed_by_turns(*before), exposed_by_turns(*after))
    assert result["cpus"][2]["reason"] == reason
    assert result["text"].startswith(figures)
    assert result["text"].startswith(
        f"{result['answer']['outcome']}: {result['answer']['text']}.\n")


@pytest.mark.parametrize("seconds, reason", [(3, "too-short"), (6, "fixed")])
def test_a_second_run_must_outlast_the_lulls_of_the_first(diff, seconds, reason):
    before = Recording()
    for _ in range(2):
        before.run(1, {2: BUSY}).run(5, {2: BUSY, 3: DEEP})
    after = Recording().run(seconds, {2: BUSY, 3: DEEP})
    assert diff(before, after)["cpus"][2]["reason"] == reason


def test_a_minute_that_check_finds_is_no_cure(diff):
    after = Recording(seconds=60).run(30, {2: BUSY, 3: DEEP}).run(1, {2: BUSY})
    result = diff(limited({2: BUSY}), after)
    assert (result["outcome"], result["after"]["verdict"]) == ("improved", "affected")
