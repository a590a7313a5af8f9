# SPDX-License-Identifier: GPL-2.0-only
"""The service's memory over a long run, while the threads that it follows come and go."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench import Table
from trees import TOOL

INTERVALS = 100_000
INTERVAL = 0.01
PERCENTS = (1, 10, 25, 50, 75, 99)
# The tracers' tables are allocated whole at the start, and count in RssFile as they are first read.
FIELDS = ("RssAnon", "RssFile")

# A new thread in each interval, and a new process in each tenth.
CHURN = f"""
import itertools, subprocess, threading, time
for turn in itertools.count():
    threading.Thread(target=time.sleep, args=({3 * INTERVAL},)).start()
    if not turn % 10:
        subprocess.run(["true"])
    time.sleep({INTERVAL})
"""


def measure() -> Table:
    readings = []
    table = Table(f"export --flight over {INTERVALS:,} intervals, on this machine",
                  [*(f"{field}, MiB" for field in FIELDS), "descriptors"])
    with tempfile.TemporaryDirectory(prefix="specctrl-bench-") as name, \
            subprocess.Popen([sys.executable, "-c", CHURN]) as churn, \
            subprocess.Popen([TOOL, "export", "--prometheus", f"{name}/x.prom", "--flight",
                              f"{name}/flight", "--flight-size", "16M", "-i", str(INTERVAL),
                              "-n", str(INTERVALS)]) as service:
        try:
            while service.poll() is None:
                status = Path(f"/proc/{service.pid}/status").read_text()
                kib = dict(re.findall(r"^(Rss\w+):\s*(\d+)", status, re.M))
                if kib:
                    readings.append([*(f"{int(kib[field]) / 1024:.1f}" for field in FIELDS),
                                     str(len(os.listdir(f"/proc/{service.pid}/fd")))])
                time.sleep(1)
        finally:
            churn.kill()
            service.kill()
    assert service.returncode == 0
    table.rows = [[f"after {percent}%", *readings[(len(readings) - 1) * percent // 100]]
                  for percent in PERCENTS]
    return table
