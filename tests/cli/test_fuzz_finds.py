# SPDX-License-Identifier: GPL-2.0-only
"""Damaged and hostile input that once got through, each with its right outcome."""

import json
import os

import pytest

from recordings import Load, Recording
from trees import check, machine, run, write


def test_a_recording_whose_idle_entries_fall_is_damaged(tmp_path):
    recording = Recording().run(2)
    # Ten sleeps in C1 an interval had made it 10, then 20.
    recording.lines[-1]["sample"]["cpus"]["states"][1]["entries"][3] = 9
    result = run("replay", "--json", recording.write(tmp_path / "recording"))
    assert result.returncode == os.EX_DATAERR
    assert "line 5: damaged: sample has fewer idle entries on CPU 3" in result.stderr


@pytest.mark.parametrize("profile, undo", [
    ("realtime my_own-2.0", "tuned-adm profile realtime my_own-2.0"),
    ("realtime; reboot", "tuned-adm profile PREVIOUS_PROFILE"),
    ("realtime $(reboot)", "tuned-adm profile PREVIOUS_PROFILE"),
])
def test_a_profiles_name_adds_no_command_to_a_fix(tmp_path, profile, undo):
    profiles = {f"etc/tuned/{name}/tuned.conf": "[cpu]\nforce_latency=3" for name in profile.split()}
    found = check(write(tmp_path, {**machine(), **profiles, "etc/tuned/active_profile": profile}))
    assert [fix["undo"] for fix in found["findings"][0]["fixes"]
            if "tuned-adm" in (fix["command"] or "")] == [undo]


@pytest.mark.parametrize("holders, undo", [
    ("l2fwd (pid 812)", "start l2fwd (pid 812) again"), ("a; reboot # (pid 812)", "start the holder again")])
def test_a_holders_name_adds_none_either(tmp_path, holders, undo):
    recording = Recording()
    recording.machine["dma"] = {"limit_us": 3, "holders": holders, "pids": "812"}
    path = recording.run(1, {2: Load(busy=1)}).write(tmp_path / "recording")
    found = json.loads(run("replay", "--json", path).stdout)
    assert [fix["undo"] for fix in found["findings"][0]["fixes"]
            if fix["command"] == "kill 812"] == [undo]
