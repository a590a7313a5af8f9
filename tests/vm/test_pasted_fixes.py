# SPDX-License-Identifier: GPL-2.0-only
"""Each kind of fix for a neighbour is pasted: the victim gains, nobody loses, and it is undone."""

from contextlib import ExitStack, contextmanager

import pytest

from guest import Guest
from pasting import CGROUPS, SMP, find, in_cgroup, pasted, sibling_awake, waiting
from tool import STEADY, check, ids

full = pytest.mark.full
SPINNER = "duty 1000 0"
ANYWHERE = f"taskset -c 0-7 {SPINNER}"
NEIGHBOUR = f"exec taskset -c 3 {SPINNER}"
NOISY = 0.2


@pytest.fixture(scope="module")
def guest():
    with Guest(cpu="cascadelake", smp=SMP) as guest:
        guest.run(f"mount -t cgroup2 none {CGROUPS}; "
                  f"echo +cpu +cpuset >{CGROUPS}/cgroup.subtree_control")
        yield guest


@contextmanager
def cgroup(guest, name, **settings):
    guest.run(f"set -e; mkdir {CGROUPS}/{name}; cd {CGROUPS}/{name}; " + "".join(
        f"echo {value} >{file.replace('_', '.', 1)}; " for file, value in settings.items()))
    try:
        yield
    finally:
        guest.run(f"until rmdir {CGROUPS}/{name}; do sleep 0.2; done")


@contextmanager
def running(guest, *commands):
    with ExitStack() as stack:
        yield [stack.enter_context(guest.background(command)).pid for command in commands]


@pytest.mark.parametrize("name", ["move-neighbour", pytest.param("move-workload", marks=full)])
def test_a_busy_sibling(guest, name):
    with running(guest, f"exec {STEADY}", NEIGHBOUR) as (victim, _):
        assert sibling_awake(guest, victim) > 0.9
        with pasted(guest, f"-p {victim}", "busy-sibling", name):
            assert sibling_awake(guest, victim) < NOISY


@full
def test_whole_cores(guest):
    with cgroup(guest, "app", cpuset_cpus=2), \
            running(guest, in_cgroup("app", ANYWHERE), NEIGHBOUR) as (victim, _), \
            pasted(guest, "--cgroup /app", "busy-sibling", "whole-cores"):
        assert sibling_awake(guest, victim) < NOISY


@full
def test_short_lived_neighbours(guest):
    loop = "echo up; while :; do (for ((i = 0; i < 1000; i++)); do :; done); done"
    with running(guest, f"exec {STEADY}") as [victim], \
            guest.background(f"exec taskset -c 3 bash -c '{loop}'", ready="up") as job:
        [fix] = [each for each in find(guest, f"-p {victim}", "busy-sibling")["fixes"]
                 if each["id"] == "move-neighbour"]
        assert f"bash (pid {job.pid})" in fix["text"]
        guest.run(f"set -e; {fix['command']}")
        assert sibling_awake(guest, victim) < NOISY


@full
def test_an_interrupt(guest):
    chatter = "echo up; while :; do printf '%999s\\n' >/dev/ttyS0; done"
    guest.run("echo 3 >/proc/irq/4/smp_affinity_list; ln -sf /opt/bin/duty /tmp/irqbalance")
    with running(guest, f"exec {STEADY}") as [victim], guest.background(chatter, ready="up"), \
            guest.background("exec /tmp/irqbalance 0 100000000", ready="running"), \
            pasted(guest, f"-p {victim}", "sibling-irq", "move-interrupt") as fix:
        assert "ttyS0" in fix["text"] and "--banirq=4" in fix["text"]
        assert sibling_awake(guest, victim) < NOISY
    guest.run("echo 0-1 >/proc/irq/4/smp_affinity_list")


