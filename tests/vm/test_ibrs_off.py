# SPDX-License-Identifier: GPL-2.0-only
"""ibrs_off.ko against the ledger, and as the observer sees it."""

import pytest

from guest import Guest
from matrix import KERNELS, kernels
from observer import (REBUILD_ACPI_IDLE, asleep, cells, counts_during, ledger_ibrs, offline,
                      only_state, setting, table)
from tool import CPUS, ISOLATED, STEADY

OBSERVER = "spec_ctrl_msrs"
PARAMETERS = "/sys/module/ibrs_off/parameters"
C1_ONLY = f"{ISOLATED} intel_idle.max_cstate=1"
NO_INTEL_IDLE = f"{ISOLATED} intel_idle.max_cstate=0"
full = pytest.mark.full


def get(guest, name):
    return guest.run(f"echo $(<{PARAMETERS}/{name})").out.strip()


def put(guest, name, value, check=True):
    return guest.run(f"echo '{value}' >{PARAMETERS}/{name}", check=check)


def log(guest):
    return guest.run("dmesg | tail -n 20").out


def exposed(guest):
    return guest.ledger(1, 2)[2]["exposed"]


def check_switching(guest, states, state, unloaded=None):
    """CPU 3 must be confined to `state`, which is `unloaded` without the module."""
    def holds(now):
        assert exposed(guest) > 0.9
        assert asleep(guest, now)["ibrs"] == "on"

    def clears():
        assert exposed(guest) < 0.02
        assert cells(asleep(guest, state), "cached ibrs evidence") == "0x0 off observed"

    with guest.module(OBSERVER), guest.background(STEADY):
        holds(unloaded or state)
        with guest.module("ibrs_off"):
            assert get(guest, "states") == states
            clears()
            counts = counts_during(guest)
            assert counts["idle_entries_ibrs"] == counts.get("POLL", 0) and counts[state] >= 10
            put(guest, "enabled", "N")
            holds(state)
            put(guest, "enabled", "Y")
            clears()
        holds(unloaded or state)
        assert {row["mismatches"] for row in table(guest, "_ipi").rows.values()} == {"0"}


@full
@pytest.mark.parametrize("kernel", KERNELS)
def test_switching_with_intel_idle(kernel):
    with Guest(kernel, cmdline=C1_ONLY) as guest:
        check_switching(guest, "1", "C1")


@pytest.mark.parametrize("kernel", kernels("6.1"))
def test_switching_with_no_driver(kernel):
    # Two CPUs are possible but absent.
    with Guest(kernel, cmdline=NO_INTEL_IDLE, smp="4,threads=2,maxcpus=6") as guest:
        check_switching(guest, "0", "C1", unloaded="default")
        with guest.module("ibrs_off", "cpus=1"):
            assert guest.run(f"cat {CPUS}/cpuidle/current_driver").out == "ibrs_off\n"
            assert ledger_ibrs(guest) == "on"
        assert guest.run(f"cat {CPUS}/cpuidle/current_driver").out == "none\n"


@full
@pytest.mark.parametrize("kernel", ["5.10", "6.1", "6.12", "newest"])
def test_switching_with_acpi_idle(kernel):
    with Guest(kernel, cmdline=NO_INTEL_IDLE, acpi="mwait") as guest:
        # C3 is the one that must tell RCU itself.
        with only_state(guest, 3):
            check_switching(guest, "1,2,3", "C3")
        with guest.module("ibrs_off"):
            changes = int(get(guest, "changes"))
            guest.run(f"{REBUILD_ACPI_IDLE}; until (($(<{PARAMETERS}/changes) > {changes})); "
                      "do sleep 0.1; done", timeout=30)
            assert (get(guest, "states"), ledger_ibrs(guest)) == ("1,2,3", "off")
            with offline(guest, 2):
                pass
            assert ledger_ibrs(guest) == "off"
        assert ledger_ibrs(guest) == "on"


@full
def test_switching_with_the_acpi_states_of_intel_idle():
    with Guest(cpu="cannonlake", cmdline=ISOLATED, acpi="mwait") as guest, only_state(guest, 2):
        check_switching(guest, "1,2,3", "C2_ACPI")


