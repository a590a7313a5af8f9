# SPDX-License-Identifier: GPL-2.0-only
"""Every key. No report follows the first unless a key asks, so each must act by itself."""

import re
import subprocess

import pytest

from recordings import Load, Recording
from screens import exposures, four_cores, large_server, replay, selected
from tmux import Terminal
from trees import TOOL


def expect_selected(terminal, steps):
    for key, cpu in steps:
        terminal.press(key)
        terminal.wait(lambda text: selected(text) == cpu)


def expect_order(terminal, keys, order, words=""):
    terminal.press(*keys)
    terminal.wait(lambda text: list(exposures(text)) == order and words in text)


def ramp(seconds=1000):
    """Interval N has CPU 2 exposed for N%."""
    recording = Recording(seconds=seconds)
    for percent in range(1, 101):
        recording.run(1, {2: Load(busy=percent / 100)})
    return recording


@pytest.mark.parametrize("term", ["tmux-256color", "vt100"])
def test_moving_through_the_table(term):
    with replay(large_server(), settings=f"TERM={term}") as terminal:
        page = len(exposures(terminal.wait("h help")))
        expect_selected(terminal, [
            ("Down", 0), ("j", 2), ("Right", 4), ("Left", 2), ("k", 0), ("NPage", 2 * page),
            ("PPage", 0), ("Up", 570), ("End", 574), ("Home", 570), ("G", 574), ("g", 570)])


def test_moving_over_the_map():
    with replay(large_server()) as terminal:
        terminal.press("Tab", "Tab")
        second_line = int(re.findall(r"^ +(\d+)  ·", terminal.wait(r"\[▇+\]"), re.MULTILINE)[1])
        expect_selected(terminal, [("Home", 0), ("Right", 2), ("Down", second_line + 2),
                                   ("Left", second_line), ("Up", 0), ("End", 574)])
        terminal.press("Enter")
        terminal.wait("CPUs 574, 575(?s:.*)Esc back")


def test_the_selection_follows_the_worst_core_until_one_is_chosen():
    recording = Recording(seconds=1000).run(1, {0: Load(busy=1)}).run(1, {2: Load(busy=1)})
    with replay(recording) as terminal:
        expect_selected(terminal, [(".", 2), ("Down", 0), ("Up", 2)])
        expect_order(terminal, [","], [0, 2])
        assert selected(terminal.text()) == 2
        expect_selected(terminal, [("Escape", 0)])


def test_sorting():
    with replay(four_cores()) as terminal:
        for name, order in [("CPU ▲", [0, 2, 4, 6]), ("busy ▼", [2, 4, 6, 0]),
                            ("kernel time ▼", [4, 0, 6, 2]), ("idle with IBRS on ▼", [2, 6, 0, 4]),
                            ("idle entries ▼", [0, 4, 6, 2]), ("thread ▲", [6, 4, 2, 0]),
                            ("exposed ▼", [2, 6, 0, 4])]:
            expect_order(terminal, ">", order, f"by {name}")
        expect_order(terminal, "I", [4, 0, 6, 2], "by exposed ▲")
        expect_order(terminal, "<", [6, 4, 2, 0], "by thread ▲")
        # The figure that is sorted by is shown, though there was no room for it before.
        expect_order(terminal, "<<<", [4, 0, 6, 2], "Kern%")


def test_filtering():
    recording = four_cores()
    recording.lines[1]["machine"]["isolated"] = "5"
    with replay(recording) as terminal:
        expect_order(terminal, ["/", "P"], [0, 4], "Filter: P")
        expect_order(terminal, ["q"], [], "0 match /Pq")
        expect_order(terminal, ["BSpace", "e"], [4], "Filter: Pe")
        expect_order(terminal, ["C-u", "1-2,7", "Enter"], [2, 6, 0], "q quit")
        expect_order(terminal, ["Escape"], [2, 6, 0, 4])
        expect_order(terminal, ["/", "isolated"], [4], "3 of 4 cores exposed")
        expect_order(terminal, ["Escape"], [2, 6, 0, 4], "q quit")


def test_keys_are_harmless_when_no_core_matches():
    with replay(four_cores()) as terminal:
        expect_order(terminal, ["/", "x" * 100, "Enter"], [], "0 match")
        # On Findings, s goes back to Cores. So five Tabs end on the map, where Esc unfilters.
        terminal.press(*["Enter", "Down", "End", "Left", "s", "Tab"] * 5, "Escape")
        terminal.wait(r"\[ *100.0\]")
        expect_order(terminal, ["BTab"] * 2, [2, 6, 0, 4])


