# SPDX-License-Identifier: GPL-2.0-only
"""From an affected machine to a recording, replayed on another."""

import json
import re
import subprocess

import pytest

from guest import Guest
from rig import BUILD

LOAD = "taskset -c 2 duty 1000 0"
RECORD = "specctrl-top record -i 1 -n 2 --json -o"


def on_host(*arguments):
    return subprocess.check_output([BUILD / "specctrl-top", *arguments], text=True, timeout=60)


def record(guest, path, options="", user=None):
    """Keeps the recording, what the run printed, and the ledger of its life."""
    command = f"{RECORD} /dev/shm/{path.name} {options}"
    if user:
        result = guest.run(command, user=user)
    else:
        result, ledger = guest.ledger_during(command, 2, 3)
        path.with_suffix(".ledger").write_text(json.dumps(ledger))
    path.write_text(guest.run(f"cat /dev/shm/{path.name}").out)
    path.with_suffix(".live").write_text(result.out)


@pytest.fixture(scope="module")
def affected(tmp_path_factory):
    """A folder with all that an affected machine wrote."""
    folder = tmp_path_factory.mktemp("affected")
    with Guest(cmdline="intel_idle.max_cstate=1 password=swordfish") as guest:
        guest.run("echo secret-host >/proc/sys/kernel/hostname")
        with guest.module("spec_ctrl_msrs"), guest.background(LOAD):
            record(guest, folder / "root", "--hardware")
            record(guest, folder / "nobody", user="nobody")
        full = guest.run("mkdir /run/small && mount -t tmpfs -o size=8k tmpfs /run/small && "
                         "specctrl-top record -i 0.01 -o /run/small/file", check=False)
        (folder / "full.log").write_text(f"{full.status} {full.err}")
        (folder / "full").write_text(guest.run("cat /run/small/file").out)
    return folder


@pytest.mark.parametrize("user", ["root", "nobody"])
def test_another_machine_replays_what_the_run_printed(affected, user):
    live = (affected / f"{user}.live").read_text()
    assert on_host("replay", "--json", affected / user) == live
    assert [json.loads(line)["verdict"] for line in live.splitlines()] == ["affected"] * 2
    assert not re.search("swordfish|secret-host|console=|1000 0", (affected / user).read_text())


def test_a_full_disk_costs_no_complete_sample(affected):
    kept = re.fullmatch(r"71 .*No space left.*its first (\d+) samples.*\n",
                        (affected / "full.log").read_text())
    assert on_host("replay", "--json", affected / "full").count("\n") >= int(kept[1]) - 1
