# SPDX-License-Identifier: GPL-2.0-only
"""export, on the machine that runs the tests; and the rules that come with it."""

import os
import re
import subprocess
import time

import pytest

from monitoring import CONTRIB, promtool, read_metrics
from rig import PROJECT
from trees import TOOL, run

CPU = max(os.sched_getaffinity(0))
MEASURED = "specctrl_measured_seconds_total"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "specctrl.prom"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def exporter(path):
    with subprocess.Popen([TOOL, "export", "--prometheus", path, "-i", "0.02"],
                          stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(path.exists)
            yield process
        finally:
            process.kill()


@pytest.mark.network
def test_the_rules_pass_their_tests():
    promtool("check", "rules", CONTRIB / "specctrl.rules.yml")
    promtool("test", "rules", CONTRIB / "specctrl.rules.test.yml")


@pytest.mark.network
def test_the_file_is_valid_readable_and_alone(path):
    result = run("export", "--prometheus", path, "-i", "0.1", "-n", "3", "-c", str(CPU),
                 "--per-cpu", umask=0o77)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert list(path.parent.iterdir()) == [path] and path.stat().st_mode & 0o777 == 0o644
    promtool("check", "metrics", text=path.read_text())

    metrics = read_metrics(path.read_text())
    assert metrics[MEASURED] == metrics[f'specctrl_cpu_measured_seconds_total{{cpu="{CPU}"}}']
    assert metrics[MEASURED] > 0.29
    assert abs(metrics["specctrl_last_success_timestamp_seconds"] - path.stat().st_mtime) < 10

    manual = (PROJECT / "Documentation/reference/service.rst").read_text()
    for series in metrics:
        assert re.match(r"specctrl_(?:cpu_)?(\w+)", series)[1] in manual


def test_a_reader_sees_whole_files_whose_counters_rise(path, exporter):
    seen = []
    while len(set(seen)) < 10:
        metrics = read_metrics(path.read_text())
        assert "specctrl_last_success_timestamp_seconds" in metrics and exporter.poll() is None
        seen.append(metrics[MEASURED])
    assert seen == sorted(seen) and not any("cpu=" in series for series in metrics)

    with path.open() as held:
        wait_until(lambda: os.fstat(held.fileno()).st_nlink == 0)
    exporter.terminate()
    assert exporter.wait(60) == 0 and list(path.parent.iterdir()) == [path]


def test_it_outlives_a_time_in_which_it_cannot_write(path, exporter):
    away = path.parent.with_suffix(".away")
    path.parent.rename(away)
    assert "which stays as it was: No such file" in exporter.stderr.readline()
    before = read_metrics((away / path.name).read_text())[MEASURED]
    path.parent.mkdir()
    wait_until(path.exists)
    assert read_metrics(path.read_text())[MEASURED] > before


def test_mistakes_are_told_before_the_first_interval(path):
    os.mkfifo(path)
    for arguments, status, words in [
            ([], 64, "needs --prometheus FILE"),
            (["--prometheus", path], 64, "not a regular file"),
            (["--prometheus", path.parent], 64, "not a regular file"),
            (["--prometheus", path.parent / "absent/x.prom"], 71, "No such file")]:
        result = run("export", "-i", "1000", *arguments)
        assert result.returncode == status and words in result.stderr
    assert path.is_fifo()
