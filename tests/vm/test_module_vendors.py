# SPDX-License-Identifier: GPL-2.0-only
"""The idle model on kernels whose vendor clears IBRS in mwait_idle_with_hints().

The modules are built against a composed asm/mwait.h, and run on a kernel without such a patch.
So these test what the model concludes; `make qualify` holds that to a vendor's real kernel.
"""

import shutil

import pytest

from guest import Guest
from installing import output
from observer import (EXPOSED, MAYBE_EXPOSED, NAPS, counts_during, only_state, setting,
                      summary_cpus, table, table_with)
from rig import PROJECT, RIG
from tool import CPUS, ISOLATED, STEADY

pytestmark = pytest.mark.full

KERNEL = "6.1"
BUILDS = {
    "rhel": ("if (irqs_disabled()) __this_cpu_write(x86_spec_ctrl_current, 0);", []),
    "other": ("vendor_spec_ctrl_idle_enter();", []),
    # Only the MWAIT patch counts, and not the vendor's name.
    "rhel-unpatched": ("__mwait(eax, ecx);", ["KCFLAGS=-DRHEL_MAJOR=9"]),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folders = {}
    for name, (text, arguments) in BUILDS.items():
        folder = folders[name] = tmp_path_factory.mktemp(name)
        shutil.copy(PROJECT / "Kbuild", folder)
        shutil.copytree(PROJECT / "module", folder / "module")
        (folder / "mwait.h").write_text(text)
        output(RIG / "kmake", KERNEL, folder, f"mwait-header={folder}/mwait.h", *arguments)
    return folders


@pytest.fixture
def load(guest, built):
    def load(build, *modules):
        for module in modules:
            guest.run(f"insmod /host{built[build]}/module/{module}.ko")

    yield load
    guest.run("rmmod ibrs_off spec_ctrl_msrs", check=False)


def clearing_states(guest):
    return table(guest).header["clears IBRS"]


class TestIntelIdle:
    @pytest.fixture(scope="class")
    def guest(self, built):
        with Guest(KERNEL, cmdline=ISOLATED) as guest:
            yield guest

    @pytest.mark.parametrize("build, with_smt, without", [
        ("rhel", "C1E C6", "C1E C6"),
        ("other", "C1? C1E? C6", "C1? C1E? C6?"),
        ("rhel-unpatched", "C6", "none (SMT is not active)")])
    def test_the_states_that_clear(self, guest, load, build, with_smt, without):
        load(build, "spec_ctrl_msrs")
        assert clearing_states(guest) == with_smt
        with setting(guest, f"{CPUS}/smt/control", "off", "on"):
            assert clearing_states(guest) == without

    def test_an_unread_patch_leaves_the_cells_unknown(self, guest, load):
        load("other", "spec_ctrl_msrs")
        with only_state(guest, 2), guest.background(STEADY):
            guest.run(NAPS)
            found = table_with(guest, "C1E")
        assert (found.rows[3]["ibrs"], found.rows[3]["idle_entries_ibrs"]) == ("?", "?")
        assert 2 in summary_cpus(found, MAYBE_EXPOSED) - summary_cpus(found, EXPOSED)
        with setting(guest, f"{CPUS}/cpu3/online", 0, 1):
            assert table(guest).rows[3]["ibrs"] == "?"

    def test_ibrs_off_takes_only_the_state_that_rhel_leaves(self, guest, load):
        load("rhel", "ibrs_off", "spec_ctrl_msrs")
        guest.run("echo 1 >/sys/module/ibrs_off/parameters/cpus")
        assert clearing_states(guest) == "C1 (ibrs_off.ko, CPUs 1) C1E C6"
        with only_state(guest, 1):
            counts = counts_during(guest)
        assert counts["idle_entries_ibrs"] == counts["idle_entries"] >= 20


@pytest.mark.parametrize("acpi, states", [("mwait", "C1 C2 C3"), ("io", "none")], scope="class")
class TestAcpiIdle:
    @pytest.fixture(scope="class")
    def guest(self, built, acpi, states):
        with Guest(KERNEL, cmdline="intel_idle.max_cstate=0", acpi=acpi) as guest:
            yield guest

    def test_rhel_clears_in_mwait_states_alone(self, guest, load, states):
        load("rhel", "spec_ctrl_msrs")
        assert clearing_states(guest) == states
