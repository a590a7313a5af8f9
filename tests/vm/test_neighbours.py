# SPDX-License-Identifier: GPL-2.0-only
"""Neighbours that are planted in a guest. test_pasted_fixes.py has the fixes that take a trial."""

import pytest

from guest import Guest
from tool import CPUS, PATIENT, STEADY, check, ids, limit_latency, named

full = pytest.mark.full
NEIGHBOUR = "exec taskset -c 3 duty 1000 0"
# Three cores: the rig's own, the workload's, and a free one.
SMP = "6,threads=2"


@pytest.fixture(scope="module")
def guest():
    with Guest(cpu="cascadelake", smp=SMP) as guest:
        yield guest


def affinities(guest, *jobs):
    return [guest.run(f"grep Cpus_allowed_list /proc/{job.pid}/status").out.split()[1]
            for job in jobs]


def fix_for(guest, job, finding, fix):
    report = check(guest, f"-p {job.pid}")
    assert report["neighbours"] == "noisy"
    return named(named(report["findings"], finding)["fixes"], fix)


def assert_left_alone(guest, job):
    """The ledger must agree that the sibling of the CPU where it runs is asleep."""
    report = check(guest, f"-p {job.pid} {PATIENT}")
    assert (report["neighbours"], report["findings"]) == ("quiet", [])
    assert report["workload"]["ran"] > 0.9
    sibling = int(guest.run(f"cut -d' ' -f39 /proc/{job.pid}/stat").out) ^ 1
    ledger = guest.ledger(0.5, sibling)[sibling]
    assert ledger["asleep_ibrs_on"] + ledger["asleep_ibrs_off"] > 0.8


@full
def test_the_workload_s_own_threads(guest):
    with guest.background(f"exec {STEADY}") as first, guest.background(NEIGHBOUR) as second:
        found = named(check(guest, "--comm duty")["findings"], "busy-sibling")
        assert "own-thread" in ids(found["causes"])
        guest.run(f"set -e; {named(found['fixes'], 'move-workload')['command']}")
        assert len({int(cpu) // 2 for cpu in affinities(guest, first, second)}) == 2
        assert check(guest, f"--comm duty {PATIENT}")["neighbours"] == "quiet"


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
        report = check(guest, f"-p {victim.pid} {PATIENT}")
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
