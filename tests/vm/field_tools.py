# SPDX-License-Identifier: GPL-2.0-only
"""Debian's own tuned and sos, in a guest."""

import subprocess
from contextlib import contextmanager
from typing import Iterator, Optional

from guest import Guest
from rig import PROJECT
from trees import Files, write

NO_LIMIT = 2000000000
BUS = """<busconfig><type>system</type><listen>unix:path=/run/dbus/system_bus_socket</listen>
<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
</policy></busconfig>"""
LOG = "/var/log/tuned/tuned.log"
APPLIED = f"grep -c 'static tuning from profile' {LOG}"


def install(guest: Guest) -> None:
    """Lays them over the guest's /usr, which is the host's and read-only."""
    tools = subprocess.check_output([PROJECT / "tests/rig/get-field-tools"], text=True).strip()
    guest.run(f"""set -e; modprobe overlay; mkdir -p /tmp/upper /tmp/work /var/log/tuned
        mount -t overlay -o lowerdir={tools}/usr:/usr,upperdir=/tmp/upper,workdir=/tmp/work \
            overlay /usr
        cp -r {tools}/etc/. /etc; cp /host/etc/debian_version /etc; ln -s /run /var/run""")


def put(guest: Guest, files: Files) -> None:
    write(guest.share / "files", files)
    guest.run("cp -r /run/share/files/. / && rm -r /run/share/files")


def device_limit(guest: Guest) -> Optional[int]:
    limit = int(guest.run("od -An -td4 -N4 /dev/cpu_dma_latency").out)
    return None if limit == NO_LIMIT else limit


def load_profile(guest: Guest, files: Files) -> None:
    """Has the running tuned read these files, and waits until it has applied them."""
    put(guest, {"etc/tuned/profile_mode": "manual", **files})
    guest.run(f": >{LOG}; kill -HUP $(cat /run/tuned/tuned.pid); "
              f"until {APPLIED}; do sleep 0.1; done")


@contextmanager
def tuned(guest: Guest, profile: str, dynamic: bool = False) -> Iterator[None]:
    """Runs the daemon, on a bus of its own through which tuned-adm reaches it."""
    put(guest, {"etc/tuned/active_profile": profile, "etc/tuned/profile_mode": "manual",
                "etc/tuned/post_loaded_profile": "", "run/dbus/bus.conf": BUS, LOG[1:]: "",
                "etc/tuned/tuned-main.conf": f"dynamic_tuning = {dynamic:d}\nupdate_interval = 1"})
    with guest.background("rm -f /run/dbus/system_bus_socket; exec dbus-daemon --print-address "
                          "--config-file=/run/dbus/bus.conf", ready="unix:"), \
            guest.background("exec tuned --log --pid"):
        guest.run(f"until {APPLIED}; do sleep 0.1; done")
        yield
