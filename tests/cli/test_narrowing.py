# SPDX-License-Identifier: GPL-2.0-only
"""What selectors may, and may not, conclude from a recording that was made with others."""

import json

import pytest

from neighbours import BUSY, CORE, machine
from recordings import Load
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


def test_a_tenant_s_noisy_seconds_are_not_lost_in_a_long_run(tmp_path):
    """Each of its ten threads is too small to count, and the machine as a whole is quiet."""
    unit = {"cgroup": "/system.slice/a.service", "tenant": {"kind": "unit", "name": "a.service"}}

    def beside(neighbour):
        return machine({2: Load(0.2), 3: BUSY, 4: BUSY, 6: BUSY}, [
            *[(thread(900, "small", 901 + i, **unit), 2, "beside", neighbour, 0.02)
              for i in range(10)],
            *[(thread(700, "large", 700 + cpu), cpu, "beside", C6, 1) for cpu in (4, 6)]],
            intervals=20)

    recording = beside(C6)
    for quiet, noisy in zip(samples(recording)[:3], samples(beside(GZIP))):
        quiet.update(noisy)
    report = check(tmp_path, recording)
    [episode] = report["sharing"]
    assert (report["neighbours"], episode["seconds"]) == ("noisy", 3)
    assert (episode["tenant"]["name"], episode["culprit"]["comm"]) == ("a.service", "gzip")
    assert "--unit a.service" in report["workload"]["summary"]
