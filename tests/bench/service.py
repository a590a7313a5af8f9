# SPDX-License-Identifier: GPL-2.0-only
"""What the service adds with everything on: instructions in the rig, and time for a real Redis."""

import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from bench import Table
from bench.instructions import IDLEKNEE
from bench.threads import ICOUNT, PINGPONG
from guest import Guest
from rig import BUILD, RigError
from trees import TOOL

# These are the events that the service's tracers follow on any machine.
EVENTS = ["sched:sched_switch", "sched:sched_wakeup", "sched:sched_wakeup_new",
          "sched:sched_migrate_task", "power:cpu_idle",
          *(f"{name}_{edge}" for edge in ("entry", "exit") for name in (
              "irq:irq_handler", "irq:softirq", "irq_vectors:local_timer", "irq_vectors:reschedule",
              "irq_vectors:call_function", "irq_vectors:call_function_single"))]
TRACEPOINTS = " ".join(event.split(":")[1] for event in EVENTS)
INSTANCE = "/sys/kernel/tracing/instances/specctrl-bench"
FLOOR = "empty BPF programs (the floor)"

# Each runs {command} under one tool, with its files in {tmp}.
ARMS = {
    "nothing": "{command}",
    FLOOR: f"{{emptybpf}} {TRACEPOINTS} -- {{command}}",
    "the service": "{tool} export --prometheus {tmp}/x.prom --flight {tmp}/flight -i {interval} & "
                   "until [ -e {tmp}/x.prom ]; do kill -0 $!; sleep 0.1; done; "
                   "kill -{pause} $!; {command}; kill -CONT $!; kill $!; wait; rm {tmp}/x.prom",
    "ftrace": f"mkdir {INSTANCE}; trap 'rmdir {INSTANCE}' EXIT; "
              f"echo {' '.join(EVENTS)} >{INSTANCE}/set_event; {{command}}",
    "perf sched record": "perf sched record -q --no-buildid -o {tmp}/perf.data -- {command}",
}

ROUNDS = 20
REDIS = ("taskset -c 1 redis-server --port 0 --save '' --unixsocket {tmp}/redis --dir {tmp} "
         ">/dev/null & trap 'kill $!' EXIT; "
         "until [ -S {tmp}/redis ]; do kill -0 $!; sleep 0.1; done; echo ready; read -r _")
# The client's CPU, the number of clients, and of requests. One request at a time is the worst case:
# each takes two switches on one CPU, or has two CPUs sleep and wake.
LOADS = {"1 client on its CPU": (1, 1, 25000), "1 on another": (0, 1, 5000),
         "50 on another": (0, 50, 30000)}


def _count(guest: Guest, arm: str, command: str, key: str) -> int:
    """The service is stopped meanwhile, so that its timer is no part of the count."""
    out = guest.run("set -e; " + ARMS[arm].format(
        command=command, tool="specctrl-top", emptybpf="emptybpf", tmp="/tmp", interval=0.1,
        pause="STOP"), timeout=600).out
    return int(json.loads(out[out.index("{"):out.rindex("}") + 1])[key])


def measure_instructions() -> Table:
    table = Table("Instructions added, with the sibling online (emulated)",
                  ["a timed sleep", "a switch and wake-up"])
    # The sibling must halt, as the count is of the whole guest.
    with Guest(cpu="no-msr", smp="2,threads=2", cmdline="idle=halt spectre_v2=off",
               qemu_args=ICOUNT) as guest:
        sleeps = {arm: _count(guest, arm, IDLEKNEE, "path") for arm in ARMS}
        switches = {arm: _count(guest, arm, PINGPONG, "switch") for arm in ARMS}
    table.rows = [[arm, *(f"{counts[arm] - counts['nothing']:,}" for counts in (sleeps, switches))]
                  for arm in ARMS if arm != "nothing"]
    return table


def _rates(arm: str, folder: str) -> list[float]:
    """Requests a second, for each load. Only this command sees tracefs mounted."""
    Path(folder, "load").write_text("".join(
        f"taskset -c {cpu} redis-benchmark -s {folder}/redis -t get --csv -c {clients} -n {count}\n"
        for cpu, clients, count in LOADS.values()))
    script = ARMS[arm].format(command=f"sh {folder}/load", tool=TOOL, tmp=folder, interval=1,
                              emptybpf=BUILD / "rig/emptybpf", pause="CONT")
    result = subprocess.run(
        ["unshare", "-m", "bash", "-ec", f"mount -t tracefs none /sys/kernel/tracing; {script}"],
        capture_output=True, text=True)
    if result.returncode:
        raise RigError(f"{arm} failed, and takes root and tracefs: {result.stderr}")
    return [float(line.split('"')[3]) for line in result.stdout.splitlines()
            if line.startswith('"GET"')]


def _slowdown(rates: list[float], bare: list[float]) -> str:
    """Each round is set against the same round's bare run: the median, and the quartiles."""
    low, median, high = statistics.quantiles(
        [100 * (without / rate - 1) for rate, without in zip(rates, bare)])
    return f"{median:.1f}% ({low:.1f} to {high:.1f})"


def measure_redis() -> Table:
    table = Table(f"The time that a Redis GET takes longer, on this machine, in {ROUNDS} rounds",
                  list(LOADS))
    arms = [*ARMS, "nothing, again"]
    rounds: dict[str, list[list[float]]] = {arm: [] for arm in arms}
    with tempfile.TemporaryDirectory(prefix="specctrl-bench-") as folder, \
            subprocess.Popen(["bash", "-ec", REDIS.format(tmp=folder)], stdin=subprocess.PIPE,
                             stdout=subprocess.PIPE) as redis:
        assert redis.stdout and redis.stdout.readline()
        for turn in range(ROUNDS):
            for arm in arms[turn % len(arms):] + arms[:turn % len(arms)]:
                rounds[arm].append(_rates(arm.removesuffix(", again"), folder))
    columns = {arm: [list(rates) for rates in zip(*rounds[arm])] for arm in arms}
    table.rows = [["requests a second with nothing",
                   *(f"{statistics.median(rates):,.0f}" for rates in columns["nothing"])]]
    table.rows += [[arm, *map(_slowdown, columns[arm], columns["nothing"])] for arm in arms[1:]]
    return table
