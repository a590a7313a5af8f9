# SPDX-License-Identifier: GPL-2.0-only
"""Thousands of layouts, from fixed seeds. Each fix is pasted on a copy, and held to the promise.

A fix can be pasted as it stands, is enough for the victim, hurts nobody whom it does not name, and
is wholly undone by its undo.
"""

import collections
import json
import random

import pytest

from layouts import REALTIME, Layout, Machine, core
from recordings import Recording, cpu_list
from trees import run
from workloads import compose

NOISY = 0.2
LAYOUTS_A_MACHINE = 50
MACHINES_A_TEST = 15
RANKING = {"raise-priority", "lower-priority", "make-realtime"}


def replay(layouts, path):
    """One recording has them all, each as an interval."""
    machine = layouts[0].machine
    options = {"cpus": len(machine.cpus), "mode": "eibrs", "max_cstate": None}
    recording = Recording(**options)
    recording.machine["isolated"] = cpu_list(machine.isolated)
    for layout in layouts:
        loads, rows, workload = layout.interval()
        alone = compose({}, rows, workload=workload, **options).lines[-1]["sample"]["workload"]
        recording.run(1, loads).lines[-1]["sample"]["workload"] = alone
    recording.lines[2]["sample"]["workload"] = {"name": "", "nr_actors": 0, "nr_rows": 0}
    result = run("replay", "--json", recording.write(path))
    assert (result.returncode, result.stderr) == (0, "")
    return [json.loads(line) for line in result.stdout.splitlines()]


def pairs(before, after):
    return list(zip(before.tasks, after.tasks))


def assert_choices_are_kept(before, after):
    for old, new in pairs(before, after)[1:]:
        assert old.pid > 2 or old == new, "init was changed"
        assert after.permitted(new) <= before.permitted(old), "a stranger's cpuset was widened"
        assert len(new.affinity) <= len(old.affinity), "a pin was undone"
        assert old.policy not in REALTIME or new.policy == old.policy
    for old, new in pairs(before, after):
        assert new.policy not in REALTIME or old.policy in REALTIME or new.demand < 1
        if before.surveyed:
            kept = {cpu for reserved in before.reserved for cpu in core(reserved)}
            assert not (new.affinity - old.affinity) & kept, "the kubelet's CPUs were taken"


def assert_sleepers_are_left_alone(before, after):
    """One that is kept to a core may wake at any time, and what has moved may be anywhere."""
    for old, new in pairs(before, after):
        if old.affinity == new.affinity:
            continue
        reached = {cpu for each in new.affinity for cpu in core(each)} - core(old.cpu)
        for was, other in pairs(before, after):
            if was == other and other.affinity <= core(other.cpu) and (
                    old is before.tasks[0] or other.affinity != after.machine.roaming):
                assert not other.affinity & reached, f"{new.pid} may land beside {other.pid}"
        if new.policy in REALTIME and new.demand >= NOISY:
            assert len(new.affinity) == 1 and not new.affinity & core(0)
            assert new.affinity <= after.machine.isolated or after.machine.roaming - reached


def assert_nobody_loses(before, after, fix):
    was, home = before.run(), before.tasks[0].cpu
    now = after.run()
    for task in before.tasks[1:]:
        old, new = was[task.pid], now[task.pid]
        if fix["id"] in RANKING and task.cpu == home and new.ran <= old.ran:
            assert f"(pid {task.pid})" in fix["text"] + fix["price"] or "else" in fix["price"]
            assert new.ran >= min(old.ran, 0.04), f"{task.pid} starves"
        elif task.demand >= 0.05 and (task.cpu != home or fix["id"] not in RANKING):
            assert new.ran >= old.ran - 0.02, f"{task.pid} runs less"
            assert new.waiting() < NOISY or old.waiting() >= NOISY, f"{task.pid} now waits"
            assert new.sharing() < NOISY or max(old.sharing(), old.waiting()) >= NOISY, \
                f"{task.pid} now shares"


def assert_victim_gains(before, after, finding):
    old, new = (layout.run()[layout.tasks[0].pid] for layout in (before, after))
    if finding["id"] == "busy-sibling":
        assert new.sharing() < NOISY
    else:
        # Nothing tells a sleeper that is starved from a spinner, so it is owed only its share.
        assert new.waiting() < NOISY or old.ran < new.ran == before.tasks[0].demand
    assert new.ran >= old.ran - 0.02


def check_fix(layout, finding, fix):
    after = layout.after(fix["command"])
    assert after.after(fix["undo_command"]).settings() == layout.settings()
    assert fix["lasts"] and fix["price"]
    assert_choices_are_kept(layout, after)
    assert_victim_gains(layout, after, finding)
    if layout.surveyed:
        assert_sleepers_are_left_alone(layout, after)
    else:
        assert "may be pinned there" in fix["price"]
    assert_nobody_loses(layout, after, fix)


def has_an_empty_core(layout):
    """Then a move is plainly there to be had, and to offer nothing would be no virtue."""
    victim, machine = layout.tasks[0], layout.machine
    node = next((node for node in machine.nodes if victim.cpu in node), machine.cpus)
    taken = layout.reserved.union(*(
        {task.cpu} if task.affinity >= machine.roaming else task.affinity for task in layout.tasks))
    light = [task for task in layout.tasks if task.demand < NOISY]
    if len(machine.roaming) == 2:
        taken |= machine.roaming
    return layout.surveyed and not light and any(
        not core(cpu) & taken for cpu in layout.permitted(victim) & node)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_every_fix_keeps_the_promise(tmp_path, seed):
    rng, offered = random.Random(seed), collections.Counter()
    for _ in range(MACHINES_A_TEST):
        machine = Machine.draw(rng)
        layouts = [Layout.draw(rng, machine) for _ in range(LAYOUTS_A_MACHINE)]
        for layout, report in zip(layouts, replay(layouts, tmp_path / "run"), strict=True):
            for finding in report["findings"]:
                causes = [cause["id"] for cause in finding["causes"]]
                assert ("no-safe-fix" in causes) == (not finding["fixes"]), layout
                assert finding["fixes"] or not has_an_empty_core(layout), (finding, layout)
                for fix in finding["fixes"]:
                    offered[fix["id"]] += 1
                    try:
                        check_fix(layout, finding, fix)
                    except AssertionError as error:
                        raise AssertionError(f"{fix['command']}: {layout}") from error
    assert {"move-neighbour", "move-workload", "move-unit", "whole-cores", *RANKING} <= {*offered}
