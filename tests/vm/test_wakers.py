# SPDX-License-Identifier: GPL-2.0-only
"""--sleeps, against wakers that are planted on the sibling, and the ledger's count of sleeps."""

import shlex

import pytest
from pytest import approx

from guest import Guest
from matrix import kernels
from tool import CPUS, STEADY, beside_ledger, check, ids, named, parse


@pytest.fixture(scope="module", params=kernels("6.12"))
def guest(request):
    """Without nohz_full, which would move the sibling's timers to another CPU.

    A nap lasts until the host runs the emulator again, which can take a few milliseconds. So the
    first state that may clear IBRS is a client's C9, which needs five. The ledger cannot see POLL.
    """
    with Guest(request.param, cpu="client", cmdline="isolcpus=2,3") as guest:
        guest.run(f"for name in $(grep -lxE 'POLL|C6|C7s|C8' {CPUS}/cpu3/cpuidle/*/name); do "
                  "echo 1 >${name%name}disable; done")
        guest.names_timers = request.param != "5.10"
        guest.defers_timers = request.param == "6.12-rt"
        yield guest


def sleeps_during(guest, script):
    """The sibling's sleeps, and its ledger."""
    report, ledger = beside_ledger(guest, f"bash -c {shlex.quote(script)}", "-c 2 --sleeps -i 0.4")
    assert report["sleeps"][0]["cpu"] == 3
    return report["sleeps"][0], ledger[3]


def test_a_thread_that_naps_is_named_as_the_cause(guest):
    # PREEMPT_RT leaves the timer to ktimers/3, unless the sleeper is real-time.
    nap = f"exec {'chrt -f 1 ' * guest.defers_timers}taskset -c 3 duty 0 500"
    with guest.background(STEADY), guest.background(nap) as napper:
        report = parse(guest.run("specctrl-top record --force -o /tmp/run -n 1 -i 1 -c 2 --json "
                                 "--sleeps").out)
    sibling = report["sleeps"][0]
    residency = int(guest.run(f"cat {CPUS}/cpu3/cpuidle/state7/residency").out)
    assert (sibling["target"], sibling["target_us"]) == ("C9", residency)
    assert sibling["too_short"]["count"] > sibling["count"] / 2

    waker = sibling["wakers"][0]
    assert (waker["kind"], waker["name"], waker["comm"], waker["tid"]) == \
        ("timer", "hrtimer_wakeup" if guest.names_timers else None, "duty", napper.pid)
    cause = named(named(report["findings"], "idle-ibrs")["causes"], "short-sleeps")
    assert cause["text"].startswith("C9 is allowed")
    assert f"for duty (pid {napper.pid})" in cause["text"]
    assert parse(guest.run("specctrl-top replay /tmp/run --json").out) == report


def test_sleeps_are_as_many_as_the_ledger_s_and_as_long_as_was_asked(guest):
    sibling, ledger = sleeps_during(guest, "timeout 2 taskset -c 3 duty 0 7000 2>&-; true")
    assert sibling["count"] == approx(ledger["sleeps"], abs=10)
    assert ledger["sleeps"] > 50
    fullest = max(sibling["bins"], key=lambda part: part["count"])
    assert (fullest["from_us"], fullest["to_us"]) == (5000, 10000)
    for part in sibling["bins"]:
        assert part["from_us"] * part["count"] <= part["seconds"] * 1e6 + 1
        assert not part["to_us"] or part["seconds"] * 1e6 <= part["to_us"] * part["count"] + 1


def test_a_thread_that_is_woken_from_another_cpu(guest):
    sibling, _ = sleeps_during(guest, "(sleep 1; for i in {1..20}; do echo; sleep 0.05; done) | "
                                      "taskset -c 3 cat >/dev/null")
    [waker] = [waker for waker in sibling["wakers"]
               if (waker["kind"], waker["comm"]) == ("thread", "cat")]
    # The end of the pipe wakes it too, and so does each read from the host as it starts.
    assert waker["count"] >= 20


def test_a_device_s_interrupt(guest):
    def taken():
        return int(guest.run("cut -d, -f4 /sys/kernel/irq/4/per_cpu_count").out)

    guest.run("echo 8 >/proc/irq/4/smp_affinity; echo >/dev/ttyS0")
    try:
        before = taken()
        sibling, _ = sleeps_during(guest, "for i in {1..20}; do echo >/dev/ttyS0; sleep 0.05; done")
        interrupts = taken() - before
    finally:
        guest.run("echo 3 >/proc/irq/4/smp_affinity")
    woken = sum(waker["count"] for waker in sibling["wakers"]
                if (waker["kind"], waker["name"], waker["irq"]) == ("irq", "ttyS0", 4))
    assert 15 <= woken <= interrupts


def test_the_tracer_is_loaded_only_when_asked_for_and_wakes_nobody(guest):
    loaded = "grep -l prog_type /proc/$PPID/fdinfo/* | wc -l"
    counts = [int(guest.run(f"specctrl-top {option} -- sh -c '{loaded}'").out)
              for option in ("", "--sleeps")]
    assert counts[1] >= counts[0] + 7
    _, ledger = sleeps_during(guest, "sleep 2")
    _, floor = beside_ledger(guest, "sleep 2", "-c 2 -i 0.4")
    assert ledger["sleeps"] <= floor[3]["sleeps"] + 4


def test_without_privilege_it_says_so(guest):
    report = check(guest, "-c 2 --sleeps", user="nobody")
    assert report["sleeps"] is None and "no-sleep-tracer" in ids(report["notes"])
