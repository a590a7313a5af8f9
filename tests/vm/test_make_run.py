# SPDX-License-Identifier: GPL-2.0-only
"""`make run` loads the module for the viewer's life, and unloads only what it loaded."""

import pytest

from guest import Guest
from matrix import quick_among

WITH_MODULE = "scripts/with-module /lib/modules/*/updates/spec_ctrl_msrs.ko"
LOADED = "test -d /sys/module/spec_ctrl_msrs"


@pytest.fixture(scope="module")
def guest():
    with Guest() as guest:
        yield guest


def is_loaded(guest):
    return guest.run(LOADED, check=False).status == 0


def test_the_command_gets_the_module_and_its_input_and_sets_the_status(guest):
    result = guest.run(f"echo key | {WITH_MODULE} sh -c '{LOADED} && cat && exit 7'", check=False)
    assert (result.status, result.out, result.err) == (7, "key\n", "")
    assert not is_loaded(guest)


@pytest.mark.parametrize("signal", quick_among([1, 2, 15], 2))
@pytest.mark.parametrize("target", ["script", "group"])
def test_a_signal_ends_the_command_and_unloads(guest, signal, target):
    command = f"exec {WITH_MODULE} sh -c 'echo open; exec sleep 100'"
    with guest.background(command, ready="open") as job:
        assert is_loaded(guest)
        guest.run(f"kill -{signal} -- {job.pid if target == 'script' else -job.pid}")
        assert job.wait(check=False, timeout=30).status == 128 + signal
    assert not is_loaded(guest)


def test_a_module_that_was_there_stays(guest):
    with guest.module("spec_ctrl_msrs"):
        assert guest.run(f"{WITH_MODULE} echo open").out == "open\n"
        assert is_loaded(guest)


def test_a_refusal_is_one_line_and_the_command_runs(guest):
    result = guest.run(f"{WITH_MODULE} echo open", user="nobody")
    assert result.out == "open\n"
    assert result.err == ("Going on without the module: the kernel refused it "
                          "(Operation not permitted).\n")


@pytest.mark.parametrize("user, reason", [("nobody", "needs root"), (None, "headers of Linux")])
def test_run_says_why_it_has_no_module(guest, user, reason):
    result = guest.run("scripts/run echo open", user=user)
    assert result.out == "open\n"
    assert reason in result.err and result.err.count("\n") == 1


def test_run_builds_as_the_caller_of_sudo_and_loads(guest):
    # An emulated compiler would take minutes, so these headers hand over a finished module.
    (guest.share / "Makefile").write_text(
        "modules:\n\tcp /lib/modules/*/updates/spec_ctrl_msrs.ko $(M)/module\n")
    guest.run("mkdir -p /tmp/tree/{build,module} && cp -r Makefile scripts /tmp/tree",
              user="nobody")
    result = guest.run("cd /tmp/tree && SUDO_UID=65534 SUDO_GID=65534 KDIR=/run/share "
                       f"scripts/run {LOADED} && find . -user root")
    assert (result.out, result.err) == ("", "")
    assert not is_loaded(guest)
