# SPDX-License-Identifier: GPL-2.0-only
"""Both modules and the viewer, mistreated on the debug kernel, which must find no fault."""

import json
from contextlib import contextmanager

import pytest

from guest import Guest
from observer import TABLE, Table
from tool import CPUS, parse

pytestmark = pytest.mark.debug

ROUNDS = 200
PATIENCE = 900
MODULES = OBSERVER, REMEDY = "spec_ctrl_msrs", "ibrs_off"
FOLDER = "/lib/modules/*/updates"
PARAMETERS = f"/sys/module/{REMEDY}/parameters"
KMEMLEAK = "/sys/kernel/debug/kmemleak"
LOAD = "taskset -c 2 duty 2000 8000"
SHARES = ["busy", "kernel", "idle_ibrs_on", "idle_ibrs_off", "exposed", "exposed_min",
          "exposed_max"]
# ibrs_off starts in a different way on each.
DRIVERS = {
    "intel_idle": {"cmdline": "intel_idle.max_cstate=2"},
    "acpi_idle": {"cmdline": "intel_idle.max_cstate=0", "acpi": "mwait"},
    "none": {"cmdline": "intel_idle.max_cstate=0"},
}


def leaks(guest):
    """kmemleak reports only what is five seconds old, and the same in two scans."""
    return guest.run(f"sleep 5; echo scan >{KMEMLEAK}; echo scan >{KMEMLEAK}; cat {KMEMLEAK}").out


@contextmanager
def checked(driver="intel_idle"):
    with Guest("debug", **DRIVERS[driver]) as guest:
        yield guest
        assert guest.run(f"cat {CPUS}/cpuidle/current_driver").out.strip() == driver
        assert not leaks(guest)
        # lockdep turns itself off at its first complaint, be that during the boot.
        assert guest.run("grep debug_locks: /proc/lockdep_stats").out.split()[-1] == "1"


def assert_counts_only_rise(text):
    tables = [Table(part) for part in text.split("==\n")[:-1]]
    assert len(tables) > 1
    for cpu in range(4):
        for count in "idle_entries", "idle_entries_ibrs", "C1":
            values = [int(table.rows[cpu][count]) for table in tables]
            assert values == sorted(values)


def reader(suffix, block, name):
    return (f"set -e; until [ -e /tmp/done ]; do dd if={TABLE}{suffix} bs={block} status=none; "
            f"echo ==; done >/tmp/{name}")


def test_200_loads_of_each_module_beside_the_other():
    """Two loops at once, so that each module comes and goes at every point in the other's life."""
    def loop(module):
        return (f"set -e; for ((i = 0; i < {ROUNDS}; i++)); do "
                f"/rig/insmod {FOLDER}/{module}.ko; /rig/busybox rmmod {module}; done")

    with checked() as guest, guest.background(LOAD), guest.background(loop(REMEDY)) as other:
        guest.run(loop(OBSERVER), timeout=PATIENCE)
        other.wait(timeout=PATIENCE)


def test_unloading_with_files_open():
    with checked() as guest:
        guest.run(f"modprobe {OBSERVER}; modprobe {REMEDY}")
        for suffix in "", "_ipi":
            result = guest.run(f"exec 3<{TABLE}{suffix}; rmmod {OBSERVER}; cat <&3")
            assert "in use" in result.err and len(Table(result.out).rows) == 4
        # A sysfs file holds no module, and is dead once that has gone.
        files = {OBSERVER: f"{CPUS}/cpu3/spec_ctrl/now", REMEDY: f"{PARAMETERS}/cpus"}
        for module, path in files.items():
            result = guest.run(f"exec 3<{path}; rmmod {module} && cat <&3", check=False)
            assert "No such device" in result.err and not result.out


def test_200_hotplug_and_smt_switches_under_the_viewer_and_parallel_readers():
    switches = f"""set -e; for ((i = 0; i < {ROUNDS} / 4; i++)); do
        echo 0 >{CPUS}/cpu3/online; echo N >{PARAMETERS}/enabled; echo 1 >{CPUS}/cpu3/online
        echo off >{CPUS}/smt/control; echo Y >{PARAMETERS}/enabled; echo on >{CPUS}/smt/control
    done; echo 0 >{CPUS}/cpu3/online"""
    cells = f"set -e; until [ -e /tmp/done ]; do cat {CPUS}/cpu*/spec_ctrl/* {PARAMETERS}/*; done"

    with checked() as guest, guest.module(OBSERVER), guest.module(REMEDY), \
            guest.background(LOAD), \
            guest.background("exec specctrl-top --json -i 0.2", ready="\n") as viewer, \
            guest.background(reader("", 1, "bytes")) as by_byte, \
            guest.background(reader("_ipi", 4096, "pages")) as by_page, \
            guest.background(f"exec >/dev/null; {cells}") as by_cell:
        guest.run(switches, timeout=PATIENCE)
        # The viewer puts a sample off while CPUs come or go, so it may see none that has gone.
        viewer.wait_for_output('"online":false')
        guest.run(f"echo 1 >{CPUS}/cpu3/online; touch /tmp/done; kill {viewer.pid}")
        for job in viewer, by_byte, by_page, by_cell:
            job.wait()
        for name in "bytes", "pages":
            assert_counts_only_rise(guest.run(f"cat /tmp/{name}").out)
        reports = [parse(line) for line in viewer.out.splitlines()]

    assert all("bpf" in report["sources"] for report in reports)
    assert any(not report["cpus"][3]["online"] for report in reports)
    for cpu in (cpu for report in reports for cpu in report["cpus"].values()):
        states = cpu["states"] or []
        for share in [cpu[name] for name in SHARES] + [state["share"] for state in states]:
            assert share is None or 0 <= share <= 1, cpu
        # A counter that ran backwards would show as a negative count, or as a huge one.
        for count in [cpu["idle_entries"]] + [state["entries"] for state in states]:
            assert count is None or 0 <= count < 10**7, cpu


@pytest.mark.parametrize("module, driver", [
    (OBSERVER, "intel_idle"), (REMEDY, "acpi_idle"), (REMEDY, "none")])
def test_a_failure_at_each_step_of_init(module, driver):
    """Under intel_idle the init of ibrs_off allocates nothing, and so has no step to fail."""
    with checked(driver) as guest:
        out = guest.run(f"tests/debug/fail-each-step {FOLDER}/{module}.ko", timeout=PATIENCE).out
    *hindered, free = map(json.loads, out.splitlines())
    assert any(load["error"] for load in hindered)
    assert not any(load["left"] for load in hindered)
    assert free == {"error": 0, "injected": False, "left": []}
