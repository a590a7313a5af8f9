# SPDX-License-Identifier: GPL-2.0-only
"""What a report says of tenants, on composed recordings of a node."""

import html
import json
import re
import subprocess

import pytest
from pytest import approx

from nodes import Pod
from recordings import Load
from rig import PROJECT
from screens import replay
from trees import run
from workloads import C1, compose, thread

API, ETL, WEB = Pod("shop/api-7d9f"), Pod("data/etl-5", driver="cgroupfs"), Pod("shop/web-0")


def in_pod(pod, pid, comm, tid=None):
    return thread(pid, comm, tid, cgroup=pod.cgroup, tenant=pod.tenant)


SERVER, SPARK, NGINX = in_pod(API, 812, "server"), in_pod(ETL, 901, "spark"), in_pod(WEB, 70, "www")
CROWDED = [(SERVER, 2, "beside", C1, 0.6), (SERVER, 2, "waited", SPARK, 0.4),
           (SPARK, 2, "beside", C1, 0.4), (NGINX, 0, "beside", C1, 0.5),
           (NGINX, 0, "waited", {"kind": "quota", "cgroup": WEB.cgroup, "tenant": WEB.tenant}, 0.2)]


def node(rows, machine=None, **workload):
    return compose({0: Load(1), 2: Load(1)}, rows, machine, mode="eibrs",
                   workload={"is_everything": True, "has_stalls": True, **workload})


@pytest.fixture
def check(tmp_path):
    def check(recording, *options):
        result = run("check", recording.write(tmp_path / "node"), *options)
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout) if "--json" in options else result.stdout
    return check


def causes(report):
    return [cause["id"] for finding in report["findings"] for cause in finding["causes"]]


def test_a_node_has_a_table_of_who_hurt_whom(check):
    text = check(node(CROWDED))
    assert "server (pid 812, pod shop/api-7d9f) waited" in text
    assert re.search(r"^Victim +How +Culprit +Time%\n"
                     r"shop/api-7d9f +waited behind +data/etl-5 +40.0\n"
                     r"shop/web-0 +was throttled by +its quota +20.0\n\n", text, re.M)


def test_programs_get_the_same(check):
    report = check(node(CROWDED), "--json")
    assert [(each["tenant"]["name"], each["ran"], each["waited"]) for each in report["tenants"]] \
        == [("shop/api-7d9f", 0.6, 0.4), ("shop/web-0", 0.5, 0.2), ("data/etl-5", 0.4, 0)]
    hurt = report["hurts"][0]
    assert (hurt["tenant"]["name"], hurt["how"], hurt["by"]["tenant"]["name"], hurt["share"]) == \
        (API.name, "behind", ETL.name, 0.4)
    assert report["victims"][0]["tenant"] == API.tenant


def test_a_page_has_it_and_a_name_stays_text(check):
    evil = {**SPARK, "tenant": {"kind": "container", "name": "<script>x</script>"}}
    page = check(node([(SERVER, 2, "beside", evil, 1)]), "--html")
    assert "Who hurt whom" in page and "<script>x" not in page
    assert "<script>x" in html.unescape(page)


@pytest.mark.parametrize("everything", [True, False])
@pytest.mark.parametrize("neighbour, own", [(SPARK, False), (in_pod(API, 850, "sidecar"), True)])
def test_its_own_thread_is_one_of_the_same_tenant(check, everything, neighbour, own):
    recording = node([(SERVER, 2, "beside", neighbour, 1), (neighbour, 3, "beside", SERVER, 1)],
                     is_everything=everything)
    assert ("own-thread" in causes(check(recording, "--json"))) == own
    assert own or "workload's own" not in check(recording)


def test_a_culprit_of_many_small_threads_is_named(check):
    crowd = [in_pod(ETL, 901, f"task-{index}", 1000 + index) for index in range(200)]
    recording = node([(SERVER, 2, "beside", C1, 0.5),
                      *((SERVER, 2, "waited", each, 0.0025) for each in crowd)])
    assert "It waited behind threads of pod data/etl-5 100%" in " ".join(check(recording).split())
    behind = check(recording, "--json")["threads"][0]["behind"]
    assert {part["tenant"]["name"] for part in behind} == {ETL.name}
    assert sum(part["share"] for part in behind) == approx(0.5)


def test_a_victim_of_many_small_threads_is_not_quiet(check):
    """None of them is busy, and the machine as a whole shares its cores for a ninth of the time."""
    crowd = [in_pod(API, 812, f"io-{index}", 1000 + index) for index in range(20)]
    report = check(node([(NGINX, 0, "beside", C1, 1), (SPARK, 2, "beside", C1, 0.6),
                         *((each, 2, "beside", NGINX, 0.01) for each in crowd)]), "--json")
    assert report["neighbours"] == "noisy"
    assert report["workload"]["summary"].startswith("shop/api-7d9f shared its core for 100%")


def test_threads_past_the_limit_of_names_still_count_for_their_tenant(check):
    crowd = [in_pod(ETL, 901, "task", 1000 + index) for index in range(6000)]
    rows = [(SERVER, 2, "beside", C1, 0.4)]
    for each in crowd:
        rows += [(each, 2, "beside", C1, 0.0001), (SERVER, 2, "waited", each, 0.0001)]
    report = check(node(rows), "--json")
    assert [hurt["share"] for hurt in report["hurts"]] == [approx(0.6)]
    assert {each["tenant"]["name"]: each["ran_min"] for each in report["tenants"]} == \
        {API.name: approx(0.4), ETL.name: approx(0.6)}


