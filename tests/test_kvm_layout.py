# SPDX-License-Identifier: GPL-2.0-only
"""The rig has no VMX, so this is all that is known of the guest sampler there: that it finds its
fields where bpftool does, in the BTF of each kernel's kvm-intel."""

import json
import lzma
import os
import shutil
import struct
import subprocess

import pytest

from rig import CACHE, PROJECT, RIG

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


def joined_btf(kernel, module, folder):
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
    return folder / "joined"


def members_of(types, kind, bits=0):
    """By name, each with its offset and its type. Those of a nameless member count too."""
    for member in kind["members"]:
        at, inner = bits + member["bits_offset"], types[member["type_id"]]
        yield from (members_of(types, inner, at) if member["name"] == "(anon)"
                    else [(member["name"], (at, inner))])


def offset(types, path):
    name, *members = path.split(".")
    kind = next(kind for kind in types.values() if (kind["kind"], kind["name"]) == ("STRUCT", name))
    bits = 0
    for name in members:
        bits, kind = dict(members_of(types, kind, bits))[name]
    return bits // 8


@pytest.fixture(scope="module")
def finder(tmp_path_factory):
    program, tool = tmp_path_factory.mktemp("finder") / "finder", PROJECT / "tools/specctrl-top"
    subprocess.run(["cc", f"-I{tool}", f"-I{PROJECT}/bpf", "-o", program, "-xc", "-",
                    tool / "probe/live/kvm_layout.c", "-lbpf"], check=True, text=True, input="""
        #include <stdio.h>
        #include "probe/live/kvm_layout.h"
        int main(int argc, char **argv)
        {
            struct kvm_layout layout;

            return !kvm_layout_find(&layout, btf__parse_raw(argv[1]), argc > 2) ||
                   !fwrite(&layout, sizeof(layout), 1, stdout);
        }""")
    return program


@pytest.mark.parametrize("kernel", ["6.1", "6.12", pytest.param("6.12-rt", marks=pytest.mark.full),
                                    pytest.param("newest", marks=pytest.mark.full)])
@pytest.mark.parametrize("module, own", [
    ("kvm-intel", ["vcpu_vmx.spec_ctrl", None, None]),
    ("kvm-amd", ["vcpu_svm.spec_ctrl", "vcpu_svm.vmcb", "vmcb.save.spec_ctrl"]),
], ids=["vmx", "svm"])
def test_the_fields_are_found(kernel, module, own, finder, tmp_path):
    btf = joined_btf(kernel, module, tmp_path)
    dump = json.loads(subprocess.check_output([BPFTOOL, "-j", "btf", "dump", "file", btf]))
    types = {kind["id"]: kind for kind in dump["types"]}
    found = subprocess.check_output([finder, btf, *(["svm"] if module == "kvm-amd" else [])])
    paths = ["kvm_vcpu.vcpu_id", "kvm_vcpu.stat.irq_exits", "kvm_vcpu.arch.guest_state_protected"]
    assert list(struct.unpack("6i", found)) == [offset(types, path) if path else -1
                                                for path in paths + own]
