# SPDX-License-Identifier: GPL-2.0-only
"""Debian's own systemd, Podman, Docker and libvirt in a guest, under each layout of cgroups.

The guest has no network. Every daemon and socket here is the guest's own.
"""

import subprocess
from contextlib import contextmanager
from typing import Callable, Iterator

from guest import Guest
from real_systemd import BARE, systemd
from rig import PROJECT

Shell = Callable[[str], str]

CGROUPS = "/sys/fs/cgroup"
# What has systemd mount each. Debian's kernels have all of cgroup v1 only up to 6.1.
LAYOUTS = {
    "v2": "systemd.unified_cgroup_hierarchy=1",
    "hybrid": "systemd.unified_cgroup_hierarchy=0 systemd.legacy_systemd_cgroup_controller=0",
    "v1": "systemd.unified_cgroup_hierarchy=0 systemd.legacy_systemd_cgroup_controller=1",
}

BUS = """<busconfig><type>system</type><listen>unix:path=/run/dbus/system_bus_socket</listen>
<servicedir>/usr/share/dbus-1/system-services</servicedir>
<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
</policy></busconfig>"""
DOCKERD = ("/usr/sbin/dockerd --bridge=none --iptables=false --ip-forward=false "
           "--storage-driver=vfs")
PATH = "Environment=PATH=/usr/sbin:/usr/bin"
UNITS = {
    "default.target": f"{BARE}Wants=dbus.service machine.slice\n",
    "sysinit.target": BARE,
    "machine.slice": BARE,
    "bus.conf": BUS,
    "dbus.socket": f"{BARE}[Socket]\nListenStream=/run/dbus/system_bus_socket\n",
    "dbus.service": f"{BARE}Requires=dbus.socket\n[Service]\nExecStart=/usr/bin/dbus-daemon "
                    "--config-file=/tmp/units/bus.conf --address=systemd: --systemd-activation\n",
    "machined.service": f"{BARE}[Service]\nBusName=org.freedesktop.machine1\n"
                        "ExecStart=/usr/lib/systemd/systemd-machined\n",
    "libvirtd.service": f"{BARE}Requires=machined.service\nAfter=machined.service\n[Service]\n"
                        f"Type=notify\n{PATH}\nStandardOutput=file:/run/libvirtd.log\n"
                        "ExecStart=/usr/sbin/libvirtd\n",
    "docker.service": f"{BARE}[Service]\nType=notify\nDelegate=yes\n{PATH} DOCKER_RAMDISK=1\n"
                      f"ExecStart={DOCKERD}\n",
}

# The guest's root is an initramfs, out of which nothing can pivot.
FILES = {
    "/etc/containers/containers.conf": '[containers]\ndefault_ulimits = []\n[engine]\n'
                                       'no_pivot_root = true\nevents_logger = "none"\n',
    "/etc/containers/storage.conf": '[storage]\ndriver = "vfs"\nrunroot = "/run/containers"\n'
                                    'graphroot = "/var/lib/containers/storage"\n',
    "/etc/libvirt/qemu.conf": 'user = "root"\ngroup = "root"\nnamespaces = []\n'
                              'security_driver = "none"\nstdio_handler = "file"\n',
}
IMAGE = "/tmp/image"
# Docker would want to load a profile.
CMDLINE = "apparmor=0"


def install(guest: Guest) -> None:
    """Lays the runtimes over the guest's /usr, and makes a container's root that has `duty`."""
    tools = subprocess.check_output([PROJECT / "tests/rig/get-runtimes"], text=True).strip()
    guest.run(f"""set -e; modprobe overlay; mkdir -p /tmp/upper /tmp/work /var/lib /var/log {IMAGE}
        mount -t overlay -o lowerdir={tools}/usr:/usr,upperdir=/tmp/upper,workdir=/tmp/work \
            overlay /usr
        cp -r {tools}/etc/containers /etc; mkdir /etc/libvirt; ln -s /run /var/run
        echo libvirt-qemu:x:64055:64055::/tmp:/bin/false >>/etc/passwd
        printf '%s\\n' libvirt-qemu:x:64055: kvm:x:64056: >>/etc/group
        cp /opt/bin/duty {IMAGE}""")
    for path, text in FILES.items():
        guest.run(f"cat >{path} <<'END'\n{text}END")


@contextmanager
def host(guest: Guest, layout: str, units: dict[str, str]) -> Iterator[Shell]:
    """Gives a function that runs a command on a host that has the runtimes, none yet started."""
    install(guest)
    with systemd(guest, {**UNITS, **units}, LAYOUTS[layout]) as inside:
        yield inside
