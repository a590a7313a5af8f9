# SPDX-License-Identifier: GPL-2.0-only
"""Fixes for neighbours that would hurt somebody, or would not help, and what stands instead."""

import pytest

from neighbours import BESIDE_GZIP, BUSY, CORE, NET_RX, NIC, commands, finding_in, machine, replay
from recordings import Load
from surveys import add_stalls, in_group, quota, resident, survey, surveyed
from workloads import C6, GZIP, WORKER, placed, placements, thread

VCPU = thread(7000, "CPU 0/KVM", 7004, cgroup="/machine.slice/machine-qemu\\x2d3\\x2ddb.scope/"
              "libvirt/vcpu0")
POLLER = thread(902, "pmd", policy="fifo", priority=90, cgroup="/")
REALTIME = {**WORKER, "policy": "fifo", "priority": 50}
DOCKER = "/system.slice/docker-" + "0a" * 32 + ".scope"
POD = "/kubepods.slice/kubepods-{0}.slice/kubepods-{0}-pod{1}.slice".format
FULL = {cpu: BUSY for cpu in range(8)}


@pytest.fixture
def finding(tmp_path):
    return lambda recording, name: finding_in(replay(tmp_path, recording), name, alone=False)


def beside(neighbour, *places, loads=None, worker=WORKER, **more):
    options = {"machine": more.pop("machine")} if "machine" in more else {}
    return machine({**CORE, **(loads or {})}, [(worker, 2, "beside", neighbour, 1)],
                   surveyed(*places, **more), **options)


def behind(rival, ran, waited, *places, loads=None, worker=WORKER, **more):
    options = {"machine": more.pop("machine")} if "machine" in more else {}
    return machine({2: BUSY, **(loads or {})},
                   [(worker, 2, "beside", C6, ran), (worker, 2, "waited", rival, waited)],
                   surveyed(*places, **more), **options)


def destinations(found):
    return {name: command.split()[2] for name, (command, _) in commands(found).items()}


@pytest.mark.parametrize("claim", [
    survey(resident(VCPU, "5")), survey(reserved="5"), survey(exclusive="4"), survey(unlisted="5")],
    ids=["pinned", "reserved", "exclusive", "unlisted"])
def test_an_idle_core_that_somebody_has_a_claim_on_is_not_free(finding, claim):
    places = placed(WORKER, "2"), placed(GZIP, "0-7")
    found = finding(beside(GZIP, *places, loads={0: BUSY}, found=claim), "busy-sibling")
    assert destinations(found) == {"move-neighbour": "6-7", "move-workload": "6"}
    found = finding(beside(GZIP, *places, loads={0: BUSY, 6: BUSY}, found=claim), "busy-sibling")
    assert not found["fixes"]
    assert "Little ran on CPUs 4-5" in found["causes"]["no-free-core"]["text"]
    assert "lacks 1 free core" in found["causes"]["no-safe-fix"]["text"]


def test_the_price_names_who_is_there(finding):
    found = finding(beside(GZIP, placed(WORKER, "2", "2-5"), placed(GZIP, "3", "3"),
                           loads={5: Load(0.1, comm="exporter", pid=77)},
                           found=survey(resident(thread(88, "backup"), "4-7"))), "busy-sibling")
    price = found["fixes"]["move-workload"]["price"]
    assert "exporter (pid 77), had 10% of CPU 5" in price and "backup (pid 88) on CPUs 4-7" in price


@pytest.mark.parametrize("victim_may, culprit_may", [("0-7", "3"), ("2", "3-7")])
def test_where_a_move_would_crowd_light_work_the_cpuset_is_not_blamed(finding, victim_may,
                                                                      culprit_may):
    """One of the two could go elsewhere, but the one quiet core has work that cannot leave it."""
    place = placed(VCPU, "2", "2", **in_group(VCPU["cgroup"]), group_permitted=victim_may)
    found = finding(beside(GZIP, place, placed(GZIP, "3", culprit_may), worker=VCPU,
                           loads={4: BUSY, 6: Load(0.08), 7: Load(0.08)},
                           found=survey(roaming="0-1")), "busy-sibling")
    assert not found["fixes"]
    assert "would crowd other work" in found["causes"]["no-safe-fix"]["text"]


def test_our_own_load_makes_no_core_busy(finding):
    loads = {0: BUSY, 4: Load(0.3), 6: BUSY}
    for permille, free in (0, []), (290, [4, 5]):
        found = finding(beside(GZIP, placed(WORKER, "2"), placed(GZIP, "3"), loads=loads,
                               found=survey(own_cpu=4, own_permille=permille)), "busy-sibling")
        assert (found["free_cpus"], bool(found["fixes"])) == (free, bool(free))


