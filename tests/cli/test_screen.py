# SPDX-License-Identifier: GPL-2.0-only
"""What the screen shows of composed machines, on terminals of all kinds."""

import re
import subprocess

import pytest

from recordings import SECOND, Load, Recording
from screens import exposures, four_cores, large_server, replay
from surveys import in_group
from workloads import GZIP, WORKER, compose, placed, placements

COLOUR = re.compile(r"\033\[(?:[\d;]*;)?(?:[34][0-8]|9[0-7])[;m]")


def samples(recording):
    return [line["sample"] for line in recording.lines if "sample" in line]


def open_core(terminal):
    terminal.press("Enter")
    return terminal.wait("Esc back")


def test_one_glance_gives_the_verdict_the_fix_and_the_worst_core_first():
    with replay(four_cores()) as terminal:
        text = terminal.text()
    assert re.search(r"AFFECTED +CPUs 0,2,7 ran beside", text)
    assert re.search(r"Fix +modprobe ibrs_off cpus=1,3,6", text)
    assert "legacy IBRS; idle driver intel_idle; sources sysfs, bpf" in text
    assert "3 of 4 cores exposed" in text
    assert list(exposures(text).items()) == [(2, "100.0"), (6, "40.0"), (0, "10.0"), (4, "0.0")]
    assert re.search(r"│ +2 ▇+ +\? +0 l2fwd +│ +3 ▒+ +\? +10 -", text)


def test_a_bar_is_divided_as_the_time_was():
    loads = {0: Load(busy=0.75), 1: Load(busy=0.25), 2: Load(busy=0.5, state="C6"),
             3: Load(busy=0.5, state="C6")}
    with replay(Recording().run(1, loads), columns=84) as terminal:
        assert f" {'▇' * 20}{'▚' * 10}{'▒' * 10}  {'▚' * 10}{'▒' * 30}\n" in open_core(terminal)
        terminal.press("Right")
        assert f" {'▚' * 20}{'·' * 20} " in terminal.wait("CPUs 2, 3")


def test_exposure_over_the_threshold_shows_in_the_narrowest_bar():
    with replay(Recording().run(1, {2: Load(busy=0.02)}), options="--threshold 1") as terminal:
        assert re.search(r"│ +2 ▇▒+ ", terminal.text())


def test_a_wider_terminal_shows_more():
    recording = Recording().run(1, {2: Load(busy=0.8, kernel=0.2, comm="a-rather-long-1")})
    for sample in samples(recording):
        sample["cpus"].update(has_cache=True, cache=[0, 0, 4, 1])
    with replay(recording) as terminal:
        assert re.search(r"│ +2 \S+ +10 a-rather-long-1 +│ +3 \S+ +10 ", terminal.text())
        terminal.resize(260, 24)
        terminal.wait(r"│ +2 \S+ +80.0 +20.0 +80.0 +20.0 SSBD +10 a-rather-long-1 +812 +│")


def test_residency_is_marked_ibrs_on_or_off():
    with replay(Recording().run(1, {2: Load(busy=0.25, state="C6"), 3: Load(state="C1E")})) as term:
        term.press("Tab")
        text = term.wait(r"│CPU +POLL +C1 +C1E +C6 +│")
    assert re.search(r"IBRS │ +on +on +on +off +│", text)
    assert re.search(r"25.0 │ +2 +0.0 +0.0 +0.0 +75.0 +│ +3 +0.0 +0.0 +100.0 +0.0", text)


def test_a_state_that_holds_ibrs_on_some_cpus_only_is_marked_for_each():
    recording = Recording()
    recording.machine["remedy"] = {"loaded": True, "enabled": True, "states": 0b0110, "cpus": "3"}
    with replay(recording.run(1)) as terminal:
        terminal.press("Tab")
        assert re.search(r"│ +2 +0.0 +100.0▒.*│ +3 +0.0 +100.0·", terminal.wait("varies"))


def test_a_core_opens_with_its_states_and_its_findings():
    with replay(four_cores(), lines=50) as terminal:
        text = open_core(terminal)
    assert re.search(r"CPU 2 +l2fwd \(pid 812\) +CPU 3", text)
    assert re.search(r"C1 +0 +0.0 on +inferred +C1 +10 +100.0 on +inferred", text)
    assert re.search(r"Barred +deeper states:.*\s+intel_idle.max_cstate=1", text)
    assert re.search(r"kernel +add intel_idle.ibrs_off=1", text)


@pytest.mark.parametrize("of_machine, of_cpus, words", [
    ({}, {"disabled": [0, 0, 0, 0b1100]}, "C1E, C6: disabled in sysfs"),
    ({"dma": {"limit_us": 5}}, {}, "C1E, C6: over the 5 us limit of /dev/cpu_dma_latency"),
    ({}, {"resume_latency_us": 20}, "C6: over this CPU's resume latency limit of 20 us"),
    ({"dma": {"tuned_limit_us": "any"}}, {}, "C1E, C6: perhaps; not every limit could be read"),
])
def test_a_core_says_why_deeper_states_are_barred(of_machine, of_cpus, words):
    recording = Recording()
    recording.machine.update(of_machine)
    recording.machine["cpus"].update(of_cpus)
    with replay(recording.run(1, {2: Load(busy=1)}), columns=160) as terminal:
        assert f"Barred  {words}" in open_core(terminal)


