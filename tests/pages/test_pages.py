# SPDX-License-Identifier: GPL-2.0-only
"""--html, in Chromium: what a page loads, how it fits, and that it says what the JSON does."""

import json
import os
import re
from pathlib import Path

import pytest
from pytest import approx

from browsing import PAGES, PROFILE, SCRIPT, affected, chromium, large, show, write_page
from recordings import SECOND, WALL_NS, Load, Recording
from reports import lscpu
from trees import machine, run, write
from tuned_cases import forced
from workloads import C6, compose, thread


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def page(browser, tmp_path):
    """Shows a page, and returns the JSON of the same command."""
    def load(name, **how):
        arguments = PAGES[name](tmp_path)
        show(browser, write_page(arguments, tmp_path / "page.html"), **how)
        return json.loads(run(*arguments, "--json", env={**os.environ, "TZ": "UTC"}).stdout)
    return load


def texts(browser, selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)


def table(browser, section):
    headings, cells = texts(browser, f"#{section} th"), texts(browser, f"#{section} td")
    return [dict(zip(headings, cells[i:])) for i in range(0, len(cells), len(headings))]


def requests(browser):
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    return [event["params"]["request"]["url"] for event in events
            if event["method"] == "Network.requestWillBeSent"]


@pytest.mark.parametrize("name", PAGES)
def test_it_stands_alone_and_fits_a_phone(browser, page, name):
    requests(browser)
    report = page(name, width=390)
    assert [url for url in requests(browser) if not url.startswith("data:")] == \
        [browser.current_url]
    assert browser.get_log("browser") == []
    assert texts(browser, "script, img, link[href]:not([href^=data]), iframe") == []
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 390
    assert texts(browser, "#summary") == [report["summary"]]
    assert texts(browser, ".badge b")[0] == report.get("verdict", report.get("outcome"))


@pytest.mark.parametrize("name", ["affected", "large"])
def test_the_cpus_figures_are_the_jsons(browser, page, name):
    cpus = {cpu["cpu"]: cpu for cpu in page(name)["cpus"]}
    bars = [re.match(r"CPU (\d+): busy (.*)%, exposed (.*)%, shared (.*)%", title)
            for title in texts(browser, ".map title")]
    assert len(bars) == len(cpus)
    for bar in bars:
        cpu = cpus[int(bar[1])]
        assert [float(figure) / 100 for figure in bar.groups()[1:]] == \
            approx([cpu["busy"], cpu["exposed"], cpu["shared"]], abs=0.0006)
    rows = table(browser, "cores")
    assert max(float(row["Exposed%"]) for row in rows) == \
        approx(100 * max(cpu["exposed"] for cpu in cpus.values()), abs=0.06)


def drawn(browser, selector):
    """The left edge, width and height of each box, as shares of its chart."""
    return browser.execute_script("""
        return [...document.querySelectorAll(arguments[0])].map(box => {
            const at = box.getBoundingClientRect(), all = box.closest('svg').getBoundingClientRect()
            return [(at.x - all.x) / all.width, at.width / all.width, at.height / all.height]
        })""", selector)


def test_the_timeline_draws_the_incident_where_it_was(browser, page):
    """It is the last 42 of 120 intervals."""
    page("affected")
    boxes = [box for box in drawn(browser, "#timeline .plot .exposed") if box[2] > 0.9]
    assert min(box[0] for box in boxes) == approx(78 / 120, abs=0.01)
    assert sum(box[1] for box in boxes) == approx(42 / 120, abs=0.01)
    assert "latency-performance" in "".join(texts(browser, "#timeline .mark title"))


def night(start):
    """Six hours from `start`, with three minutes of exposure after the first three."""
    healthy, exposed = ({2: Load(1, comm="l2fwd"), 3: Load(state=state)} for state in ("C6", "C1"))
    recording = Recording(seconds=60).run(180, healthy).run(3, exposed).run(177, healthy)
    for line in recording.lines[2:]:
        line["sample"]["wall_ns"] += start * SECOND - WALL_NS
    return recording