def test_a_real_time_spinner_goes_last_and_only_to_an_empty_core(finding):
    places = placed(WORKER, "2"), placed(POLLER, "3")
    found = finding(beside(POLLER, *places, machine={"isolated": "2-7"},
                           found=survey(roaming="0-1")), "busy-sibling")
    assert list(destinations(found).items()) == [("move-workload", "4"), ("move-neighbour", "4")]
    assert all(words in found["fixes"]["move-neighbour"]["price"]
               for words in ("pinned pmd to CPU 3", "real-time"))
    found = finding(beside(POLLER, *places, machine={"isolated": "2-7"}, loads={4: BUSY, 6: BUSY},
                           found=survey(roaming="0-1")), "busy-sibling")
    assert not found["fixes"]


@pytest.mark.parametrize("neighbour", [
    thread(1, "systemd", cgroup="/init.scope"), thread(2, "kthreadd", cgroup="/"),
    thread(950, "systemd", cgroup="/user.slice/user-1000.slice/user@1000.service/init.scope")])
def test_what_starts_everything_is_never_moved(finding, neighbour):
    found = finding(beside(neighbour, placed(WORKER, "2"),
                           placed(neighbour, "0-7", **in_group(neighbour["cgroup"]))),
                    "busy-sibling")
    assert list(found["fixes"]) == ["move-workload"]


def test_a_confined_neighbour_is_not_let_out(finding):
    miner = {**GZIP, "cgroup": DOCKER}
    found = finding(beside(miner, placed(WORKER, "2"), placed(
        miner, "3", "3", **in_group(DOCKER, cpus="3"), group_permitted="0-7")), "busy-sibling")
    assert list(found["fixes"]) == ["move-workload"]


@pytest.mark.parametrize("group, known, release", [
    ({"threads": 2}, survey(), "6.12.0"),
    ({"group_pinned": 1}, survey(), "6.12.0"),
    ({"has_cpuset": False}, survey(has_unified_cpusets=False), "6.12.0"),
    ({"has_cpuset": False}, survey(resident(VCPU, "7")), "6.1.0")],
    ids=["one-job-of-many", "pins-inside", "cgroup-v1", "would-wipe-the-pins-of-other-units"])
def test_no_cpuset_is_offered_that_would_harm_or_do_nothing(finding, group, known, release):
    def fixes(more, found):
        recording = beside(GZIP, placed(WORKER, "0-7", **in_group(WORKER["cgroup"], **more)),
                           placed(GZIP, "3"), found=found)
        recording.lines[1]["machine"]["kernel"]["release"] = release
        return finding(recording, "busy-sibling")["fixes"]

    assert "whole-cores" in fixes({"has_cpuset": False}, survey())
    assert "whole-cores" not in fixes(group, known)


def test_an_old_recording_is_taken_with_more_caution(finding):
    """It does not tell who is pinned where, nor whether the neighbour is real-time."""
    found = finding(machine({**CORE, 4: Load(0.03)}, BESIDE_GZIP, placements(
        placed(WORKER, "2"), placed(GZIP, "0-7"))), "busy-sibling")
    assert destinations(found) == {"move-neighbour": "6-7", "move-workload": "6"}
    assert all("may be pinned there" in fix["price"] for fix in found["fixes"].values())


@pytest.mark.parametrize("name, moves", [("nvme0q3", False), ("virtio1-req.0", False),
                                         ("nvme0q0", True), ("eth0-rx-3", True)])
def test_a_managed_interrupt_is_known_by_its_name_too(finding, name, moves):
    irq = {**NIC, "name": name}
    found = finding(beside(irq, placed(WORKER, "2"), placed(irq, "3")), "sibling-irq")
    assert ("move-interrupt" in found["fixes"]) == moves != ("immovable" in found["causes"])


@pytest.mark.parametrize("policy, fixes", [
    ("static", ["full-pcpus-only"]), ("unknown", ["full-pcpus-only"]),
    ("none", ["move-neighbour", "move-workload"])])