@pytest.mark.parametrize("cgroup, comm", [
    (r"/machine.slice/machine-qemu\x2d1\x2ddb.scope/libvirt/vcpu3", "qemu"),
    ("/qemu.slice/101.scope", "CPU 3/KVM")])
def test_a_vcpu_has_its_number(check, cgroup, comm):
    vcpu = thread(500, comm, 503, cgroup=cgroup, tenant={"kind": "vm", "name": "db"})
    recording = node([(SERVER, 2, "beside", vcpu, 1)])
    assert f"{comm} (pid 500, vCPU 3 of VM db)" in " ".join(check(recording).split())
    assert check(recording, "--json")["threads"][0]["beside"][0]["tenant"]["vcpu"] == 3


def test_the_screen_groups_by_tenant():
    with replay(node(CROWDED), columns=120) as terminal:
        terminal.press("p", "p", "p")
        text = terminal.wait("3 tenants")
    assert re.search(r"shop/api-7d9f .* behind data/etl-5 40%", text)


def test_diff_knows_a_pod_under_its_new_suffix_and_tells_namesakes_apart(tmp_path):
    def recording(name, victim, waited):
        api, web = in_pod(Pod(victim), 812, "java"), in_pod(WEB, 70, "java")
        rows = [(api, 2, "beside", C1, 0.5), (api, 2, "waited", SPARK, waited),
                (web, 0, "beside", C1, 1)]
        return compose({0: Load(1), 2: Load(1)}, rows, intervals=10, mode="eibrs",
                       workload={"is_everything": True, "has_stalls": True}).write(tmp_path / name)
    runs = (recording("before", "shop/api-7d9f8c6b5-x2k4p", 0.5),
            recording("after", "shop/api-5c8b49d7f6-qzwrt", 0))
    diff = json.loads(run("diff", "--json", *runs).stdout)
    for lines in diff["threads"], diff["tenants"]:
        assert {line["tenant_name"]: (line["before"]["waited"], line["after"]["waited"])
                for line in lines} == {"shop/api-*": (0.5, 0), "shop/web-0": (0, 0)}
    assert diff["neighbours"] == "fixed"
    assert re.search(r"java in shop/api-\* .*\n(.*\n)*\(all of shop/api-\*\) ",
                     run("diff", *runs).stdout)


def test_diff_still_knows_a_program_that_was_started_in_another_way(tmp_path):
    def recording(name, actor, waited):
        rows = [(actor, 2, "beside", C1, 0.5), (actor, 2, "waited", SPARK, waited)]
        return compose({2: Load(1)}, rows, intervals=10, mode="eibrs",
                       workload={"has_stalls": True}).write(tmp_path / name)
    runs = recording("before", thread(5, "server"), 0.5), recording("after", SERVER, 0)
    assert json.loads(run("diff", "--json", *runs).stdout)["neighbours"] == "fixed"


ALONE = [(SERVER, 2, "beside", C1, 1)]


@pytest.mark.parametrize("promise, neighbours, words", [
    ("none", "unknown", "Within this guest it is quiet, and the hypervisor stole 0% of one CPU's "
                        "time. What ran on the real siblings is not known."),
    ("ec2", "quiet", "EC2 gives an instance of this type whole cores of its own")])
def test_a_guest_is_quiet_only_on_its_providers_word(check, promise, neighbours, words):
    report = check(node(ALONE, {"guest": "yes", "core_promise": promise}), "--json")
    assert report["neighbours"] == neighbours
    assert report["workload"]["neighbours_in_sight"] == "quiet"
    assert words in report["workload"]["summary"]


def test_no_promise_outweighs_steal_time(check):
    recording = node(ALONE, {"guest": "yes", "core_promise": "ec2"})
    recording.lines[-1]["sample"]["cpus"]["steal_ticks"] = 10
    report = check(recording, "--json")
    assert (report["neighbours"], report["workload"]["steal"]) == ("unknown", 0.1)


@pytest.mark.parametrize("selector, comms", [
    (("--pod", "shop/*"), {"server", "www"}), (("--pod", "etl-5"), {"spark"}),
    (("--container", ETL.container_id[:12]), {"spark"}), (("--vm", "*"), set()),
    (("--unit", "kubepods.slice"), {"server", "www"})])
def test_a_recording_is_narrowed_by_the_names_that_it_kept(tmp_path, selector, comms):
    result = run("check", "--json", node(CROWDED).write(tmp_path / "node"), *selector)
    assert {thread["comm"] for thread in json.loads(result.stdout)["threads"]} == comms


def test_completion_does_not_expand_a_name(tmp_path):
    tool = tmp_path / "tool"
    tool.write_text("#!/bin/sh\nprintf 'vm\\tdb $(touch made)\\t/x\\npod\\tshop/db-0\\t/y\\n'\n")
    tool.chmod(0o755)
    script = (f". {PROJECT}/contrib/specctrl-top.bash; cur=db; for kind in vm pod; do "
              f"_specctrl_top_tenants {tool} $kind; echo \"${{COMPREPLY[@]}}\"; done")
    assert subprocess.check_output(["bash", "-O", "extglob", "-c", script], cwd=tmp_path,
                                   text=True) == "db\\ \\$\\(touch\\ made\\)\ndb-0\n"
    assert not (tmp_path / "made").exists()
