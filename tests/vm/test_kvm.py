# SPDX-License-Identifier: GPL-2.0-only
"""Real KVM guests on an emulated EPYC: the guest on CPU 3, and its victim on CPU 2."""

import json
import subprocess
import time
from contextlib import contextmanager

import pytest

from guest import Guest
from real_systemd import systemd
from rig import BUILD
from test_service import UNITS, install, wait_for
from tool import CPUS, STEADY, in_pid_namespace

full = pytest.mark.full
POLL_NS = 50_000_000  # longer than kvmguest ever stays halted
SPECTRE_V2 = "/sys/devices/system/cpu/vulnerabilities/spectre_v2"
# Older kernels find AMD's threads by a CPUID leaf that the emulator lacks, so sysfs is faked.
PAIR_CPUS = ("echo 2-3 >/tmp/pair; for file in /sys/devices/system/cpu/cpu[23]/topology/"
             "{thread_siblings,core_cpus}_list; do mount --bind /tmp/pair $file || exit; done")


@contextmanager
def kvm_host(kernel, cmdline=""):
    with Guest(kernel=kernel, cpu="epyc", cmdline=cmdline) as host:
        if kernel in ("5.10", "6.1"):
            host.run(PAIR_CPUS)
        with host.background(f"exec {STEADY}"):
            yield host


def kvmguest(host, arguments):
    host.run("[ -e /sys/module/kvm_amd ] || modprobe kvm-amd")
    return host.background(f"exec taskset -c 3 kvmguest {arguments}", ready="kvmguest: running")


def check(host, user=None):
    result = host.run("specctrl-top check --json -c 2", check=False, user=user)
    assert result.out, result.err
    return result.status, json.loads(result.out)


def by_id(items):
    return {item["id"]: item for item in items}


def sibling(report):
    return next(cpu for cpu in report["cpus"] if cpu["cpu"] == 3)


def next_report(top, wanted):
    """The first of the coming reports that is wanted."""
    seen = top.out.count("\n")
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline and top.poll(0.05) is None:
        for report in map(json.loads, top.out.split("\n")[seen:-1]):
            if wanted(report):
                return report
    pytest.fail(f"no such report: {top.out[-3000:]}{top.err}")


def assert_named(report, vm):
    finding = by_id(report["findings"])["guest-ibrs"]
    assert (finding["cpus"], finding["holders"]) == ([2], [3])
    assert f"CPU 2's sibling runs vCPU 1 of pid {vm.pid}, which had IBRS set" in finding["text"]
    assert (sibling(report)["guest_pid"], sibling(report)["guest_vcpu"]) == (vm.pid, 1)
    assert report["verdict"] == "at-risk"
    assert all(cpu["exposed"] == 0 for cpu in report["cpus"])


