# SPDX-License-Identifier: GPL-2.0-only
"""IBRS that no cpu_idle event shows: drift, offline siblings, and siblings busy in the kernel."""

import pytest

from guest import Guest
from matrix import quick_among
from observer import table
from tool import (CPUS, ISOLATED, PART_TIME, STEADY, beside_ledger, check, ids, load_beside_ledger,
                  named, observer, parse)

POINTS = 0.02
WAKE = "sleep 1.1; taskset -c 3 true"  # past the module's limit on how often it reads


@pytest.mark.parametrize("cpu, cmdline, wrong, verdict", [
    ("skylake", "spectre_v2=retpoline", 1, "affected"),
    pytest.param("cascadelake", "", 0, "at-risk", marks=pytest.mark.full),
], ids=["on", "off"])
def test_drift_is_found_and_goes_with_its_fix(cpu, cmdline, wrong, verdict):
    def assert_found(report):
        finding = named(report["findings"], "msr-drift")
        assert (report["verdict"], finding["holders"]) == (verdict, [3])
        assert finding["evidence"] == "hardware" and 0 <= finding["age"] < 30
        assert report["cpus"][2]["exposed"] == pytest.approx(wrong, abs=POINTS)
        return finding

    with Guest(cpu=cpu, cmdline=cmdline) as guest, guest.background(STEADY):
        right = guest.ledger(0.1, 3)[3]["spec_ctrl"]
        guest.run(f"wrmsr -p 3 0x48 {right & ~1 | wrong}")
        assert guest.ledger(0.1, 3)[3]["spec_ctrl"] & 1 == wrong

        unseen = check(guest, "-c 2 -i 0.3")
        assert "drift is not looked for" in named(unseen["notes"], "no-module")["text"]
        assert_found(check(guest, "-c 2 -i 0.3 --hardware"))
        with observer(guest, True):
            assert_found(check(guest, "-c 2 -i 0.3 --hardware"))
            guest.run(assert_found(check(guest, "-c 2 -i 0.3"))["fixes"][0]["command"])
            assert guest.ledger(0.1, 3)[3]["spec_ctrl"] == right
            guest.run(WAKE)
            assert check(guest, "-c 2 -i 0.3")["verdict"] == "clear"

            # This time the module has to come upon it unasked.
            guest.run(f"wrmsr -p 3 0x48 {right & ~1 | wrong}; {WAKE}")
            assert_found(check(guest, "-c 2 -i 0.3"))

        refused = guest.run("specctrl-top check --hardware", check=False, user="nobody")
        assert refused.status == 3 and "needs root" in refused.err


@pytest.mark.parametrize("cpu, cmdline, seconds", [
    pytest.param("skylake", "", 2, id="briefly"),
    pytest.param("skylake", "", 60, id="ibrs", marks=pytest.mark.full),
    pytest.param("skylake", "spectre_v2=retpoline", 60, id="retpolines", marks=pytest.mark.full),
    pytest.param("cascadelake", "", 60, id="eibrs", marks=pytest.mark.full),
])
def test_no_false_drift_under_mixed_load(cpu, cmdline, seconds):
    tasks = [("ssbd", 3000), ("stibp", 5000), ("ssbd stibp", 7000), ("", 4000)]
    loads = "".join(f"taskset -c 2,3 speculation {bits} -- duty 2000 {sleep} & "
                    for bits, sleep in tasks)
    with Guest(cpu=cpu, cmdline=f"{cmdline} spectre_v2_user=prctl") as guest, \
            guest.background(f"{loads} wait"):
        lines = guest.run("specctrl-top --json -i 0.1 -n 10 --hardware").out.splitlines()
        with observer(guest, True):
            lines += guest.run(f"specctrl-top --json -i 0.5 -n {2 * seconds}").out.splitlines()
            lines += guest.run("specctrl-top --json -i 0.1 -n 10 --hardware").out.splitlines()
            assert {row["mismatches"] for row in table(guest).rows.values()} == {"0"}

    reports = list(map(parse, lines))
    bits = {bit for report in reports for cpu in (2, 3)
            for bit in report["cpus"][cpu]["bits"].split(",")}
    # eIBRS implies STIBP, so there the kernel need not set it.
    assert "SSBD" in bits and ("STIBP" in bits or cpu == "cascadelake")
    for report in reports:
        assert "msr-drift" not in ids(report["findings"])
        assert [report["cpus"][cpu]["drift"] for cpu in (2, 3)] == ["none", "none"]


