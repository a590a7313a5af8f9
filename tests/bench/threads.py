# SPDX-License-Identifier: GPL-2.0-only
"""What following a workload costs: instructions in the rig, and a crowd of threads here."""

import json
import subprocess
import tempfile
from pathlib import Path

from bench import Table
from guest import Guest
from rig import BUILD, RigError
from rig.machine import prepare

PINGPONG = "taskset -c 0 /opt/bin/pingpong"
# A stopped tool has no timer, and takes no turn on the one CPU.
STOPPED = f"sh -c 'kill -STOP $PPID; {PINGPONG}; kill -CONT $PPID'"
OURS = "specctrl-top -i 3600 -o /tmp/report"

ARMS = {
    "empty BPF programs (the floor)":
        f"emptybpf sched_switch sched_wakeup local_timer_entry local_timer_exit -- {PINGPONG}",
    "specctrl-top, no workload": f"{OURS} -- {STOPPED}",
    "threads of the workload": f"{OURS} --threads -- {STOPPED}",
    "other threads on a watched core": f"{OURS} --comm absent -- {STOPPED}",
    "CPU outside -c": f"{OURS} --threads -c 1 -- {STOPPED}",
}
CROWDS = ["threads 500", "threads 50000", "forks 500", "forks 50000"]


def measure_instructions() -> Table:
    table = Table("Instructions added by the thread tracer (emulated)",
                  ["switch and wake-up", "timer interrupt"])
    # CPU 1 never starts. It is there for -c to name, which leaves CPU 0 unwatched.
    with Guest(cpu="no-msr", smp="2,sockets=2", cmdline="maxcpus=1 idle=poll spectre_v2=off",
               qemu_args=["-icount", "shift=0,sleep=off"]) as guest:
        bare = json.loads(guest.run(PINGPONG).out)
        for title, command in ARMS.items():
            counts = json.loads(guest.run(command).out)
            table.rows.append([title, *(f"{counts[key] - bare[key]:,}"
                                        for key in ("switch", "interrupt"))])
    return table


def measure_crowds() -> Table:
    table = Table("A crowd of threads, on this machine",
                  ["a second", "scheduler's s", "our s", "unnamed", "peak MiB"])
    prepare("6.12")
    for crowd in CROWDS:
        with tempfile.TemporaryDirectory() as folder:
            peak, output = Path(folder, "peak"), Path(folder, "report")
            # The crowd is started by a shell that does not wait for it, so as not to count in the peak.
            command = f"({BUILD}/rig/crowd {crowd} &) | cat"
            result = subprocess.run(
                ["/usr/bin/time", "-f", "%M", "-o", peak, BUILD / "specctrl-top", "--json",
                 "--threads", "-o", output, "--", "sh", "-c", command], capture_output=True, text=True)
            if result.returncode or not result.stdout:
                raise RigError(f"crowd {crowd} failed: {result.stderr}")
            truth, report = json.loads(result.stdout), json.loads(output.read_text())
            workload = report["workload"]
            if workload["longest_wait"] is None:
                raise RigError("the thread tracer did not load; run as root")
            table.rows.append([
                crowd, f"{int(crowd.split()[1]) / truth['seconds']:,.0f}", f"{truth['used']:.2f}",
                f"{workload['ran'] * report['seconds']:.2f}",
                f"{workload['other'] / workload['ran']:.0%}",
                f"{int(peak.read_text().split()[-1]) / 1024:.0f}"])
    return table
