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


@pytest.mark.parametrize("profile, undos", [
    ("realtime my_own-2.0",
     ["tuned-adm profile realtime my_own-2.0 && rm -r /etc/tuned/realtime-specctrl"]),
    ("realtime; reboot", []),
    ("realtime $(reboot)", []),
])
def test_a_profiles_name_adds_no_command_to_a_fix(tmp_path, profile, undos):
    profiles = {f"etc/tuned/{name}/tuned.conf": "[cpu]\nforce_latency=3"
                for name in profile.split()}
    found = check(write(tmp_path, {**machine(), **profiles, "etc/tuned/active_profile": profile}))
    assert [fix["undo"] for fix in found["findings"][0]["fixes"]
            if "tuned-adm" in (fix["command"] or "")] == undos
    assert not [fix for fix in found["findings"][0]["fixes"]
                if "reboot" in f"{fix['command']} {fix['undo_command']} {fix['keep_command']}"]


@pytest.mark.parametrize("holders", ["l2fwd (pid 812)", "a; reboot # (pid 812)"])
def test_a_holders_name_adds_none_either(tmp_path, holders):
    recording = Recording()
    recording.machine["dma"] = {"limit_us": 3, "holders": holders, "pids": "812"}
    path = recording.run(1, {2: Load(busy=1)}).write(tmp_path / "recording")
    found = json.loads(run("replay", "--json", path).stdout)["findings"][0]
    assert holders in json.dumps(found["causes"])
    commands = [fix[key] for fix in found["fixes"] for key in ("command", "undo_command")
                if fix[key]]
    assert commands
    assert not [command for command in commands
                if holders.split()[0] in command or "812" in command]
