# SPDX-License-Identifier: GPL-2.0-only
"""spec_ctrl_msrs.ko under legacy IBRS: is what it says true, and does it disturb nobody?"""

import re

import pytest

from guest import Guest
from matrix import kernels
from observer import (EXPOSED, MAYBE_EXPOSED, NAPS, TABLE, Table, asleep, cells, counts_during,
                      ledger_ibrs, offline, only_state, setting, summary_cpus, table, table_with)
from tool import CPUS, ISOLATED, STEADY

OBSERVER = "spec_ctrl_msrs"
STATES = ["POLL", "C1", "C1E", "C6"]
SYSFS = "cached hardware idle_entries idle_entries_ibrs siblings now age drift".split()
# Where the idle code and going offline leave the cache alone, and offline keeps IBRS.
BEFORE_6_7 = ("5.10", "6.1")


def pytest_generate_tests(metafunc):
    """One boot a kernel serves all tests. Outside the full matrix most run on 6.12 alone."""
    quick = getattr(metafunc.function, "quick", ["6.12"])
    metafunc.parametrize("machine", kernels(*quick), indirect=True, scope="module")


def quick_on(*names):
    def mark(test):
        test.quick = names
        return test
    return mark


@pytest.fixture(scope="module")
def machine(request):
    with Guest(request.param, cmdline=ISOLATED) as guest:
        yield guest


@pytest.fixture
def guest(machine):
    with machine.module(OBSERVER):
        yield machine


def test_the_header_and_the_layout(guest):
    found = table(guest)
    assert found.header["format"] == "1"
    assert found.header["mode"].split()[0] == "ibrs"
    assert found.header["idle driver"] == "intel_idle"
    assert found.header["clears IBRS"] == "C6"
    functions = found.header["enter functions"].split()
    assert (functions[0], *functions[2:]) == ("poll_idle", "intel_idle", "intel_idle_ibrs")
    assert found.columns[-4:] == STATES
    assert [row["siblings"] for row in found.rows.values()] == ["1", "0", "3", "2"]
    starts = {tuple(cell.start() for cell in re.finditer(r"\S+", line))[2:]
              for line in found.text.splitlines()[-5:]}
    assert len(starts) == 1, found.text
    assert guest.run(f"stat -c %a {TABLE}* {CPUS}/cpu3/spec_ctrl/* | uniq").out == "400\n"


@quick_on("6.1", "6.12")
@pytest.mark.parametrize("index, ibrs", [
    pytest.param(0, "on", marks=pytest.mark.full), (1, "on"),
    pytest.param(2, "on", marks=pytest.mark.full), (3, "off")], ids=STATES)
def test_the_ibrs_column_and_the_counts_in_each_state(guest, index, ibrs):
    state = STATES[index]
    usage = f"echo $(<{CPUS}/cpu3/cpuidle/state{index}/usage)"
    with only_state(guest, index):
        row = asleep(guest, state)
        assert row["ibrs"] == ledger_ibrs(guest) == ibrs
        inferred = state == "C6" and guest.kernel in BEFORE_6_7
        assert row["evidence"] == ("inferred" if inferred else "observed")

        # cpuidle counts at exit and we at entry, so bracket its figures with ours.
        ours = f"set -- $(<{TABLE}); echo ${{@: -{4 - index}:1}}"
        a, first, b, c, last, d = map(int, guest.run(
            f"set -f; {ours}; {usage}; {ours}; {NAPS}; {ours}; {usage}; {ours}").out.split())
        assert 20 <= c - b <= last - first + 1 <= d - a + 2

        counts = counts_during(guest)
        assert counts["idle_entries"] >= 20
        # A CPU that polls is caught between two of its counts now and then.
        assert counts["idle_entries_ibrs"] == pytest.approx(
            counts["idle_entries"] if ibrs == "on" else 0, abs=5 if state == "POLL" else 0)


def test_a_running_cpu_is_unknown(guest):
    with guest.background(STEADY):
        assert cells(table(guest).rows[2], "now cached bits ibrs evidence") == \
            "running 0x1 IBRS ? -"


