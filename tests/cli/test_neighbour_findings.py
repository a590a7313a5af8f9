# SPDX-License-Identifier: GPL-2.0-only
"""Each finding about a workload's neighbours, and its fixes, on composed machines of four cores."""

import json
import re
import shlex

import pytest

from neighbours import BESIDE_GZIP, BUSY, CORE, NET_RX, NIC, commands, finding_in, machine, replay
from recordings import Load, Recording
from surveys import in_group, surveyed
from workloads import C1, C6, GZIP, POLL, TIMER, WORKER, placed, placements, thread

TWIN = thread(812, "worker-3", 816, process_comm="server")


@pytest.fixture
def report(tmp_path):
    return lambda recording: replay(tmp_path, recording)


@pytest.fixture
def finding(report):
    return lambda recording, name: finding_in(report(recording), name)


def test_the_first_lines_name_the_neighbours_and_acquit_ibrs(report):
    result = report(machine({2: BUSY, 3: Load(0.91)}, [
        (WORKER, 2, "beside", GZIP, 0.74), (WORKER, 2, "beside", NIC, 0.17),
        (WORKER, 2, "beside", C1, 0.09)]))
    assert ("noisy: worker-2 (pid 812) shared its core for 91% of the time that it ran: "
            "gzip (pid 901) 74%, interrupt eth0-rx-3 17%.\n"
            "clear: IBRS is not the cause: this processor has enhanced IBRS") in re.sub(
                r" \[[-:. 0-9]+\]\n", "\n", result["text"])
    assert [(item["id"], item["share_min"]) for item in result["findings"]] == \
        [("busy-sibling", 0.74), ("sibling-irq", 0.17)]


def test_a_busy_sibling_is_moved_or_left_behind(finding):
    backup = {**GZIP, "cgroup": "/system.slice/backup.service"}
    found = finding(machine({0: Load(0.5), **CORE}, [(WORKER, 2, "beside", backup, 1)], surveyed(
        placed(WORKER, "0-7", **in_group(WORKER["cgroup"])),
        placed(backup, "0-7", **in_group(backup["cgroup"], cpus="0-7")))), "busy-sibling")
    assert (found["cpus"], found["holders"], found["free_cpus"]) == ([2], [3], [4, 5, 6, 7])
    unit = "systemctl set-property {}.service AllowedCPUs={}".format
    assert list(commands(found).items()) == [
        ("move-neighbour", ("taskset -pc 4-7 901", "taskset -pc 0-7 901")),
        ("move-unit", (unit("backup", "0-1,4-7"), unit("backup", "0-7"))),
        ("move-workload", ("taskset -pc 4 815", "taskset -pc 0-7 815")),
        ("whole-cores", (unit("x", "4-5"), "; ".join([
            unit("x", "0-7"), unit("x", ""),
            "rm -f /etc/systemd/system.control/x.service.d/50-AllowedCPUs.conf",
            "systemctl daemon-reload"])))]


def test_free_cores_are_on_the_same_node_and_in_the_thread_s_cpuset(finding):
    found = finding(machine(CORE, BESIDE_GZIP, surveyed(
        placed(WORKER, "2", "2-3,7"), placed(GZIP, "0-7"), nodes=["0-1,4-5", "2-3,6-7"])),
        "busy-sibling")
    assert found["free_cpus"] == [6, 7]
    assert found["fixes"]["move-neighbour"]["command"] == "taskset -pc 6-7 901"
    assert found["fixes"]["move-workload"]["command"] == "taskset -pc 7 815"


def test_a_neighbour_is_not_sent_to_isolated_cpus(finding):
    found = finding(machine(CORE, BESIDE_GZIP, surveyed(placed(WORKER, "2"), placed(GZIP, "3")),
                            machine={"isolated": "2,4-5"}), "busy-sibling")
    assert found["fixes"]["move-neighbour"]["command"] == "taskset -pc 6 901"
    assert found["fixes"]["move-workload"]["command"] == "taskset -pc 4 815"


@pytest.mark.parametrize("place", [placed(GZIP, "6-7"), placed(GZIP, "3", gone=True)])
def test_a_neighbour_that_has_left_needs_no_fix(finding, place):
    found = finding(machine(CORE, BESIDE_GZIP, placements(placed(WORKER, "2"), place)),
                    "busy-sibling")
    assert found["over"] and not found["fixes"] and found["text"].endswith("has since stopped.")


