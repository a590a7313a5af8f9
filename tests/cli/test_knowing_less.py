# SPDX-License-Identifier: GPL-2.0-only
"""A file or folder that cannot be read never turns a verdict into clear."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from trees import CPU, SERVER, TOOL, machine, write

NOBODY = 65534
AT_RISK = {
    "max_cstate": machine(cpus=2, states=SERVER[:2], cmdline="intel_idle.max_cstate=1"),
    "disabled": {**machine(cpus=2), f"{CPU}/cpu1/cpuidle/state3/disable": "1"},
    "resume latency": {**machine(cpus=2), f"{CPU}/cpu1/power/pm_qos_resume_latency_us": "10"},
    "offline on 6.1": {**machine(cpus=2, release="6.1.0", ibrs_off=None, offline=[1]),
                       f"{CPU}/cpu1/online": "0"},
    "tuned": {**machine(cpus=2), "etc/tuned/active_profile": "fast",
              "etc/tuned/fast/tuned.conf": "[cpu]\nforce_latency=3"},
}


@pytest.fixture
def folder():
    """Permissions mean nothing to root, so this is a place that any user can enter."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


@pytest.mark.slow
@pytest.mark.parametrize("name", AT_RISK)
def test_each_path_made_unreadable_in_turn(folder, name):
    tool, root = shutil.copy(TOOL, folder), write(folder / "saved", AT_RISK[name])

    def status():
        return subprocess.run([tool, "check", "--root", root], capture_output=True,
                              user=None if os.getuid() else NOBODY).returncode

    assert status() == 1
    statuses = {}
    for path in sorted(root.rglob("*")):
        mode = path.stat().st_mode
        path.chmod(0)
        statuses[str(path.relative_to(root))] = status()
        path.chmod(mode)
    assert {path: code for path, code in statuses.items() if code not in (1, 3)} == {}