class TestSummary:
    @pytest.mark.parametrize("index, exposed", [(1, {2}), (3, set())], ids=["C1", "C6"])
    def test_a_running_cpu_is_named_if_its_sibling_holds_ibrs(self, guest, index, exposed):
        with only_state(guest, index), guest.background(STEADY):
            assert (guest.ledger(0.3, 2)[2]["exposed"] > 0.5) == bool(exposed)
            assert summary_cpus(table_with(guest, STATES[index]), EXPOSED) - {0, 1} == exposed

    @quick_on("6.1", "6.12")
    def test_an_offline_sibling_counts(self, guest):
        with offline(guest, 3), guest.background(STEADY):
            assert (2 in summary_cpus(table(guest), EXPOSED)) == (ledger_ibrs(guest) == "on")

    def test_neither_an_idle_cpu_nor_a_running_sibling_counts(self, guest):
        with only_state(guest, 1), only_state(guest, 1, cpu=2):
            assert 3 not in summary_cpus(table_with(guest, "C1"), EXPOSED)
            with guest.background(STEADY), guest.background("taskset -c 3 duty 1000 0"):
                found = table(guest)
        assert not (summary_cpus(found, EXPOSED) | summary_cpus(found, MAYBE_EXPOSED)) & {2, 3}

    def test_it_fits_a_terminal_and_its_command_runs(self, guest):
        summary = table(guest).summary
        assert summary[0] == "Legacy IBRS is in use."
        assert max(len(f"# {line}") for line in summary) <= 80
        with only_state(guest, 1), guest.background(STEADY):
            assert guest.run(summary[-1].split("run: ")[1], check=False).status == 2


@quick_on()
def test_a_sleeper_shows_up_behind_other_probes(machine):
    tracing = "/sys/kernel/tracing/instances"
    machine.run(f"mkdir {tracing}/{{a,b,c}}")
    with setting(machine, f"{tracing}/*/events/power/cpu_idle/enable", 1, 0), \
            only_state(machine, 1), machine.module(OBSERVER):
        assert cells(asleep(machine, "C1"), "ibrs hardware") == "on 0x1"
    machine.run(f"rmdir {tracing}/*")


def test_default_idle_is_not_taken_for_state_1(guest):
    with only_state(guest, 1):
        asleep(guest, "C1")
        with guest.background("exec insmod /lib/modules/*/updates/pause_cpuidle.ko"):
            assert asleep(guest, "default")["ibrs"] == "on"
            counts = counts_during(guest)
            assert counts["C1"] == 0 and counts["idle_entries_ibrs"] >= 20
        assert counts_during(guest)["C1"] >= 20


def test_reading_wakes_nobody(guest):
    read = "cat" + f" {TABLE} {CPUS}/cpu3/spec_ctrl/*" * 20
    asleep(guest, "C6")
    # The kernel has a stray timer or two of its own.
    assert guest.ledger_during(read, 3)[1][3]["sleeps"] <= 2


def test_the_ipi_file_reads_each_register_once_an_open(guest):
    with guest.background(STEADY):
        result, ledger = guest.ledger_during(f"dd if={TABLE}_ipi bs=1", 2)
        assert Table(result.out).rows[2]["hardware"] == "0x1"
        # Entering the kernel only writes the register; an NMI would read it.
        assert ledger[2]["reads"] == 1


def test_readings_are_rate_limited(guest):
    with guest.background("taskset -c 3 duty 100 2000"):
        ledger = guest.ledger(1, 3)[3]
    assert ledger["sleeps"] > 50
    assert 5 <= ledger["reads"] <= 15