def assert_offline_agrees(guest, module):
    with observer(guest, module):
        report, ledger = load_beside_ledger(guest, PART_TIME, "sleep 1.5", "-c 2")
    victim, holder = report["cpus"][2], report["cpus"][3]
    assert (ledger[2]["exposed"] > 0.2) == (guest.kernel == "6.1")
    assert victim["exposed"] == pytest.approx(ledger[2]["exposed"], abs=POINTS)
    assert victim["siblings"] == [3]
    assert (holder["online"], holder["busy"]) == (False, None)
    assert report["verdict"] == ("affected" if guest.kernel == "6.1" else "clear")
    return report


def assert_a_user_agrees_and_the_fix_works(guest, report):
    with guest.background(STEADY):
        unprivileged = check(guest, user="nobody")
        assert unprivileged["verdict"] == report["verdict"]
        if guest.kernel == "6.1":
            guest.run(named(report["findings"], "offline-ibrs")["fixes"][0]["command"])
            assert guest.ledger(1, 2)[2]["exposed"] < POINTS
    return unprivileged


@pytest.mark.parametrize("kernel", quick_among(["6.1", "6.12"], "6.1"))
def test_a_sibling_taken_offline(kernel):
    with Guest(kernel, cmdline=ISOLATED) as guest:
        with guest.background(STEADY), \
                guest.background("exec specctrl-top --json -i 0.5 -c 2", "nobody", "\n") as tool:
            guest.run(f"echo 0 >{CPUS}/cpu3/online; sleep 2")
            followed = parse(tool.out.splitlines()[-2])
        assert followed["cpus"][2]["siblings"] == [3]
        assert followed["verdict"] == ("affected" if kernel == "6.1" else "clear")

        for module in False, True:
            report = assert_offline_agrees(guest, module)
        unprivileged = assert_a_user_agrees_and_the_fix_works(guest, report)
        assert "unknown-pairing" in ids(unprivileged["notes"])


@pytest.mark.full
@pytest.mark.parametrize("kernel", ["6.1", "6.12"])
def test_a_sibling_parked_by_nosmt(kernel):
    with Guest(kernel, cmdline=f"nosmt {ISOLATED}") as guest:
        assert_a_user_agrees_and_the_fix_works(guest, assert_offline_agrees(guest, False))


@pytest.mark.full
def test_a_thread_never_booted_exposes_nobody():
    with Guest("6.1", cmdline="maxcpus=3") as guest, guest.background(STEADY):
        report, ledger = beside_ledger(guest, "sleep 1", "-c 2")
        assert ledger[2]["exposed"] == report["cpus"][2]["exposed"] == 0
        assert report["verdict"] == "clear"
        assert check(guest, user="nobody")["verdict"] == "unknown"


def test_a_sibling_in_the_kernel_is_named_and_one_in_user_mode_is_not():
    with Guest(smp="6,threads=2") as guest, guest.background(f"exec {STEADY}") as victim:
        copy = "exec taskset -c 3 dd if=/dev/zero of=/dev/null bs=4M status=progress"
        with guest.background(copy, ready="copied") as reader:
            ledger = guest.ledger(1, 3)
            for user in "nobody", None:
                report = check(guest, user=user)
                finding = named(report["findings"], "kernel-ibrs")
                assert report["verdict"] == "at-risk"
                assert (finding["cpus"], finding["holders"]) == ([2], [3])
                assert f"dd (pid {reader.pid})" in finding["holder_text"]
            assert ledger[3]["ibrs_on"] > 0.9 and finding["share_min"] > 0.9
            assert report["cpus"][3]["kernel"] > 0.9 and report["cpus"][2]["exposed"] < POINTS

            # Its fix sends the reader to a check of the victim, which tries a move first.
            assert f"check -p {victim.pid}." in named(finding["fixes"], "move-work")["text"]
            found = named(check(guest, f"-p {victim.pid}")["findings"], "busy-sibling")
            guest.run(named(found["fixes"], "move-neighbour")["command"])
            assert guest.ledger(1, 3)[3]["ibrs_on"] < 0.05

        # Timer ticks are slow here, and their kernel time is not what this is about.
        with guest.background("taskset -c 3 duty 1000 0"):
            report = check(guest, "-c 2 --threshold 25")
        assert (report["verdict"], report["findings"]) == ("clear", [])