def test_no_affinity_is_set_that_the_kubelet_would_overwrite(finding, policy, fixes):
    worker, other = ({**who, "cgroup": f"{POD('burstable', uid)}/crio-1.scope"}
                     for who, uid in ((WORKER, "a1"), (GZIP, "b2")))
    places = placed(worker, "0-7", **in_group(POD("burstable", "a1"))), placed(other, "0-7")
    known = survey(kubelet=policy)
    assert list(finding(beside(other, *places, worker=worker, found=known),
                        "busy-sibling")["fixes"]) == fixes
    assert not finding(beside(other, *places, worker=worker, found=known, loads=FULL),
                       "busy-sibling")["fixes"]


def test_a_vcpu_is_pinned_by_libvirt(finding):
    found = finding(beside(GZIP, placed(VCPU, "2", "2", group_permitted="0-7"),
                           placed(GZIP, "3", "3"), worker=VCPU), "busy-sibling")
    pin = "virsh vcpupin 3 0 {0} --live --config 2>/dev/null || virsh vcpupin 3 0 {0} --live".format
    assert commands(found) == {"move-workload": (pin(4), pin(2))}


def test_a_rival_on_the_same_cpu_is_moved(finding):
    found = finding(behind(GZIP, 0.5, 0.5, placed(WORKER, "2"), placed(GZIP, "0-7")), "run-queue")
    assert destinations(found) == {"move-neighbour": "0-1,4-7", "move-workload": "4"}


def test_on_a_full_machine_a_thread_that_sleeps_may_go_first(finding):
    found = finding(behind(GZIP, 0.25, 0.38, placed(WORKER, "2"), placed(GZIP, "2"), loads=FULL),
                    "run-queue")
    assert commands(found) == {
        "make-realtime": ("chrt --reset-on-fork --fifo -p 1 815", "chrt --other -p 0 815"),
        "lower-priority": ("chrt --idle -p 0 901", "chrt --other -p 0 901")}
    assert "gzip (pid 901)" in found["fixes"]["make-realtime"]["price"]


def test_a_thread_that_spins_is_never_made_real_time(finding):
    """Nine steps of nice weigh 7.5 to 1, which leaves it waiting for 13% of its running time."""
    found = finding(behind(GZIP, 0.5, 0.5, placed(WORKER, "2"), placed(GZIP, "2"), loads=FULL),
                    "run-queue")
    renice = "renice --priority {} -p {}".format
    assert commands(found) == {"raise-priority": (renice(-9, 815), renice(0, 815)),
                               "lower-priority": (renice(9, 901), renice(0, 901))}


@pytest.mark.parametrize("rival, place, known", [
    (POLLER, {}, survey()), ({**VCPU, "kind": "guest"}, {}, survey()),
    (GZIP, {"autogroup": 7}, survey())], ids=["real-time", "vcpu", "another-session"])
def test_no_priority_is_offered_that_would_harm_or_do_nothing(finding, rival, place, known):
    found = finding(behind(rival, 0.5, 0.5, placed(WORKER, "2", **{key: 8 for key in place}),
                           placed(rival, "2", **place), loads=FULL, found=known), "run-queue")
    assert not found["fixes"] and "no-safe-fix" in found["causes"]


def test_between_cgroups_it_is_the_weight_that_counts(finding):
    rival = {**GZIP, "cgroup": "/system.slice/b.service"}
    found = finding(behind(rival, 0.1, 0.9, placed(WORKER, "2"), placed(rival, "2"), loads=FULL,
                           quotas=[quota(WORKER["cgroup"], weight=10), quota(rival["cgroup"]),
                                   quota("/system.slice")]), "run-queue")
    [(command, undo)] = commands(found).values()
    prefix = "systemctl set-property x.service CPUWeight="
    assert 500 < int(command.removeprefix(prefix)) < 1000 and undo == f"{prefix}10"
    assert "low-priority" in found["causes"]


def take_turns(affinity, permitted, count=3, cgroup=WORKER["cgroup"], **options):
    threads = [thread(812, "gamed", 815 + i, cgroup=cgroup) for i in range(count)]
    rows = [row for own in threads for row in (
        (own, 2, "beside", C6, 1 / count),
        *[(own, 2, "waited", other, 1 / count) for other in threads if other is not own])]
    group = in_group(cgroup, count, cpus=permitted, group_permitted="0-7")
    return machine({2: BUSY}, rows, surveyed(
        *[placed(own, affinity, permitted, **group) for own in threads],
        found=survey({**resident(threads[0], affinity), "nr_threads": count})), **options)


def test_a_cpuset_that_is_too_small_is_widened_by_its_manager(finding):
    found = finding(take_turns("2", "2", cgroup=DOCKER), "run-queue")
    assert f"{DOCKER} allows only CPU 2" in found["causes"]["small-cpuset"]["text"]
    update = "docker update --cpuset-cpus {} 0a0a0a0a0a0a".format
    assert commands(found) == {"widen-cpuset": (update("2,4-7"), update("2"))}


