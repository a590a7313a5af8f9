# SPDX-License-Identifier: GPL-2.0-only
"""Composed runs of each kind that a page can show, and Debian's Chromium to show them in."""

import os
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Callable, Iterator, Union

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from recordings import Load, Recording
from sleeps import POLLED, beside_a_light_sleeper, with_sleeps
from stalls import three_stalls
from trees import machine, run, without, write
from workloads import C1, C6, GZIP, WORKER, compose, placed, placements, thread

Arguments = list[Union[str, Path]]

DPDK = Load(busy=1, comm="l2fwd")
NIC = {"kind": "irq", "name": "eth0-rx-3", "irq": 41}
SCRIPT = thread(66, "<script>", cgroup="/a\"b'c&d/<img src=x>")
PROFILE = "\"><b id='x'>&amp;"
HELD = {"limit_us": 3, "holders": "tuned (pid 700)", "pids": "700"}


def affected() -> Recording:
    """Twenty minutes, in which tuned keeps the CPUs out of C6 for the last seven."""
    recording = Recording(cpus=8, seconds=10)
    recording.run(78, {2: DPDK, 4: Load(0.6, "C6", comm="postgres", pid=950),
                       5: Load(0.3, "C6", comm="postgres", pid=951)}, Load(0.02, "C6"))
    recording.machine["dma"] = {**HELD, "tuned_profile": "latency-performance", "tuned_limit_us": 3}
    return recording.run(42, {2: DPDK, 4: Load(0.6, comm="postgres", pid=950),
                              5: Load(0.3, comm="postgres", pid=951)}, Load(0.02))


def healthy() -> Recording:
    return Recording(cpus=8).run(30, {2: DPDK}, Load(0.02, "C6"))


def large(intervals: int = 10, seconds: float = 1, cpus: int = 576) -> Recording:
    loads = {cpu: Load(busy=0.6, state="C6", comm="postgres") for cpu in range(128, 320)}
    loads |= {cpu: DPDK for cpu in range(392, 416, 2)}
    loads |= {cpu: Load() for cpu in range(385, 512, 2)}
    return Recording(cpus=cpus, seconds=seconds).run(intervals, loads, Load(state="C6"))


def crowded() -> Recording:
    rows = [(WORKER, 2, "beside", GZIP, 0.74), (WORKER, 2, "beside", NIC, 0.17),
            (WORKER, 2, "beside", C6, 0.09)]
    return compose({2: Load(1), 3: Load(0.91, "C6")}, rows, cpus=8, mode="eibrs", max_cstate=None,
                   intervals=5, workload=placements(placed(WORKER, "2"), placed(GZIP, "3")))


def odd_names() -> Recording:
    dma = {**HELD, "tuned_profile": PROFILE, "tuned_limit_us": 3}
    return compose({2: Load(1, comm="<script>")}, [(SCRIPT, 2, "beside", C1, 1)], {"dma": dma},
                   max_cstate=None)


def check(make: Callable[[], Recording]) -> Callable[[Path], Arguments]:
    return lambda folder: ["check", make().write(folder / "run")]


def diff(before: Callable[[], Recording],
         after: Callable[[], Recording]) -> Callable[[Path], Arguments]:
    return lambda folder: ["diff", before().write(folder / "a"), after().write(folder / "b")]


def alone() -> Recording:
    return compose({2: Load(1), 3: Load(state="C6")}, [(WORKER, 2, "beside", C6, 1)], cpus=8,
                   mode="eibrs", max_cstate=None)


PAGES: dict[str, Callable[[Path], Arguments]] = {
    "affected": check(affected),
    "healthy": check(healthy),
    "unknown": lambda folder: ["check", "--root", write(folder / "root",
                                                        without(machine(), "spectre_v2"))],
    "large": check(large),
    "crowded": check(crowded),
    "stalls": check(three_stalls),
    "odd-names": check(odd_names),
    "sleeps": check(lambda: with_sleeps(beside_a_light_sleeper(3), POLLED)),
    "diff": diff(affected, healthy),
    "diff-workload": diff(crowded, alone),
}


def write_page(arguments: Arguments, path: Path, zone: str = "UTC") -> Path:
    result = run(*arguments, "--html", "-o", path, env={**os.environ, "TZ": zone})
    assert result.returncode <= 3 and not result.stderr, result.stderr
    return path


@contextmanager
def chromium() -> Iterator[Any]:
    """It can resolve no name, so that neither it nor a faulty page reaches the network."""
    options: Any = webdriver.ChromeOptions()
    for argument in ("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                     "--disable-background-networking", "--no-proxy-server", "--hide-scrollbars",
                     "--host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    browser = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
    try:
        yield browser
    finally:
        browser.quit()


def show(browser: Any, path: Path, width: int = 1000, height: int = 800, scheme: str = "light",
         media: str = "screen") -> None:
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
        "media": media, "features": [{"name": "prefers-color-scheme", "value": scheme}]})
    browser.get(path.as_uri())
