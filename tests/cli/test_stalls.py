# SPDX-License-Identifier: GPL-2.0-only
"""Stalls in the JSON, the text, the page and on the screen, and damaged ones in a recording."""

import html
import json
import os
import re

import pytest
from pytest import approx

from recordings import SECOND, WALL_NS
from screens import replay
from stalls import BURST, LOGSHIP, NIC, Stall, samples, stalling, three_stalls
from trees import run
from workloads import C6, GZIP, WORKER, thread

QUOTA = {"kind": "quota", "cgroup": "/shop.slice"}


@pytest.fixture
def check(tmp_path):
    return lambda recording, *options: run("check", recording.write(tmp_path / "run"), *options,
                                           env={**os.environ, "TZ": "UTC"})


def test_the_json_has_the_twenty_longest_of_the_whole_run(check):
    lengths = [1 + 7 * i % 30 for i in range(30)]
    stalls = [Stall(100 * i + 5, [(GZIP, ms), (NIC, 0.5)]) for i, ms in enumerate(lengths)]
    found = json.loads(check(stalling(*stalls, intervals=3), "--json").stdout)["stalls"]
    assert [stall["seconds"] for stall in found] == \
        approx([(ms + 0.5) / 1000 for ms in range(30, 10, -1)])
    for ms, stall in zip(range(30, 10, -1), found):
        assert stall["at"] - WALL_NS // SECOND == approx(0.1 * lengths.index(ms) + 0.005, abs=1e-4)
        assert [stall[key] for key in ("pid", "tid", "comm", "cpu")] == [812, 815, "worker-2", 2]
        assert [part["kind"] for part in stall["behind"]] == ["thread", "irq"]
        assert sum(part["seconds"] for part in stall["behind"]) == approx(stall["seconds"])


def test_a_stall_that_spans_samples_is_one(check):
    found = json.loads(check(stalling(Stall(900, [(GZIP, 1300)]), intervals=3), "--json").stdout)
    assert [(stall["seconds"], stall["goes_on"]) for stall in found["stalls"]] == [(1.3, False)]


def test_the_text_names_children_briefly(check):
    children = {**thread(70, "make"), "kind": "children", "name": "cc1"}
    text = check(stalling(Stall(100, [(children, 30), (LOGSHIP, 20)]))).stdout
    assert re.search(r"22:13:20.100 +50 ms +2 worker-2 \(pid 812\) make's children \(pid 70\) "
                     r"30 ms, then logship \(pid 902, SCHED_FIFO 60\) 20 ms *\n", text)


def damage(*path, to):
    recording = stalling(BURST)
    place = samples(recording)[0]
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = to
    return recording


@pytest.mark.parametrize("recording, complaint", [
    (damage("stalls", "thread", to=99), "stalls.* an actor that is not there"),
    (damage("stalls", "thread", to=-1), "stalls.*thread"),
    (damage("stalls", "thread", to=1), "stalls.* an actor that is no thread"),
    (damage("stalls", "cpu", to=8), "stalls.* CPU 8, which is not present"),
    (damage("stalls", "cpu", to=-1), "stalls.*cpu"),
    (damage("stalls", "ns", to=0), "stalls.*ns"),
    (damage("stalls", "ns", to=1), "stalls.* do not add up"),
    (damage("stalls", "behind", to=[]), "stalls.* do not add up"),
    (damage("stalls", "behind", to="gzip"), "stalls.*behind"),
    (damage("stalls", "behind", to=[{"actor": 0, "ns": 1}] * 13), "stalls.*behind"),
    (damage("stalls", "behind", 1, "actor", to=99), "stalls.* an actor that is not there"),
    (damage("stalls", "sibling", 0, "actor", to=-2), "stalls.*actor"),
    (damage("stalls", "sibling", 1, "ns", to=1), "stalls.* do not add up"),
    (damage("nr_stalls", to=2), "stalls"),
    (damage("nr_stalls", to=65), "nr_stalls"),
])
def test_a_damaged_stall_is_refused(check, recording, complaint):
    result = check(recording, "--html")
    assert result.returncode > 3 and not result.stdout
    assert re.search(complaint, result.stderr)


