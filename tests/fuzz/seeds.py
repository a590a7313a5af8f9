# SPDX-License-Identifier: GPL-2.0-only
"""Where each target starts from. All is composed, but for one recording from the rig."""

import io
import struct
import subprocess
import tarfile

import reports
import trees
from recordings import Load, Recording
from rig import PROJECT
from sleeps import POLLED, beside_a_light_sleeper, with_sleeps
from trees import CPU, Files
from workloads import C1, GZIP, POLL, TIMER, WORKER, compose, placed, placements

COMPACT = (PROJECT / "tests/cli/data/format-2").read_bytes()
BETWEEN_FRAMES = b"\n\f\f\n"
TABLE = """# format: 1
# enter functions: poll_idle intel_idle_irq intel_idle_ibrs
# cpu   cached  bits  siblings  now      hardware  age    drift         idle_entries
CPU  0: 0x1     IBRS  1         C1       0x1       0.04s  -             {0}
CPU  1: 0x0     -     0         running  0x5       2.32s  +IBRS,+SSBD   {0}
CPU  2: 0x1     IBRS  3         default  0x0       0.08s  -IBRS         {0}
CPU  3: 0x1     IBRS  2         offline  ?         ?      ?             0
"""
THREAD = ("1 (a) b) R " + "7 " * 35 + "2 0 0\fName:\ta\n"
          "Speculation_Store_Bypass:\tthread mitigated\n"
          "SpeculationIndirectBranch:\tconditional disabled\nCpus_allowed_list:\t0-2\n")
TICKS = "cpu  9 9 9 9\ncpu0 {0} 0 5 9 0 0 0 0 {0} 0\ncpu1 1 0 5 {0} 0 0 0\nintr 0\n"
PROFILE = "[main]\ninclude=a, b\n[cpu]\nforce_latency=cstate.id_no_zero:1|3\n"
LSCPU = """CPU(s): 4
On-line CPU(s) list: 0-2
Off-line CPU(s) list: 3
Vendor ID: GenuineIntel
CPU family: 6
Model: 85
Thread(s) per core: 2
Flags: monitor hypervisor ibrs
Vulnerability Spectre v2: Mitigation; IBRS, IBPB conditional
"""
TREES: list[Files] = [
    trees.machine(cpus=2, states=trees.SERVER[:2], cmdline="intel_idle.max_cstate=1"),
    trees.machine(states=trees.ACPI[:2], driver="acpi_idle", offline=[3], ibrs_off=None,
                  release="5.14.0-427.el9.x86_64", cmdline="nosmt isolcpus=2"),
    {**trees.machine(cpus=2, states=[("POLL", 0), ("C6", 133)]),
     "etc/tuned/active_profile": "a", "etc/tuned/a/tuned.conf": PROFILE,
     f"{CPU}/isolated": "1", f"{CPU}/cpu0/topology/thread_siblings": "00000003",
     "sys/kernel/debug/x86/ibrs_enabled": "1", "sys/module/ibrs_off/parameters/enabled": "Y",
     "sys/module/ibrs_off/parameters/cpus": "0", "sys/module/ibrs_off/parameters/states": "1"},
    {**reports.holders(("tuned", 900, "tuned.service"), ("ceph-osd", 901, "ceph-osd@1.service")),
     **reports.limit(3), "sos_commands/processor/lscpu": reports.lscpu(),
     "sos_commands/processor/lscpu_-ae": "CPU SOCKET CORE ONLINE\n0 0 0 yes\n1 0 0 yes\n2 - - no",
     "sos_commands/specctrl/check.json": '{"verdict": "affected"}',
     "sos_commands/kernel/uname_-a": "Linux a 4.18.0-553.el8_10.x86_64 #1 SMP"},
    {"insights_commands/lscpu": reports.lscpu(), "insights_commands/od_-d_cpu_dma_latency": " 3",
     "insights_commands/tuned-adm_list": "Current active profile: virtual-host",
     "proc/cpuinfo": reports.cpuinfo("ibrs")},
    {"sos_commands/processor/lscpu": LSCPU, "proc/cmdline": "idle=poll",
     "proc/version": "Linux version 6.1.0", "boot/config-6.1.0": "CONFIG_MODULES=y",
     "proc/cpuinfo": "processor: 0\nvendor_id: GenuineIntel\nphysical id: 0\ncore id: 0\n"},
]


