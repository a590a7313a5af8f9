# SPDX-License-Identifier: GPL-2.0-only
"""The tools that are compared, each as a script that watches idle for as long as a command runs."""

from dataclasses import dataclass

from guest import Guest

PEAK = "/usr/bin/time -f %M -o /run/share/peak"
EVENT = "/sys/kernel/tracing/events/power/cpu_idle/enable"


@dataclass
class Tool:
    title: str
    script: str  # with {command}, and the interval as {seconds} or {ms}


_OURS = PEAK + " specctrl-top -i {seconds} -o /tmp/report"

TOOLS = {
    "nothing": Tool("nothing", "{command}"),
    "empty": Tool("an empty BPF program", "emptybpf cpu_idle -- {command}"),
    "tracer": Tool("specctrl-top", _OURS + " -- {command}"),
    "unwatched": Tool("specctrl-top, CPU outside -c", _OURS + " -c 1 -- {command}"),
    "module": Tool("the module alone",
                   "modprobe spec_ctrl_msrs; {command}; rmmod spec_ctrl_msrs"),
    "both": Tool("specctrl-top and the module",
                 "modprobe spec_ctrl_msrs; " + _OURS + " -- {command}; rmmod spec_ctrl_msrs"),
    "ftrace": Tool("ftrace", f"echo 1 >{EVENT}; {{command}}; echo 0 >{EVENT}"),
    "perf": Tool("perf record", PEAK + " perf record -q -a -e power:cpu_idle -o /tmp/perf.data "
                 "--no-buildid -- {command}"),
    # Given a command, it would take only two samples.
    "turbostat": Tool("turbostat",
                      PEAK + " turbostat -q -i {seconds} -o /tmp/turbostat & "
                      "until [ -s /tmp/turbostat ]; do kill -0 $!; sleep 0.1; done; "
                      "{command}; pkill -INT -P $!; wait"),
    "bpftrace": Tool("bpftrace", PEAK + " bpftrace -o /tmp/report -c '{command}' "
                     "tests/bench/residency.bt {ms}"),
}


def watch(guest: Guest, name: str, seconds: float, command: str) -> str:
    """Runs a program, named by its path, under a tool; gives the JSON that it printed."""
    (guest.share / "peak").unlink(missing_ok=True)
    script = TOOLS[name].script.format(command=command, seconds=seconds,
                                       ms=round(seconds * 1000))
    out = guest.run(f"set -e; {script}", timeout=600).out
    return out[out.index("{"):out.rindex("}") + 1]


def peak_mib(guest: Guest) -> str:
    """The largest resident set of the tool that last watched, if that was a process."""
    peak = guest.share / "peak"
    return f"{int(peak.read_text().split()[-1]) / 1024:.1f}" if peak.exists() else "-"
