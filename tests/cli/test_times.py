# SPDX-License-Identifier: GPL-2.0-only
"""--from and --to, for check, replay and cut. The figures follow by arithmetic."""

import json
import os
import re
import shlex
import subprocess
import time

import pytest

from recordings import SECOND, WALL_NS, Load, Recording
from tmux import Terminal
from trees import TOOL, run

START = WALL_NS // SECOND  # Tuesday, 2023-11-14 22:13:20 UTC
HOUR, DAY = 3600, 86400
HEALTHY = {2: Load(busy=1, comm="l2fwd"), 3: Load(state="C6")}
EXPOSED = {2: Load(busy=1, comm="l2fwd")}
BERLIN = "CET-1CEST,M3.5.0,M10.5.0/3"


def samples(recording):
    return [line["sample"] for line in recording.lines if "sample" in line]


def starting_at(start, recording, first=0):
    """Sets the clock, from one sample on."""
    later = samples(recording)[first:]
    step = start * SECOND - later[0]["wall_ns"]
    for sample in later:
        sample["wall_ns"] += step
    return recording


def tool(*arguments, zone="UTC", **options):
    return run(*arguments, env={**os.environ, "TZ": zone}, **options)


def judged(path, *arguments, **options):
    result = tool("check", "--json", path, *arguments, **options)
    assert result.stdout, result.stderr
    report = json.loads(result.stdout)
    return report["verdict"], report["from"], report["seconds"]


def choices(path, *arguments, **options):
    result = tool("check", path, *arguments, **options)
    assert (result.returncode, result.stdout) == (os.EX_USAGE, "")
    return [shlex.split(choice) for choice in
            re.split("; choose |round they are ", result.stderr)[1].split(", or ")]


MIDNIGHT = START + 6400  # Wednesday begins
INCIDENT = MIDNIGHT + 2 * DAY + 3 * HOUR


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    """From noon on Tuesday to noon on Friday, with an incident on Friday from 03:00 to 03:10."""
    recording = Recording(seconds=600).run(378, HEALTHY).run(1, EXPOSED).run(53, HEALTHY)
    return starting_at(MIDNIGHT - DAY // 2, recording).write(
        tmp_path_factory.mktemp("nights") / "nights")


def test_a_time_that_comes_each_night_is_refused_with_choices_that_work(nights):
    offered = choices(nights, "--from", "02:30", "--to", "03:30")
    assert [judged(nights, *choice) for choice in offered] == [
        (verdict, MIDNIGHT + night * DAY + 9000, HOUR)
        for night, verdict in enumerate(["clear", "clear", "affected"])]
    assert len(choices(nights, "--from", "02:30")) == len(choices(nights, "--to", "03:30")) == 3


@pytest.mark.parametrize("start, end, count", [
    ("03:30", "02:30", 3), ("2023-11-17 03:30", "2023-11-17 02:30", 1),
    ("2023-11-17 03:30", "02:30", 1), ("-1h", "-2h", 1), ("Nov 17 03:30", "1h", 1)])
def test_swapped_times_are_refused(nights, start, end, count):
    arguments = nights, "--from", start, "--to", end
    assert "--from must come before --to" in tool("check", *arguments).stderr
    assert len(choices(*arguments)) >= count


@pytest.mark.parametrize("start, end, zone", [
    ("Nov 17 03:00:00", "Nov 17 03:10:00", "UTC"), ("17 Nov 03:00", "03:10", "UTC"),
    ("Fri 03:00", "Friday 03:10", "UTC"), ("Fri 2023-11-17 04:00:00 CET", "04:10 CET", BERLIN),
    ("Nov 17, 2023 03:00 UTC", "03:10Z", BERLIN), ("-9h", "-8h50m", "UTC"),
    (str(INCIDENT * 1000), f"{INCIDENT + 600}000", "UTC"),
    ("2023-11-17 03:00:00.000.", "[2023-11-17 03:10:00.000]", "UTC"),
    # An instant chooses the interval that it lies in, whichever half that is.
    ("Nov 17 03:09:07.412", "03:09:07.515", "UTC"), ("Nov 17 03:00:07.412", "03:00:08", "UTC")])
def test_the_ways_to_name_the_incident(nights, start, end, zone):
    assert judged(nights, "--from", start, "--to", end, zone=zone) == ("affected", INCIDENT, 600)


def test_a_pipe_is_held_to_the_same(nights):
    assert judged("-", "--from", "-2h", input=nights.read_text()) == (
        "clear", INCIDENT + 7 * HOUR, 2 * HOUR)
    assert len(choices("-", "--from", "02:30", input=nights.read_text())) == 3