@quick_on("6.1", "6.12")
def test_sysfs_has_the_cells_of_an_offline_cpu(machine):
    with offline(machine, 3), machine.module(OBSERVER):
        rows = table(machine).rows
        files = machine.run(f"cd {CPUS}/cpu3/spec_ctrl; grep . *").out.split()
        assert dict(line.split(":") for line in files) == {name: rows[3][name] for name in SYSFS}
        assert cells(rows[3], "now siblings hardware age drift") == "offline 2 ? ? ?"
        assert rows[2]["siblings"] == "3" and rows[0]["siblings"] == "1"
        assert rows[3]["ibrs"] == ledger_ibrs(machine) == \
            ("on" if machine.kernel in BEFORE_6_7 else "off")


@quick_on("6.1")
def test_c6_keeps_ibrs_while_smt_is_off(guest):
    with setting(guest, f"{CPUS}/smt/control", "off", "on"):
        guest.run("taskset -c 2 true")
        assert asleep(guest, "C6", cpu=2)["ibrs"] == ledger_ibrs(guest, 2) == "on"
        assert table(guest).header["clears IBRS"].startswith("none")
        counts = counts_during(guest, NAPS.replace("-c 3", "-c 2"), cpu=2)
        assert counts["idle_entries_ibrs"] == counts["idle_entries"] >= 20


@quick_on()
def test_a_state_that_is_seen_to_clear_is_believed(guest):
    if guest.kernel in BEFORE_6_7:
        pytest.skip("the cache does not follow idle, so nothing can be seen")
    with only_state(guest, 1), guest.module("vendor_idle"):
        assert cells(asleep(guest, "C1"), "ibrs evidence") == "off observed"
        assert table(guest).header["clears IBRS"] == "C1 C6"
        assert counts_during(guest)["idle_entries_ibrs"] == 0
    assert table(guest).header["clears IBRS"] == "C6"


@quick_on()
def test_readers_and_counts_survive_hotplug(guest):
    reader = f"while [ ! -e /tmp/done ]; do dd if={TABLE}$0 bs=$1 status=none; echo ==; done"
    guest.run(f"""set -e; rm -f /tmp/done; touch /tmp/a /tmp/b
        bash -ec '{reader}' '' 1 >/tmp/a & a=$!
        bash -ec '{reader}' _ipi 4096 >/tmp/b & b=$!
        until [ $(grep -c == /tmp/a) -ge 3 ] && [ $(grep -c == /tmp/b) -ge 3 ]; do
            echo 0 >{CPUS}/cpu3/online; echo 1 >{CPUS}/cpu3/online
            echo off >{CPUS}/smt/control; echo on >{CPUS}/smt/control
        done
        touch /tmp/done; wait $a; wait $b""")
    for name in "ab":
        tables = [Table(text) for text in guest.run(f"cat /tmp/{name}").out.split("==\n")[:-1]]
        assert len(tables) > 1
        for cpu in range(4):
            for count in "idle_entries", "idle_entries_ibrs", "C6":
                values = [int(found.rows[cpu][count]) for found in tables]
                assert values == sorted(values)


def test_an_open_file_holds_the_module(guest):
    result = guest.run(f"exec 3<{TABLE}; rmmod {OBSERVER}; cat <&3")
    assert "in use" in result.err
    assert len(Table(result.out).rows) == 4


def test_a_taken_name_is_left_to_its_owner(machine):
    with machine.module("take_name", "names=spec_ctrl_msrs"):
        with machine.module(OBSERVER):
            assert len(table(machine, "_idle").rows) == len(table(machine, "_ipi").rows) == 4
            assert "the table is in x86/spec_ctrl_msrs_idle" in machine.run("dmesg | tail").out
        assert machine.run(f"cat {TABLE}*").out == "42\n"


@pytest.mark.parametrize("taken", [
    "spec_ctrl_msrs_ipi",
    pytest.param("spec_ctrl_msrs,spec_ctrl_msrs_idle", marks=pytest.mark.full)])
def test_a_failed_load_leaves_nothing(machine, taken):
    with machine.module("take_name", f"names={taken}"):
        assert machine.run(f"modprobe {OBSERVER}", check=False).status
        assert "cannot create x86/" in machine.run("dmesg | tail").out
        assert machine.run(f"cat {TABLE}* | uniq; find {CPUS} -name spec_ctrl").out == "42\n"
