# SPDX-License-Identifier: GPL-2.0-only
"""diff on workloads, which are matched by name wherever they ran, and whatever their ids."""

import json

import pytest

from recordings import Load, Recording
from trees import run
from workloads import C1, C6, GZIP, WORKER, compose, placed, placements, thread

REBORN = thread(175, "worker-2", 178, process_comm="server")
LOGGER = thread(812, "logger", 816, process_comm="server")
STRANGER = thread(812, "ffmpeg")


def side(*rows, **options):
    """Each CPU is as busy as the threads that ran on it, and C6 is to be had."""
    loads = {cpu: Load(state="C6") for cpu in range(6)}
    for _, cpu, measure, *_, share in rows:
        loads[cpu].busy += share if measure == "beside" else 0
    return compose(loads, rows, cpus=6, **{"max_cstate": None, **options})


@pytest.fixture
def diff(tmp_path):
    def compare(before, after, *arguments, warning=""):
        paths = before.write(tmp_path / "before"), after.write(tmp_path / "after")
        text, data = (run("diff", *paths, *arguments, *view) for view in ([], ["--json"]))
        assert (text.returncode, data.returncode) == (0, 0)
        assert warning in text.stderr and bool(warning) == bool(text.stderr)
        return {**json.loads(data.stdout), "text": text.stdout}
    return compare


@pytest.mark.parametrize("rows, outcome, reason", [
    ([(REBORN, 4, "beside", C6, 1)], "fixed", "fixed"),
    ([(REBORN, 0, "beside", C6, 0.5), (REBORN, 4, "beside", C6, 0.5)], "fixed", "fixed"),
    ([(REBORN, 4, "beside", C1, 1)], "exposed", "still-exposed"),
    ([(REBORN, 4, "beside", C1, 0.2), (REBORN, 4, "beside", C6, 0.8)], "improved", "less-exposed"),
    ([(REBORN, 4, "beside", C6, 0.2)], "inconclusive", "not-running"),
    ([(REBORN, 4, "beside", GZIP, 1)], "inconclusive", "sibling-busy"),
    ([(STRANGER, 2, "beside", C6, 1)], "inconclusive", "not-running"),
])
def test_exposure_follows_the_name_to_other_cpus_and_ids(diff, rows, outcome, reason):
    result = diff(side((WORKER, 2, "beside", C1, 1)), side(*rows))
    [worker] = [item for item in result["threads"] if item["comm"] == "worker-2"]
    assert (result["outcome"], worker["reason"]) == (outcome, reason)
    assert result["summary"].startswith("worker-2 of server ")
    assert result["text"].endswith(f"\nIBRS: {outcome}: {result['summary']}\n")


@pytest.mark.parametrize("rows, machine, outcome, reason", [
    ([(REBORN, 4, "beside", C6, 1)], {}, "fixed", "fixed"),
    ([(REBORN, 4, "beside", GZIP, 0.3), (REBORN, 4, "beside", C6, 0.7)], {}, "improved",
     "less-crowded"),
    ([(REBORN, 4, "beside", GZIP, 1)], {}, "noisy", "still-crowded"),
    ([(REBORN, 4, "beside", C6, 0.5), (REBORN, 4, "waited", 0.5)], {}, "noisy", "still-crowded"),
    ([(REBORN, 4, "beside", C6, 0.1)], {}, "inconclusive", "not-running"),
    ([(STRANGER, 2, "beside", C6, 1)], {}, "inconclusive", "not-running"),
    ([(REBORN, 4, "beside", C6, 1)], {"guest": "yes"}, "inconclusive", "not-clear"),
])
def test_sharing_is_compared_too(diff, rows, machine, outcome, reason):
    before = side((WORKER, 2, "beside", GZIP, 0.9), (WORKER, 2, "beside", C6, 0.1), mode="eibrs")
    result = diff(before, side(*rows, machine=machine, mode="eibrs"))
    [worker] = [item for item in result["threads"] if item["comm"] == "worker-2"]
    assert (result["neighbours"], worker["neighbours_reason"]) == (outcome, reason)
    assert result["outcome"] == "unexposed"
    assert f"\nNeighbours: {outcome}: {result['neighbours_summary']}\n" in result["text"]