def test_isolcpus_spread_nothing(finding):
    found = finding(take_turns("2-7", "0-7", machine={"isolated": "2-7"}), "run-queue")
    assert "unbalanced" in found["causes"] and "no-free-core" not in found["causes"]
    assert commands(found)["move-workload"][0] == "taskset -pc 4 815; taskset -pc 6 816"


@pytest.mark.parametrize("rps, fix", [
    ({"number": 0, "cpus": "2,4"}, "echo {} > /sys/class/net/eth0/queues/rx-0/rps_cpus"),
    ({"number": -1, "cpus": "2,4"},
     'for q in /sys/class/net/eth0/queues/rx-*; do echo {} > "$q"/rps_cpus; done')])
def test_rps_is_steered_off_the_thread_s_cpu(finding, rps, fix):
    rows = [(WORKER, 2, "beside", C6, 1), (WORKER, 2, "interrupted", NET_RX, 0.3)]
    found = finding(machine({2: BUSY}, rows, surveyed(
        placed(WORKER, "2"), found=survey(rps=[{"device": "eth0", **rps}]))), "own-irq")
    assert list(found["causes"]) == ["rps"]
    assert commands(found)["steer-packets"] == (fix.format("10"), fix.format("14"))


def test_an_interrupt_is_steered_off_the_thread_s_cpu(finding):
    rows = [(WORKER, 2, "beside", C6, 1), (WORKER, 2, "interrupted", NET_RX, 0.28),
            (WORKER, 2, "interrupted", NIC, 0.02)]
    found = finding(machine({2: BUSY}, rows, surveyed(placed(WORKER, "2"), placed(NIC, "2"))),
                    "own-irq")
    assert commands(found)["move-interrupt"][0] == "echo 4 > /proc/irq/41/smp_affinity_list"


def test_unbound_workers_go_by_the_workqueues_mask(finding):
    worker = thread(60, "kworker/u80:1", cgroup="/", parent=2)
    recording = machine(CORE, [(WORKER, 2, "beside", worker, 1)], surveyed(
        placed(WORKER, "2"), placed(worker, "0-39", "0-39", immovable=True),
        found=survey(workqueues="0-39", roaming="0-39")), cpus=40)
    found = finding(recording, "busy-sibling")
    write = "echo {} > /sys/devices/virtual/workqueue/cpumask".format
    assert commands(found)["move-workqueues"] == (write("ff,fffffff3"), write("ff,ffffffff"))
    assert list(found["causes"]) == ["workqueues"]


def test_what_stalls_a_thread_now_and_then_is_moved(finding):
    collector = thread(903, "collector", policy="fifo", priority=1)
    recording = behind(collector, 0.94, 0.06, placed(WORKER, "2"), placed(collector, "2"))
    found = finding(add_stalls(recording, 2, (0.1, 0.03), (0.8, 0.03)), "stall")
    assert destinations(found) == {"move-workload": "4", "move-neighbour": "4"}
    assert "rival is real-time" in found["causes"]["low-priority"]["text"]


def out_of_budget(ran, waited, known):
    return add_stalls(behind({"kind": "rt-budget"}, ran, waited, placed(REALTIME, "2"),
                             worker=REALTIME, loads={2: Load(ran)}, found=known), 2, (0.5, waited))


def test_no_move_is_offered_for_the_real_time_budget(finding):
    found = finding(out_of_budget(0.7, 0.3, survey(rt_runtime_us=700000)), "rt-throttled")
    write = "echo {} > /proc/sys/kernel/sched_rt_runtime_us".format
    assert "700000 us in every 1000000" in found["causes"]["rt-budget"]["text"]
    assert commands(found) == {
        "leave-realtime": ("chrt --other -p 0 815", "chrt --fifo -p 50 815"),
        "raise-rt-budget": (write(-1), f"{write(700000)}; rm -f /etc/sysctl.d/99-specctrl-rt.conf")}


@pytest.mark.parametrize("known", [
    survey(resident(POLLER, "6"), resident({**GZIP, "policy": "other"}, "6")),
    survey(saw_everyone=False)], ids=["would-starve", "unknown"])
def test_the_budget_stays_where_an_ordinary_thread_may_need_it(finding, known):
    assert list(finding(out_of_budget(0.95, 0.05, known), "rt-throttled")["fixes"]) == [
        "leave-realtime"]


