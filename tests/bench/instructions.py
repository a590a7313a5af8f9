# SPDX-License-Identifier: GPL-2.0-only
"""The instructions that a tool adds to one idle entry and exit, counted by idleknee."""

import json

from bench import Table
from bench.tools import TOOLS, watch
from guest import Guest

NO_TRACERS = ("nothing", "turbostat")
NEVER = 3600  # seconds to the first refresh
# A thread that has one CPU is cheaper to wake, so no tool may decide how many it has.
IDLEKNEE = "/usr/bin/taskset -c 0 /opt/bin/idleknee 1"
# A waiting tool's timer changes the work of queueing idleknee's own; a stopped tool has none.
# The others must run, to drain their buffers.
STOPPABLE = ("tracer", "unwatched", "both")
WHILE_STOPPED = f"sh -c 'kill -STOP $PPID; {IDLEKNEE}; kill -CONT $PPID'"


def _path(guest: Guest, tool: str) -> int:
    command = WHILE_STOPPED if tool in STOPPABLE else IDLEKNEE
    return int(json.loads(watch(guest, tool, NEVER, command))["path"])


def measure(tools: list[str]) -> Table:
    table = Table("Instructions added to an idle entry and exit (emulated)", ["instructions"])
    # CPU 1 never starts. It is there for -c to name, which leaves CPU 0 unwatched.
    with Guest(cpu="no-msr", smp="2,sockets=2", cmdline="maxcpus=1 idle=poll spectre_v2=off",
               qemu_args=["-icount", "shift=0,sleep=off"]) as guest:
        bare = _path(guest, "nothing")
        for tool in tools:
            if tool not in NO_TRACERS:
                table.rows.append([TOOLS[tool].title, f"{_path(guest, tool) - bare:,}"])
    return table