def strips(page):
    """Each as its heading, and then the legend of each lane."""
    return [[html.unescape(re.search("<h3>(.*)</h3>", strip)[1])] +
            [[html.unescape(text) for text in re.findall("</b> (.*?)</li>", legend)]
             for legend in re.findall("<ul.*?</ul>", strip)]
            for strip in re.findall('<div class="stall">.*?</div></div>', page, re.S)]


def test_the_page_has_a_pin_for_each_stall_and_a_strip_for_each_noisy_one(check):
    page = check(three_stalls(), "--html").stdout
    section = re.search('<section id="stalls".*?</section>', page, re.S)[0]
    pins = re.findall(r'class="pin" x="(.*?)%" y=".*?" height="(.*?)%"', section)
    assert [(float(x), float(y)) for x, y in pins] == [(31.25, 100), (10.3, 50), (62.5, 2)]
    assert strips(section) == [
        ["logger (pid 700) stalled for 200 ms at 22:13:21.250", ["waiting for a CPU: 200 ms"],
         ["gzip (pid 901): 200 ms"], ["unknown: 200 ms"]],
        ["worker-2 (pid 812), thread 815, stalled for 100 ms at 22:13:20.412",
         ["waiting for a CPU: 90 ms", "held up by an interrupt: 10 ms"],
         ["logship (pid 902, SCHED_FIFO 60): 90 ms", "interrupt eth0-rx-3: 10 ms"],
         ["idle in C6: 75 ms", "gzip (pid 901): 25 ms"]]]
    assert re.findall(r'class="(\w+)" x="(\d+)%" width="(\d+)%"', section)[-5:] == [
        ("shared", "0", "50"), ("interrupt", "50", "10"), ("shared", "60", "40"),
        ("alone", "0", "75"), ("shared", "75", "25")]


def test_a_quiet_page_has_the_longest_stall_and_names_stay_text(check):
    odd = thread(66, "<img src=x>&\"")
    page = check(stalling(Stall(10, [(odd, 2)], [(odd, 2)], odd), Stall(50, [(GZIP, 1)])),
                 "--html").stdout
    assert "None reached 10 ms" in page and "<img" not in page
    assert [strip[0] for strip in strips(page)] == [
        "<img src=x>&\" (pid 66) stalled for 2.0 ms at 22:13:20.010"]
    assert 'id="stalls"' not in check(stalling(), "--html").stdout


def listed(text):
    return [" ".join(row.split()) for row in re.findall(r"^[▶> ] (22:\d\d:.*)", text, re.M)]


def to_the_end(terminal):
    terminal.press("}", "l")
    return terminal.wait(r"\A.* END .*\n(.*\n)*.*The longest stalls")


def test_the_screen_lists_the_stalls_of_earlier_intervals_and_no_later_ones():
    with replay(three_stalls()) as terminal:
        assert "l stalls" in terminal.text()
        text = to_the_end(terminal)
        assert "stalls in 4.0 s" in text
        assert listed(text) == ["22:13:21.250 200 ms 700 logger 4 gzip (pid 901)",
                                "22:13:20.412 100 ms 815 worker-2 2 logship",
                                "22:13:22.500 4.0 ms 815 worker-2 2 interrupt eth0-rx-3"]
        terminal.press("{")
        assert [row[:12] for row in listed(terminal.wait("stalls in 1.0 s"))] == ["22:13:20.412"]
        terminal.press("l")
        terminal.wait("Lost to")


