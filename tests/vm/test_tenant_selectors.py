# SPDX-License-Identifier: GPL-2.0-only
"""Selectors on a live kernel, under cgroup v1 and v2. The kubelet's files are composed."""

import json
import shlex

import pytest
from pytest import approx

from guest import Guest
from monitoring import read_metrics
from nodes import Pod
from tool import ISOLATED, STEADY, check, parse

pytestmark = pytest.mark.full

CGROUPS = "/sys/fs/cgroup"
API, ETL = Pod("shop/api-7d9f"), Pod("data/etl-5", driver="cgroupfs")
V2 = f"mount -t cgroup2 none {CGROUPS}; echo +cpu >{CGROUPS}/cgroup.subtree_control"
V1 = (f"mount -t tmpfs none {CGROUPS}; cd {CGROUPS}; mkdir cpu,cpuacct systemd; "
      "mount -t cgroup -o cpu,cpuacct none cpu,cpuacct; "
      "mount -t cgroup -o none,name=systemd none systemd")


@pytest.fixture(scope="module", params=["6.12", "6.1", "5.10"])
def guest(request):
    """The newest has cgroup v2, and the others v1."""
    with Guest(request.param, cmdline=ISOLATED) as guest:
        guest.run(V2 if request.param == "6.12" else V1)
        yield guest


def folder(guest, cgroup, controller="cpu,cpuacct"):
    return f"{CGROUPS}{cgroup}" if guest.kernel == "6.12" else f"{CGROUPS}/{controller}{cgroup}"


def in_folder(path, command=STEADY):
    return f"mkdir -p {path}; echo 0 >{path}/cgroup.procs; exec {command}"


def pod(guest, pod):
    files = "".join(f"install -D /dev/null {file}; " for file in pod.files)
    return guest.background(files + in_folder(folder(guest, pod.cgroup)))


def test_a_pod_waits_behind_another(guest):
    with pod(guest, API) as api, pod(guest, ETL):
        report = check(guest, "--pod shop/api-*")
        untraced = check(guest, "--container app", user="nobody")
        listed = guest.run("specctrl-top --list-tenants").out
    [thread] = report["threads"]
    assert (thread["tid"], thread["cgroup"], thread["tenant"]) == (api.pid, API.cgroup, API.tenant)
    assert (thread["behind"][0]["tenant"], thread["waited"]) == (ETL.tenant, approx(0.5, abs=0.1))
    assert {each["tenant"]["name"] for each in untraced["threads"]} == {API.name, ETL.name}
    assert f"pod\t{ETL.name}\t/kubepods/burstable/pod{ETL.uid}\n" in listed


def test_a_unit_is_waited_for_and_followed_through_a_restart(guest):
    """The kernel's own count of the time that each instance ran is the truth."""
    unit, other = (folder(guest, f"/system.slice/{name}.service", "systemd") for name in "ab")
    assert guest.run("specctrl-top check --unit a", check=False).status == 64
    instance = (f"mkdir -p {unit}; {STEADY} & echo $! >{unit}/cgroup.procs; "
                "cut -d' ' -f1 /proc/$!/schedstat; sleep 1.6; kill -STOP $!; "
                f"cut -d' ' -f1 /proc/$!/schedstat; kill -9 $!; wait $!; rmdir {unit}")
    with guest.background("exec specctrl-top --json --unit a -i 1", ready="\n{") as top, \
            guest.background(in_folder(other, "taskset -c 3 duty 1000 9000")):
        counts = [int(word) for _ in range(2) for word in guest.run(instance).out.split()]
        guest.run("sleep 1.2")
        reports = [json.loads(line) for line in top.out.split("\n")[:-1]]
        assert "there is no such unit yet" in top.err
    assert (reports[0]["neighbours"], reports[0]["threads"]) == ("unknown", [])
    threads = [(thread, each["seconds"]) for each in reports for thread in each["threads"]]
    assert len({thread["tid"] for thread, _ in threads}) == 2
    assert {thread["tenant"]["name"] for thread, _ in threads} == {"a.service"}
    assert sum(thread["ran_min"] * seconds for thread, seconds in threads) == \
        approx((counts[1] - counts[0] + counts[3] - counts[2]) / 1e9, abs=0.4)


def test_from_a_container_ids_and_paths_are_the_hosts(guest):
    """Pid, cgroup and time namespaces of its own. The time shifts when /proc says threads began."""
    with pod(guest, API) as api, pod(guest, ETL) as etl:
        script = ("mkdir -p /tmp/host/{proc,sys,var}; for d in proc sys var; do "
                  "mount --rbind /$d /tmp/host/$d; done; mount -t proc proc /proc; "
                  f"specctrl-top check --json --root /tmp/host -p {api.pid}")
        report = parse(guest.run(in_folder(
            folder(guest, "/tool/inner"),
            f"unshare -pfmC -T --boottime 86400 --monotonic 500 bash -c {shlex.quote(script)}"),
            check=False).out)
    [thread] = report["threads"]
    assert (thread["pid"], thread["cgroup"], thread["tenant"]) == (api.pid, API.cgroup, API.tenant)
    assert thread["behind"][0]["pid"] == etl.pid


def test_metrics_by_tenant(guest):
    with pod(guest, API), pod(guest, ETL):
        guest.run("specctrl-top export --per-tenant --prometheus /tmp/m.prom -i 0.5 -n 2")
    metrics = read_metrics(guest.run("cat /tmp/m.prom").out)
    labels = f'{{kind="pod",tenant="{API.name}"}}'
    assert metrics[f"specctrl_tenant_victim{labels}"] == 1
    assert metrics[f"specctrl_tenant_waited_seconds_total{labels}"] == \
        approx(metrics[f"specctrl_tenant_ran_seconds_total{labels}"], rel=0.3)


def test_throttling_is_in_real_time_on_a_slow_cpu(guest):
    """A rival keeps the CPU busy, as the PELT clock catches up on one that idles."""
    if guest.kernel != "6.1":
        pytest.skip("the scaled clock is tried on 6.1, whose kallsyms has the variable")
    capped = folder(guest, "/capped")
    guest.run(f"mkdir {capped}; echo 20000 >{capped}/cpu.cfs_quota_us")
    address = guest.run("grep -w arch_freq_scale /proc/kallsyms").out.split()[0]
    stat = f"date +%s%N; grep throttled_time {capped}/cpu.stat | cut -d' ' -f2"
    with guest.module("slow_clock", f"address=0x{address}"), guest.background(STEADY), \
            guest.background(in_folder(capped)):
        before = guest.run(stat).out.split()
        report = check(guest, "--cgroup /capped -i 3")
        after = guest.run(stat).out.split()
    seconds, throttled = (int(b) - int(a) for a, b in zip(before, after))
    assert throttled / seconds > 0.4
    assert report["workload"]["throttled"] == approx(throttled / seconds, abs=0.1)
