# SPDX-License-Identifier: GPL-2.0-only
"""What measure refuses before it starts, and the measure command that a finding prints."""

import json
import os

import pytest

from recordings import Load, Recording
from trees import check, machine, run, write


@pytest.mark.parametrize("arguments, words", [
    ("--vary turbo", "ibrs, sibling, poll or ssbd"),
    ("--vary sibling", "one CPU"),
    ("--vary ssbd -p 1 --counter true", "cannot be switched in another process"),
    ("--vary ssbd -p 1", "cannot be switched in another process"),
    ("-p 1", "needs --counter"),
    ("-c 0 --counter true", "needs -p"),
    ("-p 1 --counter true -- true", "not both"),
    ("-c 0 --neighbour true", "needs --vary sibling"),
])
def test_bad_usage(arguments, words):
    result = run("measure", *arguments.split())
    assert result.returncode == os.EX_USAGE and words in result.stderr


def idle_ibrs(tmp_path, loads, **options):
    path = Recording(**options).run(1, loads).write(tmp_path / "recording")
    return json.loads(run("check", "--json", path).stdout)["findings"][0]


def test_the_test_loop_keeps_off_a_core_that_has_work(tmp_path):
    loads = {2: Load(busy=1, comm="l2fwd"), 7: Load(busy=0.5)}
    finding = idle_ibrs(tmp_path, loads, cpus=8, max_cstate=1)
    assert finding["measure_command"] == "modprobe ibrs_off enabled=N && specctrl-top measure -c 5"
    assert finding["measure_text"].endswith("measure -p 812 --counter COMMAND")


def test_with_no_free_core_there_is_no_command_to_paste(tmp_path):
    finding = idle_ibrs(tmp_path, {0: Load(busy=0.5), 2: Load(busy=1, comm="l2fwd")}, cpus=4,
                        max_cstate=1)
    assert finding["measure_command"] is None and "--counter" in finding["measure_text"]


def test_a_saved_machine_has_no_core_that_is_known_to_be_free(tmp_path):
    files = machine(states=[("POLL", 0), ("C1", 2)], cmdline="intel_idle.max_cstate=1")
    finding = check(write(tmp_path, files))["findings"][0]
    assert finding["measure_command"] is None
    assert finding["measure_text"].endswith("measure -c CPU -- COMMAND")


def test_polling_outside_cpuidle_cannot_be_measured(tmp_path):
    finding = check(write(tmp_path, machine(driver="none", cmdline="idle=poll")))["findings"][0]
    assert (finding["id"], finding["measure_text"]) == ("idle-ibrs", None)
