# SPDX-License-Identifier: GPL-2.0-only
"""Recordings with time missing: a reboot, lost samples, damage, and a line that was removed."""

import json
import re
import shlex

from pytest import approx

from recordings import Recording
from test_compact import HEAD, frame_starts
from test_times import EXPOSED, HEALTHY, START, samples, starting_at, tool
from workloads import C6, WORKER, compose


def numbered(recording, run=1):
    for number, sample in enumerate(samples(recording), 1):
        sample.update(run=run, number=number)
    return recording


def rebooted(first, second, at):
    """The second's counters and its monotonic clock start again."""
    numbered(first).lines += numbered(starting_at(at, second), run=2).lines[1:]
    return first


def check(recording, folder, *arguments):
    path = recording.write(folder / "run") if isinstance(recording, Recording) else recording
    return json.loads(tool("check", "--json", path, *arguments).stdout)


def gaps(report):
    return [(gap["from"] - START, gap["to"] - START, gap["cause"]) for gap in report["gaps"]]


def test_an_incident_after_a_reboot_keeps_its_time_and_can_be_selected(tmp_path):
    second = Recording(seconds=10).run(30, HEALTHY).run(6, EXPOSED).run(30, HEALTHY)
    recording = rebooted(Recording(seconds=10).run(60, HEALTHY), second, START + 4200)
    for flight in False, True:
        recording.header["flight"] = flight
        report = check(recording, tmp_path)
        assert (report["seconds"], gaps(report)) == (1260, [(600, 4200, "stopped")])
        assert [(episode["from"] - START, episode["offset"], episode["seconds"])
                for episode in report["episodes"]] == [(4500, 4500, 60)]

        text = tool("check", tmp_path / "run").stdout
        assert re.search(r"^Gap +22:23:20 to 23:23:20 \(1h\): the recorder was not", text, re.M)
        select = re.search(r"select +(.*)", text)[1]
        assert ("@" in select) == flight
        assert check(recording, tmp_path, *shlex.split(select))["cpus"][2]["exposed"] == 1


def test_a_stretch_that_is_mostly_a_gap_is_not_clear(tmp_path):
    recording = rebooted(Recording(seconds=10).run(60, HEALTHY),
                         Recording(seconds=10).run(60, HEALTHY), START + 4200)
    assert check(recording, tmp_path)["verdict"] == "clear"
    for start, end, gap in ("9m", "30m", (600, 1800)), ("1h", "71m", (3600, 4200)):
        report = check(recording, tmp_path, "--from", start, "--to", end)
        assert (report["verdict"], report["seconds"]) == ("unknown", 60)
        assert gaps(report) == [(*gap, "stopped")]
    result = tool("check", tmp_path / "run", "--from", "20m", "--to", "30m")
    assert result.returncode == 64 and "but a gap" in result.stderr


def test_nor_is_a_recording_whose_incident_may_be_in_its_damage(tmp_path):
    recording = numbered(Recording().run(20, HEALTHY).run(30, EXPOSED).run(100, HEALTHY))
    path = tmp_path / "compact"
    tool("cut", recording.write(tmp_path / "run"), "--compact", "-o", path)
    data = bytearray(path.read_bytes())
    data[frame_starts(data)[10] + HEAD + 5] ^= 4
    path.write_bytes(data)
    report = check(path, tmp_path)
    assert (report["verdict"], gaps(report)) == ("unknown", [(9, 64, "damaged")])


def busy_worker(intervals):
    return compose(HEALTHY, [(WORKER, 2, "beside", C6, 1)], intervals=intervals, max_cstate=None)


def without_sample(recording, index):
    recording.lines.remove({"sample": samples(recording)[index]})
    return recording


def test_a_removed_line_is_a_gap_where_samples_have_numbers(tmp_path):
    report = check(without_sample(numbered(busy_worker(4)), 2), tmp_path)
    assert gaps(report) == [(1, 3, "lost")] and report["threads"][0]["ran"] == approx(1)


def test_and_widens_the_bounds_where_they_have_none(tmp_path):
    (worker,) = check(without_sample(busy_worker(4), 2), tmp_path)["threads"]
    assert worker["ran"] is None and worker["ran_min"] == approx(0.75) and worker["ran_max"] >= 1


def test_so_does_a_run_that_followed_no_threads_and_its_incident_still_counts(tmp_path):
    recording = rebooted(Recording().run(4, EXPOSED), busy_worker(4), START + 10)
    for sample in samples(recording)[5:]:
        sample["workload"]["is_everything"] = True
    report = check(recording, tmp_path)
    (worker,) = report["threads"]
    assert (worker["ran_min"], worker["ran_max"]) == (approx(0.5), approx(1))
    assert report["verdict"] == "affected"
