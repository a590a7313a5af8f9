# SPDX-License-Identifier: GPL-2.0-only
"""However the screen ends or stops, the user gets the terminal back as it was."""

import os
import pty
import select
import signal
import subprocess
from pathlib import Path

import pytest

from recordings import Recording
from screens import four_cores
from tmux import PATIENCE, Terminal
from trees import TOOL

PROMPT = r"^ready>\s*\Z"


class Shell(Terminal):
    """dash has job control, but unlike bash does not mend the terminal after a job."""

    def __init__(self):
        super().__init__("ulimit -c 0; PS1='ready> ' ENV= exec dash -i")

    def state(self):
        modes = subprocess.check_output(["stty", "-g", "-F", self.ask("pane_tty")])
        return modes, *map(self.ask, ["alternate_on", "cursor_flag", "keypad_cursor_flag"])

    def start(self, arguments=""):
        self.press(f"{TOOL} {arguments}", "Enter")
        self.wait("cores? (exposed|shared)(?s:.*)q quit")
        shell = self.ask("pane_pid")
        return int(Path(f"/proc/{shell}/task/{shell}/children").read_text())

    def status(self):
        self.wait(PROMPT)
        self.press('echo "status $?"', "Enter")
        return int(self.wait(r"^status \d+").split("\nstatus ")[-1].split()[0])


@pytest.fixture
def shell():
    with Shell() as shell:
        shell.wait(PROMPT)
        before = shell.state()
        shell.is_as_it_was = lambda: shell.state() == before
        yield shell


@pytest.fixture
def replay(tmp_path):
    return f"replay {four_cores().write(tmp_path / 'recording')}"


@pytest.mark.parametrize("name", "INT TERM HUP QUIT ABRT SEGV PIPE USR1 RTMIN".split())
def test_any_signal_leaves_the_terminal_as_it_was(shell, replay, name):
    number = signal.Signals[f"SIG{name}"]
    pid = shell.start(replay)
    assert not shell.is_as_it_was()
    os.kill(pid, number)
    assert shell.status() == (0 if name in ("INT", "TERM", "HUP") else 128 + number)
    assert shell.is_as_it_was()


@pytest.mark.parametrize("key", ["q", "F10", "C-c"])
def test_quitting(shell, replay, key):
    shell.start(replay)
    shell.press(key)
    assert shell.status() == 0 and shell.is_as_it_was()


@pytest.mark.parametrize("damage", [
    lambda sample: sample["cpus"].update(idle_ticks="many"),
    lambda sample: sample.update(time_ns="late")], ids=["figure", "time"])
def test_a_failure_is_told_on_the_restored_terminal(shell, tmp_path, damage):
    """What comes before the damage is shown first."""
    recording = Recording(seconds=1000).run(6)
    damage(recording.lines[4]["sample"])
    shell.start(f"replay {recording.write(tmp_path / 'damaged')}")
    shell.press(".")
    assert shell.status() == 65
    assert "line 5: damaged" in shell.unwrapped() and shell.is_as_it_was()


@pytest.mark.parametrize("live", [True, False])
def test_ctrl_z_gives_the_terminal_back_and_fg_redraws_at_the_new_size(shell, replay, live):
    shell.start("-i 3600" if live else replay)
    for columns in 100, 90:
        shell.press("C-z")
        shell.wait(PROMPT)
        assert shell.is_as_it_was()
        shell.resize(columns, 24)
        shell.press("fg", "Enter")
        shell.wait(rf"\A specctrl-top .{{{columns - 18}}}:\d\d$(?s:.*)q quit")
    shell.press("q")
    assert shell.status() == 0 and shell.is_as_it_was()


def test_it_redraws_after_a_stop_that_it_could_not_see_coming(shell, replay):
    os.kill(shell.start(replay), signal.SIGSTOP)
    shell.wait(lambda text: "ready>" in shell.unwrapped())
    shell.press("stty sane; clear; fg", "C-j")
    shell.wait(r"\A specctrl-top(?s:.*)q quit")
    shell.press("h")
    shell.wait("open or close this help")


def test_in_the_background_it_leaves_the_terminal_alone_and_can_be_killed(shell, replay):
    stat = Path(f"/proc/{shell.start(replay)}/stat")
    shell.press("C-z")
    shell.wait(PROMPT)
    shell.press("bg; echo sent$?", "Enter")
    shell.wait(lambda text: "sent0" in text and stat.read_text().split()[2] == "T")
    assert shell.is_as_it_was()
    shell.press("kill %1; fg", "Enter")
    shell.wait("Terminated")
    assert shell.is_as_it_was()


@pytest.mark.parametrize("live", [True, False])
def test_a_terminal_that_hangs_up_ends_it_even_if_no_signal_comes(replay, live):
    ours, its = pty.openpty()
    tool = subprocess.Popen([TOOL, *("-i 3600" if live else replay).split()], stdin=its,
                            stdout=its, env={"TERM": "xterm"}, start_new_session=True)
    try:
        os.close(its)
        seen = b""
        while b"Machine" not in seen:
            assert select.select([ours], [], [], PATIENCE)[0]
            seen += os.read(ours, 65536)
        os.close(ours)
        assert tool.wait(PATIENCE) == 0
    finally:
        tool.kill()


@pytest.mark.parametrize("settings", ["TERM=dumb", "TERM=no-such-terminal", "-u TERM"])
def test_a_terminal_that_cannot_address_the_cursor_gets_tables(shell, settings):
    shell.resize(200, 200)
    shell.press(f"env {settings} {TOOL} -i 0.1", "Enter")
    shell.wait("Exposed%(?s:.*)Exposed%")
    assert shell.is_as_it_was()


def test_a_count_leaves_the_last_report_to_be_read(shell):
    shell.resize(200, 200)
    shell.start("-n 2 -i 0.5")
    assert shell.status() == 0 and shell.is_as_it_was()
    assert shell.text().count("Exposed%") == 1