def test_a_neighbour_traded_for_ibrs_is_told_as_both(diff):
    result = diff(side((WORKER, 2, "beside", GZIP, 1)), side((WORKER, 2, "beside", C1, 1)))
    assert (result["neighbours"], result["outcome"]) == ("fixed", "worse")


def test_the_figures_of_a_name_are_those_of_all_its_threads(diff):
    twin = thread(812, "worker-2", 817, process_comm="server")
    before = side((WORKER, 2, "beside", GZIP, 0.9), (WORKER, 2, "waited", 0.1),
                  (twin, 0, "beside", C1, 0.5), (LOGGER, 1, "beside", C6, 0.02))
    result = diff(before, side((REBORN, 4, "beside", C6, 1)))
    worker, logger = result["threads"]
    assert [worker["before"][key] for key in ("threads", "cpus", "ran", "shared", "exposed")] == \
        [2, [0, 2], 1.4, 0.9, 0.5]
    assert (logger["comm"], logger["after"], result["cpus"]) == ("logger", None, [])
    assert "worker-2 of server 0,2 -> 4 140.0 -> 100.0 10.0 -> 0.0 90.0 -> 0.0 50.0 -> 0.0 " \
        "fixed fixed" in " ".join(result["text"].split())


@pytest.mark.parametrize("selector", ["-p 812", "--tid 815", "--comm server"])
def test_an_id_stands_for_its_name_in_the_second_recording(diff, selector):
    """After the reboot, pid 812 is another program, and that is exposed."""
    result = diff(side((WORKER, 2, "beside", C1, 1), (GZIP, 0, "beside", C1, 1)),
                  side((REBORN, 4, "beside", C6, 1), (STRANGER, 2, "beside", C1, 1)),
                  *selector.split())
    assert (result["outcome"], len(result["threads"])) == ("fixed", 1)


def test_each_recording_keeps_its_own_cpus(diff):
    before, after = side((WORKER, 2, "beside", C1, 1)), side((REBORN, 4, "beside", C6, 1))
    before.header["cpus"], after.header["cpus"] = "2", "4"
    assert diff(before, after)["outcome"] == "fixed"


@pytest.mark.parametrize("name, outcome", [("cc", "fixed"), ("ld", "inconclusive")])
def test_harm_spread_over_many_names_is_the_whole_workload_s(diff, name, outcome):
    def many(prefix, beside):
        return side(*[(thread(900 + i, f"{prefix}{i}"), 2, "beside", beside, 0.01)
                      for i in range(50)])

    result = diff(many("cc", C1), many(name, C6))
    assert result["outcome"] == outcome and result["summary"].startswith("The workload ")


def test_a_workload_is_not_compared_with_whole_cpus(diff):
    """The workload has got away, and CPU 2 is as exposed as it was."""
    before = Recording(max_cstate=1).run(1, {2: Load(1)})
    after = compose({0: Load(1), 1: Load(1), 2: Load(1)}, [(WORKER, 0, "beside", GZIP, 1)])
    result = diff(before, after, warning="whole CPUs are compared")
    assert result["outcome"] == "exposed" and "threads" not in result


def waiting(ran, waited, **options):
    return side((WORKER, 2, "beside", C6, ran), *[(WORKER, 2, "waited", waited)] * bool(waited),
                **{"mode": "eibrs", "intervals": 2, **options})


