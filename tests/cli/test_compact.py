# SPDX-License-Identifier: GPL-2.0-only
"""record --compact, on the machine that runs the tests."""

import gzip
import json
import os
import resource
import subprocess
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
        starts.append(starts[-1] + HEAD + int.from_bytes(data[starts[-1] + 4:][:4], "little"))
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
    assert json.loads(data.split(b"\n")[0])["format"] == 3 and len(frame_starts(data)) == 72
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
def test_a_flipped_bit_costs_only_the_frames_up_to_the_next_key(recorded, replay, into):
    data, printed = recorded
    damaged = bytearray(data)
    damaged[frame_starts(data)[10] + into] ^= 0x10
    status, lines, error = replay(damaged)
    assert (status, lines) == (os.EX_DATAERR, printed[:9] + printed[64:])
    assert "frame 11: damaged; 54 frames up to frame 64" in error and "has a gap" in error
    piped = subprocess.run([TOOL, "replay", "--json", "-"], input=damaged, capture_output=True)
    assert piped.stdout.decode().splitlines() == lines


def test_frames_need_all_those_since_their_key_frame(recorded, replay):
    data, printed = recorded
    starts = frame_starts(data)
    assert replay(data[:starts[0]] + data[starts[1]:])[:2] == (os.EX_DATAERR, printed[64:])
    assert replay(data[:starts[5]] + data[starts[6]:])[:2] == (os.EX_DATAERR,
                                                               printed[:4] + printed[64:])


def test_no_bit_of_the_header_changes_a_report(recorded, replay):
    data, printed = recorded
    for at in range(data.index(b"\n") + 1):
        damaged = bytearray(data[:frame_starts(data)[3]])
        damaged[at] ^= 1 << at % 3
        assert replay(damaged)[:2] == (0, printed[:2]), at


def test_the_released_format_is_read_past_damage_too(replay):
    """Its third frame is a key frame, as a CPU went offline."""
    data = bytearray((Path(__file__).parent / "data/format-2").read_bytes())
    whole = replay(data)[1]
    data[frame_starts(data)[1] + HEAD + 30] ^= 1
    status, lines, _ = replay(data)
    assert status == os.EX_DATAERR and lines and lines == whole[-len(lines):]


def test_a_full_disk_keeps_what_was_written(tmp_path):
    path = tmp_path / "run"
    result = run("record", "--compact", "-o", path, "-i", "0.01", restore_signals=False,
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)))
    assert result.returncode == os.EX_OSERR
    whole = sum(start <= 8000 for start in frame_starts(path.read_bytes())) - 1
    assert len(run("replay", "--json", path).stdout.splitlines()) == whole - 1 > 1


def test_the_format_reads_as_it_always_did():
    """In the emulator a loop ran on CPU 2 beside C1, and then CPU 3 went offline on Linux 6.12."""
    result = run("replay", "--json", Path(__file__).parent / "data/format-2")
    first, *_, last = map(json.loads, result.stdout.splitlines())
    assert first["cpus"][2]["exposed"] > 0.95 and first["cpus"][2]["thread"] == "duty"
    assert (last["cpus"][2]["exposed"], last["cpus"][3]["online"]) == (0, False)


def test_so_does_format_3():
    """It is a cut of the release's recording of threads."""
    data = Path(__file__).parent / "data"
    assert run("replay", "--json", data / "format-3").stdout == run(
        "replay", "--json", data / "0.1.0/threads.compact").stdout != ""
