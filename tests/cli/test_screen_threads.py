# SPDX-License-Identifier: GPL-2.0-only
"""The Threads view, sleeps on the screen, and the screen where IBRS is not in play."""

import re

import pytest

from recordings import Load, Recording
from screens import exposures, replay
from sleeps import POLLED, beside_a_light_sleeper, with_sleeps
from test_neighbour_findings import NIC, TWIN, machine
from surveys import surveyed
from tmux import Terminal
from trees import TOOL
from workloads import C6, GZIP, WORKER, placed, thread

LOGGER = thread(700, "logger", cgroup="/system.slice/log.service")


def crowded(**options):
    """worker-2 is beside gzip for 70% and an interrupt for 20%; its twin and a logger do better."""
    rows = [(WORKER, 2, "beside", GZIP, 0.7), (WORKER, 2, "beside", NIC, 0.2),
            (WORKER, 2, "beside", C6, 0.1), (TWIN, 4, "beside", C6, 0.5),
            (LOGGER, 6, "beside", C6, 0.6), (LOGGER, 6, "waited", 0.1)]
    loads = {cpu: Load(busy, "C6") for cpu, busy in enumerate([0, 0, 1, 0.9, 0.5, 0, 0.6, 0])}
    return machine(loads, rows, surveyed(placed(WORKER, "2"), placed(GZIP, "0-7")), **options)


def rows(text):
    """The first two cells of each row of the table."""
    table = re.split(r"Time +Lost to\n", text)[1].split("\n\n")[0]
    return [tuple(line[1:].split()[:2]) for line in table.splitlines()]


def test_it_leads_with_the_neighbour_and_its_fix():
    with replay(crowded()) as terminal:
        text = terminal.text()
    assert re.search(r"\A.*\n +NOISY +worker-2 \(pid 812\) shared its core for 90%", text)
    assert re.search(r"Fix +taskset -pc 0-1 901\n +CLEAR +IBRS is not the cause", text)
    assert rows(text) == [("815", "worker-2"), ("700", "logger"), ("816", "worker-3")]
    assert re.search(r"worker-2 +2 +100.0 +0.0 +90.0 ▚+!+■+ gzip 70%", text)
    assert "Exposed" not in text


def test_enter_lists_a_threads_neighbours_and_its_findings():
    with replay(crowded(), columns=102, lines=40) as terminal:
        terminal.press("Enter")
        text = terminal.wait("Esc back")
    assert f" {'▚' * 70}{'!' * 20}{'■' * 10}\n" in text
    assert re.search(r"70% ▚{7} +gzip \(pid 901\) in /user.slice\n +20% !! +interrupt eth0-rx-3 "
                     r"\(irq 41\)\n +10% ■ +idle in C6\n", text)
    assert re.search("busy-sibling +noisy", text)


def test_threads_are_summed_by_process_and_by_cgroup():
    with replay(crowded(), columns=120) as terminal:
        terminal.press("p")
        text = terminal.wait("2 processes")
        assert rows(text) == [("812", "server"), ("700", "logger")]
        assert re.search(r"server +2 +2,4 +150.0 ", text)
        terminal.press("p")
        assert [row[0] for row in rows(terminal.wait("2 cgroups"))] == [
            "/system.slice/x.service", "/system.slice/log.service"]


@pytest.mark.parametrize("keys, sign, tids", [
    ([">"], "by ran", "815 700 816"), ([">", ">"], "by waited", "700 815 816"),
    (["<", "I"], "by name ▼", "816 815 700"), (["/", "log."], "1 match", "700"),
    (["/", "812"], "2 match", "815 816")])
def test_sorting_and_filtering(keys, sign, tids):
    with replay(crowded()) as terminal:
        terminal.press(*keys)
        assert [row[0] for row in rows(terminal.wait(sign))] == tids.split()


@pytest.mark.parametrize("keys", ["", "Enter", "p Enter", "/ z Enter Enter p", "Enter p p"])
def test_it_survives_any_size(keys):
    with replay(crowded()) as terminal:
        terminal.press(*keys.split())
        for columns, lines in (1, 1), (200, 2), (9, 60), (30, 8):
            terminal.resize(columns, lines)
            terminal.press("Down")
        terminal.resize(132, 43)
        assert "quit" in terminal.wait(r"\A specctrl-top .{80,} 22:13:21$").splitlines()[42]


def test_enhanced_ibrs_is_not_drawn_and_sharing_leads():
    loads = {2: Load(1, comm="worker"), 3: Load(0.6, comm="gzip", pid=901), 4: Load(0.3)}
    with replay(Recording(cpus=6, mode="eibrs").run(1, loads), lines=40) as terminal:
        text = terminal.text()
        terminal.press("Tab")
        states = terminal.wait("│CPU +POLL")
    assert re.search(r"\A.*\n +SHARED +worker \(pid 812\) on CPU 2 shared a core with gzip", text)
    assert "1 of 3 cores shared" in text and exposures(text) == {2: "60.0", 0: "0.0", 4: "0.0"}
    for shown in text, states:
        assert not re.search("▒|IBRS on|IBRS │| on +(assumed|inferred)|[Ee]xposed", shown)


def test_the_fix_holds_still_while_a_cpu_hovers_at_the_threshold():
    recording = Recording(cpus=6, max_cstate=1, seconds=0.3)
    for busy in 0.04, 0.04, 0.06, 0.04, 0.06:
        recording.run(1, {2: Load(1), 4: Load(busy)})
    with replay(recording) as terminal:
        text = terminal.wait("END")
    assert "CPUs 2,4 ran" in text and re.search(r"Fix +modprobe ibrs_off cpus=3\n", text)


@pytest.mark.parametrize("mode, shown", [("ibrs", False), ("eibrs", False), ("none", True)])
def test_the_module_is_missed_only_where_drift_could_slow_a_core(mode, shown):
    recording = Recording(mode=mode).run(1)
    for line in recording.lines:
        line.get("sample", {}).update(module={"on": False, "hint": "No module"})
    with replay(recording) as terminal:
        assert ("No module" in terminal.text()) == shown


def test_short_sleeps_name_their_waker_and_have_a_histogram():
    with replay(with_sleeps(beside_a_light_sleeper(), POLLED), 100, 30) as terminal:
        assert re.search(r"Why +CPU 3 sleeps too lightly(?s:.*)poller", terminal.text())
        terminal.press("s")
        text = terminal.wait("The sleeps of CPU 3")
    assert re.search(r"200-500 us +1500 .* ▒{60}\n.* 300 .* ▒{12}\n +─+ C6 needs 600 us\n", text)
    assert re.search(r"1500 +1600 +timer hrtimer_wakeup, for poller \(pid 77\)", text)


def test_opening_it_follows_all_that_runs_and_x_stops_that():
    """With no privilege the threads come from /proc, and the screen then says so."""
    with Terminal(f"{TOOL} -i 0.2", 120, 40) as terminal:
        terminal.wait("cores? (exposed|shared)")
        terminal.press("t")
        terminal.wait(r"(instructions a context switch|No thread tracer)(?s:.*) threads? in ")
        terminal.press("x")
        terminal.wait(lambda text: re.search("cores? (exposed|shared) in", text) and
                      not re.search("Tracing|No thread tracer|threads? in ", text))
