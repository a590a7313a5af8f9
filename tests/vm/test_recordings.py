# SPDX-License-Identifier: GPL-2.0-only
"""From an affected machine to a recording, a comparison across its reboot, and an alert."""

import json
import re
import subprocess

import pytest

import released
from guest import Guest
from monitoring import CONTRIB, prometheus, promtool, read_metrics
from observer import TABLE, Table
from rig import BUILD
from tool import CPUS, STEADY

RECORD = "specctrl-top record -i 1 -n 2 --json -o"
AS_THE_UNIT = "setpriv --no-new-privs --bounding-set -all,+bpf,+perfmon"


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
        with guest.module("spec_ctrl_msrs"), guest.background(STEADY):
            record(guest, folder / "root", "--hardware")
            record(guest, folder / "nobody", user="nobody")
            guest.run(f"{AS_THE_UNIT} specctrl-top export --prometheus /run/m -i 1 -n 2 --per-cpu")
            (folder / "specctrl.prom").write_text(guest.run("cat /run/m").out)
            (folder / "table").write_text(guest.run(f"cat {TABLE}_ipi").out)
            with guest.module("ibrs_off", "enabled=N"):
                (folder / "files").write_text(
                    guest.run(f"ls {CPUS}/cpu3/spec_ctrl /sys/module/ibrs_off/parameters").out)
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


def test_the_names_of_the_release_are_kept(affected):
    def paths(file):
        lines = [json.loads(line) for line in file.read_text().splitlines()]
        return {path.removesuffix("[]") for path, _ in released.fields(lines)}

    old, new = (Table(path.read_text()) for path in (released.DATA / "spec_ctrl_msrs",
                                                     affected / "table"))
    assert new.columns == old.columns
    for line in "format", "mode", "idle driver", "enter functions":
        assert new.header[line].split()[0] == old.header[line].split()[0]
    assert set((affected / "files").read_text().split()) >= (released.CPU_FILES
                                                             | released.IBRS_OFF_PARAMETERS)

    old, new = (read_metrics((folder / "specctrl.prom").read_text())
                for folder in (released.DATA, affected))
    # Whether the governor polled enough for that to be a cause differs from run to run.
    assert {series for series in old if not re.search("_info|poll-state", series)} <= set(new)
    # This guest isolates no CPU, and the rest are left out of a sample in which they are 0.
    lacking = paths(released.DATA / "affected.jsonl") - paths(affected / "root")
    assert not [path for path in lacking if not re.search("isolated|age_ns|seen_", path)]


def test_a_full_disk_costs_no_complete_sample(affected):
    kept = re.fullmatch(r"71 .*No space left.*its first (\d+) samples.*\n",
                        (affected / "full.log").read_text())
    assert on_host("replay", "--json", affected / "full").count("\n") >= int(kept[1]) - 1


def test_ibrs_off_fixes_it_if_the_victim_runs(affected, tmp_path):
    with Guest(cmdline="intel_idle.max_cstate=1 intel_idle.ibrs_off=1") as guest:
        record(guest, tmp_path / "idle")
        with guest.background(STEADY):
            record(guest, tmp_path / "busy")

    diff = json.loads(on_host("diff", "--json", affected / "root", tmp_path / "busy"))
    assert diff["outcome"] == "fixed", diff["summary"]
    assert diff["changes"][0] == {"id": "boot-parameters", "before": "intel_idle.max_cstate=1",
                                  "after": "intel_idle.max_cstate=1 intel_idle.ibrs_off=1"}
    for side, path in ("before", affected / "root.ledger"), ("after", tmp_path / "busy.ledger"):
        truth = json.loads(path.read_text())["2"]["exposed"]
        assert diff[side]["cpus"][2]["exposed"] == pytest.approx(truth, abs=0.05)

    assert "fixed" not in on_host("diff", "-c", "2", affected / "root", tmp_path / "idle")


def test_the_units_capabilities_lose_no_source(affected):
    metrics = read_metrics((affected / "specctrl.prom").read_text())
    for series in ('source{source="bpf"}', 'source{source="module"}', 'verdict{verdict="affected"}',
                   'cause{finding="idle-ibrs",cause="max-cstate"}'):
        assert metrics[f"specctrl_{series}"] == 1
    truth = json.loads((affected / "root.ledger").read_text())["2"]["exposed"]
    exposed, measured = (metrics[f'specctrl_cpu_{name}_seconds_total{{cpu="2"}}']
                         for name in ("exposed_min", "measured"))
    assert measured > 1.9 and exposed / measured == pytest.approx(truth, abs=0.05)


def test_prometheus_raises_the_alert(affected, tmp_path):
    promtool("check", "metrics", text=(affected / "specctrl.prom").read_text())
    # The shipped rules, but for their patience. Another guest may have run since the file was made.
    rules = (CONTRIB / "specctrl.rules.yml").read_text()
    rules = re.sub(r"for: \w+", "for: 1s", rules).replace("bool 300", "bool 3600")
    with prometheus(affected, rules, tmp_path) as firing:
        assert firing() == {"SpecctrlAffected"}
