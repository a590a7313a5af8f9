# SPDX-License-Identifier: GPL-2.0-only
"""A kernel that is named by its build tree, here one put together from Debian's packages."""

import shutil

import pytest

from guest import Guest
from installing import make, output
from rig import BUILD, CACHE, RIG, RigError
from rig.kernel import Kernel
from tool import STEADY, check

KERNEL = "6.1"


@pytest.fixture(scope="module")
def tree():
    """It stays at one path, so that the modules need not be built again for each run."""
    output(RIG / "get-kernel", KERNEL)
    home, tree = CACHE / "kernels" / KERNEL, BUILD / "kernel-tree"
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(home / "build", tree, symlinks=True, ignore=lambda folder, names: (
        ["scripts", "tools"] if folder == str(home / "build") else []))
    for name in "scripts", "tools":
        (tree / name).symlink_to((home / "build" / name).resolve())
    (tree / "arch/x86/boot").mkdir()
    (tree / "arch/x86/boot/bzImage").symlink_to(home / "vmlinuz")
    for name in "drivers", "virt", "arch/x86/kvm", "arch/x86/kernel/msr.ko":
        (tree / name).symlink_to(Kernel(KERNEL).modules / "kernel" / name)
    shutil.copy(home / "modules/modules.order", tree)
    return tree


class TestWithout9p:
    @pytest.fixture(scope="class")
    def guest(self, tree):
        with Guest(str(tree), cmdline="intel_idle.max_cstate=1") as guest:
            yield guest

    def test_it_sees_nothing_of_the_host(self, guest):
        assert "9p" not in guest.run("cat /proc/filesystems").out
        assert guest.run("ls -A . /host | grep -v :").out.split() == []

    def test_long_commands_and_output_pass_whole(self, guest):
        text = "\u00e9 x\n" * 3000
        result = guest.run(f"printf %s '{text}'; seq 20000 >&2; exit 7", check=False)
        assert (result.status, result.out) == (7, text)
        assert result.err.split() == [str(number) for number in range(1, 20001)]

    def test_the_tool_and_the_modules_work(self, guest):
        with guest.module("spec_ctrl_msrs"), guest.background(STEADY):
            assert guest.ledger_during("sleep 1", 2)[1][2]["exposed"] > 0.9
            report = check(guest)
            assert report["verdict"] == "affected"
            assert report["sources"] == ["sysfs", "bpf", "module"]
            assert check(guest, user="nobody")["sources"] == ["sysfs"]
            guest.run("modprobe ibrs_off cpus=3")
            assert guest.ledger(1, 2)[2]["exposed"] < 0.05


def test_a_tree_that_is_not_built_is_refused(tree, tmp_path):
    shutil.copy(tree / ".config", tmp_path)
    with pytest.raises(RigError, match="bzImage is missing"):
        Guest(str(tmp_path))


def test_the_options_that_a_kernel_lacks_are_named(tree, tmp_path):
    for name in "arch", "Module.symvers":
        (tmp_path / name).symlink_to(tree / name)
    config = (tree / ".config").read_text()
    (tmp_path / ".config").write_text(config.replace("CONFIG_VIRTIO_CONSOLE=m\n", "")
                                      .replace("CONFIG_SERIAL_8250=y", "CONFIG_SERIAL_8250=m"))
    with pytest.raises(RigError, match="lacks CONFIG_SERIAL_8250=y CONFIG_VIRTIO_CONSOLE=m: merge"):
        Guest(str(tmp_path))


@pytest.mark.full
def test_make_qualify(tree, tmp_path):
    report = make("qualify", f"kernel={tree}", f"ARGS=--junit-xml={tmp_path}/tests.xml")
    summary = report.splitlines()[-1]
    assert " passed" in summary and "xfailed" not in summary, report
