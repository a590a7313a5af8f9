# SPDX-License-Identifier: GPL-2.0-only
"""Debian's systemd in a guest, as the first process of a pid namespace, with only our units."""

import shlex
from contextlib import contextmanager
from typing import Callable, Iterator

from guest import Guest

# The first two are where systemd itself keeps what it is told at run time.
UNIT_PATH = "/etc/systemd/system.control:/run/systemd/transient:/tmp/units"
BOOT = (f"exec env container=rig SYSTEMD_UNIT_PATH={UNIT_PATH} unshare -pf --mount-proc "
        "--kill-child /lib/systemd/systemd")
BARE = "[Unit]\nDefaultDependencies=no\n"


@contextmanager
def systemd(guest: Guest, units: dict[str, str],
            parameters: str = "") -> Iterator[Callable[[str], str]]:
    """Once default.target is reached, gives a function that runs a command among the units."""
    def inside(command: str) -> str:
        return guest.run(f"nsenter -t $(pgrep -ox systemd) -m -p sh -ec {shlex.quote(command)}").out

    for name, text in units.items():
        guest.run(f"echo {shlex.quote(text)} | install -D /dev/stdin -m 644 /tmp/units/{name}")
    with guest.background(f"{BOOT} {parameters}"):
        guest.run("until [ -S /proc/$(pgrep -ox systemd)/root/run/systemd/private ]; "
                  "do sleep 0.5; done")
        inside("systemctl start default.target")
        yield inside
