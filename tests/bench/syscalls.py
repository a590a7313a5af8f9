# SPDX-License-Identifier: GPL-2.0-only
"""The system calls of one refresh, on a smaller and a larger machine."""

import re
from statistics import median_low

from bench import Table
from guest import Guest

SIZES = (2, 8)
# Read less often on a larger machine: each CPU's limits, tuned's profile, threads' controls.
SETTINGS = re.compile(r"/cpuidle/state|pm_qos_resume|tuned|/status")
ONCE_A_REFRESH = '"proc/stat"'


def _count(guest: Guest) -> str:
    guest.run("strace -y -o /tmp/calls specctrl-top --json -i 0.05 -n 9 >/dev/null")
    refreshes = guest.run("cat /tmp/calls").out.split(ONCE_A_REFRESH)[2:-1]
    return str(median_low(sum(not SETTINGS.search(call) for call in calls.splitlines()[1:])
                          for calls in refreshes))


def measure() -> Table:
    table = Table("System calls in a refresh, settings aside (emulated)",
                  [f"{cpus} CPUs" for cpus in SIZES], [["BPF"], ["BPF and the module"]])
    for cpus in SIZES:
        with Guest(smp=f"{cpus},threads=2") as guest:
            table.rows[0].append(_count(guest))
            with guest.module("spec_ctrl_msrs"):
                table.rows[1].append(_count(guest))
    return table