def test_the_fair_server_takes_nothing_once_the_ordinary_thread_has_gone(finding):
    recording = behind({**GZIP, "kind": "fair-server"}, 0.95, 0.05, placed(REALTIME, "2"),
                       placed(GZIP, "2"), worker=REALTIME)
    found = finding(add_stalls(recording, 2, (0.5, 0.05)), "rt-throttled")
    assert list(found["causes"]) == ["fair-server"]
    assert destinations(found) == {"move-workload": "4", "move-neighbour": "4"}


def throttled(count, ran, held, limit, permitted="0-7", loads=None, actor=None, **more):
    """So many threads each run and are held back for those shares, on cores of their own."""
    threads = [thread(812, "marker", 815 + i, cgroup=limit[0]["cgroup"], **(actor or {}))
               for i in range(count)]
    rows = [row for i, own in enumerate(threads) for row in (
        (own, 2 * i, "beside", C6, ran), (own, 2 * i, "waited", {"kind": "quota"}, held))]
    return machine({**{2 * i: Load(ran) for i in range(count)}, **(loads or {})}, rows, surveyed(
        *[placed(own, permitted, permitted) for own in threads], quotas=limit, **more))


@pytest.mark.parametrize("permitted, cpus", [("0-7", 4), ("0-2", 3)])
def test_a_quota_is_raised_once_to_cover_a_burst_but_not_past_the_cpuset(finding, permitted, cpus):
    found = finding(throttled(4, 0.04, 0.11, [quota("/a", 100000)], permitted), "throttled")
    assert commands(found)["raise-cpu-max"][0] == \
        f"echo {cpus}00000 100000 > /sys/fs/cgroup/a/cpu.max"
    assert "with 1 thread at once" in found["fixes"]["fewer-threads"]["text"]


def test_fewer_threads_are_no_fix_for_too_much_work(finding):
    found = finding(throttled(4, 0.25, 0.75, [quota("/a", 100000)]), "throttled")
    assert list(found["fixes"]) == ["raise-cpu-max"]


@pytest.mark.parametrize("second, offered", [(0.6, True), (0.2, False)])
def test_a_burst_is_allowed_only_for_work_that_spills_into_one_period(finding, second, offered):
    recording = throttled(1, 0.08, 0.14, [quota("/a", 30000, has_burst=True)])
    found = finding(add_stalls(recording, 0, (0.1, 0.07), (second, 0.07)), "throttled")
    assert commands(found).get("allow-burst") == (offered and tuple(
        f"echo {value} > /sys/fs/cgroup/a/cpu.max.burst" for value in (30000, 0)) or None)


def test_no_quota_is_raised_where_the_time_would_be_taken_from_others(finding):
    found = finding(throttled(1, 0.3, 0.7, [quota("/a", 30000)], "0", loads={1: BUSY}), "throttled")
    assert not found["fixes"] and "lacks idle CPUs" in found["causes"]["no-safe-fix"]["text"]


def test_under_cgroup_v1_the_outer_quota_is_raised_first(finding):
    limits = [quota(path, 40000, is_v1=True, folder=f"/sys/fs/cgroup/cpu,cpuacct{path}")
              for path in ("/a/b", "/a")]
    found = finding(throttled(1, 0.4, 0.6, limits), "throttled")
    write = "echo {} > /sys/fs/cgroup/cpu,cpuacct/a{}/cpu.cfs_quota_us".format
    assert commands(found) == {"raise-cpu-max": (f"{write(100000, '')}; {write(100000, '/b')}",
                                                 f"{write(40000, '/b')}; {write(40000, '')}")}
    assert "cpu.cfs_quota_us of /a/b allows 40000" in found["causes"]["cpu-max"]["text"]


@pytest.mark.parametrize("cgroup", [
    f"{DOCKER}/system.slice/db.service", "/lxc/101/ns/system.slice/db.service", "/jail/web.slice",
    f"{POD('burstable', 'a1')}/crio-1.scope/system.slice/db.service"])
def test_a_quota_that_no_manager_knows_is_written_to_its_file(finding, cgroup):
    found = finding(throttled(1, 0.4, 0.6, [quota(cgroup, 40000)]), "throttled")
    write = f"echo {{}} 100000 > /sys/fs/cgroup{cgroup}/cpu.max".format
    assert commands(found) == {"raise-cpu-max": (write(100000), write(40000))}