class TestGuests:
    @pytest.fixture(scope="class", params=["6.12", pytest.param("6.1", marks=full)])
    def host(self, request):
        with kvm_host(request.param) as host:
            yield host

    def test_kvm_is_picked_up_late_and_let_go(self, host):
        host.run("[ ! -e /sys/module/kvm ] || rmmod kvm_amd kvm")
        with host.background("exec specctrl-top --json -i 0.5 -c 2", ready="\n") as top:
            host.run("modprobe kvm-amd")
            report = next_report(top, bool)
            assert "kvm" not in report["sources"] and sibling(report)["guest"] == 0
            assert host.run("cat /sys/module/kvm/refcnt").out == "1\n"  # kvm_amd's own

            with kvmguest(host, "1 spin") as vm:
                assert_named(next_report(top, lambda report: report["findings"]), vm)
            report = next_report(top, lambda report: "kvm" not in report["sources"])
            assert report["verdict"] == "clear"
            host.run("rmmod kvm_amd kvm")

            with kvmguest(host, "1 spin") as vm:
                assert_named(next_report(top, lambda report: report["findings"]), vm)

    def test_a_guest_that_sets_ibrs_is_named(self, host):
        with kvmguest(host, "1 spin") as vm:
            status, report = check(host)
            held = host.ledger(1, 3)[3]["ibrs_on"]
        assert_named(report, vm)
        assert status == 1
        assert held > 0.8
        assert sibling(report)["guest_ibrs_exits"] == 1
        for field in "guest", "guest_ibrs_min", "guest_ibrs_max":
            assert sibling(report)[field] == pytest.approx(held, abs=0.1)

    def test_a_guest_that_holds_ibrs_only_around_its_exits_is_not_convicted(self, host):
        with kvmguest(host, "1 brief"):
            _, report = check(host)
            held = host.ledger(1, 3)[3]["ibrs_on"]
        assert sibling(report)["guest_ibrs_exits"] > 0.5 > held
        assert sibling(report)["guest_ibrs_min"] <= held

    def test_the_services_capabilities_are_enough(self, host):
        with kvmguest(host, "1 spin") as vm:
            result = host.run("setpriv --bounding-set=-all,+cap_38,+cap_39 "
                              "specctrl-top check --json -c 2", check=False)
        assert_named(json.loads(result.out), vm)

    @full
    def test_a_vcpu_has_its_pid_in_our_namespace_and_none_outside_it(self, host):
        def run_inside(script):
            return host.run(in_pid_namespace(script), check=False)

        checking = "specctrl-top check --json -c 2"
        with kvmguest(host, "1 spin"):
            outside = sibling(json.loads(run_inside(checking).out))
        pid, report = run_inside(
            "taskset -c 3 kvmguest 1 spin >/tmp/vm 2>&1 & echo $!; "
            f"until grep -qs running /tmp/vm; do sleep 0.1; done; {checking}").out.split("\n", 1)
        assert outside["guest"] > 0.8 and outside["guest_pid"] is None
        assert sibling(json.loads(report))["guest_pid"] == int(pid)

    @full
    def test_a_recording_keeps_the_guest(self, host):
        with kvmguest(host, "1 spin") as vm:
            host.run("specctrl-top record -o /run/share/guest.rec -i 0.5 -n 1 -c 2")
        replay = subprocess.check_output([BUILD / "specctrl-top", "replay", "--json",
                                          host.share / "guest.rec"])
        assert_named(json.loads(replay), vm)

    def test_a_guest_that_sets_only_other_bits_is_not(self, host):
        with kvmguest(host, "6 spin") as vm:
            status, report = check(host)
        assert (status, report["findings"]) == (0, [])
        assert sibling(report)["guest"] > 0.8 and sibling(report)["guest_pid"] == vm.pid
        assert sibling(report)["guest_ibrs_exits"] == sibling(report)["guest_ibrs_max"] == 0

    def test_without_privilege_the_verdict_is_unknown(self, host):
        with kvmguest(host, "1 spin"):
            status, report = check(host, user="nobody")
        assert (status, report["verdict"]) == (3, "unknown")
        assert "run as root" in by_id(report["notes"])["guests-unsampled"]["text"]
        assert sibling(report)["guest"] > 0.8 and sibling(report)["guest_ibrs_exits"] is None

    def test_halt_polling_is_kernel_time(self, host):
        """Linux refuses legacy IBRS on AMD, so files mounted over its own tell of a Skylake."""
        knobs = "/sys/module/kvm/parameters/halt_poll_ns"
        with kvmguest(host, "1 halt") as vm:
            host.run(f"echo {POLL_NS} | tee {knobs} {knobs}_grow_start; "
                     f"echo 'Mitigation: IBRS' >/tmp/mode; mount --bind /tmp/mode {SPECTRE_V2}; "
                     "echo cpu:type:x86,ven0000fam0006mod0055:feature:,0083 >/tmp/modalias; "
                     f"mount --bind /tmp/modalias {CPUS}/modalias")
            try:
                _, report = check(host)
            finally:
                host.run(f"umount {SPECTRE_V2} {CPUS}/modalias")
        assert sibling(report)["kernel"] > 0.8 and sibling(report)["guest"] < 0.05
        assert sibling(report)["pid"] == vm.pid
        findings = by_id(report["findings"])
        assert findings["kernel-ibrs"]["holders"] == [3] and "guest-ibrs" not in findings


@full
@pytest.mark.parametrize("kernel", ["6.12", "6.1"])
def test_a_vcpu_that_never_exits_is_timed_and_left_alone(kernel):
    with kvm_host(kernel, "nohz_full=2,3") as host, kvmguest(host, "1 spin") as vm:
        with host.background("exec specctrl-top --json -i 0.5 -c 2", ready="\n") as top:
            # A share of no exits is unknown.
            report = next_report(top, lambda report: sibling(report)["guest_ibrs_exits"] is None)
    assert (report["verdict"], sibling(report)["guest_pid"]) == ("unknown", vm.pid)
    assert sibling(report)["guest"] > 0.99 and sibling(report)["guest_ibrs_max"] > 0.99
    assert sibling(report)["guest_ibrs_min"] == 0


@full
def test_the_service_samples_guests():
    with kvm_host("6.12") as host, kvmguest(host, "1 spin"), systemd(host, UNITS) as inside:
        install(inside)
        wait_for(inside, 'finding{finding="guest-ibrs"} 1')


@full
def test_a_kernel_without_module_btf_says_so():
    with kvm_host("5.10") as host, kvmguest(host, "1 spin"):
        status, report = check(host)
    assert (status, report["verdict"]) == (3, "unknown")
    assert "kvm_amd has no BTF" in by_id(report["notes"])["guests-unsampled"]["text"]


@full
def test_v_spec_ctrl_is_read_from_the_vmcb():
    """The emulator lacks the feature, but a kernel told otherwise keeps the value there."""
    with kvm_host("newest", "setcpuid=v_spec_ctrl") as host, kvmguest(host, "1 saved") as vm:
        _, report = check(host)
        assert host.ledger(1, 3)[3]["ibrs_on"] == 0  # so KVM did not use its own field
    assert_named(report, vm)
