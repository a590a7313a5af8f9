# SPDX-License-Identifier: GPL-2.0-only
"""A workload's threads, held to the ledger and to ftrace's log."""

import re
import shlex

import pytest
from pytest import approx

import ftrace
from guest import Guest
from matrix import kernels
from tool import (ISOLATED, PATIENT, STEADY, beside_ledger, check, ids, in_pid_namespace, named,
                  observer, parse)
from traced import POINTS, assert_as_logged, by_activity, record, thread_of

full = pytest.mark.full
CGROUPS = "/sys/fs/cgroup"
HELD = f"{ISOLATED} intel_idle.max_cstate=1"


@pytest.fixture(scope="module", params=kernels("6.12"))
def guest(request):
    with Guest(request.param, cmdline=HELD) as guest:
        guest.run(f"mount -t cgroup2 none {CGROUPS}; echo +cpu >{CGROUPS}/cgroup.subtree_control; "
                  f"mkdir -p {CGROUPS}/pod/box; ln -s /opt/bin/duty /tmp/a-rather-long-duty")
        yield guest


def test_neighbours_and_waits_are_as_ftrace_logs_them(guest):
    with ftrace.logging(guest), \
            guest.background("exec taskset -c 2 duty 30000 10000") as victim, \
            guest.background("exec taskset -c 2 duty 20000 50000") as rival, \
            guest.background("exec taskset -c 3 duty 25000 20000") as neighbour:
        report, start, end = record(guest, f"-i 2 -p {victim.pid} --tid {rival.pid}")
    truth = ftrace.sum_log(guest, start, end)

    assert {thread["tid"] for thread in report["threads"]} == {victim.pid, rival.pid}
    assert truth[victim.pid].beside["thread", neighbour.pid] > 0.2
    assert truth[victim.pid].waited > 0.05
    for job in victim, rival:
        assert_as_logged(thread_of(report, job.pid), truth[job.pid])
    assert (report["verdict"], report["neighbours"]) == ("affected", "noisy")

    replayed = parse(guest.run("specctrl-top replay /run/share/run --json").out)
    assert replayed == report


@full
def test_a_device_s_interrupt_is_named(guest):
    guest.run("echo 8 >/proc/irq/4/smp_affinity")
    chatter = "echo up; while :; do printf '%999s\\n' >/dev/ttyS0; sleep 0.01; done"
    try:
        with ftrace.logging(guest), guest.background(f"exec {STEADY}") as victim, \
                guest.background(chatter, ready="up"):
            report, start, end = record(guest, f"-p {victim.pid}")
    finally:
        guest.run("echo 3 >/proc/irq/4/smp_affinity")
    truth = ftrace.sum_log(guest, start, end)[victim.pid]
    # PREEMPT_RT leaves most of a handler's work to a thread.
    threads = map(int, guest.run("pgrep -x irq/4-ttyS0", check=False).out.split())
    assert truth.beside["irq", "ttyS0"] + sum(truth.beside["thread", t] for t in threads) > POINTS
    assert ("irq", "ttyS0") in by_activity(report["threads"][0]["beside"])
    assert_as_logged(report["threads"][0], truth)


def test_a_poller_from_before_we_came_and_a_sleeper_beside_it(guest):
    with guest.background("exec taskset -c 2 sleep 1000") as sleeper, \
            guest.background(f"exec {STEADY}") as poller:
        report, ledger = beside_ledger(guest, "sleep 1", f"-p {poller.pid} {PATIENT}")
        [thread] = report["threads"]
        assert thread["exposed"] == approx(ledger[2]["exposed"], abs=POINTS)
        assert thread["beside"][0] == {"kind": "idle", "state": "C1", "ibrs": "on",
                                       "share": approx(1, abs=POINTS)}
        assert (thread["cpus"], report["neighbours"]) == ([2], "quiet")

        # The poller's exposure is not the sleeper's, though the same would happen to that.
        report = check(guest, f"-p {sleeper.pid} -i 0.3")
        assert (report["verdict"], report["workload"]["exposed"]) == ("at-risk", 0)


