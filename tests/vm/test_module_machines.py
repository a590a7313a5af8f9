# SPDX-License-Identifier: GPL-2.0-only
"""spec_ctrl_msrs.ko on other machines: other mitigations, drift, and no driver or debugfs."""

import re

import pytest

from guest import Guest
from observer import (DRIFTED, EXPOSED, MAYBE_EXPOSED, NAPS, REBUILD_ACPI_IDLE, asleep, cells,
                      counts_during, ledger_ibrs, only_state, summary_cpus, table, table_with)
from tool import CPUS, ISOLATED, STEADY

OBSERVER = "spec_ctrl_msrs"
DRIFT = "hardware drift last_drift ibrs evidence"
full = pytest.mark.full


def write_register(guest, cpu, value):
    """Between readings, so that the idle entry that follows is sure to take one."""
    guest.run(f"taskset -c {cpu} true; sleep 0.3; wrmsr -p {cpu} 0x48 {value}")


@full
@pytest.mark.parametrize("kernel", ["6.1", "6.12"])
def test_ibrs_that_leaks_in_under_retpolines(kernel):
    with Guest(kernel, cmdline=f"{ISOLATED} spectre_v2=retpoline retbleed=off") as guest, \
            guest.module(OBSERVER), only_state(guest, 3):
        found = table(guest)
        assert found.header["mode"].split()[0] == "none"
        assert found.header["clears IBRS"] == "none"
        assert found.summary[0] == "Legacy IBRS is not in use." and DRIFTED not in found.header
        assert cells(asleep(guest, "C6"), DRIFT) == "0x0 - - off hardware"
        assert counts_during(guest)["idle_entries_ibrs"] == 0

        write_register(guest, 3, 1)
        assert cells(asleep(guest, "C6"), f"cached {DRIFT}") == "0x0 0x1 +IBRS +IBRS on hardware"
        assert ledger_ibrs(guest) == "on"
        found = table_with(guest, "C6")
        assert summary_cpus(found, DRIFTED) == {3}
        assert found.summary[-1].endswith("run: specctrl-top check")
        assert counts_during(guest)["idle_entries_ibrs"] >= 20
        guest.run("wrmsr -p 3 0x48 0")
        row = asleep(guest, "C6")
        assert cells(row, DRIFT) == "0x0 - +IBRS off hardware"
        assert int(row["mismatches"]) >= 20

        # A CPU that never idles is read only on request, and its reading ages.
        with guest.background(STEADY):
            guest.run("wrmsr -p 2 0x48 5; sleep 0.5")
            row = table(guest).rows[2]
            assert row["drift"] == "-" and float(row["age"].removesuffix("s")) >= 0.5
            assert cells(table(guest, "_ipi").rows[2], "drift ibrs") == "+IBRS,+SSBD on"


@full
@pytest.mark.parametrize("kernel", ["6.1", "6.12"])
def test_ibrs_that_is_lost_under_eibrs_and_lockdown(kernel):
    with Guest(kernel, cpu="cascadelake", cmdline=ISOLATED) as guest, guest.module(OBSERVER), \
            only_state(guest, 3):
        assert table(guest).header["mode"].split()[0] == "eibrs"
        row = asleep(guest, "C6")
        assert cells(row, "ibrs drift") == "on -"
        assert EXPOSED not in table(guest).header
        write_register(guest, 3, int(row["cached"], 16) & ~1 | 4)
        assert cells(asleep(guest, "C6"), "drift ibrs evidence") == "+SSBD,-IBRS off hardware"

        assert guest.run("modprobe ibrs_off", check=False).status
        assert "does not use legacy IBRS" in guest.run("dmesg | tail").out

        for level in "integrity", "confidentiality":
            guest.run(f"echo {level} >/sys/kernel/security/lockdown")
            assert len(table(guest).rows) == len(table(guest, "_ipi").rows) == 4


@full
@pytest.mark.parametrize("cmdline", ["idle=poll", "idle=halt", "intel_idle.max_cstate=0"])
def test_idle_without_a_driver(cmdline):
    with Guest(cmdline=f"{ISOLATED} {cmdline}") as guest, guest.module(OBSERVER):
        found = table(guest)
        assert found.header["idle driver"] == "none" and found.header["enter functions"] == ""
        assert found.columns[-1] == "idle_entries_ibrs"
        assert asleep(guest, "default")["ibrs"] == ledger_ibrs(guest) == "on"
        counts = counts_during(guest)
        assert counts["idle_entries_ibrs"] == counts["idle_entries"] >= 20


