# SPDX-License-Identifier: GPL-2.0-only
"""Tenants that Debian's own systemd, Podman, Docker and libvirt have made."""

import shlex

import pytest
import yaml

from guest import Guest
from monitoring import CONTRIB, read_metrics
from real_systemd import BARE
from runtimes import CMDLINE, IMAGE, host
from tool import parse

pytestmark = pytest.mark.full

UNITS = {"app.service": f"{BARE}[Service]\nCPUAffinity=2\nExecStart=/opt/bin/duty 1000 0\n"}
DOMAIN = """<domain type='qemu'><name>db_1 (prod)</name><memory unit='MiB'>16</memory>
<vcpu>2</vcpu><os><type arch='x86_64' machine='pc'>hvm</type></os><devices>
<controller type='usb' model='none'/><memballoon model='none'/></devices></domain>"""
ON_CPU_2 = "--network none --cpuset-cpus 2"


@pytest.fixture(scope="module", params=["v2", "v1", "hybrid"])
def inside(request):
    with Guest("6.12" if request.param == "v2" else "6.1", cmdline=CMDLINE) as guest, \
            host(guest, request.param, UNITS) as inside:
        inside("systemctl start app")
        yield inside


def check(inside, options):
    return parse(inside(f"specctrl-top check --json {options} || [ $? -le 3 ]"))


def tenants(entries):
    return {(each["tenant"]["kind"], each["tenant"]["name"]) for each in entries
            if each.get("tenant")}


def test_podman_and_a_unit(inside):
    inside(f"podman run -d --name web {ON_CPU_2} --cpus 0.2 --rootfs {IMAGE} /duty 1000 0")
    web, app = check(inside, "--container web"), check(inside, "--unit app")
    inside("pkill -9 -xf '/duty 1000 0'")
    assert (tenants(web["threads"]), tenants(app["threads"])) == \
        ({("container", "web")}, {("unit", "app.service")})
    assert ("container", "web") in tenants(app["threads"][0]["behind"])
    assert web["workload"]["throttled"] > 0.3


def test_docker(inside):
    inside(f"systemctl start docker; tar -C {IMAGE} -c . | docker import - duty")
    name = inside(f"docker run -d --name etl {ON_CPU_2} duty /duty 1000 9000")
    report = check(inside, f"--container {name[:12]}")
    inside("docker kill etl")
    assert tenants(report["threads"]) == {("container", "etl")}


def test_libvirt(inside):
    inside(f"echo {shlex.quote(DOMAIN)} >/tmp/db.xml; systemctl start libvirtd; "
           "virsh -c qemu:///system create --paused /tmp/db.xml")
    threads = check(inside, "--vm 'db_*'")["threads"]
    inside("virsh -c qemu:///system destroy 1")
    assert tenants(threads) == {("vm", "db_1 (prod)")}
    assert {thread["tenant"].get("vcpu") for thread in threads} == {None, 0, 1}
    assert all(thread["cgroup"].startswith("/machine.slice/") for thread in threads)


def test_the_daemonsets_privileges_are_enough(inside):
    """Its arguments, capabilities, seccomp profile and mounts, under Podman."""
    _, daemonset = yaml.safe_load_all((CONTRIB / "specctrl.daemonset.yml").read_text())
    pod = daemonset["spec"]["template"]["spec"]
    [container] = pod["containers"]
    paths = {volume["name"]: volume["hostPath"]["path"] for volume in pod["volumes"]}
    options = [f"--cap-add {name}" for name in container["securityContext"]["capabilities"]["add"]]
    if container["securityContext"]["seccompProfile"]["type"] == "Unconfined":
        options.append("--security-opt seccomp=unconfined")
    options += [f"-v {paths[each['name']]}:{each['mountPath']}{':ro' * ('readOnly' in each)}"
                for each in container["volumeMounts"]]
    inside(f"mkdir -p {' '.join(paths.values())} /tmp/tool; cp /opt/bin/specctrl-top /tmp/tool; "
           "ln -s usr/lib usr/lib64 /tmp/tool; "
           "podman run --network none --read-only --security-opt no-new-privileges --cap-drop all "
           f"{' '.join(options)} -v /usr:/usr:ro --rootfs /tmp/tool "
           f"/specctrl-top {' '.join(container['args'])} -i 1 -n 1")
    metrics = read_metrics(inside(f"cat {paths['metrics']}/specctrl.prom"))
    labels = '{kind="unit",tenant="app.service"}'
    assert metrics[f"specctrl_tenant_ran_seconds_total{labels}"] > 0.5
    # Only the tracer knows this one.
    assert f"specctrl_tenant_interrupted_seconds_total{labels}" in metrics
