# SPDX-License-Identifier: GPL-2.0-only
"""libbpf relocates each BPF program against the shapes of vendors' types, in vendor_types.c.

This finds a field that a vendor's kernel lacks. Only `make qualify` meets that kernel's verifier.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from rig import BUILD, PROJECT

BPFTOOL = shutil.which("bpftool", path=f"{os.environ['PATH']}:/usr/sbin:/sbin")
PROGRAMS = [source.name.removesuffix(".bpf.c") for source in PROJECT.glob("bpf/*.bpf.c")]
RELOCATION = re.compile(r"relo #\d+: <(\w+)> \[\d+\] \w+ (\w+?)(?:___\w+)?((?:[.\[]\S+)?)(?: .*)?$")

# Each of these is read only where the kernel lacks the other.
FALLBACKS = {"task_struct.state": "task_struct.__state",
             "task_struct.real_start_time": "task_struct.start_boottime",
             "cpuinfo_x86.apicid": "cpuinfo_x86.topo"}


@pytest.fixture(scope="module", params=["RHEL_8", "RHEL_9", "UBUNTU_5_15"])
def types(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("types") / "types.o"
    subprocess.run(["clang", "-target", "bpf", "-g", f"-D{request.param}", "-c", "-o", path,
                    Path(__file__).with_name("vendor_types.c")], check=True)
    return path


def relocate(program, types):
    """Three sets of fields: those found, those missing, and those whose existence it asks about."""
    log = subprocess.run([BPFTOOL, "--debug", "gen", "min_core_btf", types, os.devnull,
                          BUILD / f"bpf/{program}.bpf.o"], check=True, text=True,
                         capture_output=True).stderr
    fields, missing, asked = [], set(), set()
    for line in log.splitlines():
        if match := RELOCATION.search(line):
            fields.append(match[2] + match[3])
            if match[1].endswith("_exists"):
                asked.add(fields[-1])
        elif "no matching targets found" in line:
            missing.add(fields[-1])
    return set(fields) - missing, missing, asked


@pytest.mark.parametrize("program", sorted(PROGRAMS))
def test_no_program_needs_a_field_that_is_missing(program, types):
    found, missing, asked = relocate(program, types)
    optional = {field for field in missing
                if any(f"{field}.".startswith(f"{guard}.") for guard in asked & missing)}
    spare = {field for field in missing if FALLBACKS.get(field) in found}
    assert missing - optional - spare == set()
    # The idle tracer alone names no type, so that it loads without BTF.
    assert bool(found - {"bpf_raw_tracepoint_args.args[0]"}) == (program != "idle")


def test_the_thread_tracer_finds_a_clock_for_quotas(types):
    found, _, _ = relocate("threads", types)
    assert any(field.startswith("cfs_rq.throttled_clock") for field in found)
