# SPDX-License-Identifier: GPL-2.0-only
"""What specctrl-top measures, against what the emulated processor recorded.

CPUs 2 and 3 are isolated. The emulator spends 0.3 ms on an interrupt, which in some states
counts as idle, and the kernel's own timers would use up most of the tolerance.
"""

from itertools import product

import pytest

from guest import Guest
from matrix import quick_among
from tool import (CPUS, ISOLATED, PART_TIME, STEADY, beside_ledger, check, ids, limit_latency,
                  load_beside_ledger, observer, parse)

POINTS = 0.02
KERNELS = ["6.1", "6.12"]
C1 = "intel_idle.max_cstate=1"
C1_CLEARING = f"{C1} intel_idle.ibrs_off=1"


def assert_true_to_ledger(report, ledger):
    victim, sibling = report["cpus"][2], report["cpus"][3]
    assert victim["exposed"] == pytest.approx(ledger[2]["exposed"], abs=POINTS)
    assert sibling["idle_ibrs_on"] == pytest.approx(ledger[3]["asleep_ibrs_on"], abs=POINTS)
    assert_shares_add_up(report)


def assert_shares_add_up(report):
    for cpu in report["cpus"].values():
        idle = pytest.approx(1 - cpu["busy"], abs=1e-3)
        assert cpu["idle_ibrs_on"] + cpu["idle_ibrs_off"] == idle
        assert sum(state["share"] for state in cpu["states"]) == idle


@pytest.mark.parametrize("module", [False, True], ids=["bpf", "module"])
@pytest.mark.parametrize("load", [STEADY, PART_TIME], ids=["steady", "part-time"])
class TestMachines:
    QUICK = [("6.1", ""), *product(["5.10", "6.12", "6.12-rt", "newest"], [C1])]

    @pytest.fixture(scope="class", ids="-".join, params=quick_among([
        *product(KERNELS, ["", C1, C1_CLEARING, "intel_idle.max_cstate=0", "idle=halt",
                           "idle=poll"]),
        *product(["5.10", "6.12-rt", "newest"], ["", C1])], *QUICK))
    def machine(self, request):
        kernel, cmdline = request.param
        with Guest(kernel, cmdline=f"{cmdline} {ISOLATED}") as guest:
            # 6.1 has no ibrs_off, and ignores it.
            yield guest, cmdline, not cmdline or (cmdline == C1_CLEARING and kernel != "6.1")

    def test_exposure(self, machine, load, module):
        guest, cmdline, healthy = machine
        with observer(guest, module):
            report, ledger = load_beside_ledger(guest, load, "sleep 1.5", "-c 2")

        assert report["sources"] == ["sysfs", "bpf"] + ["module"] * module
        assert report["verdict"] == ("clear" if healthy else "affected")
        if cmdline == "idle=poll":
            victim = report["cpus"][2]
            assert ledger[3]["ibrs_on"] > 0.98
            assert victim["exposed"] == pytest.approx(victim["busy"], abs=POINTS)
            # A polling CPU has IBRS off only in user mode, which is most of its busy time.
            user = (1 - ledger[2]["ibrs_on"]) * ledger[2]["seconds"] / report["seconds"]
            assert 0.1 < user < victim["busy"] + POINTS
            assert victim["busy"] < user + 0.2
            assert report["cpus"][3]["idle_ibrs_on"] == pytest.approx(1, abs=POINTS)
            assert_shares_add_up(report)
        else:
            assert (ledger[2]["exposed"] < POINTS) == healthy
            assert_true_to_ledger(report, ledger)


@pytest.mark.parametrize("kernel", quick_among(KERNELS, "6.1"), scope="class")
class TestHealthyMachine:
    @pytest.fixture(scope="class")
    def guest(self, kernel):
        with Guest(kernel, cmdline=ISOLATED) as guest:
            yield guest

    @pytest.mark.parametrize("module", [False, True], ids=["bpf", "module"])
    @pytest.mark.parametrize("load", [STEADY, PART_TIME], ids=["steady", "part-time"])
    def test_a_latency_limit_taken_and_dropped(self, guest, load, module):
        script = f"sleep 0.6; ({limit_latency(2)}; sleep 1); sleep 0.6"
        with observer(guest, module):
            report, ledger = load_beside_ledger(guest, load, script, "-c 2 -i 0.5")
        assert 0.1 < ledger[2]["exposed"] < 0.6
        assert_true_to_ledger(report, ledger)
        assert ids(report["findings"][0]["causes"]) == ["dma-latency"]

    def test_the_whole_machine_is_clear(self, guest):
        with guest.background(STEADY):
            report = check(guest, "")
        assert (report["verdict"], report["findings"]) == ("clear", [])
        assert report["cpus"][2]["thread"] == "duty"

    def test_entries_agree_with_cpuidle(self, guest):
        usage = f"cat {CPUS}/cpu2/cpuidle/state?/usage"
        load = "timeout 1.5 taskset -c 2 duty 500 4000 2>/dev/null"
        result = guest.run(f"{usage}; specctrl-top --json -c 2 -- sh -c '{usage}; {load}; {usage}';"
                           f" {usage}")
        cpu = parse(result.err)["cpus"][2]
        assert cpu["idle_entries"] > 150
        # One pair of readings lies inside the tool's interval, and one around it. cpuidle counts
        # a sleep at its end, and the tool at its start.
        for index, state in enumerate(cpu["states"]):
            before, start, end, after = map(int, result.out.split()[index::4])
            assert end - start - 1 <= state["entries"] <= after - before + 1
        assert cpu["idle_entries"] == sum(state["entries"] for state in cpu["states"])


