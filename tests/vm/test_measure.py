# SPDX-License-Identifier: GPL-2.0-only
"""`specctrl-top measure`. IBRS costs nothing in the rig, so `slowed` makes up a known cost."""

import json

import pytest

import released
from guest import Guest
from tool import CPUS

MEASURE = "specctrl-top measure -c 2"
PARAMETERS = "/sys/module/ibrs_off/parameters"
C6_OFF = f"{CPUS}/cpu3/cpuidle/state3/disable"


@pytest.fixture(scope="module")
def booted():
    with Guest() as guest:
        guest.run(f"echo 1 >{C6_OFF}")
        yield guest


def settings(guest):
    return guest.run(f"cat {PARAMETERS}/enabled {PARAMETERS}/cpus").out.split()


@pytest.fixture
def guest(booted):
    with booted.module("ibrs_off", "enabled=N cpus=0-1"):
        yield booted
        assert settings(booted) == ["N", "0-1"]


def refusal(guest, command=MEASURE, status=71, user=None):
    result = guest.run(command, check=False, user=user)
    assert (result.status, result.out) == (status, "")
    return result.err


def test_it_says_what_to_load(booted):
    assert "modprobe ibrs_off enabled=N" in refusal(booted)


def test_its_own_loop_finds_no_difference(guest):
    result, ledger = guest.ledger_during(f"{MEASURE} -n 6 -i 0.2", 2, 3)
    assert "no difference found" in result.out or "too noisy" in result.out
    assert result.err.count("IBRS held") == result.err.count("IBRS cleared") == 6
    for side in "on", "off":
        assert ledger[3][f"asleep_ibrs_{side}"] * ledger[3]["seconds"] > 6 * 0.2


@pytest.mark.full
def test_a_known_slowdown_is_recovered_from_the_run_time(guest):
    result = json.loads(guest.run(f"{MEASURE} --json -n 6 -- slowed 2 3 25 600").out)
    assert released.fields(released.objects("measure.json")[0]) <= released.fields(result)
    assert result["found"] and result["change"] == pytest.approx(0.25, abs=0.03)
    assert result["held"]["exposed"] > 0.9 and result["cleared"]["exposed"] < 0.02


def test_and_from_a_printed_number(guest):
    result = json.loads(guest.run(
        f"{MEASURE} --json -n 4 --metric '([0-9.]+) Mpps' -- slowed 2 3 25 200").out)
    assert result["found"] and result["change"] == pytest.approx(1 / 1.25 - 1, abs=0.01)
    assert result["cleared"]["value"] == pytest.approx(10, abs=0.1)


@pytest.mark.full
def test_it_refuses_what_it_cannot_measure(guest):
    assert "needs root" in refusal(guest, user="nobody")
    with guest.background("taskset -c 3 duty 1000 0"):
        assert "must be left idle" in refusal(guest)
    assert "status 9" in refusal(guest, f"{MEASURE} -- sh -c 'exit 9'", 9)
    error = refusal(guest, f"{MEASURE} --metric Gbps -- echo 5 Mpps")
    assert "--metric matches" in error and "\n    5 Mpps\n" in error
    guest.run(f"echo 0 >{C6_OFF}")
    try:
        assert "already clears IBRS" in refusal(guest)
    finally:
        guest.run(f"echo 1 >{C6_OFF}")


@pytest.mark.parametrize("kill, status", [("INT -- -", 130), ("KILL -- -", 137)])
def test_the_setting_is_put_back_after_a_signal(guest, kill, status):
    """The second round has IBRS cleared, and lasts until the signal to the process group."""
    script = "test -e /tmp/ran || exec touch /tmp/ran; rm /tmp/ran; echo waiting >&2; sleep 100"
    with guest.background(f"exec {MEASURE} -- sh -c '{script}'", ready="waiting") as job:
        assert settings(guest) == ["Y", "3"]
        assert "another measure" in refusal(guest)
        guest.run(f"kill -{kill}{job.pid}")
        assert job.wait(check=False).status == status
    # The guardian holds this lock for as long as it lives.
    guest.run(f"flock {PARAMETERS}/enabled true")
    assert settings(guest) == ["N", "0-1"]
