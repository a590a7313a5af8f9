# SPDX-License-Identifier: GPL-2.0-only
"""Fixes in the words of a manager, pasted into Debian's own systemd, Podman, Docker and libvirt.

The tool runs outside systemd's pid namespace, from where it sees every thread, as on a real host.
"""

import shlex

import pytest

from guest import Guest
from pasting import CGROUPS, SMP, pasted, sibling_awake, waiting
from real_systemd import BARE
from runtimes import CMDLINE, IMAGE, host

pytestmark = pytest.mark.full

NOISY = 0.2
SPINS = "ExecStart=/opt/bin/duty 1000 0\n"
UNITS = {
    "capped.service": f"{BARE}[Service]\nCPUQuota=30%\nCPUAffinity=2\n{SPINS}",
    "backup.service": f"{BARE}[Service]\nAllowedCPUs=3,6-7\nCPUAffinity=3\n{SPINS}",
    "pen.slice": f"{BARE}[Slice]\nAllowedCPUs=2\n",
    "light.service": f"{BARE}[Service]\nSlice=pen.slice\nCPUWeight=20\n{SPINS}",
    "heavy.service": f"{BARE}[Service]\nSlice=pen.slice\n{SPINS}",
}
# Its firmware is one instruction, which jumps to itself.
DOMAIN = """<domain type='qemu'><name>db</name><memory unit='MiB'>16</memory><vcpu>1</vcpu>
<cputune><vcpupin vcpu='0' cpuset='2'/><emulatorpin cpuset='0-1'/>{}</cputune>
<os><type arch='x86_64' machine='pc'>hvm</type><loader type='rom'>/tmp/spin.rom</loader></os>
<devices><controller type='usb' model='none'/><memballoon model='none'/></devices></domain>"""
NEIGHBOUR = "exec taskset -c 3 duty 1000 1"


@pytest.fixture(scope="module")
def machine():
    with Guest(cpu="cascadelake", smp=SMP, cmdline=f"{CMDLINE} isolcpus=2,3") as guest, \
            host(guest, "v2", UNITS) as inside:
        guest.run(f"mountpoint -q {CGROUPS} || mount -t cgroup2 none {CGROUPS}")
        yield guest, inside


@pytest.fixture(autouse=True)
def nothing_is_left_running(machine):
    yield
    machine[0].run("pkill -9 '^(duty|qemu)'; while pgrep '^(duty|qemu)'; do sleep 0.5; done")


def thread_in(guest, cgroup):
    """The one thread of the cgroup that the pattern matches, once it is there."""
    return int(guest.run(f"until grep -h . {CGROUPS}/{cgroup}/cgroup.threads; do sleep 0.5; done; "
                         "sleep 1").out)


def test_a_unit_s_quota(machine):
    guest, inside = machine
    inside("systemctl start capped")
    pid = thread_in(guest, "system.slice/capped.service")
    with pasted(guest, f"-p {pid}", "throttled", "raise-cpu-max", inside) as fix:
        inside("systemctl daemon-reload")
        assert fix["command"].startswith("systemctl") and waiting(guest, pid) < NOISY


def test_a_unit_s_weight(machine):
    guest, inside = machine
    inside("systemctl start light heavy")
    light, heavy = (thread_in(guest, f"pen.slice/{name}.service") for name in ("light", "heavy"))
    with pasted(guest, f"-p {light}", "run-queue", "raise-weight", inside) as fix:
        assert fix["command"].startswith("systemctl")
        assert waiting(guest, light) < 0.25 and waiting(guest, heavy) < 20


def test_a_neighbour_s_unit(machine):
    guest, inside = machine
    inside("systemctl start backup")
    # It has no pin of its own now, but nothing takes a thread off an isolated CPU.
    guest.run(f"taskset -pc 0-7 {thread_in(guest, 'system.slice/backup.service')}")
    with guest.background("exec taskset -c 2 duty 1000 1") as victim, \
            pasted(guest, f"-p {victim.pid}", "busy-sibling", "move-unit", inside) as fix:
        assert fix["command"].startswith("systemctl") and sibling_awake(guest, victim.pid) < NOISY


@pytest.mark.parametrize("engine, start, cgroup", [
    ("podman", f"podman run -d {{}} --rootfs {IMAGE}", "machine.slice/libpod-*.scope/container"),
    ("docker", f"systemctl start docker; tar -C {IMAGE} -c . | docker import - duty; "
               "docker run -d {} duty", "system.slice/docker-*.scope")], ids=["podman", "docker"])
def test_a_container_s_quota_and_cpuset(machine, engine, start, cgroup):
    guest, inside = machine
    inside(start.format("--network none --cpuset-cpus 2 --cpus 0.3") + " /duty 1000 0")
    pid = thread_in(guest, cgroup)
    with pasted(guest, f"-p {pid}", "throttled", "raise-cpu-max", inside) as fix:
        assert fix["command"].startswith(engine) and waiting(guest, pid) < NOISY
    with guest.background(NEIGHBOUR), \
            pasted(guest, f"-p {pid}", "busy-sibling", "whole-cores", inside) as fix:
        assert fix["command"].startswith(engine) and sibling_awake(guest, pid) < NOISY


def start_domain(guest, inside, how, tuning=""):
    """Gives the id of its vCPU's thread."""
    guest.run(r"printf '\xeb\xfe%.0s' {1..32768} >/tmp/spin.rom; "
              f"echo {shlex.quote(DOMAIN.format(tuning))} >/tmp/db.xml")
    inside(f"systemctl start libvirtd; virsh {how}")
    return thread_in(guest, "machine.slice/machine-qemu*/libvirt/vcpu0")


def test_a_vcpu_s_pin_is_kept_in_the_domain(machine):
    guest, inside = machine
    tid = start_domain(guest, inside, "'define /tmp/db.xml; start db'")
    with guest.background(NEIGHBOUR), \
            pasted(guest, "--vm '*'", "busy-sibling", "move-workload", inside) as fix:
        assert fix["command"].startswith("virsh") and sibling_awake(guest, tid) < NOISY
        assert "cpuset='2'" not in inside("virsh dumpxml --inactive db")
    assert "cpuset='2'" in inside("virsh 'dumpxml --inactive db; destroy db; undefine db'")


def test_the_quota_of_a_transient_domain(machine):
    guest, inside = machine
    tid = start_domain(guest, inside, "create /tmp/db.xml", "<quota>30000</quota>")
    with pasted(guest, "--vm '*'", "throttled", "raise-cpu-max", inside) as fix:
        assert fix["command"].startswith("virsh") and waiting(guest, tid) < NOISY
