# SPDX-License-Identifier: GPL-2.0-only
"""The values of options, as people type them."""

import json
import os
import subprocess

import pytest

from recordings import Recording
from trees import run


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """It has no SMT, so a report shows the CPUs of -c and no others."""
    return Recording(cpus=40, threads=1).run(1).write(tmp_path_factory.mktemp("values") / "run")


def chosen(recording, *options):
    result = run("replay", "--json", recording, *options)
    assert result.returncode == 0, result.stderr
    return [cpu["cpu"] for cpu in json.loads(result.stdout)["cpus"]], result.stderr


@pytest.mark.parametrize("text, cpus", [
    ("2, 3", [2, 3]), (" 2 3\r\n", [2, 3]), ("2 - 4,", [2, 3, 4]), ("0", [0]), ("10", [10]),
    ("0-7:2/4", [0, 1, 4, 5]), ("1-10:1/3,39", [1, 4, 7, 10, 39]), ("1-7:2", [1, 3, 5, 7]),
    ("all", list(range(40))), ("ALL", list(range(40))),
    ("0x0c", [2, 3]), ("0X0C ", [2, 3]), ("0x00000001,00000010", [4, 32]),
])
def test_cpus(recording, text, cpus):
    assert chosen(recording, "-c", text) == (cpus, "")


def test_cpus_unite(recording):
    assert chosen(recording, "-c", "2", "-c", "0x10")[0] == [2, 4]
    assert chosen(recording, "-c", "all", "-c", "2")[0] == list(range(40))


def test_a_list_that_looks_like_a_mask_stays_a_list_with_a_warning(recording):
    cpus, warning = chosen(recording, "-c", "00000010")
    assert cpus == [10] and "CPU 10;" in warning and "0x00000010" in warning


@pytest.mark.parametrize("text, ns", [
    ("500ms", 5 * 10**8), ("1m", 60 * 10**9), ("1.5 min", 90 * 10**9), ("24h", 86400 * 10**9),
    ("10ms", 10**7), ("10000us", 10**7), (" 2s ", 2 * 10**9), (".25", 25 * 10**7),
])
def test_intervals(tmp_path, text, ns):
    assert run("record", "-o", tmp_path / "run", "-i", text, "--", "true").returncode == 0
    header = json.loads((tmp_path / "run").read_text().splitlines()[0])
    assert header["specctrl"]["interval_ns"] == ns


@pytest.mark.parametrize("option, text, words", [
    ("-i", "0,5", "a decimal point"), ("--threshold", "2,5", "a decimal point"),
    ("-i", "9ms", "from 0.01"), ("-i", "25h", "to 86400"), ("-i", "1x", "500ms or 1m"),
    ("-c", "0000000c", "0x before it"), ("-c", "f0", "0x before it"), ("-c", "0x0", "a list"),
    ("-c", "0x", "a list"), ("-c", "0-7:4/2", "a list"), ("-c", "0-7:0", "a list"),
    ("-c", "0-7:1/", "a list"), ("-c", "2-", "a list"), ("-c", ",", "a list"),
    ("-c", "2.5", "a list"), ("-c", "0-" + "9" * 30, "CPUs that exist"),
    ("-p", "", "found none"), ("-p", "1 x", "a process id"), ("-p", "1-3", "a process id"),
    ("--tid", "0", "a thread id"), ("--comm", "", "the name"), ("--cgroup", "", "the path"),
])
def test_a_refusal_names_the_cause(option, text, words):
    result = run("check", option, text)
    assert result.returncode == 64 and words in result.stderr


def test_housekeeping_on_all_cpus():
    assert run("-H", "all", "-n", "1", "-i", "10ms").returncode == 0


@pytest.mark.parametrize("form", ["{} {}", "{}\n{}\n", "{},{}", "{}|{}", "{}|-p|{}"])
def test_every_pid_is_used(form):
    """A bar parts the words. Each process is pinned to a CPU, and both CPUs must be judged."""
    cpus = sorted(os.sched_getaffinity(0))[:2]
    if len(cpus) < 2:
        pytest.skip("it takes two CPUs")
    with (subprocess.Popen("cat", stdin=subprocess.PIPE) as first,
          subprocess.Popen("cat", stdin=subprocess.PIPE) as second):
        for process, cpu in zip((first, second), cpus):
            os.sched_setaffinity(process.pid, {cpu})
        result = run("check", "-p", *form.format(first.pid, second.pid).split("|"), "--json",
                     "-i", "10ms")
        assert set(cpus) <= {cpu["cpu"] for cpu in json.loads(result.stdout)["cpus"]}
        gone = run("check", "-p", *form.format(first.pid, 2**31 - 1).split("|"))
        assert gone.returncode == 64 and "2147483647" in gone.stderr


@pytest.mark.parametrize("selector", ["--tid=1", "--comm=x", "--cgroup=/", "--threads"])
def test_a_saved_machine_has_no_workload(tmp_path, selector):
    (tmp_path / "proc/self").mkdir(parents=True)
    for command, words in ("check", "a workload needs a running machine"), ("record", "only check"):
        result = run(command, "--root", tmp_path, "-o", tmp_path / "out", selector)
        assert result.returncode == 64 and words in result.stderr
