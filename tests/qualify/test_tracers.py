# SPDX-License-Identifier: GPL-2.0-only
"""The tracers of threads, sleeps and guests, on the kernel that `make qualify` was given.

Each load is planted, so the truth is the ledger's, the kernel's own count, or arithmetic.
"""

from contextlib import contextmanager

import pytest
from pytest import approx

from candidate import KERNEL, expect, needs
from guest import Guest
from tool import CPUS, STEADY, beside_ledger, check, ids, named

pytestmark = pytest.mark.qualify

POINTS = 0.05
CGROUPS = "/sys/fs/cgroup"
# Older kernels find AMD's threads by a CPUID leaf that the emulator lacks, so sysfs is faked.
PAIR_CPUS = (f"echo 2-3 >/tmp/pair; for file in {CPUS}/cpu[23]/topology/"
             "{thread_siblings,core_cpus}_list; do mount --bind /tmp/pair $file || exit; done")


@contextmanager
def boot(**choices):
    with Guest(KERNEL, **choices) as guest:
        needs(guest, "[ -e /sys/kernel/btf/vmlinux ]", "CONFIG_DEBUG_INFO_BTF")
        yield guest


def only_thread(report):
    assert "no-thread-tracer" not in ids(report["notes"]), report["notes"]
    [thread] = report["threads"]
    return thread


def share_of(parts, **wanted):
    return sum(part["share"] for part in parts if wanted.items() <= part.items())


class TestThreads:
    @pytest.fixture(scope="class")
    def guest(self):
        """Without nohz_full, which would move a CPU's timers to another."""
        with boot(cmdline="isolcpus=2,3 intel_idle.max_cstate=1") as guest:
            guest.run(f"echo 1 >{CPUS}/cpu3/cpuidle/state0/disable")
            yield guest

    def test_every_program_loads(self, guest):
        notes = check(guest, "-c 2 --threads --sleeps -i 0.2")["notes"]
        assert not [note for note in notes
                    if note["id"] in ("no-bpf", "no-thread-tracer", "no-sleep-tracer")]

    def test_a_poller_beside_a_thread_and_an_idle_sibling(self, guest):
        with guest.background(f"exec {STEADY}") as poller, \
                guest.background("exec taskset -c 3 duty 50000 50000") as neighbour:
            report, ledger = beside_ledger(guest, "sleep 2", f"-p {poller.pid} -i 60")
        thread = only_thread(report)
        assert (thread["tid"], thread["comm"]) == (poller.pid, "duty")
        assert thread["ran"] == approx(1, abs=POINTS)
        assert thread["exposed"] == approx(ledger[2]["exposed"], abs=POINTS)
        assert share_of(thread["beside"], kind="idle") == approx(
            ledger[3]["asleep_ibrs_on"] + ledger[3]["asleep_ibrs_off"], abs=2 * POINTS)
        assert share_of(thread["beside"], tid=neighbour.pid) == approx(0.5, abs=2 * POINTS)

    def test_two_pollers_on_one_cpu_wait_for_each_other(self, guest):
        with guest.background(f"exec {STEADY}") as poller, \
                guest.background(f"exec {STEADY}") as rival:
            thread = only_thread(check(guest, f"-p {poller.pid} -i 2"))
        assert (thread["ran"], thread["waited"]) == approx((0.5, 0.5), abs=POINTS)
        assert share_of(thread["behind"], tid=rival.pid) == approx(0.5, abs=POINTS)

    def test_a_stall_behind_a_real_time_thread(self, guest):
        with guest.background(f"exec {STEADY}") as poller, \
                guest.background("exec chrt -f 1 taskset -c 2 duty 200000 600000") as hog:
            report = check(guest, f"-p {poller.pid} -i 2")
        stall = report["stalls"][0]
        assert (stall["tid"], stall["cpu"], report["neighbours"]) == (poller.pid, 2, "noisy")
        # The hog stops once its clock says so, which a busy host may put off.
        assert 0.2 <= stall["seconds"] < 0.3
        assert max(stall["behind"], key=lambda part: part["seconds"])["tid"] == hog.pid

    def test_sleeps_are_counted_and_their_waker_named(self, guest):
        with guest.background("exec taskset -c 3 duty 0 7000") as napper:
            report, ledger = beside_ledger(guest, "sleep 2", "-c 2 --sleeps -i 60")
        sibling = report["sleeps"][0]
        assert ledger[3]["sleeps"] > 50
        assert sibling["count"] / report["seconds"] == approx(
            ledger[3]["sleeps"] / ledger[3]["seconds"], rel=0.15)
        assert ("timer", napper.pid) in [(waker["kind"], waker["tid"])
                                         for waker in sibling["wakers"]]


@pytest.mark.parametrize("mount, quota, limit", [
    (f"mount -t cgroup2 none {CGROUPS} && echo +cpu >{CGROUPS}/cgroup.subtree_control",
     "cpu.max", "30000 100000"),
    (f"mount -t cgroup -o cpu,cpuacct none {CGROUPS}", "cpu.cfs_quota_us", "30000"),
], ids=["v2", "v1"])
def test_a_quota(mount, quota, limit):
    with boot(cmdline="isolcpus=2,3") as guest:
        needs(guest, f"{mount} && mkdir {CGROUPS}/box && [ -e {CGROUPS}/box/{quota} ]",
              "CONFIG_CFS_BANDWIDTH in this kind of cgroup")
        guest.run(f"echo {limit} >{CGROUPS}/box/{quota}")
        with guest.background(f"echo $$ >{CGROUPS}/box/cgroup.procs; exec {STEADY}") as poller:
            report = check(guest, f"-p {poller.pid} -i 3")
        assert "nr_throttled 0" not in guest.run(f"cat {CGROUPS}/box/cpu.stat").out
    thread = only_thread(report)
    assert (thread["ran"], thread["throttled"]) == approx((0.3, 0.7), abs=POINTS)
    assert thread["cgroup"] == "/box"
    assert "throttled" in ids(report["findings"])


class TestGuests:
    @pytest.fixture(scope="class")
    def host(self):
        with boot(cpu="epyc") as host:
            needs(host, "[ -e /dev/kvm ] || modprobe kvm-amd", "CONFIG_KVM_AMD")
            host.run(PAIR_CPUS)
            with host.background(f"exec {STEADY}") as host.victim, \
                    host.background("exec taskset -c 3 kvmguest 1 spin",
                                    ready="kvmguest: running") as host.vm:
                yield host

    def test_a_guest_that_sets_ibrs_is_named(self, host):
        assert host.ledger(1, 3)[3]["ibrs_on"] > 0.8
        report = check(host)
        if report["verdict"] == "unknown":
            assert "kvm_amd has no BTF" in named(report["notes"], "guests-unsampled")["text"]
        expect(report["verdict"], ["at-risk"], unknown="unknown")
        assert named(report["findings"], "guest-ibrs")["holders"] == [3]
        assert (report["cpus"][3]["guest_pid"], report["cpus"][3]["guest_vcpu"]) == (host.vm.pid, 1)

    def test_a_thread_runs_beside_the_guest(self, host):
        thread = only_thread(check(host, f"-p {host.victim.pid}"))
        assert share_of(thread["beside"], kind="guest", pid=host.vm.pid) > 0.5
