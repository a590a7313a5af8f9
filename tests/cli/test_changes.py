# SPDX-License-Identifier: GPL-2.0-only
"""One report over a run in which the machine changes. Every figure follows by arithmetic."""

import json

import pytest

from recordings import Load, Recording
from trees import ids, run

EXPOSED = {2: Load(busy=1, comm="l2fwd"), 3: Load(state="C1")}
HEALTHY = {2: Load(busy=1, comm="l2fwd"), 3: Load(state="C6")}
HELD = {"limit_us": 2, "holders": "cyclictest (pid 700)", "pids": "700"}
FREE = {"limit_us": "any"}


@pytest.fixture
def whole(tmp_path):
    def report_on(recording):
        recording.header["command"] = True
        result = run("replay", "--json", recording.write(tmp_path / "run.jsonl"))
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout)

    return report_on


def limited(limit):
    recording = Recording()
    recording.machine["dma"] = limit
    return recording


def test_a_victim_that_goes_offline_keeps_its_exposure(whole):
    report = whole(Recording(max_cstate=1).run(6, EXPOSED).plug(2, False).run(2))
    assert (report["verdict"], report["findings"][0]["cpus"]) == ("affected", [2])
    assert report["cpus"][2]["exposed"] == 6 / 8


def test_a_holder_that_left_early_needs_no_fix(whole):
    recording = limited(HELD).run(1, EXPOSED)
    recording.machine["dma"] = FREE
    report = whole(recording.run(99, HEALTHY))
    assert (report["verdict"], report["findings"]) == ("clear", [])
    assert report["cpus"][2]["exposed"] == 0.01


def test_a_holder_that_did_harm_is_named_in_the_past_tense(whole):
    recording = limited(HELD).run(5, EXPOSED)
    recording.machine["dma"] = FREE
    report = whole(recording.run(5, HEALTHY))
    (finding,) = report["findings"]
    assert (report["verdict"], finding["over"], finding["fixes"]) == ("affected", True, [])
    assert [(cause["id"], cause["gone"]) for cause in finding["causes"]] == [("dma-latency", True)]
    assert "cyclictest" in finding["causes"][0]["text"]


def test_a_holder_that_came_late_is_a_risk_with_a_fix(whole):
    recording = limited(FREE).run(99, HEALTHY)
    recording.machine["dma"] = HELD
    report = whole(recording.run(1, EXPOSED))
    (finding,) = report["findings"]
    assert (report["verdict"], ids(finding["causes"])) == ("at-risk", ["dma-latency"])
    assert finding["fixes"]


def test_a_late_ibrs_off_module_does_not_change_what_happened(whole):
    recording = Recording(max_cstate=1).run(8, EXPOSED)
    recording.machine["remedy"] = {"loaded": True, "enabled": True, "states": 2, "changes": 1,
                                   "cpus": "0-3"}
    report = whole(recording.run(2, EXPOSED))
    (finding,) = report["findings"]
    assert (report["verdict"], finding["over"]) == ("affected", True)
    assert "idle in C1 " in finding["holder_text"]
    assert (report["cpus"][2]["exposed_min"], report["cpus"][2]["exposed_max"]) == (0.8, 0.9)


def test_drift_that_healed_is_remembered(whole):
    recording = Recording(mode="none").run(2, HEALTHY)
    recording.run(2, {**HEALTHY, 3: Load(state="C6", drift=True)}).run(2, HEALTHY)
    for line in recording.lines[2:]:
        line["sample"]["cpus"].setdefault("hardware", {"value": 0, "drifted": 0})["taken"] = True
    report = whole(recording)
    (finding,) = report["findings"]
    assert (report["verdict"], finding["id"], finding["over"]) == ("affected", "msr-drift", True)
    # Two samples show it, so it lasted for the second between them, and perhaps for two more.
    assert report["cpus"][2]["exposed_min"] == pytest.approx(1 / 6, abs=1e-4)
    assert report["cpus"][2]["exposed_max"] == 3 / 6


def test_a_sibling_on_its_way_online_is_charged_nothing(whole):
    """Until it is marked online it runs the kernel, and so the kernel's value has IBRS set."""
    recording = Recording().plug(3, False).run(1, HEALTHY)
    recording.lines[-1]["sample"]["cpus"].update(has_cache=True, cache=[0, 0, 0, 1])
    report = whole(recording.plug(3, True).run(2, HEALTHY))
    assert report["verdict"] == "unknown"
    assert report["cpus"][2]["exposed_min"] == 0


def test_like_cores_are_described_by_the_worst(whole):
    recording = Recording().run(1, {0: Load(busy=0.2), 1: Load(entries=70),
                                    2: Load(busy=1), 3: Load(entries=9000)})
    [finding] = whole(recording)["findings"]
    assert finding["holders"] == [1, 3]
    assert "CPU 3 woke 9000 times a second" in finding["causes"][0]["text"]


@pytest.mark.parametrize("comm, movable", [
    ("dd", True), ("kworker/3:1", False), ("ktimers/3", False), ("rcuc/3", False)])
def test_a_move_is_advised_only_for_a_thread_that_can_move(whole, comm, movable):
    recording = Recording().run(1, {2: Load(busy=1), 3: Load(busy=1, kernel=1, comm=comm)},
                                others=Load(state="C6"))
    fix = whole(recording)["findings"][0]["fixes"][0]
    assert (fix["id"], fix["command"]) == ("move-work", None)
    assert fix["text"].startswith(f"Move {comm}") == movable
