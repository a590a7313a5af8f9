# SPDX-License-Identifier: GPL-2.0-only
"""Composed saved machines for `check --root`. None of this was captured from a real one."""

import json
import subprocess
from pathlib import Path
from typing import Any, Optional, Sequence, Union

from rig import BUILD

TOOL = str(BUILD / "specctrl-top")
CPU = "sys/devices/system/cpu"
SPECTRE_V2 = f"{CPU}/vulnerabilities/spectre_v2"
PARAMETERS = "sys/module/intel_idle/parameters"

Files = dict[str, str]
States = Sequence[tuple[str, int]]

# Names and exit latencies, as intel_idle and acpi_idle register them.
SERVER: States = [("POLL", 0), ("C1", 2), ("C1E", 10), ("C6", 133)]
CLIENT: States = [("POLL", 0), ("C1", 2), ("C1E", 10), ("C3", 70), ("C6", 85), ("C7s", 124)]
BROADWELL: States = [("POLL", 0), ("C1", 2), ("C1E", 10), ("C3", 40), ("C6", 133)]
ACPI: States = [("POLL", 0), ("C1", 1), ("C2", 41)]
FROM_ACPI: States = [("POLL", 0), ("C1_ACPI", 1), ("C2_ACPI", 127)]


def machine(cpus: int = 4, threads: int = 2, states: States = SERVER, cmdline: str = "ro",
            driver: str = "intel_idle", model: int = 0x55, release: str = "6.12.0",
            ibrs_off: Optional[str] = "N", offline: Sequence[int] = ()) -> Files:
    """A Skylake under legacy IBRS, whose neighbouring CPUs share a core."""
    online = [cpu for cpu in range(cpus) if cpu not in offline]
    files = {
        SPECTRE_V2: "Mitigation: IBRS; IBPB: conditional; RSB filling; BHI: Not affected",
        "proc/cmdline": cmdline,
        "proc/sys/kernel/osrelease": release,
        f"{CPU}/present": f"0-{cpus - 1}",
        f"{CPU}/online": ",".join(map(str, online)),
        f"{CPU}/modalias": f"cpu:type:x86,ven0000fam0006mod{model:04X}:feature:,0000,0083",
        f"{CPU}/smt/control": "on" if threads > 1 else "notsupported",
        f"{CPU}/cpuidle/current_driver": driver,
        f"{PARAMETERS}/no_acpi": "N",
    }
    if ibrs_off:
        files[f"{PARAMETERS}/ibrs_off"] = ibrs_off
    for cpu in online:
        core = [other for other in range(cpu - cpu % threads, cpu - cpu % threads + threads)
                if other not in offline]
        files[f"{CPU}/cpu{cpu}/topology/thread_siblings_list"] = ",".join(map(str, core))
        files[f"{CPU}/cpu{cpu}/power/pm_qos_resume_latency_us"] = "0"
        for index, (name, latency) in enumerate(states if driver != "none" else []):
            state = f"{CPU}/cpu{cpu}/cpuidle/state{index}"
            files[f"{state}/disable"] = "0"
            files[f"{state}/name"] = name
            files[f"{state}/latency"] = str(latency)
            files[f"{state}/desc"] = "MWAIT 0x00" if index else "CPUIDLE CORE POLL IDLE"
    return files


def without(files: Files, *parts: str) -> Files:
    return {path: text for path, text in files.items() if not any(p in path for p in parts)}


def write(root: Path, files: Files, ending: str = "\n", encoding: str = "utf-8") -> Path:
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes((text.replace("\n", ending) + ending).encode(encoding))
    return root


def run(*arguments: Union[str, Path], **options: Any) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([TOOL, *arguments], capture_output=True, text=True, timeout=60, **options)


def check(root: Path, *arguments: str) -> dict[str, Any]:
    """The report, once its exit status has been held to its verdict."""
    result = run("check", "--json", "--root", root, *arguments)
    assert not result.stderr, result.stderr
    report: dict[str, Any] = json.loads(result.stdout)
    assert result.returncode == ["clear", "at-risk", "affected", "unknown"].index(report["verdict"])
    return report


def ids(items: list[dict[str, Any]]) -> list[str]:
    return [item["id"] for item in items]