@full
def test_no_register_and_no_debugfs():
    with Guest(cpu="no-msr", cmdline="debugfs=off") as guest, guest.module(OBSERVER):
        log = guest.run("dmesg | tail").out
        assert "no SPEC_CTRL register" in log and "debugfs is off" in log
        *values, entries = guest.run(f"{NAPS}; cd {CPUS}/cpu3/spec_ctrl; cat cached hardware age "
                                     "drift idle_entries_ibrs idle_entries").out.split()
        assert values == ["0x0", "?", "?", "?", "0"] and int(entries) >= 20


@full
def test_no_harm_is_claimed_where_ibrs_is_forced_on_an_eibrs_part():
    with Guest(cpu="cascadelake", cmdline="spectre_v2=ibrs") as guest, guest.module(OBSERVER):
        mode = table(guest).header["mode"]
        assert mode.startswith("ibrs ") and "does not need" in mode and "slower" not in mode


@full
def test_the_summary_sends_a_virtual_machine_to_its_host():
    with Guest(cpu="epyc") as guest, guest.module(OBSERVER):
        assert "hypervisor" in guest.run("grep -m1 flags /proc/cpuinfo").out
        assert "virtual machine" in table(guest).summary[-2]


@full
def test_the_header_says_that_there_is_no_register():
    with Guest(cpu="no-msr") as guest, guest.module(OBSERVER):
        assert "no SPEC_CTRL register" in table(guest, "_ipi").header["mode"]


@full
@pytest.mark.parametrize("kernel, ibrs", [("6.1", "on"), ("6.12", "off")])
def test_threads_parked_by_nosmt(kernel, ibrs):
    with Guest(kernel, cmdline="nosmt") as guest, guest.module(OBSERVER):
        rows = table(guest).rows
        assert [row["siblings"] for row in rows.values()] == ["1", "0", "3", "2"]
        assert rows[3]["now"] == "offline"
        assert rows[3]["ibrs"] == ledger_ibrs(guest) == ibrs


@full
@pytest.mark.parametrize("kernel", ["6.1", "6.12"])
def test_a_thread_that_never_booted(kernel):
    with Guest(kernel, cmdline="maxcpus=3") as guest, guest.module(OBSERVER):
        rows = table(guest).rows
        assert cells(rows[3], "now siblings ibrs") == "offline ? ?" and rows[2]["siblings"] == "-"
        with guest.background(STEADY):
            found = table(guest)
        assert 2 not in summary_cpus(found, EXPOSED) and MAYBE_EXPOSED not in found.header
        guest.run(f"echo 1 >{CPUS}/cpu3/online; {NAPS}")
        assert cells(table(guest).rows[3], "siblings hardware") == "2 0x1"


@full
def test_acpi_idle_rebuilds_its_states():
    with Guest(cmdline=f"{ISOLATED} intel_idle.max_cstate=0", acpi="mwait") as guest, \
            guest.module(OBSERVER):
        assert table(guest).header["enter functions"] == "poll_idle" + " acpi_idle_enter" * 3
        counts = counts_during(guest, f"{REBUILD_ACPI_IDLE}; {NAPS}")
        assert counts["idle_entries_ibrs"] == counts["idle_entries"] >= 20
        assert asleep(guest, "C3")["ibrs"] == ledger_ibrs(guest) == "on"


@full
@pytest.mark.parametrize("cmdline, limit", [("idle=poll", 70), ("intel_idle.states_off=14", 100)])
def test_the_instructions_that_the_probe_adds(cmdline, limit):
    def path():
        return int(re.search(r"path\D+(\d+)", guest.run("idleknee 200").out)[1])

    with Guest(cpu="no-msr", smp="1", cmdline=f"{cmdline} spectre_v2=off",
               qemu_args=["-icount", "shift=0,sleep=off"]) as guest:
        bare = path()
        with guest.module(OBSERVER):
            cost = path() - bare
    print(f"{cost} instructions")
    assert 0 < cost <= limit