UNAFFECTED = {
    "eibrs": ("cascadelake", C1, "eibrs", "on"),
    "retpolines": ("skylake", f"{C1} spectre_v2=retpoline", "none", "off"),
    "amd": ("epyc", "", "none", "off"),
    "no-msr": ("no-msr", C1, "none", "off"),
}


@pytest.mark.parametrize("machine", ids="-".join, argvalues=quick_among(
    product(KERNELS, UNAFFECTED), ("6.12", "eibrs"), ("6.1", "retpolines")))
def test_no_alarm(machine):
    kernel, name = machine
    cpu, cmdline, mode, bit = UNAFFECTED[name]
    with Guest(kernel, cpu, f"{cmdline} {ISOLATED}") as guest, observer(guest, True), \
            guest.background(STEADY):
        report, ledger = beside_ledger(guest, "sleep 1")
    assert (report["mode"], report["verdict"], report["findings"]) == (mode, "clear", [])
    assert report["cpus"][2]["exposed"] == 0
    assert report["cpus"][3][f"idle_ibrs_{bit}"] == pytest.approx(ledger[3][f"asleep_ibrs_{bit}"],
                                                                  abs=POINTS)


@pytest.mark.parametrize("kernel", quick_among(KERNELS, "6.12"), scope="class")
class TestIsolatedCore:
    @pytest.fixture(scope="class")
    def guest(self, kernel):
        with Guest(kernel, cmdline=f"{C1} {ISOLATED}") as guest, guest.background(STEADY):
            yield guest

    @pytest.mark.parametrize("user", quick_among(["root", "nobody"], "root"))
    def test_twenty_refreshes_wake_nobody(self, guest, user):
        with observer(guest, True), guest.background(
                "exec specctrl-top --json -i 0.1", None if user == "root" else user,
                ready="\n") as tool:
            before, first = guest.ledger_raw(3)[3]["sleeps"], tool.out.count("\n")
            for _ in range(20):
                guest.run("cat /sys/kernel/debug/x86/spec_ctrl_msrs")
            while tool.out.count("\n") < first + 20:
                assert tool.poll(0.1) is None
            # The kernel has one stray timer of its own.
            assert guest.ledger_raw(3)[3]["sleeps"] - before <= 2

    def test_a_sleeper_that_attaching_does_not_wake_is_seen(self, guest):
        """Only the first two probes on a tracepoint patch the kernel's text."""
        events = "/sys/kernel/tracing/events/power/cpu_idle/enable"
        guest.run(f"echo 1 >{events}")
        with guest.background("exec specctrl-top --json -i 0.5", ready="\n"):
            report, ledger = beside_ledger(guest, "sleep 1", "-c 2")
        guest.run(f"echo 0 >{events}")
        assert ledger[2]["exposed"] > 0.98
        assert_true_to_ledger(report, ledger)

    def test_it_keeps_off_the_core_but_its_command_does_not(self, guest):
        script = "grep -h Cpus_allowed_list /proc/$PPID/status /proc/$$/status"
        result = guest.run(f"taskset -c 1,3 specctrl-top -- sh -c '{script}'")
        assert result.out.split()[1::2] == ["1", "1,3"]

    def test_without_bpf_the_bounds_hold_the_truth(self, guest):
        report, ledger = beside_ledger(guest, "sleep 1", "-c 2", "setpriv --bounding-set "
                                       "-bpf,-perfmon,-sys_admin")
        victim = report["cpus"][2]
        assert (report["sources"], report["verdict"]) == (["sysfs"], "affected")
        assert (victim["exposed"], victim["spec_ctrl"]) == (None, None)
        assert 0.9 < victim["exposed_min"] <= ledger[2]["exposed"] <= victim["exposed_max"] + 0.005
        assert "no-bpf" in ids(report["notes"])


def next_report(tool):
    """Of an interval that begins after this call."""
    wanted = tool.out.count("\n") + 2
    while tool.out.count("\n") < wanted:
        assert tool.poll(0.05) is None
    return parse(tool.out.splitlines()[wanted - 1])


@pytest.mark.full
@pytest.mark.parametrize("kernel, cmdline", [("6.1", C1), ("6.12", "intel_idle.max_cstate=0")])
def test_a_running_viewer_follows_the_remedy(kernel, cmdline):
    enabled = "/sys/module/ibrs_off/parameters/enabled"
    with Guest(kernel, cmdline=cmdline) as guest, guest.background(STEADY), \
            guest.background("exec specctrl-top --json -i 0.5 -c 2", ready="\n") as tool:
        for command, verdict in [("modprobe ibrs_off cpus=3", "clear"),
                                 (f"echo N >{enabled}", "affected"),
                                 (f"echo Y >{enabled}", "clear"), ("rmmod ibrs_off", "affected")]:
            guest.run(command)
            assert (guest.ledger(0.3, 2)[2]["exposed"] < POINTS) == (verdict == "clear")
            assert next_report(tool)["verdict"] == verdict, command
