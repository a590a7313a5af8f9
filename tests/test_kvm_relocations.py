# SPDX-License-Identifier: GPL-2.0-only
"""The rig has no VMX, so this is all that is known of the guest sampler there: that libbpf
finds the fields which it reads in the BTF of each kernel's kvm-intel."""

import json
import lzma
import os
import shutil
import struct
import subprocess

import pytest

from rig import BUILD, CACHE, RIG

BPFTOOL = shutil.which("bpftool", path=f"{os.environ['PATH']}:/usr/sbin:/sbin")
HEADER = struct.Struct("<8sIIII")  # magic to header length; where the types and strings lie


def read_btf(elf, folder):
    """The start of an ELF file's BTF header, its types and its strings."""
    if elf.suffix == ".xz":
        (folder / "module").write_bytes(lzma.decompress(elf.read_bytes()))
        elf = folder / "module"
    subprocess.run(["objcopy", "-j", ".BTF", "--dump-section", f".BTF={folder}/section", elf,
                    folder / "copy"], check=True)
    data = (folder / "section").read_bytes()
    start, types, types_length, strings, strings_length = HEADER.unpack_from(data)
    body = data[struct.unpack_from("<I", data, 4)[0]:]
    return start, body[types:][:types_length], body[strings:][:strings_length]


def fields_found(kernel, module, folder):
    """As (struct, member), the fields that the sampler's relocations resolve to."""
    subprocess.run([RIG / "get-kernel", kernel], check=True)
    home = CACHE / "kernels" / kernel
    start, types, strings = read_btf(home / "vmlinux", folder)
    # A module's BTF carries on the numbering of the kernel's, so the two join end to end.
    _, more_types, more_strings = read_btf(
        next((home / "modules/kernel/arch/x86/kvm").glob(f"{module}.ko*")), folder)
    types, strings = types + more_types, strings + more_strings
    header = HEADER.pack(start[:4] + struct.pack("<I", HEADER.size), 0, len(types), len(types),
                         len(strings))
    (folder / "joined").write_bytes(header + types + strings)

    subprocess.run([BPFTOOL, "gen", "min_core_btf", folder / "joined", folder / "used",
                    BUILD / "bpf/kvm.bpf.o"], check=True)
    used = json.loads(subprocess.check_output([BPFTOOL, "-j", "btf", "dump", "file",
                                               folder / "used"]))
    return {(kind["name"], member["name"])
            for kind in used["types"] for member in kind.get("members", [])}


@pytest.mark.parametrize("kernel", ["6.1", "6.12", pytest.param("6.12-rt", marks=pytest.mark.full),
                                    pytest.param("newest", marks=pytest.mark.full)])
@pytest.mark.parametrize("module, own, foreign", [
    ("kvm-intel", {("vcpu_vmx", "spec_ctrl")}, ("vcpu_svm", "spec_ctrl")),
    ("kvm-amd", {("vcpu_svm", "spec_ctrl"), ("vcpu_svm", "vmcb"), ("vmcb_save_area", "spec_ctrl")},
     ("vcpu_vmx", "spec_ctrl")),
], ids=["vmx", "svm"])
def test_the_relocations_resolve(kernel, module, own, foreign, tmp_path):
    found = fields_found(kernel, module, tmp_path)
    assert found >= own | {("kvm_vcpu", "vcpu_id"), ("kvm_vcpu_arch", "guest_state_protected")}
    assert foreign not in found
