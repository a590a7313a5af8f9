# SPDX-License-Identifier: GPL-2.0-only
"""A recording of all that runs: what is brief or small must not be lost among the rest."""

import json

from neighbours import BUSY, CORE, machine
from recordings import Load
from stalls import BURST, samples, stalling
from trees import run
from workloads import C6, GZIP, actors_by_column, by_column, thread

EVERYTHING = {"is_everything": True}


def check(folder, recording):
    return json.loads(run("check", "--json", recording.write(folder / "run")).stdout)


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


def test_the_tool_is_no_victim(tmp_path):
    rows = [(thread(300, "specctrl-top"), 2, "beside", GZIP, 1)]
    assert not check(tmp_path, machine(CORE, rows, EVERYTHING))["victims"]
    assert check(tmp_path, machine(CORE, rows))["victims"]


def test_a_flight_recording_opens_with_its_one_stall_among_much_sharing(tmp_path):
    """In each later second another thread shares its core, and loses more than the stall did."""
    recording = stalling(BURST, intervals=130, **EVERYTHING)
    for number, table in enumerate(samples(recording)[1:]):
        table.update(nr_actors=2, actors=actors_by_column([thread(2000 + number, "batch"), GZIP]),
                     nr_rows=1, rows=by_column([{"thread": 0, "cpu": 2, "measure": "beside",
                                                 "actor": 1, "ns": 10**9}]))
    recording.lines[0]["specctrl"]["flight"] = True
    text = run("check", recording.write(tmp_path / "flight")).stdout
    assert "logship (pid 902), and stalled for up to 100 ms" in text[:text.index("\nVictim ")]


def test_the_answer_about_a_workload_has_its_finding_and_its_culprit(tmp_path):
    answer = check(tmp_path, stalling(BURST))["answer"]
    assert (answer["finding"], answer["cpu"], answer["culprit"]["comm"]) == (0, 2, "logship")


def test_a_victim_that_is_also_a_culprit_is_not_its_own_neighbour(tmp_path):
    first, second = thread(300, "worker"), thread(400, "helper")
    report = check(tmp_path, machine({2: BUSY}, [
        (first, 2, "beside", C6, 0.4), (first, 2, "waited", GZIP, 0.6),
        (second, 2, "beside", C6, 0.1), (second, 2, "waited", first, 0.3)], EVERYTHING))
    assert "own-thread" not in [cause["id"] for cause in report["findings"][0]["causes"]]
