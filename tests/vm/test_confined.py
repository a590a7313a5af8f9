# SPDX-License-Identifier: GPL-2.0-only
"""The viewer where it is given less than it would like, has company, or is killed."""

import json

import pytest

from guest import Guest
from tool import ISOLATED, STEADY, beside_ledger, check, named, parse

VIEWER = "exec specctrl-top --json -i 0.5"
BPF_OBJECTS = "for kind in link prog map; do bpftool -j $kind; done"


@pytest.fixture(scope="module")
def guest():
    with Guest(cmdline=f"intel_idle.max_cstate=1 {ISOLATED}") as guest, \
            guest.module("spec_ctrl_msrs"), guest.background(STEADY):
        yield guest


def report_with_only(guest, *capabilities):
    names = ",".join(f"+{name}" for name in capabilities)
    return parse(guest.run(
        f"setpriv --reuid nobody --regid nogroup --clear-groups --inh-caps {names} "
        f"--ambient-caps {names} specctrl-top --json -n 1 -i 1 -c 2").out)


def assert_exact(guest, sources, prefix="", command="sleep 1"):
    report, ledger = beside_ledger(guest, command, "-c 2", prefix)
    assert report["sources"] == sources
    assert report["verdict"] == "affected"
    assert report["cpus"][2]["exposed"] == pytest.approx(ledger[2]["exposed"], abs=0.05)
    return report


def bpf_objects(guest):
    """Without those that bpftool makes, to learn what the kernel can do."""
    return [item for line in guest.run(BPF_OBJECTS).out.splitlines() for item in json.loads(line)
            if not item.get("name", "").startswith("libbpf_")]


@pytest.mark.full
@pytest.mark.parametrize("kernel", ["6.1", "6.12"])
def test_a_kernel_booted_with_debugfs_off(kernel):
    with Guest(kernel, cmdline="intel_idle.max_cstate=1 debugfs=off") as guest, \
            guest.module("spec_ctrl_msrs"), guest.background(STEADY):
        assert_exact(guest, ["sysfs", "bpf", "module"])


def test_cap_bpf_and_cap_perfmon_are_enough(guest):
    report = report_with_only(guest, "bpf", "perfmon")
    assert report["sources"] == ["sysfs", "bpf"]
    # The ledger needs root; but CPU 2 always runs, and CPU 3 has nothing to do.
    assert report["cpus"][2]["exposed"] > 0.9


def test_cap_bpf_alone_is_told_what_it_lacks(guest):
    report = report_with_only(guest, "bpf")
    assert report["sources"] == ["sysfs"]
    assert report["verdict"] != "clear"
    assert any("CAP_PERFMON" in note["text"] for note in report["notes"])


def test_a_root_that_is_denied_is_not_told_to_be_root(guest):
    report = parse(guest.run("setpriv --bounding-set -bpf,-perfmon,-sys_admin "
                             "specctrl-top --json -n 1 -i 0.2 -c 2 --threads --sleeps").out)
    for note in "no-bpf", "no-thread-tracer", "no-sleep-tracer":
        assert "denied even to root" in named(report["notes"], note)["text"]


def test_without_debugfs_the_module_is_read_through_sysfs(guest):
    hidden = """unshare -m sh -c 'umount /sys/kernel/debug && exec "$@"' -"""
    report = assert_exact(guest, ["sysfs", "bpf", "module"], hidden)
    assert int(report["cpus"][3]["hardware"], 16) == guest.ledger_raw(3)[3]["spec_ctrl"]


def test_a_viewer_stays_exact_while_another_comes_and_goes(guest):
    """Loading BPF wakes CPU 3, for as long as the host cares to take; the ledger knows."""
    assert_exact(guest, ["sysfs", "bpf", "module"],
                 command="sh -c 'specctrl-top -n 1 -i 1 >/dev/null'")


def test_a_second_viewer_is_exact_and_sigkill_leaves_nothing(guest):
    with guest.background(VIEWER, ready="\n") as first:
        assert_exact(guest, ["sysfs", "bpf", "module"])
        # The second has come and gone, and has taken only what was its own.
        assert [item["type"] for item in bpf_objects(guest)].count("raw_tracepoint") >= 2
        guest.run(f"kill -KILL {first.pid}")
        assert first.wait(check=False).status == 128 + 9
        assert {parse(line)["verdict"] for line in first.out.split("\n")[:-1]} == {"affected"}
    # The kernel frees them after a grace period.
    assert any(not bpf_objects(guest) for _ in range(10)), bpf_objects(guest)
    assert guest.run("cat /sys/module/spec_ctrl_msrs/refcnt").out == "0\n"


def test_both_lockdown_modes(guest):
    """The last of its guest, as lockdown cannot be lowered."""
    for level in "integrity", "confidentiality":
        guest.run(f"echo {level} >/sys/kernel/security/lockdown")
        assert_exact(guest, ["sysfs", "bpf", "module"])
    notes = check(guest, "-c 2 --threads --sleeps -i 0.2")["notes"]
    for note in "no-thread-tracer", "no-sleep-tracer":
        assert "withholds bpf_probe_read" in named(notes, note)["text"]
