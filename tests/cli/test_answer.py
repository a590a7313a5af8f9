# SPDX-License-Identifier: GPL-2.0-only
"""One answer is decided for a report, and the text, the screen and the page all lead with it."""

import html
import json
import os
import re

import pytest

from answers import CASES
from recordings import SECOND, WALL_NS
from tmux import Terminal
from trees import TOOL, run

START = WALL_NS // SECOND
each_case = pytest.mark.parametrize("name", CASES)


@pytest.fixture
def path(tmp_path, name):
    return CASES[name].make().write(tmp_path / "run.jsonl")


def output(*arguments):
    result = run(*arguments, env={**os.environ, "TZ": "UTC"})
    assert not result.stderr
    return result.stdout


def first_fix(report):
    index = report["answer"]["to_fix"]
    return {} if index is None else report["findings"][index]["fixes"][0]


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


@each_case
def test_the_answer(name, path):
    case, report = CASES[name], json.loads(output("check", path, "--json"))
    answer = report["answer"]
    assert (answer["topic"], answer["course"]) == (case.topic, case.course)
    assert (answer["victim"] or {}).get("comm") == case.victim
    assert tuple(answer[key] and answer[key] - START for key in ("from", "to")) == case.times
    assert first_fix(report).get("id") == case.fix


@each_case
def test_the_text_leads_with_it(path):
    report, text = json.loads(output("check", path, "--json")), output("check", path)
    assert text.splitlines()[0].split(None, 1)[1] == report["answer"]["text"]
    assert bool(re.match(r".*\nWhen ", text)) == bool(report["answer"]["from"])
    fix = re.search(r"^(?:Now|Next boot) +(.*)", text, re.M)
    assert (fix and fix[1]) == first_fix(report).get("text")


@each_case
def test_the_page_leads_with_it(name, path):
    case, report = CASES[name], json.loads(output("check", path, "--json"))
    box = re.search('<section id="answer".*?</section>', output("check", path, "--html"), re.S)[0]
    answer, fix = report["answer"], first_fix(report)
    assert words(re.search("<h1>.*</h1>", box)[0]) == answer["title"]
    assert words(re.search("<p.*</p>", box)[0]) == answer["text"]
    assert all(part in words(box) for part in (case.cause, case.victim or ""))
    assert all(fix[key] in words(box) for key in ("text", "price", "lasts") if fix.get(key))
    assert [html.unescape(command) for command in re.findall("<pre>(.*?)</pre>", box)] == \
        [fix[key] for key in ("boot_command", "command", "keep_command", "undo_command")
         if fix.get(key)]
    assert ("nothing to change now" in box) == (case.course == "over")
    assert ("<b>When</b>" in box) == bool(answer["from"])
    assert ("idle CPU" in answer["title"]) <= (case.topic == "ibrs")


@each_case
def test_the_screen_and_the_table_lead_with_it(path):
    """These show one interval at a time."""
    report = json.loads(output("replay", path, "--json", "-n", "1"))
    answer, fix = report["answer"], first_fix(report)
    table = output("replay", path, "-S", "-q", "-n", "1")
    assert table.split(": ", 1)[1].startswith(answer["text"])
    with Terminal(f"exec {TOOL} replay {path}", 250, 40) as terminal:
        shown = terminal.wait(re.escape(answer["text"][:40]))
    badged = re.search(r"^ *(?:CLEAR|AFFECTED|AT-RISK|UNKNOWN|QUIET|NOISY|SHARED) +(.*)", shown,
                       re.M)
    assert badged[1].strip() == answer["text"]
    assert fix.get("command", "") in shown


@pytest.mark.parametrize("name", ["victim-changes"])
def test_the_victim_is_a_thread_that_was_exposed(path):
    [finding] = json.loads(output("check", path, "--json"))["findings"]
    assert finding["victim_text"] == "CPU 2, running trading (pid 200)"
    assert "-p 200 " in finding["measure_text"]


@pytest.mark.parametrize("name", ["every-night"])
def test_a_holder_that_comes_and_goes_is_named_in_its_fix(path):
    [finding] = json.loads(output("check", path, "--json"))["findings"]
    [fix] = [fix for fix in finding["fixes"] if fix["id"] == "allow-deep-state"]
    assert "into C6. Have probe (pid 701) ask for 133 us" in fix["text"]


@pytest.mark.parametrize("name", ["over"])
@pytest.mark.parametrize("arguments, cut, told", [
    ([], 0, None),
    (["--from", "6m"], 0, "a part of the recording, from 22:19:20 to 22:21:00"),
    (["--to", "1m"], 0, "a part of the recording, from 22:13:20 to 22:14:20"),
    ([], 40, "cut short after 22:20:50"),
])
def test_a_page_says_what_it_leaves_out(path, arguments, cut, told):
    path.write_bytes(path.read_bytes()[:-cut or None])
    page = run("check", path, "--html", *arguments, env={**os.environ, "TZ": "UTC"}).stdout
    note = re.search("<b>Note</b>(.*)", page.partition("</section>")[0])
    assert told in note[1] if told else not note