def test_children_born_later_that_visit_a_cpu_in_mid_interval(guest):
    """The first is an orphan before it runs, and both are gone before the interval ends."""
    script = ("exec 2>&-; sleep 0.3; (timeout 0.5 taskset -c 2 duty 1000 0 &); sleep 0.8; "
              "timeout 0.5 taskset -c 3 duty 1000 0; sleep 0.3")
    report, ledger = beside_ledger(guest, f"sh -c {shlex.quote(script)}", "--threads -c 2,3 -i 9")
    exposed = {thread["cpus"][0]: thread["exposed"] * report["seconds"]
               for thread in report["threads"] if thread["comm"] == "duty"}
    assert min(exposed.values()) > 0.2 and report["verdict"] == "affected"
    assert exposed == approx({cpu: ledger[cpu]["exposed"] * ledger[cpu]["seconds"]
                              for cpu in (2, 3)}, abs=POINTS * report["seconds"])


def test_a_container_that_is_throttled(guest):
    guest.run(f"echo 30000 100000 >{CGROUPS}/pod/cpu.max")
    inside = f"echo 0 >{CGROUPS}/pod/box/cgroup.procs; exec {STEADY}"
    with ftrace.logging(guest), guest.background(inside) as one, guest.background(inside) as other:
        report, start, end = record(guest, f"--cgroup {CGROUPS}/pod/ -i 3")
    truth = ftrace.sum_log(guest, start, end)
    assert [thread["cgroup"] for thread in report["threads"]] == ["/pod/box"] * 2
    # The kernel takes back what a cgroup has overrun before the interval, so it may get under 0.3.
    ran = truth[one.pid].ran + truth[other.pid].ran
    assert 0.1 < ran < 0.4 and report["workload"]["ran"] == approx(ran, abs=POINTS)
    for thread in report["threads"]:
        assert thread["ran"] + thread["waited"] == approx(1, abs=POINTS)
        assert thread["throttled"] == approx(1 - report["workload"]["ran"], abs=0.04)
    assert report["neighbours"] == "noisy"


def test_no_cpu_is_woken_once_attached(guest):
    with guest.background(f"exec {STEADY}"):
        report, ledger = beside_ledger(guest, "sleep 2", "--comm duty -i 0.05")
    # An isolated CPU has one timer of the kernel's own. We took some forty samples.
    assert ledger[3]["sleeps"] <= 2
    assert report["workload"]["ran"] == approx(1, abs=POINTS)


def test_without_bpf_the_bounds_hold(guest):
    with guest.background(f"exec {STEADY}") as poller, \
            guest.background("exec taskset -c 3 duty 50000 50000"):
        report, ledger = beside_ledger(
            guest, "sleep 2", f"-p {poller.pid} -i 9", "setpriv --bounding-set -bpf,-sys_admin")
    [thread] = report["threads"]
    assert thread["exposed_min"] - POINTS <= ledger[2]["exposed"] <= thread["exposed_max"] + POINTS
    assert thread["exposed_min"] > 0.25 and thread["ran"] == approx(1, abs=POINTS)
    assert thread["exposed"] is thread["throttled"] is thread["interrupts"] is None
    assert [part["kind"] for part in thread["beside"]] == ["unknown"]
    assert "CAP_BPF" in named(report["notes"], "no-thread-tracer")["text"]


@full
def test_a_starved_thread_waits_from_before_we_came(guest):
    guest.run("echo -1 >/proc/sys/kernel/sched_rt_runtime_us")
    with ftrace.logging(guest), guest.background(f"exec {STEADY}") as starved, \
            guest.background(f"exec chrt -f 1 {STEADY}"):
        report, start, end = record(guest, f"-p {starved.pid}")
    truth = ftrace.sum_log(guest, start, end)[starved.pid]
    assert truth.waited > 0.9
    assert report["threads"][0]["waited"] == approx(truth.waited, abs=POINTS)


