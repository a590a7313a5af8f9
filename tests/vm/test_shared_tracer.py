# SPDX-License-Identifier: GPL-2.0-only
"""Later runs use the tracer that a running export has attached, and so wake no isolated CPU."""

import pytest
from pytest import approx

from guest import Guest
from tool import ISOLATED, STEADY, beside_ledger, check, ids, named, parse

LINKS = "bpftool link | grep -c cpu_idle"


@pytest.fixture(scope="module")
def guest():
    with Guest(cmdline=f"intel_idle.max_cstate=1 {ISOLATED}") as guest, guest.background(STEADY):
        yield guest


def service(guest, options=""):
    return guest.background(
        "rm -f /tmp/x.prom; (until [ -e /tmp/x.prom ]; do sleep 0.1; done; echo up) & "
        "exec setpriv --bounding-set -all,+bpf,+perfmon "
        f"specctrl-top export --prometheus /tmp/x.prom -i 0.5 {options}", ready="up")


def wakeups_of_a_check(guest):
    before = guest.ledger_raw(3)[3]["sleeps"]
    report = check(guest, "-c 2 -i 0.3")
    # The kernel finishes a detach after the tool has gone.
    guest.run("sleep 0.5")
    return report, guest.ledger_raw(3)[3]["sleeps"] - before


def test_alone_it_attaches_and_says_so(guest):
    report, wakeups = wakeups_of_a_check(guest)
    assert wakeups > 10 and "export" in named(report["notes"], "own-tracer")["text"]


def test_beside_the_service_it_wakes_nobody_and_is_exact(guest):
    """An isolated CPU has one timer of the kernel's own, which may fall in one of the three."""
    with service(guest):
        checks = [wakeups_of_a_check(guest) for _ in range(3)]
        report, ledger = beside_ledger(guest, "sleep 1", "-c 2")
    assert sorted(wakeups for _, wakeups in checks)[:2] == [0, 0]
    assert "own-tracer" not in ids(checks[0][0]["notes"])
    assert report["cpus"][2]["exposed"] == approx(ledger[2]["exposed"], abs=0.02)


def test_a_service_on_other_cpus_is_left_as_it_is(guest):
    with service(guest, "-c 0"):
        report = check(guest)
    assert report["verdict"] == "affected"
    assert "does not cover" in named(report["notes"], "own-tracer")["text"]


def test_the_tracer_lasts_as_long_as_its_last_user(guest):
    with service(guest) as job, \
            guest.background("exec specctrl-top --json -i 0.3 -c 2", ready="\n") as viewer:
        guest.run(f"kill -KILL {job.pid}")
        job.wait(check=False)
        with guest.background("exec taskset -c 3 duty 1000 0"):
            # A sample from before the load may not be printed yet, and begins the next interval.
            seen = viewer.out.count("\n")
            guest.run(f"until [ $(wc -l </proc/{viewer.pid}/fd/1) -gt {seen + 2} ]; "
                      "do sleep 0.1; done")
            assert parse(viewer.out.split("\n")[-2])["cpus"][2]["shared"] > 0.95
        assert guest.run(LINKS).out == "1\n"
    assert guest.run(LINKS, check=False).out == "0\n"