def test_yesterday_and_ago_go_by_the_present(tmp_path):
    """The zone makes it about noon, so that the day does not change under the test."""
    now = int(time.time())
    east = 12 - now % DAY // HOUR
    midnight = now - now % DAY - east * HOUR
    path = starting_at(midnight - 2 * DAY,
                       Recording(seconds=1800).run(116, HEALTHY)).write(tmp_path / "run")
    zone = f"LOC{-east}"
    assert judged(path, "--from", "yesterday 02:30", "--to", "03:30", zone=zone)[1:] == (
        midnight - DAY + 9000, HOUR)
    assert judged(path, "--from", "yesterday", "--to", "today", zone=zone)[1:] == (
        midnight - DAY, DAY)
    assert -1800 - 60 < judged(path, "--from", "5 hours ago", "--to", "now")[1] - (
        now - 5 * HOUR) <= 60


def test_the_hour_that_comes_twice_when_summer_time_ends(tmp_path):
    first = 1698537600  # 2023-10-29 02:00 CEST
    path = starting_at(first - HOUR, Recording(seconds=600).run(24, HEALTHY)).write(tmp_path / "x")
    offered = choices(path, "--from", "2023-10-29 02:30", zone=BERLIN)
    assert [judged(path, *choice, zone=BERLIN)[1] for choice in offered] == [
        first + 1800, first + 1800 + HOUR]


@pytest.mark.parametrize("compact", [False, True])
def test_a_time_that_comes_twice_after_the_clock_was_set_back(tmp_path, compact):
    recording = Recording(seconds=2).run(300, HEALTHY).run(300, EXPOSED)
    path = starting_at(START + 180, recording, first=290).write(tmp_path / "run")
    if compact:
        tool("cut", path, "--compact", "-o", path := tmp_path / "compact")
    offered = choices(path, "--from", f"@{START + 300}", "--to", f"@{START + 360}")
    assert [judged(path, *choice) for choice in offered] == [("clear", START + 300, 60),
                                                             ("affected", START + 300, 60)]
    assert judged(path, "--from", f"@{START + 700}") == ("affected", START + 700, 100)


def test_a_long_night_needs_no_dates_where_it_can_mean_nothing_else(tmp_path):
    path = starting_at(MIDNIGHT - 5 * HOUR,
                       Recording(seconds=HOUR).run(15, HEALTHY)).write(tmp_path / "run")
    assert judged(path, "--from", "20:00", "--to", "09:00")[2] == 13 * HOUR


AROUND = "--from", "Nov 17 02:50", "--to", "03:20"


def test_replay_takes_them_and_its_lines_have_the_time(nights):
    lines = tool("replay", nights, "-Sq", *AROUND).stdout.splitlines()
    assert [re.fullmatch(r"(\w+): .* \[2023-11-17 (.*)\]", line).groups() for line in lines] == [
        ("clear", "03:00:00.000"), ("affected", "03:10:00.000"), ("clear", "03:20:00.000")]


def test_the_screen_keeps_to_the_stretch(nights):
    with Terminal(f"TZ=UTC exec {TOOL} replay {nights} {shlex.join(AROUND)}") as terminal:
        terminal.wait(" 1/3 ")
        terminal.press("]")
        assert "AFFECTED" in terminal.wait(" 2/3 ")


@pytest.mark.parametrize("form", [[], ["--compact"]])
def test_a_cut_says_what_the_stretch_does(nights, tmp_path, form):
    piece = tmp_path / "piece"
    assert tool("cut", nights, *AROUND, *form, "-o", piece).returncode == 0
    assert piece.stat().st_size < nights.stat().st_size / 50
    assert tool("replay", "--json", piece).stdout == tool("replay", "--json", nights,
                                                          *AROUND).stdout != ""
    assert "exists" in tool("cut", nights, "-o", piece).stderr


def test_a_stretch_of_a_compact_file_is_found_without_reading_the_rest(tmp_path):
    path = tmp_path / "compact"
    recording = Recording(cpus=64)
    for number in range(1280):
        recording.run(1, {cpu: Load(busy=(cpu + 7) * number ** 2 % 997 / 997) for cpu in range(64)})
    tool("cut", recording.write(tmp_path / "run"), "--compact", "-o", path)

    def bytes_read(*arguments):
        counters = subprocess.check_output(["sh", "-c", '"$@" >/dev/null; cat /proc/$$/io', "sh",
                                            TOOL, "check", path, *arguments], text=True)
        return int(re.search(r"rchar: (\d+)", counters)[1])

    assert bytes_read("--from", "10m", "--to", "11m") < bytes_read() - 0.7 * path.stat().st_size