@pytest.mark.parametrize("settings, symbols", [("", "░▚·"), ("LC_ALL=C NO_COLOR=1", "-%.")])
def test_enter_draws_a_strip(settings, symbols):
    """A lane has 69 columns, so 50% ends at 35, 60% at 41 and 75% at 52."""
    waits, runs, idles = symbols
    with replay(three_stalls(), settings=settings) as terminal:
        to_the_end(terminal)
        terminal.press("Down", "Enter")
        text = terminal.wait("Stall 2 of 3(.*\n)*.*j k scroll")
        assert f"""
 worker-2 (pid 812), thread 815, stalled for 100 ms at 22:13:20.412
 Thread   A{waits * 34}B{waits * 5}A{waits * 27}
 CPU 2    C{runs * 34}D!!!!!C{runs * 27}
 Sibling  E{idles * 51}F{runs * 16}
          0{"100 ms":>68}
 Thread   A{waits * 2}    90 ms  waiting for a CPU
          B{waits * 2}    10 ms  held up by an interrupt
 CPU 2    C{runs * 2}    90 ms  logship (pid 902, SCHED_FIFO 60)
          D!!    10 ms  interrupt eth0-rx-3
 Sibling  E{idles * 2}    75 ms  idle in C6
          F{runs * 2}    25 ms  gzip (pid 901)
""" in text
        assert text.isascii() == bool(settings)
        terminal.press("Left")
        terminal.wait(r"logger \(pid 700\) stalled(.*\n)* Sibling  C\?{68}$")
        terminal.press("Escape")
        terminal.wait("Mostly behind")
        terminal.press("Escape")
        terminal.wait("Lost to")


def test_the_briefest_part_has_a_column_and_a_budget_is_told():
    stall = Stall(100, [(NIC, 0.01), (QUOTA, 80), (GZIP, 0.01)], [(C6, 80.02)])
    with replay(stalling(stall)) as terminal:
        terminal.press("l", "Enter")
        text = terminal.wait("j k scroll")
    assert re.search("Thread   AB░{66}C\n CPU 2    DE░{66}F\n", text)
    assert re.search(r"80 ms  throttled\n(.*\n)*.* 80 ms  the quota of /shop.slice\n", text)


def test_a_stall_that_goes_on_grows_in_its_place():
    with replay(stalling(Stall(900, [(GZIP, 1300)]), intervals=3)) as terminal:
        assert listed(to_the_end(terminal)) == ["22:13:20.900 1.30 s 815 worker-2 2 gzip (pid 901)"]
        terminal.press(",")
        assert listed(terminal.wait("stalls in 2.0 s")) == [
            "22:13:20.900 1.10 s+ 815 worker-2 2 gzip (pid 901)"]


def test_old_stalls_leave_the_list_but_for_the_one_that_is_open():
    recording = stalling(Stall(100, [(GZIP, 30)]), Stall(200, [(GZIP, 20)]),
                         Stall(5000, [(NIC, 50)]), intervals=302)
    with replay(recording) as terminal:
        terminal.press("Space", "{", "l", "Down", "Enter", *"+" * 6, "Space")
        terminal.wait(r"\A.* END (.*\n)*.*Stall 2 of 2.*\n.*stalled for 20 ms at 22:13:20.200")
        terminal.press("Escape")
        text = terminal.wait("stalls in 300.0 s")
    assert [row[:18] for row in listed(text)] == ["22:13:25.000 50 ms", "22:13:20.200 20 ms"]


def test_one_thread_cannot_crowd_out_another_and_only_complaints_in_scope_count():
    others = [Stall(1, [(GZIP, 2)], who=thread(700, "logger")),
              Stall(2, [(GZIP, 90)], who=thread(701, "batch", policy="batch")),
              Stall(3, [(GZIP, 90)], who=thread(702, "elsewhere"), cpu=6)]
    recording = stalling(*(Stall(100 * i, [(GZIP, 11 + i)]) for i in range(30)), *others,
                         intervals=3, is_everything=True)
    with replay(recording, lines=40, options="-c 2") as terminal:
        rows = listed(to_the_end(terminal))
    assert [row.split()[4] for row in rows] == [WORKER["comm"]] * 20 + ["logger"]


@pytest.mark.parametrize("has_stalls, words", [(True, "No stall was seen"),
                                               (False, "They are not known")])
def test_none_is_told_from_not_known(has_stalls, words):
    with replay(stalling(has_stalls=has_stalls)) as terminal:
        terminal.press("l", "Enter", "Down")
        terminal.wait(words)


@pytest.mark.parametrize("keys", ["l", "l Enter"])
def test_the_list_and_the_strip_survive_any_size(keys):
    with replay(stalling(BURST)) as terminal:
        terminal.press(*keys.split())
        for columns, lines in (1, 1), (200, 2), (9, 60), (13, 30):
            terminal.resize(columns, lines)
            terminal.press("Down")
        terminal.resize(132, 43)
        terminal.wait("Sibling  E·{89}F▚{29}$")
