# SPDX-License-Identifier: GPL-2.0-only
"""Holding what the thread tracer reports to ftrace's log of the same window."""

import json
from collections import Counter
from typing import Optional

from pytest import approx

from ftrace import Activity, Times
from guest import Guest
from tool import Report, parse

POINTS = 0.02


def by_activity(parts: list[Report]) -> Counter[Activity]:
    shares: Counter[Activity] = Counter()
    for part in parts:
        kind = "idle" if part["kind"] == "poll" else part["kind"]
        shares[kind, part.get("tid", part.get("name"))] += part["share"]
    return shares


def thread_of(report: Report, tid: int) -> Report:
    threads: list[Report] = report["threads"]
    [thread] = [thread for thread in threads if thread["tid"] == tid]
    return thread


def record(guest: Guest, options: str,
           command: Optional[str] = None) -> tuple[Report, float, float]:
    """The report of one interval, and the moments at which that began and ended."""
    length = f"-i 60 -- {command}" if command else "-n 1"
    result = guest.run(f"specctrl-top record --force -o /run/share/run --json {options} {length}")
    lines = map(json.loads, (guest.share / "run").read_text().splitlines())
    start, end = [line["sample"]["time_ns"] / 1e9 for line in lines if "sample" in line]
    return parse(result.err if command else result.out), start, end


def assert_as_logged(thread: Report, truth: Times) -> None:
    assert (thread["ran"], thread["waited"]) == approx((truth.ran, truth.waited), abs=POINTS)
    assert thread["longest_wait"] == approx(truth.longest_wait, abs=0.005)
    for key, whole in ("beside", "ran"), ("behind", "waited"):
        assert sum(part["share"] for part in thread[key]) == approx(thread[whole], abs=1e-4)
    for key in "beside", "behind", "interrupts":
        given, logged = by_activity(thread[key]), getattr(truth, key)
        for activity in {*given, *logged}:
            assert given[activity] == approx(logged[activity], abs=POINTS), (key, activity)