def test_times_have_their_dates_and_zones_where_those_change(browser, tmp_path):
    """Summer time ended at 01:00 UTC on 2023-10-29, and the run starts at 21:00 UTC before that."""
    path = night(1698526800).write(tmp_path / "run")
    show(browser, write_page(["check", path], tmp_path / "page.html", "CET-1CEST,M3.5.0,M10.5.0/3"))
    assert texts(browser, "#timeline figure:first-of-type text")[3:] == [
        "23:00", "2023-10-28", "+0200", "01:00", "2023-10-29", "+0200",
        "02:00", "2023-10-29", "+0100", "04:00", "2023-10-29", "+0100"]
    assert "2023-10-29 02:00:00 +0200 to 2023-10-29 02:03:00 +0200" in \
        texts(browser, "#timeline")[0]


def test_a_short_incident_can_be_seen(browser, tmp_path):
    path = night(1698526800).write(tmp_path / "run")
    show(browser, write_page(["check", path], tmp_path / "page.html"), width=390)
    [(x, width, height)] = browser.execute_script("""
        return [...document.querySelectorAll('.pin rect')].map(box => {
            const at = box.getBoundingClientRect()
            const all = box.closest('.plot').querySelector('svg').getBoundingClientRect()
            return [(at.x - all.x) / all.width, at.width, at.height / all.height]
        })""")
    assert width >= 6 and (x, height) == approx((0.5, 1), abs=0.02)


def test_it_opens_with_the_fix(browser, page):
    fix = page("affected")["findings"][0]["fixes"][0]
    assert texts(browser, "#answer pre") == \
        [fix["command"], fix["keep_command"], fix["undo_command"]]
    assert "must be installed" in texts(browser, "#answer")[0]
    assert "IBRS" not in texts(browser, "h1")[0]


@pytest.mark.parametrize("release", ["6.12.0", "6.1.0"])
def test_a_fix_that_takes_a_reboot_has_all_its_parts(browser, tmp_path, release):
    files = {**machine(cmdline="idle=poll", driver="none", release=release,
                       ibrs_off="N" if release == "6.12.0" else None), **forced("1")}
    arguments = ["check", "--root", write(tmp_path / "root", files)]
    [finding] = json.loads(run(*arguments, "--json").stdout)["findings"]
    show(browser, write_page(arguments, tmp_path / "page.html"))
    assert finding["fixes"][0]["text"] in texts(browser, "#answer")[0]
    assert texts(browser, "#answer code")[0].startswith("remove idle=poll")
    commands = {fix[key] for fix in finding["fixes"] for key in fix if key.endswith("command")}
    assert {box for box in texts(browser, "pre") if "specctrl-top" not in box} <= commands


def test_what_was_never_read_is_not_known(browser, tmp_path):
    def settings(name, files):
        root = write(tmp_path / name, files)
        show(browser, write_page(["check", "--root", root], tmp_path / "page.html"))
        return dict(zip(texts(browser, "#settings .row b"), texts(browser, "#settings .row p")))

    names = ["boot-parameters", "isolated", "states", "disabled-states", "resume-latency",
             "tuned-profile", "ibrs-off-module"]
    pasted = settings("pasted", {"lscpu": lscpu()})
    assert [pasted[name] for name in names] == ["not known"] * 7
    whole = settings("whole", {**machine(), "sys/devices/system/cpu/isolated": "",
                               "etc/tuned/active_profile": ""})
    assert [whole[name] for name in names] == \
        ["none", "none", "POLL, C1, C1E, C6", "none", "none", "none", "not loaded"]


def test_a_threads_bar_is_split_by_its_neighbours(browser, page):
    [worker] = page("crowded")["threads"]
    assert [part["share"] for part in worker["beside"]] == approx([0.74, 0.17, 0.09])
    assert [box[1] for box in drawn(browser, ".thread rect")] == \
        approx([0.74, 0.17, 0.09], abs=0.005)
    assert "beside gzip (pid 901): 74% of the time" in texts(browser, ".thread rect title")


def test_sleeps_are_drawn_against_the_target(browser, page):
    """Three intervals have 1,500 and 300 sleeps that are too short for C6, and 200 that are not."""
    page("sleeps")
    assert [box[1] for box in drawn(browser, ".bins .exposed")] == approx([1, 0.2], abs=0.005)
    assert "C6 needs 600 us" in texts(browser, ".target")[0]
    assert table(browser, "sleeps")[0] == {
        "Too short": "4500", "Sleeps": "4800",
        "Woken by": "timer hrtimer_wakeup, for poller (pid 77)"}


