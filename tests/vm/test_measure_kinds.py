# SPDX-License-Identifier: GPL-2.0-only
"""measure --vary and -p, each with a planted effect: `slowed` takes 25% longer when it holds."""

import json
import re

import pytest
from pytest import approx

from guest import Guest
from tool import CPUS, ISOLATED, STEADY, check, named

MEASURE = "specctrl-top measure"
PLANTED = 1 / 1.25 - 1
DISABLED = f"cat {CPUS}/cpu[23]/cpuidle/state*/disable | xargs"
AS_FOUND = "0 0 0 0 0 0 0 1\n"
SERVICE = "exec taskset -c 2 slowed 2 3 25 1000000 {} /tmp/total"


@pytest.fixture(scope="module")
def booted():
    with Guest(cmdline=ISOLATED, smp="6,threads=2") as guest:
        guest.run(f"echo 1 >{CPUS}/cpu3/cpuidle/state3/disable")
        yield guest


@pytest.fixture
def guest(booted):
    yield booted
    assert booted.run(DISABLED).out == AS_FOUND


def measure(guest, options, user=None):
    return json.loads(guest.run(f"{MEASURE} --json {options}", user=user).out)


def printed(when, percent=25):
    return f"-c 2 -n 4 --metric '([0-9.]+) Mpps' -- slowed 2 3 {percent} 200 {when}"


def refusal(guest, options, user=None):
    result = guest.run(f"{MEASURE} {options}", check=False, user=user)
    assert (result.status, result.out) == (71, "")
    return result.err


@pytest.mark.parametrize("vary, when", [("sibling", "awake"), ("poll", "awake"), ("ssbd", "ssbd")])
def test_a_planted_effect_is_recovered(guest, vary, when):
    result = measure(guest, f"--vary {vary} {printed(when)}")
    assert (result["vary"], result["outcome"]) == (vary, "difference")
    assert result["change"] == approx(PLANTED, abs=0.02)
    held, cleared = result["held"], result["cleared"]
    assert held["confirmed"] and cleared["confirmed"]
    assert (held["sibling_busy"] > 0.8, held["sibling_polling"] > 0.8) == \
        (vary == "sibling", vary == "poll")
    assert cleared["sibling_busy"] + cleared["sibling_polling"] < 0.1
    # CPU 3 may not enter C6, so it holds IBRS whenever it is idle.
    assert cleared["exposed"] > 0.9
    if vary != "poll":
        assert ("IBRS confounds" in result["summary"]) == (vary == "sibling")


@pytest.mark.parametrize("vary", ["sibling", "poll", "ssbd"])
def test_no_effect_is_ruled_out(guest, vary):
    result = measure(guest, f"--vary {vary} {printed('awake', percent=0)}")
    assert result["outcome"] == "no-difference" and "rules out" in result["summary"]


def test_a_neighbour_of_the_users(guest):
    result = measure(guest, f"--vary sibling --neighbour 'duty 1000 0' {printed('awake')}")
    assert result["change"] == approx(PLANTED, abs=0.02)
    assert guest.run("pgrep -x duty", check=False).status == 1
    assert "ended with status 3" in refusal(guest, "--vary sibling -c 2 --neighbour 'exit 3'")
    assert "idle for most" in refusal(guest, "--vary sibling -c 2 -i 0.2 --neighbour 'sleep 99'")


@pytest.mark.full
def test_a_neighbour_that_leaves_its_session_is_stopped_and_ended(guest):
    escapes = "--vary sibling --neighbour 'setsid -f duty 1000 0'"
    assert measure(guest, f"{escapes} {printed('awake')}")["change"] == approx(PLANTED, abs=0.02)
    assert guest.run("pgrep -x duty", check=False).status == 1
    guest.run(f"{MEASURE} {escapes} -c 2 -n 50 & until pgrep -x duty; do sleep 0.2; done; "
              "kill -9 $!; while pgrep -x 'duty|neighbour-guard'; do sleep 0.2; done", timeout=60)


