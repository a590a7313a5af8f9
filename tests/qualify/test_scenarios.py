# SPDX-License-Identifier: GPL-2.0-only
"""The core scenarios, on the kernel that `make qualify` was given.

Nothing here knows what that kernel ought to do. The ledger says whether CPU 3 holds IBRS, and
the tool and the modules must agree with it. "I cannot tell" is reported as an expected failure.
"""

from contextlib import ExitStack, contextmanager, nullcontext

import pytest

from candidate import KERNEL, expect, needs
from guest import Guest
from ibrs_off_object import check_object
from observer import (EXPOSED, NAPS, TABLE, counts_during, ledger_ibrs, offline, only_state,
                      setting, summary_cpus, table, table_with)
from rig.kernel import find_kernel
from rig.machine import prepare
from tool import CPUS, ISOLATED, STEADY, beside_ledger, check, ids, limit_latency

pytestmark = pytest.mark.qualify

OBSERVER = "spec_ctrl_msrs"
NO_INTEL_IDLE = "intel_idle.max_cstate=0"
POINTS = 0.05
SAVED_FILES = " ".join([
    "/proc/{cmdline,cpuinfo,modules,version,sys/kernel/osrelease}",
    "/sys/module/{intel_idle,processor}/parameters/*",
    CPUS + "/{online,offline,present,possible,modalias,smt/*,vulnerabilities/*,cpuidle/*}",
    CPUS + "/cpu?/{online,topology/*,power/pm_qos*}",
    CPUS + "/cpu?/cpuidle/state?/{name,desc,latency,residency,disable,default_status}"])


@contextmanager
def latency_limit(guest, microseconds):
    hold = f"{limit_latency(microseconds)}; echo held; exec sleep 1000"
    with guest.background(hold, ready="held"):
        yield


@contextmanager
def poll_disabled_at_limit_0(guest):
    needs(guest, f"[ -e {CPUS}/cpu3/power/pm_qos_resume_latency_us ]", "CONFIG_PM")
    with setting(guest, f"{CPUS}/cpu3/cpuidle/state0/disable", 1, 0), \
            setting(guest, f"{CPUS}/cpu3/power/pm_qos_resume_latency_us", "n/a", 0):
        guest.run("taskset -c 3 true")
        yield


def state(index):
    return lambda guest: only_state(guest, index)


# Each boot's name, its choices for Guest, and what is then done to it.
BOOTS = {
    "intel_idle": ({}, {
        "untouched": nullcontext,
        "POLL": state(0), "C1": state(1), "C1E": state(2), "C6": state(3),
        "dma-latency-10us": lambda guest: latency_limit(guest, 10),
        "0us-without-POLL": poll_disabled_at_limit_0,
        "offline": lambda guest: offline(guest, 3)}),
    "ibrs_off=1": ({"cmdline": "intel_idle.max_cstate=1 intel_idle.ibrs_off=1"}, {"C1": state(1)}),
    "acpi_idle-mwait": ({"cmdline": NO_INTEL_IDLE, "acpi": "mwait"}, {"C3": state(3)}),
    "acpi_idle-io": ({"cmdline": f"{NO_INTEL_IDLE} processor.max_cstate=1", "acpi": "io"},
                     {"HLT": state(1)}),
    "intel_idle-acpi": ({"cpu": "cannonlake", "acpi": "mwait"}, {"C2_ACPI": state(2)}),
    "no-driver": ({"cmdline": NO_INTEL_IDLE}, {"untouched": nullcontext}),
}


class Machines:
    """Keeps the latest guest up, since the scenarios of one boot come together."""

    def __init__(self):
        self.stack, self.name, self.guest = ExitStack(), None, None

    def boot(self, name):
        if name != self.name:
            self.name = None
            self.stack.close()
            choices = BOOTS[name][0]
            cmdline = f"{ISOLATED} {choices.get('cmdline', '')}"
            self.guest = self.stack.enter_context(Guest(KERNEL, **choices | {"cmdline": cmdline}))
            self.name = name
        return self.guest


@pytest.fixture(scope="module")
def machines():
    machines = Machines()
    with machines.stack:
        yield machines


def test_nothing_unsafe_runs_with_ibrs_clear():
    kernel = find_kernel(KERNEL)
    prepare(kernel.name)
    check_object(kernel.our_modules / "module/ibrs_off.ko")


