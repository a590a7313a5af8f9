# SPDX-License-Identifier: GPL-2.0-only
"""What following a workload costs: instructions at a switch, and memory in a crowd."""

import json

from bench import Table
from bench.tools import peak_mib
from guest import Guest

PINGPONG = "taskset -c 0 /opt/bin/pingpong"
# A stopped tool has no timer, and takes no turn on the CPU.
STOPPED = f"sh -c 'kill -STOP $PPID; {PINGPONG}; kill -CONT $PPID'"
OURS = "specctrl-top -i 3600 -o /tmp/report"
EVENTS = ["sched:sched_switch", "sched:sched_wakeup", "irq_vectors:local_timer_entry",
          "irq_vectors:local_timer_exit"]
SET_EVENT = "/sys/kernel/tracing/set_event"

ARMS = {
    "empty BPF programs (the floor)":
        f"emptybpf {' '.join(event.split(':')[1] for event in EVENTS)} -- {PINGPONG}",
    "specctrl-top, no workload": f"{OURS} -- {STOPPED}",
    "threads of the workload": f"{OURS} --threads -- {STOPPED}",
    "other threads on a watched core": f"{OURS} --comm absent -- {STOPPED}",
    "CPU outside -c": f"{OURS} --threads -c 1 -- {STOPPED}",
    "ftrace": f"echo {' '.join(EVENTS)} >{SET_EVENT}; {PINGPONG}; : >{SET_EVENT}",
    "perf record":
        f"perf record -q -a -e {','.join(EVENTS)} -o /tmp/perf.data --no-buildid -- {PINGPONG}",
}
CGROUP = "/sys/fs/cgroup/crowd"
ICOUNT = ["-icount", "shift=0,sleep=off"]


def _instruction_rows(arms: dict[str, str], smp: str, cmdline: str) -> list[list[str]]:
    with Guest(cpu="no-msr", smp=smp, cmdline=f"{cmdline} spectre_v2=off",
               qemu_args=ICOUNT) as guest:
        bare = json.loads(guest.run(PINGPONG).out)
        counts = {title: json.loads(guest.run(command, timeout=600).out)
                  for title, command in arms.items()}
    return [[title, *(f"{count[key] - bare[key]:,}" for key in ("switch", "interrupt"))]
            for title, count in counts.items()]


def measure_instructions() -> Table:
    table = Table("Instructions added by the thread tracer (emulated)",
                  ["switch and wake-up", "timer interrupt"])
    # CPU 1 never starts. It is there for -c to name, which leaves CPU 0 unwatched.
    table.rows += _instruction_rows(ARMS, "2,sockets=2", "maxcpus=1 idle=poll")
    # The count is of the whole guest. The sibling halts, but its tick comes with that of CPU 0.
    [[title, switch, _]] = _instruction_rows(
        {"the workload, with a sibling online": ARMS["threads of the workload"]},
        "2,threads=2", "idle=halt")
    table.rows.append([title, switch, "-"])
    return table


def _crowd_row(guest: Guest, kind: str, count: int) -> list[str]:
    """A shell that does not wait for the crowd starts it, so that it is no part of the peak."""
    script = f"( (echo 0 >{CGROUP}/cgroup.procs; exec crowd {kind} {count}) & ) | cat"
    crowd = json.loads(guest.run(
        f"mkdir {CGROUP}; ulimit -u unlimited; /usr/bin/time -f %M -o /run/share/peak specctrl-top "
        f"--json --threads -o /run/share/report -- sh -c '{script}'", timeout=900).out)
    usage = guest.run(f"grep usage_usec {CGROUP}/cpu.stat; rmdir {CGROUP}").out
    report = json.loads((guest.share / "report").read_text())
    shells = sum(thread["ran"] for thread in report["threads"] if thread["comm"] in ("sh", "cat"))
    ran = report["workload"]["ran"] - shells
    return [f"{count:,} {kind}", f"{count / crowd['seconds']:,.0f}",
            f"{int(usage.split()[1]) / 1e6:.3f}", f"{ran * report['seconds']:.3f}",
            f"{report['workload']['other'] / ran:.0%}", peak_mib(guest)]


def measure_crowds() -> Table:
    """The guest's clock counts instructions, so the rates do not depend on the host."""
    table = Table("A crowd as the workload (emulated, at an instruction a nanosecond)",
                  ["a second", "cpu.stat's s", "our s", "unnamed", "peak MiB"])
    with Guest(cpu="no-msr", smp="1", cmdline="idle=poll spectre_v2=off",
               qemu_args=[*ICOUNT, "-m", "4G"]) as guest:
        guest.run("mount -t cgroup2 none /sys/fs/cgroup; cd /proc/sys/kernel; "
                  "echo 200000 >pid_max; echo 200000 >threads-max")
        table.rows = [_crowd_row(guest, kind, count)
                      for kind in ("threads", "forks") for count in (5000, 50000)]
    return table