@pytest.mark.parametrize("count", [2, 40])
@pytest.mark.parametrize("affinity, fix", [("0-7", "taskset -pc 0-1,4-7 700"), ("6", None)])
def test_short_lived_neighbours_go_with_what_starts_them(finding, count, affinity, fix):
    shell = thread(700, "make", cgroup="/user.slice")
    children = [thread(901 + i, "cc1", parent=700, cgroup="/user.slice") for i in range(count)]
    found = finding(machine(
        CORE, [(WORKER, 2, "beside", child, 1 / count) for child in children],
        surveyed(placed(WORKER, "2"), placed(shell, affinity),
                 *[placed(child, "3", gone=True) for child in children[:12]])), "busy-sibling")
    assert found["over"] == (not fix)
    assert found["fixes"].get("move-neighbour", {}).get("command") == fix
    assert "make (pid 700)" in found["holder_text"]


def test_the_workload_s_own_thread(finding):
    found = finding(machine(CORE, [(WORKER, 2, "beside", TWIN, 1), (TWIN, 3, "beside", WORKER, 1)],
                            placements(placed(WORKER, "2"), placed(TWIN, "3"))), "busy-sibling")
    assert "the workload's own worker-3 (thread 816)" in found["text"]
    assert list(found["causes"]) == ["own-thread"] and "move-neighbour" not in found["fixes"]
    # One of the two can keep the core.
    assert found["fixes"]["move-workload"]["command"] == "taskset -pc 4 815"


def test_where_all_that_runs_is_followed_a_stranger_is_nobody_s_own(finding):
    found = finding(machine(CORE, [*BESIDE_GZIP, (GZIP, 3, "beside", WORKER, 1)], {
        "is_everything": True, **surveyed(placed(WORKER, "2"), placed(GZIP, "0-7"))}),
        "busy-sibling")
    assert "own" not in found["text"] and not found["causes"]
    assert found["fixes"]["move-neighbour"]["command"] == "taskset -pc 0-1,4-7 901"


def test_a_kernel_thread_stays_where_it_is(finding):
    kworker = thread(33, "kworker/3:1", cgroup="/")
    found = finding(machine(CORE, [(WORKER, 2, "beside", kworker, 1)], placements(
        placed(WORKER, "2"), placed(kworker, "3", immovable=True))), "busy-sibling")
    assert list(found["causes"]) == ["immovable"]
    assert list(found["fixes"]) == ["move-workload"]


@pytest.mark.parametrize("cgroup", [
    "/user.slice/user-1000.slice/session-3.scope",
    "/user.slice/user-1000.slice/user@1000.service/app.slice/terminal.scope"])
def test_a_login_session_is_given_no_cpuset(finding, cgroup):
    worker, backup = {**WORKER, "cgroup": cgroup}, {**GZIP, "cgroup": "/system.slice/b.service"}
    found = finding(machine(CORE, [(worker, 2, "beside", backup, 1)], surveyed(
        placed(worker, "0-7", **in_group(cgroup)), placed(backup, "3"))), "busy-sibling")
    assert "move-workload" in found["fixes"] and "whole-cores" not in found["fixes"]


@pytest.mark.parametrize("cgroup, path", [
    ("/a b;$(reboot)'", "/sys/fs/cgroup/a b;$(reboot)'/cpuset.cpus"), ("/../outside", None)])
def test_a_cgroup_s_name_stays_text(finding, cgroup, path):
    worker = {**WORKER, "cgroup": cgroup}
    found = finding(machine(CORE, [(worker, 2, "beside", GZIP, 1)], surveyed(
        placed(worker, "0-7", **in_group(cgroup)), placed(GZIP, "3"))), "busy-sibling")
    command = found["fixes"]["whole-cores"]["command"]
    assert (command and shlex.split(command)) == (path and ["echo", "4-5", ">", path])


def test_a_full_machine_has_one_finding_and_nowhere_to_go(finding):
    threads = [thread(1000 + i, f"t{i}") for i in range(256)]
    rows = [row for i, own in enumerate(threads) for row in (
        (own, i % 128, "beside", threads[i ^ 1], 0.4), (own, i % 128, "beside", TIMER, 0.1),
        (own, i % 128, "waited", 0.5))]
    found = finding(machine({cpu: BUSY for cpu in range(128)}, rows, placements(
        *[placed(own, "0-127", "0-127") for own in threads[:24]]), cpus=128), "busy-sibling")
    assert "The machine is full" in found["causes"]["no-free-core"]["text"]
    assert "lacks" in found["causes"]["no-safe-fix"]["text"]
    assert "and 255 more" in found["victim_text"] and not found["fixes"]