def test_a_diff_lists_what_changed(browser, page):
    changes = page("diff")["changes"]
    assert changes and [list(row.values()) for row in table(browser, "changes")] == \
        [[change["id"], change["before"], change["after"]] for change in changes]


def test_names_stay_text(browser, page):
    page("odd-names")
    [body] = texts(browser, "body")
    assert all(name in body for name in ("<script> (pid 66)", SCRIPT["cgroup"], PROFILE))
    assert texts(browser, "#x") == []
    assert re.search("threads.*cgroups.*tuned profile", texts(browser, "#names")[0], re.S)


def test_dark_is_for_screens_alone(browser, page):
    def brightness(**how):
        page("healthy", **how)
        colour = browser.execute_script("return getComputedStyle(document.body).backgroundColor")
        return int(re.search(r"\d+", colour)[0])

    assert brightness() == brightness(scheme="dark", media="print") == 255
    assert brightness(scheme="dark") < 50


def test_a_measurement(browser, tmp_path):
    """Any processor that can switch SSBD will do; the rig's tests have the other kinds."""
    if "thread vulnerable" not in Path("/proc/self/status").read_text():
        pytest.skip("SSBD cannot be switched here")
    path = tmp_path / "page.html"
    benchmark = "grep -q 'thread mitigated' /proc/self/status && echo 8 || echo 10"
    result = run("measure", "--vary", "ssbd", "-n", "3", "--html", "-o", path, "--metric", ".*",
                 "--", "sh", "-c", benchmark)
    assert result.returncode == 0, result.stderr
    show(browser, path, width=390)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 390
    assert "20.0% lower" in texts(browser, "h1")[0]
    assert [(row["SSBD on"], row["SSBD off"]) for row in table(browser, "rounds")] == \
        [("8", "10")] * 3


def test_a_day_of_512_cpus_is_under_2_mb(tmp_path):
    """A chart has no more points for more intervals than these."""
    path = large(720, 120, cpus=512).write(tmp_path / "day")
    assert write_page(["check", path], tmp_path / "page.html").stat().st_size < 2_000_000


def test_replay_makes_the_page_that_check_does(tmp_path):
    path = affected().write(tmp_path / "run")
    assert write_page(["replay", path], tmp_path / "a").read_text() == \
        write_page(["check", path], tmp_path / "b").read_text()


@pytest.mark.parametrize("first, last, status", [
    (["check", "-i", "1.5"], [], range(4)),
    (["-i", "0.5"], ["--", "sh", "-c", "sleep 1.6; exit 7"], [7])])
def test_this_machine_is_drawn_over_time(tmp_path, first, last, status):
    path = tmp_path / "page.html"
    assert run(*first, "--html", "-o", path, *last).returncode in status
    assert len(re.findall(r" to [\d:.]+: shared ", path.read_text())) >= 2


@pytest.mark.parametrize("arguments, words", [
    ("--html", "needs -- COMMAND"), ("--html -- true", "needs -o FILE"),
    ("record --html", "does not take"), ("replay x --html -S", "cannot be used")])
def test_bad_usage(arguments, words):
    result = run(*arguments.split())
    assert result.returncode == os.EX_USAGE and words in result.stderr


def test_a_diffs_bars_show_waiting_and_tell_processes_apart(browser, tmp_path):
    def run_with(waited):
        rows = [(thread(pid, "worker", process_comm=name), cpu, *row)
                for pid, name, cpu in [(10, "api", 0), (20, "db", 2)]
                for row in [("beside", C6, 0.5), ("waited", waited)]]
        return compose({0: Load(0.5), 2: Load(0.5)}, rows, mode="eibrs", max_cstate=None)

    paths = run_with(0.4).write(tmp_path / "a"), run_with(0.2).write(tmp_path / "b")
    show(browser, write_page(["diff", *paths], tmp_path / "page.html"))
    assert texts(browser, "#compared p b") == ["worker of api", "worker of db", "The workload"]
    assert [box[:2] for box in drawn(browser, ".pair .waited")[:2]] == \
        [approx([0.5, 0.4], abs=0.005), approx([0.5, 0.2], abs=0.005)]