@pytest.mark.parametrize("vary", ["sibling", "ssbd"])
def test_these_need_no_privilege(guest, vary):
    result = measure(guest, f"--vary {vary} -c 2 -n 3 -i 0.3", user="nobody")
    assert result["pairs"] == 3 and result["cleared"]["value"] > 0
    assert "needs root" in refusal(guest, "--vary poll -c 2", user="nobody")


@pytest.mark.parametrize("vary, when", [
    ("sibling", "awake"), pytest.param("ibrs", "ibrs", marks=pytest.mark.full)])
def test_a_running_service(guest, vary, when):
    with guest.module("ibrs_off", "enabled=N"), \
            guest.background(SERVICE.format(when), ready="running") as service:
        result = measure(guest, f"--vary {vary} -n 4 -p {service.pid} --counter 'cat /tmp/total'")
    assert (result["metric"], result["cpus"], result["siblings"]) == ("counter", [2], [3])
    assert result["cleared"]["value"] == approx(1e6, rel=0.03)
    assert result["change"] == approx(PLANTED, abs=0.03)


def test_a_counter_that_is_none(guest):
    with guest.background(f"exec {STEADY}") as service:
        def refused(counter):
            return refusal(guest, f"--vary sibling -n3 -i0.1 -p {service.pid} --counter {counter}")

        assert re.search("    eth0: 5 7\n.*printed 2; --metric", refused("'echo eth0: 5 7'"))
        assert "never rose" in refused("'echo eth0: 5'")
        assert "running total" in refused("'echo $((2000000000000 - $(date +%s%3N)))'")


def test_a_service_must_be_pinned_and_at_work(guest):
    options = "--vary sibling --counter 'echo 1' -p"
    with guest.background("exec duty 1000 0") as service:
        assert re.search(f"pin it first: taskset -pc [01] {service.pid}\n",
                         refusal(guest, f"{options} {service.pid}"))
    with guest.background("echo asleep; exec sleep 1000", ready="asleep") as service:
        guest.run(f"until grep -q '(sleep) S' /proc/{service.pid}/stat; do sleep 0.1; done")
        assert "did not run" in refusal(guest, f"{options} {service.pid}")


@pytest.mark.parametrize("vary", ["sibling", "poll", "ssbd"])
def test_a_sibling_with_work_is_refused_until_it_is_freed(guest, vary):
    with guest.background("exec taskset -c 3 duty 1000 0") as neighbour:
        error = refusal(guest, f"--vary {vary} -c 2")
        assert f"duty (pid {neighbour.pid})" in error
        guest.run(error.split("run: ")[1])
        assert guest.ledger(0.3, 3)[3]["asleep_ibrs_on"] > 0.9


@pytest.mark.parametrize("kill", ["INT", "KILL"])
@pytest.mark.parametrize("options", ["--vary poll", "--vary sibling",
                                     "--vary sibling --neighbour 'duty 1000 0 2>/dev/null'"])
def test_all_is_put_back_after_a_signal(guest, options, kill):
    """The first round is the adverse one, and lasts until the signal to the process group."""
    command = f"exec {MEASURE} {options} -c 2 -- sh -c 'echo waiting >&2; sleep 100'"
    with guest.background(command, ready="waiting") as job:
        assert guest.ledger(0.2, 3)[3]["asleep_ibrs_on"] < 0.1
        guest.run(f"kill -{kill} -- -{job.pid}")
        job.wait(check=False)
    guest.run("while pgrep -r DRS -- -guard; do sleep 0.1; done")
    assert guest.ledger(0.3, 3)[3]["asleep_ibrs_on"] > 0.9


def test_a_findings_command_can_be_pasted(guest):
    with guest.background(f"exec {STEADY}") as victim, \
            guest.background("exec taskset -c 3 duty 1000 0"):
        finding = named(check(guest, f"-p {victim.pid}")["findings"], "busy-sibling")
    assert f"--vary sibling -p {victim.pid} --counter" in finding["measure_text"]
    assert "CPU 5, the mean of 3" in guest.run(f"{finding['measure_command']} -n 3 -i 0.1").out