@full
def test_a_name_counts_from_the_exec_that_gives_it(guest):
    script = ("end=$((${EPOCHREALTIME/.} + 700000)); while ((${EPOCHREALTIME/.} < end)); do :; "
              "done; exec /tmp/a-rather-long-duty 1000 0 2>&-")
    command = f"timeout 2 taskset -c 2 bash -c {shlex.quote(script)}"
    with ftrace.logging(guest, "sched:sched_process_exec"):
        out = guest.run(f"specctrl-top --json --comm a-rather-long-duty -- {command}", check=False)
    report = parse(out.err)
    [thread] = report["threads"]
    own = [event for event in ftrace.events(guest) if event.tid == thread["tid"]]
    [began] = [event.time for event in own if "filename=/tmp/a-rather" in event.text]
    assert thread["comm"] == "a-rather-long-d"
    assert thread["ran"] == approx((own[-1].time - began) / report["seconds"], abs=POINTS)


@full
def test_a_thread_that_migrates(guest):
    with ftrace.logging(guest), guest.background("exec taskset -c 3 duty 25000 20000"), \
            guest.background("exec taskset -c 2 bash -c 'echo up; while :; do :; done'",
                             ready="up") as victim:
        herd = f"echo up; while :; do for c in 3 2; do taskset -pc $c {victim.pid}; done; done"
        with guest.background(herd, ready="up"):
            report, start, end = record(guest, f"-i 2 --tid {victim.pid}")
    [thread] = report["threads"]
    assert thread["cpus"] == [2, 3]
    assert_as_logged(thread, ftrace.sum_log(guest, start, end)[victim.pid])


@full
def test_a_thread_that_renames_itself_is_followed_while_it_has_the_name(guest):
    script = ("spin() { end=$((${EPOCHREALTIME/.} + $1)); while ((${EPOCHREALTIME/.} < end)); do "
              ":; done; }; spin 400000; echo $EPOCHREALTIME; printf chosen >/proc/self/comm; "
              "spin 700000; printf other >/proc/self/comm; echo $EPOCHREALTIME; spin 400000")
    result = guest.run("specctrl-top --json --comm chosen -i 9 -- "
                       f"taskset -c 2 bash -c {shlex.quote(script)}")
    report, (began, ended) = parse(result.err), map(float, result.out.split())
    assert report["workload"]["ran"] == approx((ended - began) / report["seconds"], abs=POINTS)


@full
def test_a_poller_that_is_moved_into_the_cgroup(guest):
    guest.run(f"echo max >{CGROUPS}/pod/cpu.max")
    with guest.background(f"exec {STEADY}") as poller, \
            guest.background("specctrl-top --json --cgroup /pod -i 0.5 -n 5", ready="\n") as top:
        guest.run(f"echo {poller.pid} >{CGROUPS}/pod/box/cgroup.procs")
        first, *_, last = map(parse, top.wait().out.splitlines())
    assert (first["threads"], first["verdict"], first["neighbours"]) == ([], "unknown", "unknown")
    assert last["threads"][0]["ran"] == approx(1, abs=0.05)


@full
def test_ids_are_those_of_our_pid_namespace(guest):
    script = (f"{STEADY} 2>&- & echo $!; specctrl-top check --json -p $!; kill $!")
    with guest.background("exec taskset -c 3 duty 1000 0"):
        out = guest.run(in_pid_namespace(script)).out
    pid, report = out.split("\n", 1)
    [thread] = parse(report)["threads"]
    assert thread["pid"] == thread["tid"] == int(pid) == 2
    assert thread["beside"][0] == {"kind": "thread", "pid": None, "tid": None, "comm": "duty",
                                   "cgroup": "/", "tenant": None, "policy": "other",
                                   "priority": 0, "share": approx(1, abs=0.1)}


def test_a_cpu_s_thread_has_its_id_in_our_pid_namespace(guest):
    script = f"{STEADY} 2>&- & echo $!; specctrl-top check --json -i 0.5; kill $!"
    with guest.background("exec taskset -c 3 duty 1000 0"):
        out = guest.run(in_pid_namespace(script)).out
    pid, report = out.split("\n", 1)
    cpus = parse(report)["cpus"]
    assert (cpus[2]["pid"], cpus[3]["pid"]) == (int(pid), None)
    # On 5.10 threads are ranked by their CPU time, of which the tool has some too.
    assert guest.kernel == "5.10" or "specctrl-top" not in [cpu["thread"] for cpu in cpus.values()]