class TestParameters:
    @pytest.fixture(scope="class")
    def guest(self):
        with Guest(cmdline=ISOLATED) as guest, only_state(guest, 2), \
                setting(guest, f"{CPUS}/cpu2/cpuidle/state[!2]/disable", 1, 0):
            yield guest

    def test_only_listed_cpus_change_or_wake(self, guest):
        guest.run("modprobe ibrs_off cpus=3")
        with guest.module(OBSERVER):
            assert [get(guest, name) for name in ("enabled", "cpus", "states")] == ["Y", "3", "1,2"]
            assert (ledger_ibrs(guest, 2), ledger_ibrs(guest, 3)) == ("on", "off")
            assert "C1E (ibrs_off.ko, CPUs 3) C6" in table(guest).header["clears IBRS"]
            assert counts_during(guest)["idle_entries_ibrs"] == 0

            switch = f"for value in {'N Y ' * 10}; do echo $value >{PARAMETERS}/enabled; done"
            changes = int(get(guest, "changes"))
            ledger = guest.ledger_during(f"bash -c '{switch}'", 2, 3)[1]
            assert int(get(guest, "changes")) == changes + 20
            # The kernel has a stray timer or two of its own.
            assert ledger[2]["sleeps"] <= 2 and ledger[2]["writes"] == 0
            assert ledger[3]["sleeps"] >= 10

            put(guest, "cpus", "0,1,2")
            assert get(guest, "cpus") == "0-2"
            assert (ledger_ibrs(guest, 2), ledger_ibrs(guest, 3)) == ("off", "on")
            counts = counts_during(guest)
            assert counts["idle_entries_ibrs"] == counts["idle_entries"] >= 20
            # The observer does not hold it.
            guest.run("rmmod ibrs_off")
            assert "ibrs_off" not in table(guest).text

    def test_bad_values_change_nothing(self, guest):
        with guest.module("ibrs_off", "enabled=0"):
            assert ledger_ibrs(guest) == "on"
            changes = get(guest, "changes")
            for name, value in [("cpus", "4"), ("cpus", "3-1"), ("cpus", "1,x"), ("enabled", "?")]:
                assert "Invalid argument" in put(guest, name, value, check=False).err
            assert "of CPUs among 0-3" in log(guest)
            assert [get(guest, name) for name in ("enabled", "cpus", "changes")] == \
                ["N", "0-3", changes]
        for option in "cpus=9999", "states=1":
            assert guest.run(f"modprobe ibrs_off {option}", check=False).status

    @full
    def test_it_keeps_ibrs_while_smt_is_off(self, guest):
        with setting(guest, f"{CPUS}/smt/control", "off", "on"), guest.module("ibrs_off"), \
                guest.module(OBSERVER):
            assert "leaving CPUs 1,3 alone" in log(guest)
            assert asleep(guest, "C1E", cpu=2)["ibrs"] == ledger_ibrs(guest, 2) == "on"


@full
def test_hlt_and_port_states_are_left_alone():
    with Guest(cmdline=NO_INTEL_IDLE, acpi="io") as guest, guest.module("ibrs_off"):
        assert get(guest, "states") == ""
        for reason in "it polls", "it uses HLT", "an I/O port", "has no effect":
            assert reason in log(guest)
        assert ledger_ibrs(guest) == "on"


@full
def test_an_unknown_driver_is_left_alone_and_may_go():
    with Guest(cmdline=NO_INTEL_IDLE) as guest, guest.module(OBSERVER):
        guest.run("modprobe foreign_idle")
        with guest.module("ibrs_off"):
            assert get(guest, "states") == "" and "not one that this module knows" in log(guest)
            assert asleep(guest, "deep_sleep")["ibrs"] == ledger_ibrs(guest) == "on"
            assert table(guest).header["enter functions"] == "intel_idle"
            guest.run("rmmod foreign_idle")
        assert asleep(guest, "default")["ibrs"] == "on"


@full
@pytest.mark.parametrize("cmdline, reason", [
    ("idle=halt", "idle=halt"), ("idle=nomwait", "idle=nomwait"), ("idle=poll", "idle=poll"),
    ("cpuidle.off=1", "cpuidle.off=1"),
    ("spectre_v2=retpoline retbleed=off", "does not use legacy IBRS"),
    ("intel_idle.max_cstate=0 clearcpuid=131", "without MWAIT")])
def test_refusals(cmdline, reason):
    with Guest(cmdline=cmdline) as guest:
        assert "No such device" in guest.run("modprobe ibrs_off", check=False).err
        assert reason in guest.run("dmesg | grep 'ibrs_off: not loading'").out


@full
@pytest.mark.parametrize("kernel, cmdline, acpi", [
    *[(kernel, "intel_idle.max_cstate=1", None) for kernel in ("5.10", "6.1", "6.12-rt")],
    ("6.12", "intel_idle.max_cstate=0", None), ("newest", "intel_idle.max_cstate=0", "mwait")])
def test_200_switches_and_50_loads_under_load_and_hotplug(kernel, cmdline, acpi):
    hotplug = f"""set -e; until [ -e /tmp/done ]; do
        echo 0 >{CPUS}/cpu3/online; echo 1 >{CPUS}/cpu3/online; echo cycle; sleep 0.3; done"""
    with Guest(kernel, cmdline=cmdline, acpi=acpi) as guest, guest.module(OBSERVER):
        with guest.background("taskset -c 2 duty 500 2000"), guest.background(hotplug) as job:
            guest.run(f"""set -e; for i in {{1..50}}; do
                insmod /lib/modules/*/updates/ibrs_off.ko cpus=$((i % 4))-3
                for value in N Y N Y; do echo $value >{PARAMETERS}/enabled; done
                : "$(</sys/kernel/debug/x86/spec_ctrl_msrs)"
                rmmod ibrs_off
            done; touch /tmp/done""", timeout=600)
            assert job.wait().out.count("cycle") >= 5
        assert {row["mismatches"] for row in table(guest, "_ipi").rows.values()} == {"0"}
        with guest.background(STEADY):
            assert exposed(guest) > 0.9
