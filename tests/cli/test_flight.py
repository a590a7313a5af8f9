# SPDX-License-Identifier: GPL-2.0-only
"""export --flight, on the machine that runs the tests."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from pytest import approx

from monitoring import promtool, read_metrics
from test_export import wait_until
from trees import TOOL, run

RELEASED = Path(__file__).parent / "data/format-2"


@pytest.fixture
def flight(tmp_path):
    (tmp_path / "kept").mkdir()
    return tmp_path / "kept/flight"


def arguments(flight, *more):
    return ["export", "--prometheus", flight.parents[1] / "x.prom", "--flight", flight,
            "-i", "0.01", "--no-threads", *more]


def export(flight, count, *more, **options):
    return run(*arguments(flight, "-n", str(count), *more), **options)


def health(flight):
    path = flight.parents[1] / "x.prom"
    return {name.removeprefix("specctrl_flight_"): value
            for name, value in read_metrics(path.read_text() if path.exists() else "").items()}


def wait_for_samples(flight, count):
    for _ in range(count):
        last = health(flight).get("newest_timestamp_seconds")
        wait_until(lambda: health(flight).get("newest_timestamp_seconds") != last)


@contextmanager
def exporter(flight, *more):
    with subprocess.Popen([TOOL, *arguments(flight, *more)], stderr=subprocess.PIPE,
                          text=True) as process:
        try:
            wait_for_samples(flight, 3)
            yield process
        finally:
            process.kill()


def times(path):
    return [json.loads(line)["time"] for line in run("replay", "--json", path).stdout.splitlines()]


def gaps(path):
    return [line.rpartition(": ")[2] for line in run("replay", "--json", path).stderr.splitlines()
            if "has a gap" in line]


def size(flight):
    return sum(path.stat().st_size for path in flight.parent.iterdir())


STOPPED, LOST = "the recorder was not running", "samples are missing, as after a full disk"


def test_it_keeps_the_newest_within_its_size_and_says_how_far_that_reaches(flight):
    with exporter(flight, "--flight-size", "16K") as process:
        first = health(flight)["oldest_timestamp_seconds"]
        wait_until(lambda: health(flight)["oldest_timestamp_seconds"] > first)
        wait_for_samples(flight, 30)
        process.terminate()
        assert (process.wait(60), process.stderr.read()) == (0, "")
    assert 11 * 1024 < size(flight) <= 16 * 1024
    report = json.loads(run("check", "--json", flight).stdout)
    assert report["from"] > first and not gaps(flight)
    assert report["time"] >= health(flight)["newest_timestamp_seconds"]
    assert report["time"] - report["from"] == approx(report["seconds"], abs=0.05)


def test_restarts_and_kills_lose_nothing(flight):
    export(flight, 3)
    kept = times(flight)
    for number in signal.SIGKILL, signal.SIGTERM, signal.SIGKILL:
        with exporter(flight) as process:
            process.send_signal(number)
            process.wait(60)
        assert times(flight)[:len(kept)] == kept != times(flight)
        kept = times(flight)
    assert export(flight, 2).stderr == ""
    assert gaps(flight) == [STOPPED] * 4
    report = json.loads(run("check", "--json", flight).stdout)
    assert (health(flight)["oldest_timestamp_seconds"], health(flight)["size_bytes"]) == (
        approx(report["from"], abs=0.002), size(flight))


def no_room(pid=0):
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (100, resource.RLIM_INFINITY))


def test_nor_do_starts_on_a_full_disk(flight):
    export(flight, 3)
    kept = times(flight)
    for _ in range(3):
        assert export(flight, 2, preexec_fn=no_room).returncode == os.EX_OSERR
    assert times(flight) == kept and len(os.listdir(flight.parent)) == 3


def test_it_resumes_after_a_full_disk_and_the_metrics_tell(flight):
    """The limit is on each file, and the metrics' is the smaller."""
    with exporter(flight) as process:
        wait_until(lambda: flight.stat().st_size > 20000)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE,
                         (flight.stat().st_size + 50, resource.RLIM_INFINITY))
        wait_until(lambda: health(flight)["lost_samples_total"] >= 5)
        assert health(flight)["recording"] == 0
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        resumed = time.time()
        wait_for_samples(flight, 3)
        process.terminate()
        assert process.wait(60) == 0
        failed, again = process.stderr.read().splitlines()
    assert "File too large" in failed and health(flight)["recording"] == 1
    assert f"again; {health(flight)['lost_samples_total']:.0f} samples were lost" in again
    assert gaps(flight) == [LOST] and times(flight)[-1] > resumed


