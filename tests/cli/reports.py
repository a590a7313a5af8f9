# SPDX-License-Identifier: GPL-2.0-only
"""Parts of saved reports, composed in the layouts of sos, insights-client and must-gather."""

from trees import CPU, Files

LSOF = "sos_commands/process/lsof_M_-n_-l_-c"
PS = "sos_commands/process/ps_axo_pid_ppid_user_group_lwp_nlwp_start_time_comm_cgroup"
TURBOSTAT = "sos_commands/processor/turbostat_--debug_sleep_10"
LEGACY = "Mitigation; IBRS; IBPB conditional"


def holders(*processes: tuple[str, int, str]) -> Files:
    """Each a name, a pid and a unit, with /dev/cpu_dma_latency open."""
    return {
        LSOF: "COMMAND PID USER FD TYPE DEVICE SIZE/OFF NODE NAME\n" + "\n".join(
            f"{comm[:9]} {pid} 0 7w CHR 10,123 0t0 88 /dev/cpu_dma_latency"
            for comm, pid, _ in processes),
        PS: "PID PPID USER GROUP LWP NLWP START COMMAND CGROUP\n" + "\n".join(
            f" {pid} 1 root root {pid} 1 09:15 {comm}  0::/system.slice/{unit}"
            for comm, pid, unit in processes),
    }


def limit(microseconds: int) -> Files:
    how = "default" if microseconds == 2000000000 else "constrained"
    return {TURBOSTAT: f"turbostat version 1\n/dev/cpu_dma_latency: {microseconds} usec ({how})"}


def since_boot(*microseconds: int, cpus: int = 4) -> Files:
    """The time that each CPU has spent in each state."""
    return {f"{CPU}/cpu{cpu}/cpuidle/state{state}/time": str(time)
            for cpu in range(cpus) for state, time in enumerate(microseconds)}


def lscpu(threads: int = 2, spectre_v2: str = LEGACY, flags: str = "ibrs", online: str = "0-3",
          cpus: int = 4) -> str:
    return (f"Architecture:        x86_64\nCPU(s):              {cpus}\n"
            f"On-line CPU(s) list: {online}\nVendor ID:           GenuineIntel\n"
            f"CPU family:          6\nModel:               85\nThread(s) per core:  {threads}\n"
            f"Flags:               fpu ht monitor {flags}\n"
            + (f"Vulnerability Spectre v2: {spectre_v2}\n" if spectre_v2 else ""))


def cpuinfo(flags: str) -> str:
    return "".join(f"processor\t: {cpu}\nvendor_id\t: GenuineIntel\ncpu family\t: 6\n"
                   f"model\t\t: 85\nphysical id\t: 0\ncore id\t\t: {cpu // 2}\n"
                   f"flags\t\t: fpu ht monitor {flags}\n\n" for cpu in range(4))


def only(files: Files, *parts: str) -> Files:
    return {path: text for path, text in files.items() if any(part in path for part in parts)}


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{path}": text for path, text in files.items()}