@pytest.mark.parametrize("options, warned", [
    ({"mode": "ibrs", "max_cstate": 1}, True), ({"mode": "ibrs"}, False),
    ({"mode": "ibrs", "ibrs_off": True}, False), ({"max_cstate": 1}, False)])
def test_no_fix_trades_a_busy_sibling_for_ibrs_unsaid(finding, options, warned):
    found = finding(machine(CORE, BESIDE_GZIP, placements(placed(WORKER, "2"), placed(GZIP, "3")),
                            **options), "busy-sibling")
    assert len(found["fixes"]) == 2
    assert {"idle with IBRS on" in fix["text"] for fix in found["fixes"].values()} == {warned}


def test_a_core_whose_sibling_can_clear_ibrs_is_preferred(finding):
    recording = machine(CORE, BESIDE_GZIP, placements(placed(WORKER, "2"), placed(GZIP, "3")),
                        mode="ibrs")
    recording.lines[1]["machine"]["cpus"]["disabled"] = [0b1000] * 7 + [0]
    fixes = finding(recording, "busy-sibling")["fixes"]
    assert "CPU 3 may then be idle with IBRS on" in fixes["move-neighbour"]["text"]
    assert fixes["move-workload"]["command"] == "taskset -pc 6 815"
    assert "IBRS" not in fixes["move-workload"]["text"]


@pytest.mark.parametrize("irqbalance", [0, 640])
def test_an_interrupt_is_steered_away(finding, irqbalance):
    rows = [(WORKER, 2, "beside", NIC, 0.02), (WORKER, 2, "beside", NET_RX, 0.38),
            (WORKER, 2, "beside", C1, 0.6)]
    found = finding(machine({2: BUSY, 3: Load(0.4)}, rows, placements(
        placed(WORKER, "2"), placed(NIC, "3"), irqbalance=irqbalance)), "sibling-irq")
    steer = "echo {} > /proc/irq/41/smp_affinity_list".format
    assert commands(found)["move-interrupt"] == (steer("4"), steer("3"))
    assert ("--banirq=41" in found["fixes"]["move-interrupt"]["text"]) == bool(irqbalance)


@pytest.mark.parametrize("irq", [TIMER, NIC])
def test_an_interrupt_that_the_kernel_ties_to_its_cpu(finding, irq):
    found = finding(machine(CORE, [(WORKER, 2, "beside", irq, 1)], placements(
        placed(WORKER, "2"), placed(NIC, "3", immovable=True))), "sibling-irq")
    assert list(found["causes"]) == ["immovable"] and "move-interrupt" not in found["fixes"]
    assert found["fixes"]["move-workload"]["command"] == "taskset -pc 4 815"


@pytest.mark.parametrize("setting, value, cause, written", [
    ("resume_latency_us", 0, "resume-latency", "echo 2 > {}/power/pm_qos_resume_latency_us"),
    ("disabled", 0b1110, "state-disabled", "echo 0 > {}/cpuidle/state1/disable"),
    ("disabled", 0, "poll-state", "echo 1 > {}/cpuidle/state0/disable")])
def test_a_polling_sibling_is_let_sleep(finding, setting, value, cause, written):
    recording = machine({2: BUSY, 3: Load(state="POLL")}, [(WORKER, 2, "beside", POLL, 1)])
    recording.lines[1]["machine"]["cpus"][setting] = value
    found = finding(recording, "polling-sibling")
    assert list(found["causes"]) == [cause]
    assert written.format("/sys/devices/system/cpu/cpu3") in commands(found)["stop-polling"][0]


def test_a_thread_that_waits_is_given_a_free_core(finding):
    rows = [(WORKER, 2, "beside", C6, 0.5), (WORKER, 2, "waited", 0.5),
            (WORKER, 2, "longest-wait", 0.004)]
    found = finding(machine({2: Load(1, comm="gzip", pid=901)}, rows,
                            placements(placed(WORKER, "2"))), "run-queue")
    assert found["text"] == ("worker-2 (pid 812) waited for a CPU for 50% of the time, up to "
                             "4.0 ms at once; behind whom is not known.")
    assert found["fixes"]["move-workload"]["command"] == "taskset -pc 4 815"