@pytest.mark.parametrize("before, after, options, outcome, figures", [
    ((0.2, 0.4), (0.2, 0), {}, "fixed", "fell from 40% to 0%"),
    ((0.5, 0.5), (1, 0), {"machine": {"guest": "yes"}}, "fixed", "fell from 50% to 0%"),
    ((0.5, 0.5), (1, 0), {"mode": "unknown"}, "fixed", "fell from 50% to 0%"),
    ((0.5, 0.5), (0.02, 0.98), {}, "worse", "rose from 50% to 98%"),
    ((0.08, 0.92), (0.01, 0.99), {}, "worse", "rose from 92% to 99%"),
    ((0.4, 0.6), (0.6, 0.4), {}, "improved", "fell from 60% to 40%"),
    ((0.5, 0.5), (0.5, 0.5), {}, "noisy", "stayed at 50%"),
    ((0.5, 0.5), (0.1, 0), {}, "inconclusive", "fell from 50% to 0%"),
])
def test_waiting_is_compared_and_leads(diff, before, after, options, outcome, figures):
    result = diff(waiting(*before, **options), waiting(*after, **options))
    assert (result["neighbours"], result["answer"]["outcome"]) == (outcome, outcome)
    assert result["text"].startswith(
        f"{outcome}: worker-2 of server: waiting {figures} of the time.")


def test_a_guest_is_never_said_to_be_quiet(diff):
    result = diff(*[waiting(1, 0, machine={"guest": "yes"})] * 2)
    assert (result["neighbours"], result["answer"]["outcome"]) == ("inconclusive", "inconclusive")


def test_it_lists_what_was_changed_for_the_threads(diff):
    def quota(microseconds, weight):
        return [{"cgroup": WORKER["cgroup"], "quota_us": microseconds, "period_us": 100000,
                 "weight": weight}]

    before = side((WORKER, 2, "beside", GZIP, 1), (LOGGER, 0, "beside", C6, 0.1),
                  workload=placements(placed(WORKER, "2"), placed(LOGGER, "0"), placed(GZIP, "3"),
                                      quotas=quota(50000, 100)))
    after = side((REBORN, 4, "beside", C6, 1), (LOGGER, 0, "beside", C6, 0.1),
                 workload=placements(placed(REBORN, "4", "4-5"), placed(LOGGER, "0"),
                                     quotas=quota(0, 400)))
    assert [(each["id"], each["of"], each["before"], each["after"])
            for each in diff(before, after)["changes"]] == [
        ("affinity", "worker-2 of server", "2", "4"),
        ("cpuset", "worker-2 of server", "0-7", "4-5"),
        ("affinity", "gzip", "3", None), ("quota", WORKER["cgroup"], "50000 us in 100000", "none"),
        ("weight", WORKER["cgroup"], "100", "400")]


def stalling(milliseconds, intervals=4, who=WORKER):
    """It runs alone, but for one stall behind gzip in each interval."""
    share, ns = milliseconds / 1000, round(milliseconds * 1e6)
    recording = side((who, 2, "beside", C6, 1 - share), (who, 2, "waited", GZIP, share),
                     (who, 2, "stalled", share), mode="eibrs", intervals=intervals,
                     workload={"has_stalls": True})
    for line in recording.lines[2:]:
        line["sample"]["workload"]["rows"].update(
            count=[0, 1, 1], longest_ns=[0, ns, ns], least_us=[0, 0, ns // 1000])
    return recording


@pytest.mark.parametrize("before, after, outcome, figures", [
    (stalling(30), stalling(0.2), "fixed", "fell from 30 ms to 0.2 ms"),
    (stalling(30), stalling(12), "improved", "fell from 30 ms to 12 ms"),
    (stalling(12), stalling(30), "worse", "rose from 12 ms to 30 ms"),
    (stalling(30), stalling(25), "noisy", "fell from 30 ms to 25 ms"),
    (stalling(30, intervals=9), stalling(12), "noisy", "fell from 30 ms to 12 ms"),
])
def test_stalls_are_compared(diff, before, after, outcome, figures):
    assert diff(before, after)["text"].startswith(
        f"{outcome}: worker-2 of server: the longest stall {figures}.")


def test_a_new_priority_is_listed(diff):
    before, after = (stalling(1, who={**WORKER, "policy": policy, "priority": priority})
                     for policy, priority in [("other", 0), ("fifo", 50)])
    assert "priority of worker-2 of server other, nice 0 -> fifo 50\n" in \
        diff(before, after)["text"]