@full
def test_packets_steered_to_its_own_cpu(guest):
    mask = "/sys/class/net/lo/queues/rx-0/rps_cpus"
    flood = "echo up; exec 3>/dev/udp/127.0.0.1/9; while :; do printf x >&3; done 2>/dev/null"

    def received_on_cpu_2():
        return int(guest.run("awk '/NET_RX/ {print $4}' /proc/softirqs").out)

    guest.run(f"ip link set lo up; echo 4 >{mask}")
    with running(guest, f"exec {STEADY}") as [victim], guest.background(flood, ready="up"), \
            pasted(guest, f"-p {victim} --stall 0.1ms", "own-irq", "steer-packets") as fix:
        before = received_on_cpu_2()
        guest.run("sleep 1")
        assert "rps" in fix["causes"] and before and received_on_cpu_2() == before
    guest.run(f"echo 0 >{mask}")


@full
def test_unbound_workers(guest):
    mask = "/sys/devices/virtual/workqueue/cpumask"
    guest.run("set -e; modprobe loop; truncate -s 1T /tmp/disk; losetup /dev/loop0 /tmp/disk; "
              f"echo 8 >{mask}")
    # The loop device's worker does all the copying, and a hole takes no memory to read.
    reader = "echo up; exec dd if=/dev/loop0 of=/dev/null bs=4M iflag=direct"
    with running(guest, f"exec {STEADY}") as [victim], guest.background(reader, ready="up"):
        guest.run("sleep 1")
        assert sibling_awake(guest, victim) > 2 * NOISY
        with pasted(guest, f"-p {victim}", "busy-sibling", "move-workqueues"):
            guest.run("sleep 1")
            assert sibling_awake(guest, victim) < NOISY
    guest.run(f"echo 3 >{mask}; losetup -d /dev/loop0; rm /tmp/disk")


@full
@pytest.mark.parametrize("name", ["move-neighbour", "move-workload"])
def test_a_rival_for_the_cpu(guest, name):
    with running(guest, f"exec {STEADY}", f"exec {STEADY}") as (victim, rival), \
            pasted(guest, f"-p {victim}", "run-queue", name):
        assert max(waiting(guest, pid, 1) for pid in (victim, rival)) < NOISY


@full
def test_what_stalls_it_now_and_then(guest):
    with running(guest, f"exec {STEADY}", "exec taskset -c 2 chrt -f 1 duty 100000 900000") as pids:
        assert waiting(guest, pids[0]) > 0.05
        with pasted(guest, f"-p {pids[0]} --stall 80ms", "stall", "move-neighbour"):
            assert waiting(guest, pids[0]) < 0.03


@full
def test_a_cpuset_that_is_too_small(guest):
    with cgroup(guest, "pen", cpuset_cpus=2), \
            running(guest, *[in_cgroup("pen", ANYWHERE)] * 2) as pids, \
            pasted(guest, "--cgroup /pen", "run-queue", "widen-cpuset") as fix:
        guest.run("sleep 1")
        assert "small-cpuset" in fix["causes"] and waiting(guest, pids[0]) < NOISY


@full
@pytest.mark.parametrize("load, name", [
    (SPINNER, "raise-priority"), (SPINNER, "lower-priority"),
    ("duty 2000 6000", "make-realtime"), ("duty 2000 6000", "lower-priority")])
def test_a_rival_with_nowhere_to_go(guest, load, name):
    rivals = [in_cgroup("pen", f"nice -n -1 {SPINNER}")] * (1 if load == SPINNER else 2)
    with cgroup(guest, "pen", cpuset_cpus=2), \
            running(guest, in_cgroup("pen", load), *rivals) as pids:
        before = waiting(guest, pids[0])
        with pasted(guest, f"-p {pids[0]}", "run-queue", name):
            assert waiting(guest, pids[0]) < before / 2
            assert waiting(guest, pids[1]) < 20