@full
def test_an_offline_sibling(guest):
    """On 5.10 only the module can tell whose sibling an offline CPU is."""
    guest.run("echo 0 >/sys/devices/system/cpu/cpu3/online")
    try:
        with observer(guest, guest.kernel == "5.10"), guest.background(f"exec {STEADY}") as poller:
            report, ledger = beside_ledger(guest, "sleep 1", f"-p {poller.pid}")
    finally:
        guest.run("echo 1 >/sys/devices/system/cpu/cpu3/online")
    [thread] = report["threads"]
    assert [part["kind"] for part in thread["beside"]] == ["offline"]
    assert thread["exposed"] == approx(ledger[2]["exposed"], abs=POINTS)
    assert ids(report["findings"])[:1] == (["offline-ibrs"] if thread["exposed"] else [])


@full
@pytest.mark.parametrize("crowd", ["threads 3000", "forks 3000"])
def test_a_crowd_s_total_is_as_ftrace_logs_it(guest, crowd):
    """cpu.stat would not do: it charges a thread that preempts from the moment of its wake-up."""
    with ftrace.logging(guest):
        report, start, end = record(guest, "--threads -c 2,3", f"taskset -c 2 crowd {crowd}")
    truth = ftrace.sum_log(guest, start, end, waits=False)
    tids = set(re.findall(r"prev_comm=crowd prev_pid=(\d+)", (guest.share / "trace").read_text()))
    workload = report["workload"]
    assert len(tids) == 3001 and len(report["threads"]) <= 1000
    assert workload["other"] + sum(t["ran"] for t in report["threads"]) == approx(
        workload["ran"], abs=0.001)
    assert workload["ran"] == approx(sum(truth[int(tid)].ran for tid in tids), abs=POINTS)


@full
def test_a_guest_beside_us():
    with Guest(cpu="epyc", cmdline=ISOLATED) as guest:
        guest.run("modprobe kvm-amd")
        with guest.background(f"exec {STEADY}") as poller, \
                guest.background("exec taskset -c 3 kvmguest 0 spin", ready="running") as vcpu:
            report = check(guest, f"-p {poller.pid}")
    chief = report["threads"][0]["beside"][0]
    assert (chief["kind"], chief["pid"]) == ("guest", vcpu.pid) and chief["share"] > 0.8


@full
@pytest.mark.parametrize("idle, kind", [("poll", "poll"), ("halt", "idle")])
def test_a_sibling_that_idles_with_no_driver(idle, kind):
    with Guest(cmdline=f"{ISOLATED} idle={idle}") as guest, \
            guest.background(f"exec {STEADY}") as poller:
        report, ledger = beside_ledger(guest, "sleep 1", f"-p {poller.pid}")
    [thread] = report["threads"]
    assert ledger[3]["ibrs_on"] > 0.98 and report["verdict"] == "affected"
    assert thread["beside"][0]["kind"] == kind and thread["exposed"] > 0.9


@full
def test_a_cpu_that_is_ejected_under_the_workload():
    """Its time is kept, in a recording that opens."""
    eject = "echo 1 >/sys/devices/system/cpu/cpu3/firmware_node/eject"
    with Guest(cmdline=HELD) as guest:
        report = parse(guest.run(
            "specctrl-top record -o /tmp/run --json --threads -c 2,3 -i 60 -- sh -c "
            f"'timeout 1 taskset -c 3 duty 1000 0 2>&-; {eject}; "
            "while [ -e /sys/devices/system/cpu/cpu3 ]; do sleep 0.1; done'").err)
        assert parse(guest.run("specctrl-top replay /tmp/run --json").out) == report
    [duty] = [thread for thread in report["threads"] if thread["comm"] == "duty"]
    assert duty["ran_max"] * report["seconds"] == approx(1, abs=0.2)
    assert duty["exposed_max"] == duty["ran_max"] and report["verdict"] == "unknown"
    assert "CPU 3" in report["summary"]
