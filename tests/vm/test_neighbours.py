# SPDX-License-Identifier: GPL-2.0-only
"""Each kind of neighbour is planted, and each printed fix pasted, checked and undone."""


import pytest

from guest import Guest
from real_systemd import BARE, systemd
from tool import CPUS, STEADY, check, ids, limit_latency, named, parse

full = pytest.mark.full
CGROUPS = "/sys/fs/cgroup"
NEIGHBOUR = "exec taskset -c 3 duty 1000 0"
# Three cores: the rig's own, the workload's, and a free one.
SMP = "6,threads=2"
CHATTER = "echo up; while :; do printf '%999s\\n' >/dev/ttyS0; done"


@pytest.fixture(scope="module")
def guest():
    with Guest(cpu="cascadelake", smp=SMP) as guest:
        guest.run(f"mount -t cgroup2 none {CGROUPS}; mkdir {CGROUPS}/app {CGROUPS}/capped; "
                  f"echo +cpu +cpuset >{CGROUPS}/cgroup.subtree_control")
        yield guest


def in_cgroup(name, command):
    return f"echo 0 >{CGROUPS}/{name}/cgroup.procs; exec {command}"


def affinities(guest, *jobs):
    return [guest.run(f"grep Cpus_allowed_list /proc/{job.pid}/status").out.split()[1]
            for job in jobs]


def fix_for(guest, job, finding, fix):
    report = check(guest, f"-p {job.pid}")
    assert report["neighbours"] == "noisy"
    return named(named(report["findings"], finding)["fixes"], fix)


def assert_left_alone(guest, job):
    """The ledger must agree that the sibling of the CPU where it runs is asleep."""
    report = check(guest, f"-p {job.pid}")
    assert (report["neighbours"], report["findings"]) == ("quiet", [])
    assert report["workload"]["ran"] > 0.9
    sibling = int(guest.run(f"cut -d' ' -f39 /proc/{job.pid}/stat").out) ^ 1
    ledger = guest.ledger(0.5, sibling)[sibling]
    assert ledger["asleep_ibrs_on"] + ledger["asleep_ibrs_off"] > 0.8


@pytest.mark.parametrize("name", ["move-neighbour", pytest.param("move-workload", marks=full),
                                  pytest.param("whole-cores", marks=full)])
def test_a_busy_sibling(guest, name):
    with guest.background(in_cgroup("app", STEADY)) as victim, \
            guest.background(NEIGHBOUR) as neighbour:
        fix = fix_for(guest, victim, "busy-sibling", name)
        guest.run(f"set -e; {fix['command']}")
        assert_left_alone(guest, victim)
        guest.run(f"set -e; {fix['undo_command']}")
        assert affinities(guest, victim, neighbour) == ["2", "3"]


@full
def test_short_lived_neighbours(guest):
    loop = "echo up; while :; do (for ((i = 0; i < 1000; i++)); do :; done); done"
    with guest.background(f"exec {STEADY}") as victim, \
            guest.background(f"exec taskset -c 3 bash -c '{loop}'", ready="up") as job:
        fix = fix_for(guest, victim, "busy-sibling", "move-neighbour")
        assert f"bash (pid {job.pid})" in fix["text"]
        guest.run(f"set -e; {fix['command']}")
        assert_left_alone(guest, victim)


