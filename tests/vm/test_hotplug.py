# SPDX-License-Identifier: GPL-2.0-only
"""A sibling that goes offline and comes back, over and over, on a machine that is healthy."""

import pytest

from guest import Guest
from matrix import quick_among
from tool import CPUS, ISOLATED, STEADY, ids, observer, parse

# The pauses vary, so that samples fall at every point of a cycle.
CYCLES = """
    RANDOM=1
    for cycle in $(seq {count}); do
        for online in 0 1; do
            echo $online >{cpus}/cpu3/online
            sleep 0.$(printf %03d $((RANDOM % 150)))
        done
    done"""
WATCH = "--hardware -i 0.05 -c 2"


@pytest.mark.parametrize("count", quick_among([30, 200], 30))
def test_no_false_verdict_and_no_exit(count):
    """Linux 6.12 clears IBRS offline, and CPU 3 is left no idle state but C6."""
    with Guest(cmdline=f"{ISOLATED} intel_idle.states_off=6") as guest, guest.background(STEADY):
        guest.run(f"echo 1 >{CPUS}/cpu3/cpuidle/state0/disable")
        for module in False, True:
            record = f"exec specctrl-top record --force -o /tmp/run.jsonl --json {WATCH}"
            export = f"exec specctrl-top export --prometheus /tmp/specctrl.prom {WATCH}"
            with observer(guest, module), guest.background(export) as exporter, \
                    guest.background(record, ready="\n") as recorder:
                guest.run(CYCLES.format(count=count, cpus=CPUS), timeout=3 * count)
                assert (recorder.poll(), exporter.poll()) == (None, None)
                guest.run(f"kill {recorder.pid} {exporter.pid}")
                reports = list(map(parse, recorder.wait().out.splitlines()))
                assert not recorder.err and not exporter.wait().err

            online = [report["cpus"][3]["online"] for report in reports]
            assert sum(was != now for was, now in zip(online, online[1:])) > count / 2
            assert [report["summary"] for report in reports
                    if report["verdict"] == "affected"
                    or "msr-drift" in ids(report["findings"])] == []