class TestDisturbances:
    @pytest.fixture
    def guest(self, machines):
        guest = machines.boot("intel_idle")
        with guest.module(OBSERVER):
            yield guest

    def test_default_idle_is_not_taken_for_state_1(self, guest):
        with only_state(guest, 1):
            with guest.background("exec insmod /lib/modules/*/updates/pause_cpuidle.ko"):
                wait_until_idle(guest, "default")
                assert counts_during(guest)["C1"] == 0
            assert counts_during(guest)["C1"] >= 20

    @pytest.mark.parametrize("index", [2, 3], ids=["C1E", "C6"])
    def test_the_observer_while_smt_is_off(self, guest, index):
        with setting(guest, f"{CPUS}/smt/control", "off", "on"), only_state(guest, index, cpu=2):
            assert_observer_is_right(guest, ledger_ibrs(guest, 2), cpu=2)

    def test_a_reading_that_interrupts_user_mode_is_no_drift(self, guest):
        with guest.background(STEADY):
            assert table(guest, "_ipi").rows[2]["mismatches"] == "0"
            assert check(guest, "-c 2 --hardware")["cpus"][2]["drift"] == "none"

    def test_a_cpu_whose_thread_is_killed_in_user_mode(self, guest):
        """It reaches idle by way of an interrupt, for which RHEL 8 does not set IBRS."""
        with setting(guest, f"{CPUS}/cpu2/cpuidle/state[!1]/disable", 1, 0):
            with guest.background(f"exec {STEADY}"):
                guest.run("sleep 0.3")
            ibrs = ledger_ibrs(guest, 2)
            print(f"the ledger has IBRS {ibrs}:", end=" ")
            row = wait_until_idle(guest, cpu=2)
            expect(row["ibrs"], [ibrs], unknown="?")
            print(f"the observer has drift {row['drift']}:", end=" ")
            assert "msr-drift" not in ids(check(guest, "-c 3")["findings"])

    def test_ibrs_off_comes_and_goes_under_load_and_hotplug(self, guest):
        """No thread is moved or killed on CPUs 2 and 3, which would show RHEL 8's own drift."""
        def mismatches():
            rows = table(guest, "_ipi").rows
            return rows[2]["mismatches"], rows[3]["mismatches"]

        with only_state(guest, 1, cpu=2), only_state(guest, 1), \
                guest.background("taskset -c 2 duty 500 2000"):
            before = mismatches()
            guest.run(f"""set -e; for i in {{1..10}}; do
                modprobe ibrs_off; echo 0 >{CPUS}/cpu3/online; cat {TABLE}* >/dev/null
                echo N >/sys/module/ibrs_off/parameters/enabled; echo 1 >{CPUS}/cpu3/online
                rmmod ibrs_off; done""")
            assert mismatches() == before


def wait_until_idle(guest, wanted=None, cpu=3):
    for _ in range(50):
        row = table(guest).rows[cpu]
        if row["now"] != "running" and wanted in (None, row["now"]):
            return row
    raise AssertionError(f"CPU {cpu} is never in {wanted or 'idle'}: {row}")


def assert_observer_is_right(guest, ibrs, cpu=3):
    row = wait_until_idle(guest, cpu=cpu)
    expect(row["ibrs"], [ibrs], unknown="?")
    if row["now"] == "offline":
        return
    expect(table(guest).rows[cpu]["idle_entries_ibrs"] == "?", [False], unknown=True)
    counts = counts_during(guest, NAPS.replace("-c 3", f"-c {cpu}"), cpu)
    # A CPU may poll between sleeps, and one that polls is caught between two of its counts.
    assert counts["idle_entries"] >= 20
    assert counts["idle_entries_ibrs"] == pytest.approx(
        counts["idle_entries"] if ibrs == "on" else counts.get("POLL", 0), abs=5)


class TestScenarios:
    @pytest.fixture(scope="class", ids=":".join, params=[
        (boot, name) for boot, (_, scenarios) in BOOTS.items() for name in scenarios])
    def scenario(self, request, machines):
        """Gives the guest, and whether the ledger has CPU 3's IBRS "on" or "off"."""
        boot, name = request.param
        guest = machines.boot(boot)
        with BOOTS[boot][1][name](guest), guest.background(STEADY):
            ibrs = ledger_ibrs(guest)
            print(f"the ledger has IBRS {ibrs}:", end=" ")
            assert ibrs in ("on", "off")
            yield guest, ibrs

    def test_the_live_verdict(self, scenario):
        guest, ibrs = scenario
        report, ledger = beside_ledger(guest, "sleep 1", "-c 2")
        assert "bpf" in report["sources"]
        expect(report["verdict"], ["affected" if ibrs == "on" else "clear"], unknown="unknown")
        # The two bounds differ only where CPU 3 polls or is offline, which is no sleep.
        exposed = report["cpus"][2]["exposed"]
        assert ledger[2]["exposed"] - POINTS < exposed < ledger[3]["ibrs_on"] + POINTS

    def test_the_verdict_on_a_saved_copy(self, scenario, request):
        """With nothing to observe, the tool has only its table of kernel families to go by."""
        if "dma-latency" in request.node.name:
            pytest.skip("no file shows a process's latency limit")
        guest, ibrs = scenario
        guest.run("rm -rf /tmp/saved; mkdir /tmp/saved; shopt -s nullglob; "
                  f"cp --parents {SAVED_FILES} /tmp/saved", check=False)
        verdict = check(guest, "-c 2 --root /tmp/saved")["verdict"]
        expect(verdict, ["at-risk" if ibrs == "on" else "clear"], unknown="unknown")

    def test_the_observer(self, scenario):
        guest, ibrs = scenario
        with guest.module(OBSERVER):
            assert_observer_is_right(guest, ibrs)
            found = table_with(guest, wait_until_idle(guest)["now"])
        assert (2 in summary_cpus(found, EXPOSED)) == (ibrs == "on")

    def test_ibrs_off(self, scenario):
        """It clears IBRS in the states that it says it covers, and changes nothing elsewhere."""
        guest, ibrs = scenario
        with guest.module("ibrs_off"), guest.module(OBSERVER):
            now = wait_until_idle(guest)["now"]
            covered = f"{now} (ibrs_off.ko" in table(guest).header["clears IBRS"]
            assert covered or ibrs == "off" or not sleeps_in_mwait(guest, now)
            with_module = "off" if covered else ibrs
            assert ledger_ibrs(guest) == with_module
            assert_observer_is_right(guest, with_module)
            expect(check(guest)["verdict"], ["affected" if with_module == "on" else "clear"],
                   unknown="unknown")
        assert ledger_ibrs(guest) == ibrs


def sleeps_in_mwait(guest, name):
    return guest.run(f"for state in {CPUS}/cpu3/cpuidle/state?; do [ $(<$state/name) = {name} ] && "
                     "grep MWAIT $state/desc; done", check=False).out != ""