def delete_all(flight):
    for name in os.listdir(flight.parent):
        os.unlink(flight.with_name(name))


@pytest.mark.parametrize("lose", [os.unlink, lambda path: os.truncate(path, 0), delete_all],
                         ids=["deleted", "emptied", "all"])
def test_a_file_that_vanishes_is_begun_anew(flight, lose):
    with exporter(flight) as process:
        process.send_signal(signal.SIGSTOP)
        wait_until(lambda: ") T " in Path(f"/proc/{process.pid}/stat").read_text())
        lose(flight)
        process.send_signal(signal.SIGCONT)
        wait_for_samples(flight, 4)
        assert "begins anew" in process.stderr.readline()
        assert health(flight)["vanished_total"] == 1 and times(flight)
        assert "another specctrl-top" in export(flight, 1).stderr


def test_a_second_exporter_is_refused(flight):
    with exporter(flight):
        inode = flight.stat().st_ino
        result = export(flight, 1)
        assert result.returncode == os.EX_OSERR and "another specctrl-top" in result.stderr
        assert flight.stat().st_ino == inode


@pytest.mark.parametrize("junk", [b"\0" * 60, b"XXXX", b"\n" * 30, b"\x1f\x8b"])
def test_a_damaged_header_costs_nothing(flight, junk):
    export(flight, 3)
    kept = times(flight)
    with flight.open("r+b") as file:
        file.write(junk)
    assert export(flight, 2).returncode == 0
    assert times(flight)[:3] == kept and len(times(flight)) == 5


def test_another_file_is_left_alone_and_the_metrics_go_on(flight):
    flight.write_text("evidence")
    result = export(flight, 2)
    assert result.returncode == os.EX_OSERR and "not a compact recording" in result.stderr
    assert flight.read_text() == "evidence"
    assert (health(flight)["recording"], health(flight)["lost_samples_total"]) == (0, 3)


def test_an_upgrade_keeps_both_runs_of_the_release(flight):
    for ending in "", ".old", ".next":
        shutil.copy(RELEASED, f"{flight}{ending}")
    export(flight, 2)
    assert times(flight)[:-2] == 2 * times(RELEASED) and gaps(flight) == [STOPPED] * 2
    assert sorted(os.listdir(flight.parent)) == ["flight", "flight.lock", "flight.part000001",
                                                 "flight.part000002"]


def test_a_part_that_is_too_large_stays_until_there_is_newer_history(flight):
    with exporter(flight):
        wait_until(lambda: flight.stat().st_size > 17000)
    kept = times(flight)
    export(flight, 3, "--flight-size", "16K")
    assert times(flight)[:-3] == kept


def test_a_cut_has_all_parts_and_a_copy_of_one_says_that_it_has_not(flight, tmp_path):
    for _ in range(3):
        export(flight, 2)
    assert run("cut", flight, "-o", tmp_path / "all").returncode == 0
    assert times(tmp_path / "all") == times(flight) and gaps(tmp_path / "all") == [STOPPED] * 2
    assert "only one part" in run("check", shutil.copy(flight, tmp_path)).stderr
    assert "only one part" not in run("check", tmp_path / "all").stderr


def test_it_records_all_threads_unless_told_otherwise(flight):
    run(*(word for word in arguments(flight, "-n", "2") if word != "--no-threads"))
    assert json.loads(run("check", "--json", flight, "--threads").stdout)["threads"]


@pytest.mark.network
def test_its_series_are_valid_and_its_path_is_fit_for_a_shell(flight):
    odd = flight.with_name('a "b"; c')
    export(odd, 1)
    text = (flight.parents[1] / "x.prom").read_text()
    promtool("check", "metrics", text=text)
    assert f"""specctrl_flight_info{{file="'{flight.parent}/a \\"b\\"; c'"}} 1\n""" in text


@pytest.mark.parametrize("value", ["0", "15K", "1x", "-5M", "2T", "nan", ""])
def test_a_size_that_is_none(flight, value):
    result = export(flight, 1, "--flight-size", value)
    assert result.returncode == os.EX_USAGE and "from 16K to 1T" in result.stderr


def test_a_recording_that_was_cut_out_is_not_taken_for_a_part(flight):
    """It would be renamed, and in time dropped."""
    run("record", "--compact", "-i", "0.01", "-n", "2", "-o", flight)
    before = flight.read_bytes()
    assert export(flight, 2).returncode == 71
    assert flight.read_bytes() == before and not list(flight.parent.glob("*.part*"))