def test_a_quota_that_covers_its_cpuset_is_not_said_to_harm_others(finding):
    own = WORKER["cgroup"]
    found = finding(machine(
        {**FULL, 0: Load(0.5), 1: Load(0)},
        [(WORKER, 0, "beside", C6, 0.5), (WORKER, 0, "waited", {"kind": "quota"}, 0.5)],
        surveyed(placed(WORKER, "0", "0", **in_group(own, cpus="0")),
                 quotas=[quota(own, 100000)])), "throttled")
    assert "already covers" in found["causes"]["no-safe-fix"]["text"]


@pytest.mark.parametrize("runtime_us", [950000, -1])
def test_no_real_time_budget_helps_a_deadline_thread(finding, runtime_us):
    worker = {**WORKER, "policy": "deadline"}
    found = finding(behind({"kind": "rt-budget"}, 0.3, 0.7, placed(worker, "0-7"), worker=worker,
                           loads={2: Load(0.3)}, found=survey(rt_runtime_us=runtime_us)),
                    "rt-throttled")
    assert not found["over"] and not found["fixes"]
    assert "SCHED_DEADLINE" in found["causes"]["rt-budget"]["text"]


@pytest.mark.parametrize("cpu", [2, -1], ids=["known", "folded"])
def test_a_spinner_is_kept_from_housekeeping_though_the_rows_have_no_cpu(finding, cpu):
    found = finding(machine(
        {**CORE, 4: BUSY, 6: BUSY}, [(WORKER, cpu, "beside", POLLER, 1)],
        {**surveyed(placed(WORKER, "2", "2"), placed(POLLER, "3")), "allowed": "2"}),
        "busy-sibling")
    assert not found["fixes"]


def test_a_stall_behind_an_interrupt_has_a_fix(finding):
    found = finding(add_stalls(behind(NIC, 0.3, 0.03, placed(WORKER, "2"), placed(NIC, "2"),
                                      loads={2: Load(0.33)}), 2, (0.1, 0.03)), "stall")
    assert {*found["fixes"]} == {"move-interrupt", "move-workload"}


def test_a_neighbour_outside_the_pid_namespace_is_not_called_immovable(finding):
    found = finding(beside({**GZIP, "pid": 0, "tid": 0}, placed(WORKER, "2")), "busy-sibling")
    assert "immovable" not in found["causes"]


def resize(resources):
    return ("kubectl -n shop patch pod api-7d9f --subresource resize "
            "-p '{\"spec\": {\"containers\": "
            f"[{{\"name\": \"app\", \"resources\": {{{resources}}}}}]}}}}'")


@pytest.mark.parametrize("cgroups, command", [
    ([DOCKER], "docker update --cpus 1 0a0a0a0a0a0a 2>/dev/null || "
               "docker update --cpu-quota 100000 0a0a0a0a0a0a"),
    (["/machine.slice/libpod-0b0b.scope/container", "/machine.slice/libpod-0b0b.scope"],
     "podman update --cpu-period 100000 --cpu-quota 100000 0b0b"),
    ([VCPU["cgroup"]], "virsh schedinfo 3 vcpu_quota=100000 --live --config 2>/dev/null || "
                       "virsh schedinfo 3 vcpu_quota=100000 --live"),
    (["/qemu.slice/104.scope"], "qm set 104 --cpulimit 1"),
    ([f"{POD('burstable', 'a1')}/crio-1.scope", POD("burstable", "a1")],
     resize('"limits": {"cpu": "1000m"}')),
    (["/kubepods.slice/kubepods-poda1.slice/crio-1.scope"],
     resize('"requests": {"cpu": "1000m"}, "limits": {"cpu": "1000m"}'))],
    ids=["docker", "podman", "libvirt", "proxmox", "burstable-pod", "guaranteed-pod"])
def test_a_quota_is_raised_in_its_owner_s_words(finding, cgroups, command):
    recording = throttled(1, 0.4, 0.6, [quota(cgroup, 40000) for cgroup in cgroups])
    if "kubepods" in cgroups[0]:
        for line in recording.lines[2:]:
            line["sample"]["workload"]["placements"]["list"]["actor"]["tenant"] = {
                "kind": "pod", "name": "shop/api-7d9f", "container": "app"}
    fix = finding(recording, "throttled")["fixes"]["raise-cpu-max"]
    undo = command.replace("quota 100000", "quota 40000").replace("=100000", "=40000")
    undo = undo.replace("1000m", "400m").replace("cpus 1 ", "cpus 0.4 ").replace("it 1", "it 0.4")
    assert (fix["command"], fix["undo_command"]) == (command, undo)
