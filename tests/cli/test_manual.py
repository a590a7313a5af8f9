# SPDX-License-Identifier: GPL-2.0-only
"""The man page, the completion and --help, each against what the option table accepts."""

import functools
import re
import shlex
import subprocess

import pytest

from rig import BUILD, PROJECT
from trees import TOOL, run

MANUAL = PROJECT / "Documentation"
CLI = PROJECT / "tools/specctrl-top/cli"
COMMANDS = re.findall(r'\.name = "(\w*)"', (CLI / "commands.c").read_text())
# Each option's letter, and the name of its argument; either may be empty.
OPTIONS = {f"--{name}": (letter and f"-{letter}", argument) for name, letter, argument in
           re.findall(r"""{ "([\w-]+)", (?:'(.)'|0), (?:"(.*?)"|NULL),""",
                      (CLI / "option_table.c").read_text())}
LONG = {letter: name for name, (letter, _) in OPTIONS.items() if letter}
each_command = pytest.mark.parametrize("command", COMMANDS, ids=lambda name: name or "top")


@functools.cache
def accepted(command):
    """Asks the parser. --version ends the run before anything is done."""
    def takes(option):
        error = run(*command.split(), option, *["1"] * bool(OPTIONS[option][1]), "--version").stderr
        return not re.search("does not take|needs a command first", error)
    return set(filter(takes, OPTIONS))


def named_in(text):
    """The long names of the options in a text, which may bundle letters as -bq."""
    letters = "".join(re.findall(r"(?<![\w-])-([A-Za-z]+)", text))
    return set(re.findall(r"--\w[\w-]*", text)) | {LONG[f"-{letter}"] for letter in letters}


@pytest.fixture(scope="module")
def manual():
    """Its sections as a reader sees them, on a terminal so wide that no line wraps."""
    subprocess.run(["make", "-s", "-C", PROJECT, "man"], check=True)
    page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=999n",
                           BUILD / "specctrl-top.8"], capture_output=True, text=True, check=True)
    assert not page.stderr
    assert page.stdout.startswith("SPECCTRL-TOP(8)")
    parts = re.split(r"^([A-Z][A-Z ]+)\n", page.stdout, flags=re.M)
    return dict(zip(parts[1::2], parts[2::2]))


def complete(line, cwd=None):
    """What Tab offers at the end of the line."""
    script = f"""
        . /usr/share/bash-completion/bash_completion
        . {shlex.quote(str(PROJECT))}/contrib/specctrl-top.bash
        compopt() {{ :; }}  # it works only under readline
        COMP_LINE=$0 COMP_POINT=${{#0}} COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _specctrl_top "$1"
        printf '%s\\n' "${{COMPREPLY[@]}}"
    """
    line = f"{TOOL} {line}"
    result = subprocess.run(["bash", "-c", script, line, *re.split(" +", line.replace("=", " = "))],
                            capture_output=True, text=True, cwd=cwd)
    assert not result.stderr
    return set(result.stdout.split())


def help_lists(heading, *command):
    text = run(*command, "--help").stdout
    return re.search(rf"^{heading}.*:\n((?:  .*\n)+)", text, re.M)[1]


def test_all_name_the_same_commands(manual):
    named = set(COMMANDS) - {""}
    assert "check" in named
    assert set(re.findall(r"^  (\w+)", help_lists("Commands"), re.M)) == named
    assert set(re.findall(r"^ {7}(\w+)", manual["COMMANDS"], re.M)) == named
    assert complete("") == named


def test_all_spell_each_option_alike(manual):
    in_help = re.findall(r"^  (?:(-\w),|   ) (--\S+) (\S*)", help_lists("Options"), re.M)
    assert {name: (letter, argument) for letter, name, argument in in_help} == OPTIONS
    in_manual = re.findall(r"^ {7}(?:(-\w)[^,\n]*, )?(--\S+)(?: <?([A-Z|]{2,}))?",
                           manual["OPTIONS"], re.M)
    assert {name: (letter, argument) for letter, name, argument in in_manual} == OPTIONS


@each_command
def test_the_synopsis_has_the_command_s_options(manual, command):
    workload = re.search("WORKLOAD is any of (.*)", manual["SYNOPSIS"])[1]
    synopses = dict(re.findall(r"specctrl-top ?([a-z]*) (.*)",
                               manual["SYNOPSIS"].replace("[WORKLOAD]", workload)))
    assert named_in(synopses[command]) == accepted(command) - {"--help", "--version"}


@each_command
def test_completion_offers_the_command_s_options(command):
    assert complete(f"{command} --") == accepted(command)


@pytest.mark.parametrize("command", filter(None, COMMANDS))
def test_help_lists_the_command_s_options(command):
    listed = re.findall(r"^  .{4}(--\S+)", help_lists("Options", command), re.M)
    assert set(listed) == accepted(command)


@pytest.mark.parametrize("option", [name for name in OPTIONS if OPTIONS[name][1]])
def test_completion_offers_files_only_to_options_that_take_one(option, tmp_path):
    (tmp_path / "zebra").touch()
    letter, argument = OPTIONS[option]
    expected = {"zebra"} if argument in ("FILE", "DIR|ARCHIVE") else set()
    for spelling in filter(None, (f"{option} ", f"{option}=", letter and f"{letter} ")):
        assert complete(f"replay {spelling}ze", tmp_path) == expected


@pytest.mark.parametrize("line, expected", [
    ("re", {"record", "replay"}),
    ("replay ze", {"zebra"}),
    ("diff zebra ze", {"zebra"}),
    ("check ze", {"zebra"}),
    ("record ze", set()),
    ("--show cpu,exposed_m", {"cpu,exposed_min", "cpu,exposed_max"}),
    ("--cpus=2 -- tasks", {"taskset"}),
    ("measure -c 2 -- tasks", {"taskset"}),
])
def test_completion_of_other_words(line, expected, tmp_path):
    (tmp_path / "zebra").touch()
    offered = complete(line, tmp_path)
    assert offered >= expected if " -- " in line else offered == expected


def test_the_examples_are_accepted(manual):
    examples = re.findall(r"^ +specctrl-top (.*)", manual["EXAMPLES"], re.M)
    assert examples
    for example in examples:
        words = shlex.split(re.sub(r"\$\(.*\)", "1", example).partition(" -- ")[0])
        assert not run(*words, "--version").stderr, example


def test_the_documents_that_it_names_exist(manual):
    named = set(re.findall(r"[\w-]+\.rst", "".join(manual.values())))
    assert named and named <= {path.name for path in (MANUAL / "reference").iterdir()}


def test_every_note_is_listed():
    notes = re.findall(r'^\t{ "([\w-]+)", ', (CLI.parent / "view/report/notes.c").read_text(), re.M)
    section = (MANUAL / "reference/output.rst").read_text().split("\nNotes\n")[1]
    assert set(notes) == set(re.findall(r"^``([\w-]+)``  ?", section.split("\nCSV\n")[0], re.M))


def named_by(page):
    names = re.findall(r"[\w./-]+\.rst", page.read_text())
    return {(page.parent / name).resolve() for name in names}


def test_the_index_names_every_page():
    assert named_by(MANUAL / "index.rst") == set(MANUAL.rglob("*.rst")) - {MANUAL / "index.rst"}


def test_every_page_that_is_named_exists():
    for page in [PROJECT / "README.md", *MANUAL.rglob("*.rst")]:
        assert named_by(page) <= set(MANUAL.rglob("*.rst")), page
