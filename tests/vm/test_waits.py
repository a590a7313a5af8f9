# SPDX-License-Identifier: GPL-2.0-only
"""What a thread waited behind, and its stalls, held to ftrace's log of the same window."""

import json
import re
import shlex
from contextlib import ExitStack

import pytest
from pytest import approx

import ftrace
from guest import Guest
from matrix import kernels
from tool import STEADY, ids, parse
from traced import POINTS, assert_as_logged, record, thread_of

full = pytest.mark.full
CGROUPS = "/sys/fs/cgroup"
MILLISECOND = 0.001
# The emulator may take this long to get from one handler to the next, or to the scheduler.
HANDOVER = 0.0002

# Each broadcast is copied to every socket, so one CPU takes far longer to receive than to send.
STORM = """
import socket, time
sockets = [socket.socket(type=socket.SOCK_DGRAM) for _ in range(900)]
for each in sockets:
    each.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    each.bind(("", 9))
sockets[0].setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
print("up", flush=True)
while True:
    for _ in range(50):
        sockets[0].sendto(b"", ("127.255.255.255", 9))
    time.sleep(0.5)
"""

# The hash is worked out without the interpreter's lock, so its thread never sleeps.
RENAMER = """
import hashlib, os, signal, threading, time
def spin():
    os.sched_setaffinity(0, {2})
    hashlib.pbkdf2_hmac("sha1", b"", b"", 2**30)
signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR1})
thread = threading.Thread(target=spin)
thread.start()
print("up", flush=True)
signal.sigwait({signal.SIGUSR1})
for name in "chosen", "other":
    time.sleep(0.6)
    with open(f"/proc/self/task/{thread.native_id}/comm", "w") as comm:
        comm.write(name)
"""


@pytest.fixture(scope="module", params=kernels("6.12"))
def guest(request):
    """No CPU is isolated, as the kernel would neither balance threads nor steer packets to it."""
    with Guest(request.param, cpu="cascadelake") as guest:
        guest.run(f"mount -t cgroup2 none {CGROUPS}; echo +cpu >{CGROUPS}/cgroup.subtree_control; "
                  f"mkdir {CGROUPS}/capped {CGROUPS}/chosen; "
                  f"echo 30000 100000 >{CGROUPS}/capped/cpu.max")
        yield guest


def shell(script):
    return f"bash -c {shlex.quote(script)}"


def python(script):
    return f"exec python3 -S -c {shlex.quote(script)}"


def capped(command):
    return f"echo 0 >{CGROUPS}/capped/cgroup.procs; exec {command}"


def watch(guest, victim, *others, script="sleep 2", options=""):
    """The report on the victim, the log's sums for it, and the others' pids.

    It is stopped until the window begins, so that the tracer and the log see all of each stall.
    """
    with ftrace.logging(guest), ExitStack() as stack:
        pid = stack.enter_context(guest.background(victim)).pid
        guest.run(f"kill -STOP {pid}")
        pids = [stack.enter_context(guest.background(other, ready="\n")).pid for other in others]
        report, start, end = record(guest, f"-p {pid} {options}",
                                    shell(f"pid={pid}; kill -CONT $pid; {script}"))
    return report, ftrace.sum_log(guest, start, end)[pid], pids


def worst_stall(guest, report, truth):
    """Gives its largest part, once its length and its time have been held to the log."""
    stall = report["stalls"][0]
    shortest, longest = (max(until - since for since, until in truth.stalls(gap))
                         for gap in (0, HANDOVER))
    assert shortest - MILLISECOND <= stall["seconds"] <= longest + MILLISECOND
    assert report["threads"][0]["longest_stall"] == stall["seconds"]
    assert sum(part["seconds"] for part in stall["behind"]) == approx(stall["seconds"], abs=1e-4)

    # The second clock is the wall's.
    offset = guest.run("grep -m2 '\\.offset:' /proc/timer_list").out.split()[-2]
    began = stall["at"] - int(offset) / 1e9
    assert any(since - MILLISECOND <= began and began + stall["seconds"] <= until + MILLISECOND
               for since, until in truth.stalls(HANDOVER))
    assert report["neighbours"] == "noisy"
    return max(stall["behind"], key=lambda part: part["seconds"])


def test_a_pinned_thread_waits_behind_two_rivals(guest):
    report, truth, rivals = watch(guest, "exec taskset -c 2 duty 30000 10000",
                                  "exec taskset -c 2 chrt -f 1 duty 20000 50000",
                                  "exec taskset -c 2 duty 25000 20000")
    assert all(truth.behind["thread", pid] > 2 * POINTS for pid in rivals)
    assert_as_logged(report["threads"][0], truth)


@full
def test_a_wait_is_followed_as_the_kernel_balances_threads(guest):
    with ftrace.logging(guest), ExitStack() as stack:
        pids = [stack.enter_context(guest.background(f"exec taskset -c 2,3 duty {load}")).pid
                for load in ("31000 17000", "23000 29000", "41000 37000", "13000 19000")]
        report, start, end = record(guest, "--comm duty -i 2")
    truth = ftrace.sum_log(guest, start, end)
    assert sum(truth[pid].moves_while_waiting for pid in pids)
    for pid in pids:
        assert_as_logged(thread_of(report, pid), truth[pid])


