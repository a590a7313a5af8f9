# SPDX-License-Identifier: GPL-2.0-only
"""The live screen, on an affected machine whose CPUs come and go while it runs."""

import shlex

import pytest

from rig import PROJECT
from tmux import Terminal

BOOT = 1800  # guests take turns

# The keyboard belongs to the screen, so files tell the guest when to go on.
SCRIPT = """
modprobe spec_ctrl_msrs || exit
taskset -c 2 duty 1000 0 2>/dev/null &
for state in 0 1; do
    until [ -e /host{folder}/$state ]; do sleep 0.2; done
    echo $state >/sys/devices/system/cpu/cpu3/online
done &
specctrl-top -i 0.5
"""


@pytest.mark.full
def test_the_screen_follows_hotplug(tmp_path):
    """Linux 6.12 clears IBRS on a CPU that it takes offline, which ends the exposure."""
    command = shlex.join([str(PROJECT / "scripts/in-guest"), "-a", "intel_idle.max_cstate=1",
                          SCRIPT.format(folder=tmp_path)])
    exposed = r"AFFECTED(?s:.*)^▶ +(9\d|100)\.\d │ +2 +▇+ .* duty +│ +3 +▒+ "

    with Terminal(f"{command}; echo status $?; cat", lines=32) as terminal:
        terminal.wait("specctrl-top|status", BOOT)
        text = terminal.wait(exposed)
        assert "legacy IBRS; idle driver intel_idle; sources sysfs, bpf, module" in text
        terminal.wait(r"C1 +\d+ +(9\d|100)\.\d on +(observed|hardware)")

        (tmp_path / "0").touch()
        terminal.wait(r" 0\.0 │ +2 +■+ .* duty +│ +3o ·+ offline, IBRS off")
        (tmp_path / "1").touch()
        terminal.wait(exposed)

        # The status is the rig's too, and so tells of any complaint of the kernel's.
        terminal.press("q")
        assert "status 0" in terminal.wait(r"status \d+")
