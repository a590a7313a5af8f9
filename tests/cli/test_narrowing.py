# SPDX-License-Identifier: GPL-2.0-only
"""What selectors may, and may not, conclude from a recording that was made with others."""

import json

import pytest

from neighbours import BUSY, CORE, machine
from stalls import samples
from trees import run
from workloads import C6, GZIP, WORKER, thread


def check(folder, recording, *options):
    return json.loads(run("check", "--json", recording.write(folder / "run"), *options).stdout)


@pytest.mark.parametrize("options, neighbours", [
    (["--comm", "server"], "quiet"), (["--tid", "815"], "quiet"),
    (["--comm", "server", "--comm", "capped"], "unknown"), (["-p", "812,999"], "unknown"),
    (["--cgroup", "/"], "unknown")])
def test_it_is_not_quiet_for_threads_that_were_never_followed(tmp_path, options, neighbours):
    recording = machine({2: BUSY}, [(WORKER, 2, "beside", C6, 1)], {"name": "-p 812"})
    report = check(tmp_path, recording, *options)
    assert report["neighbours"] == neighbours
    assert ("threads-unrecorded" in str(report["notes"])) == (neighbours == "unknown")


def test_a_process_that_gets_a_descendant_s_id_is_not_of_the_workload(tmp_path):
    def with_process(process, beside):
        return machine({**CORE, 4: BUSY}, [(WORKER, 4, "beside", C6, 1),
                                           (process, 2, "beside", beside, 1)], intervals=2)

    recording = with_process(thread(820, "helper", parent=812, born=100), C6)
    samples(recording)[1].update(
        samples(with_process(thread(820, "other", parent=1, born=900), GZIP))[1])
    report = check(tmp_path, recording, "-p", "812")
    assert {each["comm"] for each in report["threads"]} == {"worker-2", "helper"}