@full
def test_a_weight(guest):
    """Both are inside a cpuset of one CPU, so that no move is possible."""
    with cgroup(guest, "pen", cpuset_cpus=2, cgroup_subtree_control="+cpu"), \
            cgroup(guest, "pen/a", cpu_weight=20), cgroup(guest, "pen/b"), \
            running(guest, in_cgroup("pen/a", SPINNER), in_cgroup("pen/b", SPINNER)) as pids, \
            pasted(guest, f"-p {pids[0]}", "run-queue", "raise-weight") as fix:
        assert "low-priority" in fix["causes"]
        assert waiting(guest, pids[0]) < 0.25 and waiting(guest, pids[1]) < 20


def periods_throttled(guest, path, seconds):
    first, last = guest.run(f"grep nr_throttled {CGROUPS}/{path}/cpu.stat; sleep {seconds}; "
                            f"grep nr_throttled {CGROUPS}/{path}/cpu.stat").out.split()[1::2]
    return int(last) - int(first)


def test_a_quota(guest):
    with cgroup(guest, "capped", cpu_max="30000 100000"), \
            running(guest, in_cgroup("capped", STEADY)) as [victim]:
        assert waiting(guest, victim, 1) > 1
        with pasted(guest, f"-p {victim}", "throttled", "raise-cpu-max"):
            assert waiting(guest, victim, 1) < NOISY


@full
def test_a_quota_covers_all_of_its_threads_at_once(guest):
    spinners = [in_cgroup("capped", f"taskset -c {cpu} {SPINNER}") for cpu in (2, 6, 7)]
    with cgroup(guest, "capped", cpu_max="100000 100000"), running(guest, *spinners) as pids, \
            pasted(guest, "--cgroup /capped", "throttled", "raise-cpu-max") as fix:
        assert "echo 300000 100000" in fix["command"] and waiting(guest, pids[0]) < NOISY


@full
def test_a_burst(guest):
    with cgroup(guest, "capped", cpu_max="30000 100000"), \
            running(guest, in_cgroup("capped", "taskset -c 2 duty 50000 710000")) as [victim]:
        assert periods_throttled(guest, "capped", 6)
        with pasted(guest, f"-p {victim} -i 6", "throttled", "allow-burst"):
            guest.run("sleep 1")
            assert not periods_throttled(guest, "capped", 6)


@full
def test_the_fair_server(guest):
    with running(guest, f"exec chrt -f 50 {STEADY}", f"exec {STEADY}") as (victim, _):
        assert waiting(guest, victim) > 0.02
        with pasted(guest, f"-p {victim}", "rt-throttled", "move-neighbour") as fix:
            assert "fair-server" in fix["causes"] and waiting(guest, victim) < 0.01


@full
def test_a_full_machine(guest):
    script = "for c in 0 1 2 3 4 5 6 7; do taskset -c $c duty 1000 0 & done; wait"
    with guest.background(script) as job:
        guest.run("until [ $(grep -lx duty /proc/*/comm | wc -l) = 8 ]; do sleep 1; done")
        found = find(guest, f"-p {job.pid}", "busy-sibling")
    assert "no-safe-fix" in ids(found["causes"]) and not found["fixes"]


@full
def test_the_kubelet_s_cpus_are_not_free(guest):
    state = '{"policyName":"static","defaultCpuSet":"0-4,6-7","entries":{"a1":{"app":"5"}}}'
    guest.run(f"mkdir -p /var/lib/kubelet; cd /var/lib/kubelet; "
              f"echo '{state}' >cpu_manager_state; "
              "printf '%s\\n' '# reservedSystemCPUs: 2' 'reservedSystemCPUs: \"0,7\"' >config.yaml")
    with running(guest, f"exec {STEADY}", NEIGHBOUR) as (victim, _):
        found = find(guest, f"-p {victim}", "busy-sibling")
        guest.run("rm /var/lib/kubelet/config.yaml")
        freed = find(guest, f"-p {victim}", "busy-sibling")
    guest.run("rm -r /var/lib/kubelet")
    assert not found["fixes"] and {6, 7} <= {*freed["free_cpus"]} <= {0, 1, 6, 7}