def _tree(files: Files) -> str:
    return "\f".join([f"{path}\n{text}" for path, text in files.items()] +
                     ["lscpu>sos_commands/../proc/version", "proc/sys/kernel/a=proc/cmdline"])


def _tar(files: Files, compression: str = "") -> bytes:
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode=f"w:{compression}") as archive:
        for path, text in files.items():
            entry = tarfile.TarInfo(f"report/{path}")
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return out.getvalue()


def _recordings() -> list[str]:
    busy = {0: Load(busy=1, kernel=0.25, comm="a"), 1: Load(busy=0.5, drift=True)}
    return [recording.text() for recording in (
        Recording(cpus=2, max_cstate=1).run(2, busy),
        Recording(cpus=2, mode="none", command=True).run(1, busy).plug(1, False).run(1, busy),
        Recording(threads=4, mode="eibrs").run(1, busy))]


def _workloads() -> list[str]:
    nic = {"kind": "irq", "name": "eth0", "irq": 41}
    rows = [*((WORKER, 2, "beside", actor, 0.2) for actor in (GZIP, C1, POLL, nic)),
            (WORKER, 2, "interrupted", TIMER, 0.1), (WORKER, 2, "waited", 0.2),
            (WORKER, 2, "throttled", 0.1)]
    places = placements(placed(WORKER, "2", "0-3"), placed(GZIP, "3", "0-3"), nodes=["0-3"],
                        quotas=[{"cgroup": "/a", "quota_us": 1000, "period_us": 9000}])
    return [compose({2: Load(0.8), 3: Load(0.4)}, rows, workload=places, intervals=2).text(),
            with_sleeps(beside_a_light_sleeper(), POLLED).text()]


def _frames() -> bytes:
    """What the frames of the compact recording hold."""
    contents, rest = [], COMPACT.partition(b"\n")[2]
    while rest:
        end = 12 + struct.unpack_from("<I", rest, 4)[0]
        contents.append(subprocess.check_output(["zstd", "-d"], input=rest[12:end]))
        rest = rest[end:]
    return BETWEEN_FRAMES.join(contents[:4])


def _encoded(*texts: str) -> list[bytes]:
    return [text.encode() for text in texts]


SEEDS = {
    "cpus": _encoded("0-3,8,32767", "80000000,0000010f"),
    "cmdline": _encoded('ro intel-idle.max_cstate=+0x1 "idle=poll" retbleed="a b" -- nosmt',
                        "intel_idle.ibrs_off=on cpuidle.off=1 maxcpus=2 spectre_v2=ibrs"),
    "mode": _encoded("Mitigation: IBRS; IBPB: conditional; BHI: Vulnerable",
                     "Mitigation: Enhanced / Automatic IBRS", "Retpolines, IBRS: disabled"),
    "options": _encoded("check\n-c\n2-3\n--threshold=5%\n-p1\n--root=a\n--json",
                        "-bq\n-i0.5s\n--show=cpu,busy\n--hide=busy\n--\ntrue",
                        "replay\na\n-n2\n--csv", "measure\n-c2\n-H0\n--metric=a", "--list"),
    "table": _encoded(f"{TABLE.format(5)}\f{TABLE.format(9)}", "CPUs 0-7: 0x1\fCPU  0: 0x0\n"),
    "stat": _encoded(f"{THREAD}\f{TICKS.format(10)}\f{TICKS.format(90)}"),
    "tuned": _encoded(f"a realtime\f{PROFILE}\finclude=b\fforce_latency=None\f",
                      "\finclude=a\f\f\fCurrent active profile: a"),
    "tar": [_tar(TREES[-1]), _tar(TREES[0], "gz"), _tar({f"{CPU}/{'a' * 100}": "0"})],
    "tree": _encoded(*map(_tree, TREES)),
    "recording": [*_encoded(*_recordings()), COMPACT],
    "workload": _encoded(*_workloads()),
    "frames": [_frames()],
}