def test_a_command_too_long_for_a_line_can_still_be_copied_into_a_shell():
    recording = Recording(cpus=128).run(1, {cpu: Load(busy=1) for cpu in range(0, 128, 2)})
    with replay(recording, lines=40) as terminal:
        terminal.press("BTab", "BTab")
        copied = re.search(r"run +(modprobe(?s:.*?))\n +lasts", terminal.wait("Victim"))[1]
    assert copied.count("\n") > 1
    assert subprocess.check_output(f"echo {copied}", shell=True, text=True).split() == [
        "modprobe", "ibrs_off", "cpus=" + ",".join(map(str, range(1, 128, 2)))]


@pytest.mark.parametrize("columns", [80, 87, 94])
def test_a_command_that_is_broken_inside_quotes_keeps_its_words(columns):
    cgroup = "/" + "it's a  long name " * 9
    worker = {**WORKER, "cgroup": cgroup}
    recording = compose({2: Load(1), 3: Load(1)}, [(worker, 2, "beside", GZIP, 1)], cpus=8,
                        mode="eibrs",
                        workload=placements(placed(worker, "0-7", **in_group(cgroup))))
    with replay(recording, columns, lines=70) as terminal:
        copied = re.search(r"run +(echo (?s:.*?))\n +lasts", terminal.wait("as the cgroup"))[1]
    assert copied.count("\n") > 1
    words = subprocess.check_output(f"printf '%s\\n' {copied.replace('>', '')}", shell=True)
    assert words.decode().splitlines() == ["echo", "4-5", f"/sys/fs/cgroup{cgroup}/cpuset.cpus"]


def test_a_healthy_core_has_nothing_barred_and_no_finding():
    with replay(Recording().run(1, {2: Load(busy=1)}, Load(state="C6"))) as terminal:
        assert re.search(r"CLEAR +Idle siblings clear IBRS", terminal.text())
        assert "Fix" not in terminal.text()
        text = open_core(terminal)
    assert "Barred" not in text and "No finding concerns this core" in text


def test_the_graph_has_a_column_for_each_interval():
    recording = Recording(cpus=2, seconds=1000)
    for busy in 1, 0, 0.5, 0.01, 1:
        recording.run(1, {0: Load(busy=busy)})
    with replay(recording) as terminal:
        terminal.press("}", "Enter")
        lines = terminal.wait("END(?s:.*)Esc back").split("by interval\n")[1].splitlines()
    assert [line[34:39] for line in lines[:3]] == ["█   █", "█ ▄ █", "█·█▁█"]


def test_without_the_tracer_bounds_are_shown_and_so_is_the_way_to_it():
    recording = Recording(max_cstate=1).run(1, {2: Load(busy=0.5), 3: Load(busy=0.3)})
    for sample in samples(recording):
        sample["bpf"] = {"on": False, "hint": "No BPF tracer: run as root."}
        sample["cpus"].update(traced=False, partner=None, state=None)
    with replay(recording) as terminal:
        text = terminal.text()
    assert re.search("Missing +No BPF tracer: run as root.", text)
    # Busy for half, beside one idle for 70%: they overlap by 20% to 50%, give or take ticks.
    least, most = map(int, exposures(text)[2].split("-"))
    assert 15 <= least <= 20 and 50 <= most <= 55
    assert re.search(r"│ +2 ▇+\?+", text)


def test_marks_stand_beside_their_cpus_and_in_the_legend():
    recording = Recording(cpus=12).plug(5, False)
    recording.machine["isolated"] = "2"
    busy = Load(busy=1)
    recording.run(1, {2: Load(drift=True), 6: busy, 7: Load(busy=1, kernel=0.9), 8: busy, 9: busy,
                      11: busy}, Load(state="C6"))
    for second, sample in enumerate(samples(recording)):
        def on(*cpus, value=second * SECOND):
            return [value * (cpu in cpus) for cpu in range(12)]

        sample["cpus"]["guest"] = {
            "attached_ns": 1, "time_ns": sample["time_ns"], "exits": on(9, 11, value=second * 50),
            "guest_ns": on(9, 11), "ibrs_min_ns": on(9), "ibrs_max_ns": on(9),
            "vcpu": {"pid": 4711, "tid": 4712, "exits": 50, "ibrs_exits": on(9, value=49)}}
    with replay(recording, columns=200) as terminal:
        text = terminal.text()
        terminal.press("/", "9", "Enter")
        assert re.search(r"guest 100.0%\s+of pid 4711\s+IBRS at 98.0% of exits",
                         open_core(terminal))
    assert dict(re.findall(r"│ *(\d+)([A-Za-z]+) ", text)) == {
        "2": "Di", "5": "o", "7": "K", "9": "G", "11": "g"}
    assert "D drift  G guest IBRS  K kernel  o offline  g guest  i isolated" in text
    assert re.search(r"7K +▚+ +100.0 +90.0 ", text)


