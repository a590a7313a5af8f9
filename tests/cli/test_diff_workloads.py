# SPDX-License-Identifier: GPL-2.0-only
"""diff on workloads, which are matched by name wherever they ran, and whatever their ids."""

import json

import pytest

from recordings import Load, Recording
from trees import run
from workloads import C1, C6, GZIP, WORKER, compose, thread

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