@full
class TestAnOlderKernelWithIsolatedCpusAndCgroupV1:
    @pytest.fixture(scope="class")
    def guest(self):
        with Guest(cpu="cascadelake", smp=SMP, kernel="6.1", cmdline="isolcpus=2-7") as guest:
            guest.run(f"set -e; mount -t tmpfs none {CGROUPS}; cd {CGROUPS}; "
                      "mkdir cpu,cpuacct cpuset; "
                      "mount -t cgroup -o cpu,cpuacct none cpu,cpuacct; "
                      "mount -t cgroup -o cpuset none cpuset")
            yield guest

    @pytest.mark.parametrize("name", ["leave-realtime", "raise-rt-budget"])
    def test_the_real_time_budget(self, guest, name):
        guest.run("echo 700000 >/proc/sys/kernel/sched_rt_runtime_us")
        with running(guest, f"exec chrt -r 99 {STEADY}") as [victim]:
            # The first period begins with chrt, on another CPU, so less of it is spent throttled.
            guest.run("sleep 1")
            # A wait is counted once it ends: at the least, three of 0.3 s beside four runs of 0.7.
            assert waiting(guest, victim, 3) > 0.3
            assert not {"move-workload", "move-neighbour"} & {
                fix["id"] for found in check(guest, f"-i 2 -p {victim}")["findings"]
                for fix in found["fixes"]}
            with pasted(guest, f"-p {victim}", "rt-throttled", name):
                guest.run("sleep 1")
                assert waiting(guest, victim) < 0.05
        guest.run("echo 950000 >/proc/sys/kernel/sched_rt_runtime_us")

    def test_without_root_a_starved_thread_is_not_said_to_have_waited_for_nothing(self, guest):
        guest.run("echo -1 >/proc/sys/kernel/sched_rt_runtime_us")
        with running(guest, f"exec {STEADY}", f"exec taskset -c 6 {SPINNER}",
                     f"exec chrt -f 1 {STEADY}") as (starved, calm, _):
            report = check(guest, f"-p {starved},{calm}", user="nobody")
        guest.run("echo 950000 >/proc/sys/kernel/sched_rt_runtime_us")
        [thread] = [each for each in report["threads"] if each["tid"] == starved]
        assert report["neighbours"] != "quiet" and thread["waited_max"] > 0.95

    def test_isolcpus(self, guest):
        stacked = f"exec taskset -c 2 sh -c 'taskset -pc 2,6 $$; exec {SPINNER}'"
        with running(guest, stacked, stacked) as pids, \
                pasted(guest, f"-p {pids[0]},{pids[1]}", "run-queue", "move-workload") as fix:
            assert "unbalanced" in fix["causes"]
            assert max(waiting(guest, pid, 1) for pid in pids) < NOISY

    def test_nested_quotas(self, guest):
        guest.run(f"set -e; cd {CGROUPS}/cpu,cpuacct; mkdir -p a/b; "
                  "echo 50000 >a/cpu.cfs_quota_us; echo 40000 >a/b/cpu.cfs_quota_us")
        with running(guest, in_cgroup("cpu,cpuacct/a/b", STEADY)) as [victim], \
                pasted(guest, f"-p {victim}", "throttled", "raise-cpu-max"):
            assert waiting(guest, victim) < NOISY

    def test_a_cpuset(self, guest):
        guest.run(f"set -e; cd {CGROUPS}/cpuset; mkdir pen; echo 0 >pen/cpuset.mems; "
                  "echo 2 >pen/cpuset.cpus")
        with running(guest, *[in_cgroup("cpuset/pen", SPINNER)] * 2) as pids:
            found = find(guest, f"-p {pids[0]},{pids[1]}", "run-queue")
        assert "cpuset.cpus of /pen allows only CPU 2" in str(found["causes"])
        # The free cores are isolated, and nothing would spread its threads over them.
        assert not found["fixes"]
