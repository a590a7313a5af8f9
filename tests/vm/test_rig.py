# SPDX-License-Identifier: GPL-2.0-only
"""The rig and its harness, on which every other guest test rests."""

import os
import signal
import textwrap

import pytest

from guest import Guest
from matrix import KERNELS
from rig import RigError
from tool import CPUS, ISOLATED, STEADY

STATES = f"{CPUS}/cpu3/cpuidle"


def idle_states(guest):
    """The driver, then the names of its states."""
    return guest.run(f"cat {CPUS}/cpuidle/current_driver {STATES}/state?/name").out.split()


def exposure(guest):
    with guest.background(STEADY):
        return guest.ledger(2, 2)[2]["exposed"]


class TestHarness:
    @pytest.fixture(scope="class")
    def guest(self):
        with Guest(cmdline=f"intel_idle.max_cstate=1 {ISOLATED}") as guest:
            yield guest

    def test_status_and_both_streams_come_back(self, guest):
        result = guest.run("echo out; echo err >&2; exit 7", check=False)
        assert (result.status, result.out, result.err) == (7, "out\n", "err\n")

    def test_a_failure_or_a_timeout_raises(self, guest):
        with pytest.raises(RigError, match="status 139"):
            guest.run("kill -SEGV $$")
        with pytest.raises(RigError, match="did not finish"):
            guest.run("sleep 100", timeout=0.5)

    def test_nobody_can_run_our_programs_but_has_no_privilege(self, guest):
        result = guest.run("id -u; ledger 1 0", user="nobody", check=False)
        assert result.out == "65534\n"
        assert "needs root" in result.err

    def test_a_background_job_is_gone_afterwards(self, guest):
        with guest.background("sleep 100 & echo $! started; wait") as job:
            job.wait_for_output("started")
            child = f"test -e /proc/{job.out.split()[0]}"
            guest.run(child)
        assert guest.run(child, check=False).status == 1

    def test_a_load_that_does_not_start_raises(self, guest):
        with pytest.raises(RigError, match="SLEEP_US must be"):
            with guest.background("duty 1000 never"):
                pass

    def test_commands_leave_the_second_core_asleep(self, guest):
        before = guest.ledger_raw(3)[3]["sleeps"]
        for _ in range(5):
            guest.run("cat COPYING")
        # The kernel has one stray timer of its own.
        assert guest.ledger_raw(3)[3]["sleeps"] - before <= 2

    def test_a_shallow_sleeper_exposes_its_sibling(self, guest):
        assert exposure(guest) > 0.95

    def test_the_ledgers_fields_are_of_one_instant(self, guest):
        """CPU 3 never leaves the kernel, so any other share is skew between two reads."""
        assert [guest.ledger(0.01, 3)[3]["ibrs_on"] for _ in range(3)] == [1, 1, 1]

    def test_the_ledger_can_span_a_command(self, guest):
        result, ledger = guest.ledger_during("sh -c 'sleep 1; exit 3'", 3, check=False)
        assert result.status == 3
        assert ledger[3]["seconds"] > 1
        assert ledger[3]["asleep_ibrs_on"] > 0.95

    @pytest.mark.parametrize("arguments", ["", "1", "x 2", "1 4", "1 -1", "2 --", "--raw 2 -- ls"])
    def test_the_ledger_refuses_bad_arguments(self, guest, arguments):
        assert guest.run(f"ledger {arguments}", check=False).status == 64

    def test_the_kernels_own_modules_are_installed(self, guest):
        assert "dummy" in guest.run("modprobe dummy && ls /sys/module").out.split()


@pytest.mark.full
def test_a_device_is_reached_while_the_memory_map_changes():
    """As it does in each boot. Here the unused SATA controller's memory comes and goes."""
    toggle = textwrap.dedent("""
        import os
        config = os.open('/sys/bus/pci/devices/0000:00:1f.2/config', os.O_RDWR)
        print('toggling', flush=True)
        while True:
            for command in 0, 2:
                os.pwrite(config, bytes([command]), 4)""")
    with Guest(cmdline="iomem=relaxed") as guest, \
            guest.background(f'exec python3 -c "{toggle}"', ready="toggling"):
        assert guest.run("taskset -c 2 misread").out == "0\n"


@pytest.mark.full
def test_the_emulators_own_death_is_not_blamed_on_the_kernel(tmp_path):
    with pytest.raises(RigError, match="the emulator was killed by signal 9"):
        with Guest(qemu_args=["-pidfile", str(tmp_path / "pid")]):
            os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)


def test_a_kernel_warning_fails_the_guest():
    with pytest.raises(RigError, match=r"(?s)the kernel complained.*warn_on_load"):
        with Guest() as guest:
            guest.run("modprobe warn_on_load && dmesg -C")


@pytest.mark.full
@pytest.mark.parametrize("kernel", KERNELS)
def test_c6_clears_ibrs_and_shallower_states_hold_it(kernel):
    with Guest(kernel) as guest:
        assert idle_states(guest) == ["intel_idle", "POLL", "C1", "C1E", "C6"]
        assert exposure(guest) < 0.05
        guest.run(f"echo 1 >{STATES}/state3/disable; taskset -c 3 true")
        assert exposure(guest) > 0.95


@pytest.mark.full
@pytest.mark.parametrize("cpu, cmdline, driver, states", [
    ("skylake", "intel_idle.max_cstate=0", "acpi_idle", ["C1", "C2", "C3"]),
    ("cannonlake", "intel_idle.ibrs_off=1", "intel_idle", ["C1_ACPI", "C2_ACPI", "C3_ACPI"]),
])
def test_acpi_mwait_states_hold_ibrs(cpu, cmdline, driver, states):
    with Guest(cpu=cpu, cmdline=cmdline, acpi="mwait") as guest:
        assert idle_states(guest) == [driver, "POLL", *states]
        assert exposure(guest) > 0.95
        assert int(guest.run(f"cat {STATES}/state3/usage").out) > 0


@pytest.mark.full  # four polling CPUs make it slow
def test_acpi_halt_and_port_states_hold_ibrs():
    with Guest(cmdline="intel_idle.max_cstate=0", acpi="io") as guest:
        assert idle_states(guest) == ["acpi_idle", "POLL", "C1", "C2"]
        assert guest.run(f"cat {STATES}/state[12]/desc").out == "ACPI HLT\nACPI IOPORT 0x414\n"
        assert guest.ledger(1, 3)[3]["ibrs_on"] > 0.95
        guest.run(f"for f in {CPUS}/cpu?/cpuidle/state2/disable; do echo 1 >$f; done")
        assert exposure(guest) > 0.95
