# SPDX-License-Identifier: GPL-2.0-only
"""record --compact and export --flight, on the machine that runs the tests."""

import gzip
import json
import os
import resource
import struct
import subprocess
import time
from pathlib import Path

import pytest

from trees import TOOL, run

HEAD = 12


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Seventy intervals, and so two key frames: the file, and what the run printed."""
    path = tmp_path_factory.mktemp("compact") / "run"
    live = run("record", "--compact", "-o", path, "-i", "0.01", "-n", "70", "--json", "--threads")
    assert live.returncode == 0
    return path.read_bytes(), live.stdout.splitlines()


def frame_starts(data):
    """By the manual's layout. The last is the end of the file."""
    starts = [data.index(b"\n") + 1]
    while starts[-1] < len(data):
        starts.append(starts[-1] + HEAD + struct.unpack_from("<I", data, starts[-1] + 4)[0])
    return starts


@pytest.fixture
def replay(tmp_path):
    def of(data):
        (tmp_path / "copy").write_bytes(data)
        result = run("replay", "--json", tmp_path / "copy")
        return result.returncode, result.stdout.splitlines(), result.stderr
    return of


def test_a_replay_prints_what_the_run_printed(recorded, replay):
    data, printed = recorded
    assert json.loads(data.split(b"\n")[0])["format"] == 2 and len(frame_starts(data)) == 72
    assert replay(data) == replay(gzip.compress(data)) == (0, printed, "")
    piped = subprocess.run([TOOL, "replay", "--json", "-"], input=data, capture_output=True)
    assert piped.stdout.decode().splitlines() == printed


@pytest.mark.parametrize("into", [1, HEAD - 1, HEAD, HEAD + 20])
@pytest.mark.parametrize("padding", [b"", b"\0" * 40000], ids=["kill", "power-cut"])
def test_a_cut_loses_only_the_last_sample(recorded, replay, into, padding):
    data, printed = recorded
    status, lines, error = replay(data[:frame_starts(data)[66] + into] + padding)
    assert (status, lines) == (0, printed[:65]) and "frame 67: cut short" in error


@pytest.mark.parametrize("into", [0, 5, 9, HEAD, HEAD + 40])
def test_a_changed_byte_is_noticed(recorded, replay, into):
    data, printed = recorded
    damaged = bytearray(data)
    damaged[frame_starts(data)[10] + into] ^= 0x10
    status, lines, error = replay(damaged)
    assert (status, lines) == (os.EX_DATAERR, printed[:9]) and "frame 11: damaged" in error


def test_frames_need_their_key_frame(recorded, replay):
    data, _ = recorded
    starts = frame_starts(data)
    assert "no key frame" in replay(data[:starts[0]] + data[starts[1]:])[2]


def test_a_full_disk_keeps_what_was_written(tmp_path):
    path = tmp_path / "run"
    result = run("record", "--compact", "-o", path, "-i", "0.01", restore_signals=False,
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)))
    assert result.returncode == os.EX_OSERR
    whole = sum(start <= 8000 for start in frame_starts(path.read_bytes() + b"\xff" * HEAD)) - 1
    assert len(run("replay", "--json", path).stdout.splitlines()) == whole - 1 > 1


def test_the_format_reads_as_it_always_did():
    """In the emulator a loop ran on CPU 2 beside C1, and then CPU 3 went offline on Linux 6.12."""
    result = run("replay", "--json", Path(__file__).parent / "data/format-2")
    first, *_, last = map(json.loads, result.stdout.splitlines())
    assert first["cpus"][2]["exposed"] > 0.95 and first["cpus"][2]["thread"] == "duty"
    assert (last["cpus"][2]["exposed"], last["cpus"][3]["online"]) == (0, False)


def export(folder, *more, **options):
    return run("export", "--prometheus", folder / "x.prom", "--flight", folder / "flight",
               "-i", "0.01", *more, **options)


def test_a_flight_recording_keeps_the_latest_within_its_size(tmp_path):
    start = time.time()
    result = export(tmp_path, "-n", "200", "--flight-size", "16 KiB",
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (16384, 16384)))
    assert (result.returncode, result.stderr) == (0, "")
    assert sorted(os.listdir(tmp_path)) == ["flight", "x.prom"]
    assert 7 * 1024 < (tmp_path / "flight").stat().st_size <= 16 * 1024
    lines = run("replay", "--json", tmp_path / "flight").stdout.splitlines()
    reports = list(map(json.loads, lines))
    assert 5 < len(reports) < 200 and reports[0]["time"] > start + 0.5
    ended = (tmp_path / "x.prom").read_text().split("\nspecctrl_last_success_timestamp_seconds ")[1]
    assert reports[-1]["time"] == pytest.approx(float(ended.split()[0]), abs=0.002)


def test_a_restart_keeps_the_last_flight_and_no_other_file_is_replaced(tmp_path):
    export(tmp_path, "-n", "2")
    first = (tmp_path / "flight").read_bytes()
    assert export(tmp_path, "-n", "2").returncode == 0
    assert (tmp_path / "flight.old").read_bytes() == first

    (tmp_path / "flight").write_text("evidence")
    assert "not a compact recording" in export(tmp_path, "-n", "2").stderr
    assert (tmp_path / "flight").read_text() == "evidence"


@pytest.mark.parametrize("size", ["0", "15K", "1x", "-5M", "2T", "nan", ""])
def test_a_size_that_is_none(tmp_path, size):
    result = export(tmp_path, "--flight-size", size)
    assert result.returncode == os.EX_USAGE and "from 16K to 1T" in result.stderr