@full
def test_the_workload_s_own_threads(guest):
    with guest.background(f"exec {STEADY}") as first, guest.background(NEIGHBOUR) as second:
        found = named(check(guest, "--comm duty")["findings"], "busy-sibling")
        assert "own-thread" in ids(found["causes"])
        guest.run(f"set -e; {named(found['fixes'], 'move-workload')['command']}")
        assert len({int(cpu) // 2 for cpu in affinities(guest, first, second)}) == 2
        assert check(guest, "--comm duty")["neighbours"] == "quiet"


@full
def test_an_interrupt(guest):
    guest.run("echo 3 >/proc/irq/4/smp_affinity_list; ln -sf /opt/bin/duty /tmp/irqbalance")
    with guest.background(f"exec {STEADY}") as victim, guest.background(CHATTER, ready="up"), \
            guest.background("exec /tmp/irqbalance 0 100000000", ready="running"):
        fix = fix_for(guest, victim, "sibling-irq", "move-interrupt")
        assert "ttyS0" in fix["text"] and "--banirq=4" in fix["text"]
        guest.run(f"set -e; {fix['command']}")
        assert_left_alone(guest, victim)
        guest.run(fix["undo_command"])
        assert guest.run("cat /proc/irq/4/smp_affinity_list").out == "3\n"
    guest.run("echo 0-1 >/proc/irq/4/smp_affinity_list")


@full
def test_a_polling_sibling(guest):
    limit = f"{CPUS}/cpu3/power/pm_qos_resume_latency_us"
    guest.run(f"echo n/a >{limit}; taskset -c 3 true")
    with guest.background(f"exec {STEADY}") as victim:
        fix = fix_for(guest, victim, "polling-sibling", "stop-polling")
        guest.run(f"set -e; {fix['command']}")
        assert_left_alone(guest, victim)
    guest.run(f"set -e; {fix['undo_command']}")
    assert guest.run(f"cat {limit} {CPUS}/cpu3/cpuidle/state0/disable").out == "n/a\n0\n"
    guest.run(f"echo 0 >{limit}; taskset -c 3 true")


@full
def test_a_sibling_that_polls_for_a_latency_limit(guest):
    with guest.background(f"exec {STEADY}") as victim, \
            guest.background(f"{limit_latency(0)}; echo up; exec sleep 1000", ready="up") as holder:
        found = named(check(guest, f"-p {victim.pid}")["findings"], "polling-sibling")
        assert ids(found["causes"]) == ["dma-latency"]
        fix = named(found["fixes"], "stop-polling")
        guest.run(f"set -e; {fix['command']}")
        assert holder.poll() is None
        assert_left_alone(guest, victim)
        guest.run(f"set -e; {fix['undo_command']}")


@full
def test_a_rival_for_the_cpu(guest):
    with guest.background(f"exec {STEADY}") as victim, guest.background(f"exec {STEADY}"):
        guest.run(f"set -e; {fix_for(guest, victim, 'run-queue', 'move-workload')['command']}")
        assert_left_alone(guest, victim)


def test_a_quota(guest):
    guest.run(f"echo 30000 100000 >{CGROUPS}/capped/cpu.max")
    with guest.background(in_cgroup("capped", STEADY)) as victim:
        fix = fix_for(guest, victim, "throttled", "raise-cpu-max")
        guest.run(f"set -e; {fix['command']}")
        assert_left_alone(guest, victim)
        guest.run(fix["undo_command"])
    assert guest.run(f"cat {CGROUPS}/capped/cpu.max").out == "30000 100000\n"


@full
def test_a_full_machine(guest):
    script = "for c in 0 1 2 3 4 5 0 1 2 3 4 5; do taskset -c $c duty 1000 0 & done; wait"
    with guest.background(script) as job:
        guest.run("until [ $(grep -lx duty /proc/*/comm | wc -l) = 12 ]; do sleep 1; done")
        [found] = check(guest, f"-p {job.pid}")["findings"]
    assert "nowhere better to go" in named(found["causes"], "no-free-core")["text"]
    assert not found["fixes"]


@full
def test_who_set_ssbd(guest):
    with guest.background(f"exec speculation ssbd -- bash -c '{STEADY} & echo $!; wait'") as shell:
        report = check(guest, f"-p {shell.out.strip()}")
    [cause] = named(report["findings"], "task-ssbd")["causes"]
    assert f"inherited from bash (pid {shell.pid})" in cause["text"] and "prctl" in cause["text"]


@full
def test_the_warning_of_ibrs_comes_true():
    with Guest(cmdline="intel_idle.max_cstate=1", smp=SMP) as guest, \
            guest.background(f"exec {STEADY}") as victim, guest.background(NEIGHBOUR):
        fix = fix_for(guest, victim, "busy-sibling", "move-neighbour")
        assert "CPU 3 may then be idle with IBRS on" in fix["text"]
        guest.run(fix["command"])
        assert guest.ledger(1, 2)[2]["exposed"] > 0.9
        report = check(guest, f"-p {victim.pid}")
        assert (report["verdict"], report["neighbours"]) == ("affected", "quiet")


@full
def test_free_cores_are_those_of_the_victim_s_node():
    nodes = [word for node, cpus in enumerate(("0-1", "2-5")) for word in (
        "-object", f"memory-backend-ram,id=m{node},size=512M",
        "-numa", f"node,nodeid={node},cpus={cpus},memdev=m{node}")]
    with Guest(cpu="cascadelake", smp=f"{SMP},sockets=3", qemu_args=nodes) as guest, \
            guest.background(f"exec {STEADY}") as victim, guest.background(NEIGHBOUR):
        report = check(guest, f"-p {victim.pid} -i 3")
    assert named(report["findings"], "busy-sibling")["free_cpus"] == [4, 5]


@full
def test_units_are_moved_by_a_real_systemd():
    units = {"default.target": f"{BARE}Wants=app.service backup.service\n", **{
        f"{name}.service": f"{BARE}[Service]\nCPUAffinity={cpu}\nExecStart=/opt/bin/duty 1000 0\n"
        for name, cpu in (("app", 2), ("backup", 3))}}

    with Guest(cpu="cascadelake", smp=SMP) as guest, systemd(guest, units) as inside:
        def look():
            return parse(inside("specctrl-top check --json --cgroup /system.slice/app.service"))

        guest.run("until [ $(pgrep -cx duty) = 2 ]; do sleep 1; done")
        for name in "move-unit", "whole-cores":
            fix = named(named(look()["findings"], "busy-sibling")["fixes"], name)
            assert fix["command"].startswith("systemctl set-property")
            inside(fix["command"])
            assert look()["neighbours"] == "quiet"
            inside(fix["undo_command"])
        assert look()["neighbours"] == "noisy"