def test_tab_goes_round_the_views():
    signs = [r"│CPU +POLL", r"\[ *100.0\]", r"\A.*\n.*\n.*\n. idle-ibrs", "has no threads",
             r"│CPU +Time"]
    with replay(four_cores()) as terminal:
        for key, sign in [*zip(["Tab"] * 5, signs), *zip(["BTab"] * 4, signs[3::-1])]:
            terminal.press(key)
            terminal.wait(sign)


def test_a_core_opens_scrolls_and_closes():
    with replay(four_cores()) as terminal:
        for key, sign in [("Enter", "CPUs 2, 3(?s:.*)more below"), ("Right", "CPUs 6, 7"),
                          ("j", "more above and below"), ("End", "more above ─"),
                          ("k", "more above and below"), ("Home", "CPUs 6, 7"),
                          ("NPage", "more above and below"), ("PPage", "CPUs 6, 7"),
                          ("Enter", "Exposed%"), ("Enter", "Esc back"), ("Escape", "Exposed%")]:
            terminal.press(key)
            terminal.wait(sign)


@pytest.mark.parametrize("key, closer", [("h", "h"), ("?", "Escape"), ("F1", "F1")])
def test_help(key, closer):
    with replay(four_cores()) as terminal:
        terminal.press(key)
        assert "shorter or a longer interval" not in terminal.wait(r"\[ \] +seek")
        terminal.press("NPage", "NPage")
        terminal.wait("D drift +the register differs")
        expect_order(terminal, [closer], [2, 6, 0, 4])


def test_ctrl_l_repairs_the_screen():
    with replay(four_cores()) as terminal:
        before = terminal.wait("h help")
        with open(terminal.ask("pane_tty"), "w") as tty:
            tty.write("\033[5;1Ha message from the kernel")
        terminal.wait("a message")
        terminal.press("C-l")
        terminal.wait(before.__eq__)


def test_an_unknown_sequence_is_not_taken_for_keys():
    with replay(ramp()) as terminal:
        terminal.press("\033[1;9q", "\033[I", "\033O}", ".")
        assert "by exposed ▼" in terminal.wait(" 2/100")


def test_stepping_and_seeking():
    with replay(ramp()) as terminal:
        assert "REPLAY" in terminal.text()
        for key, number in [(".", 2), ("]", 12), (",", 11), ("[", 1), (",", 1), ("}", 100),
                            (".", 100), ("[", 90), (".", 91), ("]", 100), ("{", 1)]:
            terminal.press(key)
            text = terminal.wait(f"{'END' if number == 100 else 'PAUSED'} +{number}/100 ")
            assert exposures(text)[2] == f"{number}.0"


def test_a_replay_runs_to_its_end_at_the_chosen_speed_and_stays_there():
    with replay(ramp(seconds=1)) as terminal:
        terminal.press("Space", "-", "{")
        terminal.wait("PAUSED +1/100 at 0.5x")
        terminal.press(*"+" * 9, "Space")
        assert exposures(terminal.wait("END +100/100 at 100x"))[2] == "100.0"


def test_a_pipe_replays_forwards_only(tmp_path):
    path = ramp().write(tmp_path / "ramp")
    with Terminal(subprocess.list2cmdline(["bash", "-c", f"{TOOL} replay <(cat {path})"])) as term:
        term.wait(r" 1/\? ")
        term.press(*"..,{.")
        assert exposures(term.wait(r" 4/\? "))[2] == "4.0"


def test_the_first_report_does_not_wait_for_a_long_interval_nor_do_keys():
    with Terminal(f"{TOOL} -i 3600") as terminal:
        terminal.wait(r"every 3600 s(?s:.*) cores? \w+ in 0\.\d s")
        terminal.press("-")
        terminal.wait("every 60 s")
        terminal.press(*"-" * 12)
        terminal.wait(r"every 0.1 s(?s:.*) cores? \w+ in 0\.1\d? s")
        terminal.press("+", "=")
        terminal.wait(r"every 0.5 s(?s:.*) cores? \w+ in 0\.5 s")


def test_a_pause_holds_the_picture_while_sampling_goes_on():
    def graphed(text):
        return len(re.search(r" 0%│ *(\S*)", text)[1])

    with Terminal(f"{TOOL} -i 0.05", 100, 40) as terminal, \
            Terminal(f"{TOOL} -i 0.05", 100, 40) as clock:
        terminal.wait("cores? (exposed|shared)")
        terminal.press("Enter", "Space")
        held = terminal.wait("PAUSED")
        clock.wait(lambda text: " 0%│" in text and graphed(text) >= min(graphed(held) + 20, 40))
        assert terminal.text() == held
        terminal.press("Space", "Space")
        terminal.wait(lambda text: "PAUSED" in text and graphed(text) > graphed(held))