def test_hotplug_keeps_the_core_open_and_shows_no_figure_that_was_not_measured():
    loads = {2: Load(busy=1)}
    recording = Recording(seconds=1000).run(1, loads).plug(3, False).run(2, loads)
    with replay(recording.plug(3, True).run(1, loads)) as terminal:
        open_core(terminal)
        terminal.press(".", ".")
        assert re.search(r"CPUs 2, 3(?s:.*)offline +- +- off", terminal.wait("3/4"))
        terminal.press("Escape")
        terminal.wait(r"│ +3o ·+ offline, IBRS off")
        terminal.press(".")
        assert re.search(r"│ +3 \?+ +\? +\? ", terminal.wait("4/4"))


def test_the_map_fits_576_cpus_on_80_by_24():
    with replay(large_server()) as terminal:
        assert next(iter(exposures(terminal.text()).items())) == (570, "100.0")
        terminal.press("Tab", "Tab")
        text = terminal.wait(r"\[▇+\]")
    cells = "".join(re.findall(r"^ +\d+ ([ ·▇\[\]]+)$", text, re.MULTILINE))
    assert re.findall("·+|▇+", cells) == ["··"] * 285 + ["▇▇"] + ["··"] * 2
    assert re.search(r"100.0 │570 ▇+ .*l2fwd +│571 ▒+", text)


def test_four_threads_of_a_core_stay_together():
    with replay(Recording(cpus=8, threads=4).run(1, {6: Load(busy=1)})) as terminal:
        assert re.search(r"100.0 │ +4 .*│ +5 .*\n +│ +6 ▇+ .*│ +7 ", terminal.text())
        terminal.resize(160, 24)
        terminal.wait(r"100.0 │ +4 .*│ +5 .*│ +6 ▇+ .*│ +7 ")


def test_cores_with_one_thread_and_with_two_share_a_table():
    recording = Recording(cpus=6)
    recording.machine["cpus"]["next_sibling"] = [1, 0, 3, 2, 4, 5]
    recording.run(1, {2: Load(busy=1), 5: Load(busy=1)})
    for sample in samples(recording):
        sample["cpus"]["partner"][4:] = None, None
    with replay(recording) as terminal:
        text = terminal.text()
    assert exposures(text) == {2: "100.0", 0: "0.0", 4: "0.0", 5: "0.0"}
    assert re.search(r"│ +5 ■+ .*│\n", text)


def test_only_the_chosen_cpus_are_judged():
    with replay(four_cores(), options="-c 0,6") as terminal:
        assert exposures(terminal.text()) == {0: "10.0", 6: "0.0"}


def test_a_count_too_wide_for_its_column_is_rounded_and_never_cut():
    with replay(Recording().run(1, {3: Load(entries=1_250_000)})) as terminal:
        assert re.search(r"│ +3 ▒+ +\? +1250k ", terminal.text())


@pytest.mark.parametrize("name, shown", [
    ("\033]2;owned\a", "?]2;owned?"), ("\033[2J\033[H", "?[2J?[H"), ("a\nb\r\x9b1m", "a?b???1m"),
    ("%s%n%s", "%s%n%s"), ("\u202eabc", "???abc")])
def test_a_threads_name_is_only_ever_text(name, shown):
    with replay(Recording().run(1, {2: Load(busy=1, comm=name)}), 160, 50) as terminal:
        assert f"running {shown} (pid" in terminal.text() and terminal.text().count(shown) == 3
        assert terminal.ask("pane_title") != "owned"


@pytest.mark.parametrize("settings, in_colour, bars", [
    ("", True, "▇▚▒"), ("TERM=xterm", True, "▇▚▒"), ("NO_COLOR=", True, "▇▚▒"),
    ("NO_COLOR=1", False, "▇▚▒"), ("LC_ALL=C", True, "#%="), ("TERM=linux", True, "#%="),
    ("TERM=vt100", False, "#%=")])
def test_it_is_legible_with_what_the_terminal_has(settings, in_colour, bars):
    with replay(four_cores(), settings=settings) as terminal:
        text = terminal.wait("h help")
        assert bool(COLOUR.search(terminal.text(styled=True))) == in_colour
    assert list(exposures(text)) == [2, 6, 0, 4]
    assert re.search("7 " + "+".join(map(re.escape, bars)), text)
    assert text.isascii() == bars.isascii()


def test_the_background_is_the_users_own():
    with replay(four_cores()) as terminal:
        body = terminal.text(styled=True).split("Machine")[1]
    assert not re.search(r"\033\[4[0-8]", body)


@pytest.mark.parametrize("keys", ["", "Tab", "Tab Tab", "BTab", "BTab BTab", "Enter", "s", "h",
                                  "/"])
def test_every_view_survives_any_size(keys):
    with replay(four_cores()) as terminal:
        terminal.press(*keys.split())
        for columns, lines in (1, 1), (200, 2), (9, 60), (30, 8):
            terminal.resize(columns, lines)
            terminal.press("Down")
        terminal.resize(132, 43)
        lines = terminal.wait(r"\A specctrl-top .{80,} 22:13:21$").splitlines()
    assert re.search("quit|Filter", lines[42])