@pytest.mark.parametrize("quota, words", [(30000, "0.3 of a CPU"), (400000, "4 CPUs")])
def test_a_quota_is_given_in_cpus(finding, quota, words):
    rows = [(WORKER, 2, "beside", C6, 0.3), (WORKER, 2, "waited", 0.5),
            (WORKER, 2, "throttled", 0.5)]
    quotas = [{"cgroup": WORKER["cgroup"], "quota_us": quota, "period_us": 100000,
               "was_reached": True}]
    found = finding(machine({2: Load(0.3)}, rows, placements(placed(WORKER, "2"), quotas=quotas)),
                    "throttled")
    assert f"which is {words}." in json.dumps(found["causes"])


def test_every_quota_that_is_too_low_is_raised(finding):
    """The thread ran for 0.3 of a CPU, and was held back for 0.5 more."""
    rows = [(WORKER, 2, "beside", C6, 0.3), (WORKER, 2, "waited", 0.5),
            (WORKER, 2, "throttled", 0.5)]
    quotas = [{"cgroup": cgroup, "quota_us": quota, "period_us": 100000, "was_reached": reached}
              for cgroup, quota, reached in [("/system.slice/x.service", 30000, True),
                                             ("/system.slice", 50000, False), ("", 400000, False)]]
    found = finding(machine({2: Load(0.3)}, rows, placements(placed(WORKER, "2"), quotas=quotas)),
                    "throttled")
    write = "systemctl set-property {} CPUQuota={}%".format
    assert commands(found) == {"raise-cpu-max": (
        f"{write('system.slice', 100)}; {write('x.service', 100)}",
        f"{write('x.service', 30)}; {write('system.slice', 50)}")}


@pytest.mark.parametrize("origin, words", [
    ({"ssbd_from": {"pid": 640, "tid": 640, "comm": "runsc", "ssbd": "forced"},
      "ssbd_by_seccomp": True}, ["inherited from runsc (pid 640)", "a seccomp filter"]),
    ({"ssbd_from": {"pid": 812, "tid": 816, "comm": "worker-3", "ssbd": "prctl"}},
     ["begins with worker-3 (thread 816)", "prctl(2)"])])
def test_ssbd_is_named_even_on_a_thread_that_slept(report, origin, words):
    sleeper = {**TWIN, "ssbd": origin["ssbd_from"]["ssbd"]}
    result = report(machine({2: BUSY}, [(WORKER, 2, "beside", C6, 1), (sleeper, 0, "ran", 0)],
                            placements(placed(sleeper, "0-7", **origin))))
    [found] = result["findings"]
    assert (found["id"], result["verdict"], result["neighbours"]) == ("task-ssbd", "clear", "quiet")
    assert "worker-3" in found["text"]
    assert all(word in found["causes"][0]["text"] for word in words)


def test_without_a_workload_a_shared_core_is_one_note(report):
    loads = {2: Load(1, comm="l2fwd"), 3: Load(0.6, comm="gzip", pid=901), 4: Load(0.3), 5: BUSY}
    result = report(Recording(cpus=8, mode="eibrs").run(1, loads))
    assert [note["text"] for note in result["notes"] if note["id"] == "busy-sibling"] == [
        "l2fwd (pid 812) on CPU 2 shared a core with gzip (pid 901) on CPU 3 for 60% of the time. "
        "1 more core was shared for 20% or more. That can slow both; -p PID or --threads names a "
        "thread's neighbours."]


@pytest.mark.parametrize("shares", [(1, 0.98), (0.98, 1)])
def test_of_two_that_suffer_alike_the_older_is_the_victim(report, shares):
    old, new = {**GZIP, "born": 5}, {**WORKER, "born": 9}
    rows = [(old, 2, "beside", new, shares[0]), (new, 3, "beside", old, shares[1])]
    result = report(machine(CORE, rows))
    assert result["workload"]["summary"].startswith("gzip ")
    assert result["findings"][0]["text"].startswith("gzip ")


def test_no_cpu_gives_more_than_the_interval(report):
    rows = [(WORKER, 2, "beside", GZIP, 0.808), (WORKER, 2, "beside", C6, 0.202)]
    [worker] = report(machine(CORE, rows))["threads"]
    assert [worker["ran"], *(part["share"] for part in worker["beside"])] == [1, 0.8, 0.2]
