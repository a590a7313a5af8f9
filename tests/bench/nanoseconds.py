# SPDX-License-Identifier: GPL-2.0-only
"""The tracer's time for one event on this machine's own kernel, by BPF's run-time statistics."""

import ctypes
import os
import re
import subprocess
import time
from pathlib import Path
from typing import Callable

from bench import Table
from rig import RigError
from trees import TOOL

BPF_STATS_RUN_TIME = 0
SECONDS = 5
NAP = 0.0001
CALLS = 50000
FEWEST_EVENTS = 1000
ENTRY, EXIT = 2, 0xffffffff

libbpf = ctypes.CDLL("libbpf.so.1")


class TestRun(ctypes.Structure):
    """The start of libbpf's struct bpf_test_run_opts."""

    _fields_ = [("sz", ctypes.c_size_t), ("data", ctypes.c_uint64 * 3),
                ("ctx_in", ctypes.c_void_p), ("ctx_out", ctypes.c_void_p),
                ("ctx_size_in", ctypes.c_uint32), ("ctx_size_out", ctypes.c_uint32)]


def _open_tracer(pid: int) -> int:
    for info in Path(f"/proc/{pid}/fdinfo").iterdir():
        if match := re.search(r"prog_id:\s*(\d+)\ntp_name:\s*cpu_idle", info.read_text()):
            return int(libbpf.bpf_prog_get_fd_by_id(int(match[1])))
    raise RigError("this kernel did not load the tracer; SPECCTRL_DEBUG=1 specctrl-top shows why")


def _totals(program: int) -> tuple[int, int]:
    info = Path(f"/proc/self/fdinfo/{program}").read_text()
    ns, events = re.findall(r"run_(?:time_ns|cnt):\s*(\d+)", info)
    return int(ns), int(events)


def _nap(program: int) -> None:
    end = time.monotonic() + SECONDS
    while time.monotonic() < end:
        time.sleep(NAP)


def _call(program: int) -> None:
    event = (ctypes.c_uint64 * 2)(0, min(os.sched_getaffinity(0)))
    run = TestRun(sz=ctypes.sizeof(TestRun), ctx_in=ctypes.addressof(event),
                  ctx_size_in=ctypes.sizeof(event))
    for event[0] in [ENTRY, EXIT] * CALLS:
        if error := libbpf.bpf_prog_test_run_opts(program, ctypes.byref(run)):
            raise RigError(f"cannot call the tracer: {os.strerror(-error)}")


def _row(title: str, program: int, cause_events: Callable[[int], None]) -> list[str]:
    before = _totals(program)
    cause_events(program)
    ns, events = (now - then for now, then in zip(_totals(program), before))
    return [title, f"{events:,}", f"{ns / events:.0f}" if events >= FEWEST_EVENTS else "too few"]


def _rows() -> list[list[str]]:
    # cat answers once the tracer is attached, and ends when its input does.
    with subprocess.Popen([TOOL, "-i", "3600", "-o", os.devnull, "--", "cat"], bufsize=0,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as tool:
        assert tool.stdin and tool.stdout
        tool.stdin.write(b"\n")
        tool.stdout.readline()
        program = _open_tracer(tool.pid)
        try:
            return [_row("idle events", program, _nap), _row("called in a loop", program, _call)]
        finally:
            os.close(program)


def measure() -> Table:
    title = f"The tracer on this machine's Linux {os.uname().release}"
    # The statistics are kept only while this descriptor is open.
    statistics = libbpf.bpf_enable_stats(BPF_STATS_RUN_TIME)
    if statistics < 0:
        return Table(f"{title}: not measured ({os.strerror(-statistics)}); it takes root", [])
    try:
        return Table(title, ["events", "ns an event"], _rows())
    finally:
        os.close(statistics)