@full
def test_a_wait_that_comes_from_a_cpu_that_is_not_watched(guest):
    herd = "for c in 1 2 1 2 1 2 1 2 1 2; do taskset -pc $c $pid; sleep 0.05; done"
    report, truth, [rival] = watch(guest, f"exec {STEADY}",
                                   "exec taskset -c 2 chrt -f 1 duty 70000 20000",
                                   script=herd, options="-c 2")
    assert truth.moves_while_waiting == 5 and truth.behind["thread", rival] > 2 * POINTS
    assert_as_logged(report["threads"][0], truth)


def test_a_thread_that_never_sleeps_runs_or_waits_for_all_of_each_short_interval(guest):
    with guest.background(capped(STEADY)) as first, guest.background(f"exec {STEADY}") as second, \
            guest.background("exec taskset -c 2 chrt -f 1 duty 70000 90000"):
        out = guest.run(f"specctrl-top --json -p {first.pid},{second.pid} -i 0.05 -n 40").out
    wholes = [thread["ran"] + thread["waited"]
              for report in map(parse, out.splitlines()) for thread in report["threads"]]
    # Each of the two is rounded.
    assert len(wholes) == 80 and 1 - POINTS <= min(wholes) and max(wholes) <= 1 + 2e-6


@full
def test_a_stall_behind_a_rival(guest):
    report, truth, [rival] = watch(guest, f"exec {STEADY}",
                                   "exec taskset -c 2 chrt -f 60 duty 100000 800000")
    chief = worst_stall(guest, report, truth)
    assert (chief["tid"], chief["policy"], chief["priority"]) == (rival, "fifo", 60)


@full
def test_a_stall_in_a_storm_of_softirqs(guest):
    guest.run("set -e; ip link set lo up; echo 4 >/sys/class/net/lo/queues/rx-0/rps_cpus; "
              "echo 1000000 >/proc/sys/net/core/netdev_budget_usecs")
    report, truth, _ = watch(guest, f"exec {STEADY}", python(STORM))
    chief = worst_stall(guest, report, truth)
    # PREEMPT_RT receives in a thread.
    assert chief.get("name", chief.get("comm")) in ("softirq/NET_RX", "backlog_napi/2")
    assert_as_logged(report["threads"][0], truth)


@full
def test_a_stall_for_a_quota(guest):
    report, truth, _ = watch(guest, capped(STEADY))
    chief = worst_stall(guest, report, truth)
    assert (chief["kind"], chief["cgroup"]) == ("quota", "/capped")
    assert "throttled" in ids(report["findings"])


@full
def test_a_stall_for_the_real_time_budget(guest):
    """From Linux 6.12 the budget binds only while an ordinary thread wants the CPU."""
    report, truth, _ = watch(guest, "exec taskset -c 2 chrt -f 50 duty 1000 0", f"exec {STEADY}",
                             script="sleep 3")
    assert worst_stall(guest, report, truth)["kind"] == "rt-budget"
    assert "rt-throttled" in ids(report["findings"]) and "run-queue" not in ids(report["findings"])


@full
def test_a_running_thread_is_moved_into_a_cgroup_and_out(guest):
    with ftrace.logging(guest, "cgroup:cgroup_attach_task"), \
            guest.background(f"exec {STEADY}") as poller:
        report, start, end = record(guest, "--cgroup /chosen", shell(
            f"for to in chosen .; do sleep 0.6; echo {poller.pid} >{CGROUPS}/$to/cgroup.procs; "
            "done; sleep 0.6"))
    came, left = [event.time for event in ftrace.events(guest)
                  if event.name == "cgroup_attach_task"]
    ran = ftrace.sum_log(guest, came, left)[poller.pid].ran * (left - came)
    assert thread_of(report, poller.pid)["ran"] == approx(ran / (end - start), abs=POINTS)


def test_stalls_are_counted_from_the_length_that_was_asked_for(guest):
    """Any wait is over 2 us, and 2 us is none of the lengths that are always counted."""
    record(guest, "--threads --stall 2us", shell("for i in 1 2 3; do sleep 0.1; done"))
    lines = (guest.share / "run").read_text().splitlines()
    assert 2 in json.loads(lines[-1])["sample"]["workload"]["rows"]["least_us"]


@full
def test_a_running_thread_is_renamed_by_another(guest):
    with ftrace.logging(guest, "task:task_rename"), \
            guest.background(python(RENAMER), ready="up") as job:
        report, start, end = record(guest, "--comm chosen",
                                    shell(f"kill -USR1 {job.pid}; sleep 2"))
    came, left = [event.time for event in ftrace.events(guest) if "comm=chosen" in event.text
                  and event.name == "task_rename"]
    [thread] = report["threads"]
    ran = ftrace.sum_log(guest, came, left)[thread["tid"]].ran * (left - came)
    assert ran > 0.3 and thread["ran"] == approx(ran / (end - start), abs=POINTS)


@full
def test_a_kworker_is_named_with_its_work(guest):
    """Before Linux 5.13 a tracer cannot have a function's name."""
    report, truth, _ = watch(guest, f"exec {STEADY}",
                             "echo up; while :; do echo >/proc/sys/vm/stat_refresh; done",
                             script="sleep 1")
    chief = next(part for part in report["threads"][0]["behind"]
                 if part.get("comm", "").startswith("kworker/2:"))
    works = {re.findall(r"function (\w+)", event.text)[0] for event in ftrace.events(guest)
             if (event.tid, event.name) == (chief["tid"], "workqueue_execute_start")}
    assert "refresh_vm_stats" in works
    assert chief.get("work") in ({None} if guest.kernel == "5.10" else works)
    assert_as_logged(report["threads"][0], truth)
