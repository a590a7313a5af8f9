# SPDX-License-Identifier: GPL-2.0-only
"""No input is overwritten, and a reader that stalls costs neither a signal nor a sample."""

import fcntl
import gzip
import json
import os
import shutil
import signal
import socket
import subprocess
import tarfile
import termios
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest

from recordings import Recording
from trees import SPECTRE_V2, TOOL, machine, run, write

PPOLL = 271


def shell(command, folder):
    return subprocess.run(["sh", "-c", f"{TOOL} {command}"], cwd=folder, capture_output=True,
                          text=True, stdin=subprocess.DEVNULL, timeout=60,
                          env={"PATH": f"{folder}/bin:{os.environ['PATH']}"})


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    write(folder / "tree", machine())
    with tarfile.open(folder / "tar", "w") as archive:
        archive.add(folder / "tree", "tree")
    Recording().run(1).write(folder / "run")
    Recording().run(1).write(folder / "other")
    (folder / "bin").mkdir()
    shutil.copy("/bin/true", folder / "bin/benchmark")
    for name in "tar", "run", "tree", f"tree/{SPECTRE_V2}":
        (folder / f"{os.path.basename(name)}.soft").symlink_to(name)
    for name in "tar", "run", f"tree/{SPECTRE_V2}":
        os.link(folder / name, folder / f"{os.path.basename(name)}.hard")
    return folder


@pytest.mark.parametrize("command", [
    "check --root tar -o tar", "check --root tar -o tar.soft", "check --root tar.soft -o tar.hard",
    "check --root - -o tar <tar", "check --root tar >>tar",
    f"check --root tree -o tree/{SPECTRE_V2}", f"check --root tree.soft -o tree/{SPECTRE_V2}",
    "check --root tree -o spectre_v2.soft", "check --root tree/ -o spectre_v2.hard",
    "replay run -o run.hard", "replay - -o run <run", "replay run --json >>run",
    "replay /dev/stdin -o run.soft <run", "diff run other -o other", "diff run other >>run",
    "-o run -- cat run", "-o run -- cat <run", "-o bin/benchmark -- benchmark",
    "record --force -o bin/benchmark -- bin/benchmark", "measure -c 0 -o run -- cat run.soft",
])
def test_an_input_is_not_overwritten(inputs, command):
    def contents():
        return {path: path.read_bytes() for path in inputs.rglob("*") if path.is_file()}

    before = contents()
    result = shell(command, inputs)
    assert result.returncode == 64 and "which is an input" in result.stderr
    assert contents() == before


@pytest.mark.parametrize("form", ["plain", "gzip", "spread", "compact"])
@pytest.mark.parametrize("command", ["check --html -i 10ms -o day", "-n 1 -i 10ms -o day",
                                     "export -n 1 -i 10ms --prometheus day"])
def test_a_recording_is_not_replaced_by_a_report(tmp_path, form, command):
    recording = Recording().run(1)
    data = {"plain": recording.text().encode(), "gzip": gzip.compress(recording.text().encode()),
            "spread": "".join(json.dumps(line, indent=2) for line in recording.lines).encode(),
            "compact": (Path(__file__).parent / "data/format-2").read_bytes()}[form]
    (tmp_path / "day").write_bytes(data)
    result = shell(command, tmp_path)
    assert result.returncode == 64 and "would replace a recording" in result.stderr
    assert (tmp_path / "day").read_bytes() == data


@pytest.mark.parametrize("command", [
    "-o old -- no-such-program", "record --force -o old -- no-such-program",
    "replay --json broken -o old", "check broken -o old", "diff broken broken -o old",
    "cut broken --force -o old"])
def test_a_run_that_fails_leaves_the_file_as_it_was(tmp_path, command):
    (tmp_path / "broken").write_text(Recording().run(3).text() + "nonsense\n{}\n")
    (tmp_path / "old").write_text("yesterday's")
    assert shell(command, tmp_path).returncode
    assert (tmp_path / "old").read_text() == "yesterday's"
    assert sorted(os.listdir(tmp_path)) == ["broken", "old"]


@pytest.mark.parametrize("arguments, number", [(["check"], signal.SIGINT),
                                               (["-b"], signal.SIGKILL)])
def test_so_does_one_that_is_interrupted(tmp_path, arguments, number):
    (tmp_path / "old").write_text("yesterday's")
    with subprocess.Popen(["env", "--default-signal", TOOL, *arguments, "-i", "1h", "-o", "old"],
                          cwd=tmp_path, stdout=subprocess.DEVNULL) as tool:
        wait_until(lambda: open(f"/proc/{tool.pid}/syscall").read().startswith(f"{PPOLL} "))
        tool.send_signal(number)
    assert (tmp_path / "old").read_text() == "yesterday's" and os.listdir(tmp_path) == ["old"]


def test_a_file_that_is_replaced_keeps_its_mode_and_its_links(tmp_path):
    Recording().run(1).write(tmp_path / "run")
    (tmp_path / "old").write_text("x" * 10**6)
    (tmp_path / "old").chmod(0o604)
    os.link(tmp_path / "old", tmp_path / "hard")
    (tmp_path / "soft").symlink_to("old")
    shell("check run -o soft", tmp_path)
    assert (tmp_path / "hard").read_text() == shell("check run", tmp_path).stdout
    assert (tmp_path / "old").stat().st_mode & 0o777 == 0o604


def test_other_files_may_be(tmp_path):
    write(tmp_path / "tree", machine())
    for command in ("check --root tree -o tree/new", "check --root tree -o report",
                    "check --root tree -o report", "check --root / -i 10ms -o report",
                    "-o report -- true", "-o /dev/null -- cat /dev/null"):
        assert shell(command, tmp_path).stderr == ""


@pytest.mark.parametrize("status", [0, 7])
def test_a_report_that_is_lost_leaves_the_commands_status(status):
    result = run("-o", "/dev/full", "--", "sh", "-c", f"exit {status}")
    assert result.returncode == status and "No space left" in result.stderr


def channel(kind):
    if kind == "socket":
        return [end.detach() for end in socket.socketpair()]
    if kind == "pipe":
        return os.pipe()
    # Filling a terminal does not stall it: a kworker may make room later. Ctrl-S does.
    ours, theirs = os.openpty()
    termios.tcflow(theirs, termios.TCOOFF)
    return ours, theirs


@contextmanager
def stalled(*arguments, kind="pipe", errors=subprocess.PIPE):
    """Runs the tool with a standard output that is full. Gives it, and the reader's end."""
    ours, theirs = channel(kind)
    os.set_blocking(theirs, False)
    with suppress(BlockingIOError):
        while True:
            os.write(theirs, b"\n" * 512)
    os.set_blocking(theirs, True)
    # The tests may run under nohup, and the tool leaves an ignored SIGHUP ignored.
    command = ["env", "--default-signal", TOOL, *arguments]
    with (subprocess.Popen(command, stdout=theirs, stderr=errors, text=True) as tool,
          open(ours) as reader):
        os.close(theirs)
        try:
            yield tool, reader
        finally:
            tool.kill()


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_blocked(tool, number):
    with open(f"/proc/{tool.pid}/status") as status:
        return int(status.read().split("SigBlk:")[1].split()[0], 16) >> number - 1 & 1


def is_writing(tool):
    """Whether it sleeps in write(), which is system call 1, on its standard output."""
    with open(f"/proc/{tool.pid}/syscall") as syscall:
        return syscall.read().startswith("1 0x1 ")


def samples(path):
    return path.read_text().count('{"sample"') if path.exists() else 0


def test_a_stalled_reader_does_not_make_it_deaf(tmp_path):
    """Each case takes a second of patience, so they all wait together."""
    fast = ["-i", "10ms"]
    command = ["--", "sh", "-c", "exec sleep 60"]
    cases = [(["--json", *fast], {}, number, 71)
             for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)]
    cases += [(arguments, options, signal.SIGTERM, status) for arguments, options, status in [
        (["--json", "-i", "1h"], {}, 71),
        (["--csv", *fast], {"kind": "socket"}, 71),
        (["-b", *fast], {"kind": "terminal"}, 71),
        (["-b", *fast], {"errors": subprocess.STDOUT}, 71),
        (["record", "-o", tmp_path / "run", "--json", *fast], {}, 71),
        (command, {"errors": subprocess.STDOUT}, 128 + signal.SIGTERM)]]
    with ExitStack() as stack:
        tools = [stack.enter_context(stalled(*arguments, **options))[0]
                 for arguments, options, _, _ in cases]
        for tool, (_, _, number, _) in zip(tools, cases):
            wait_until(lambda: has_blocked(tool, number))
        # Those with a short interval are to be stuck already when the signal comes.
        for tool in tools:
            wait_until(lambda: "10ms" not in tool.args or is_writing(tool))
        for tool, (_, _, number, _) in zip(tools, cases):
            tool.send_signal(number)
        assert [tool.wait(20) for tool in tools] == [status for _, _, _, status in cases]
        assert "its reader has stalled" in tools[0].stderr.read()


def test_nor_does_the_reader_of_a_recording():
    ours, theirs = os.pipe()
    fcntl.fcntl(ours, fcntl.F_SETPIPE_SZ, 4096)
    with subprocess.Popen([TOOL, "record", "-o", "-", "-i", "10ms"], stdout=theirs) as tool:
        try:
            # The first sample is written before signals are blocked.
            wait_until(lambda: has_blocked(tool, signal.SIGTERM) or not os.read(ours, 512))
            wait_until(lambda: is_writing(tool))
            tool.terminate()
            assert tool.wait(20) == 71
        finally:
            tool.kill()
            os.close(ours)
            os.close(theirs)


def test_record_goes_on_and_a_reader_that_comes_back_gets_every_report(tmp_path):
    path = tmp_path / "run"
    with stalled("record", "-o", path, "--json", "-i", "10ms", "-n", "40") as (tool, reader):
        wait_until(lambda: samples(path) == 41)
        reports = reader.read().lstrip("\n")
        assert (tool.wait(20), tool.stderr.read()) == (0, "")
    assert reports == run("replay", "--json", path).stdout
    assert len([json.loads(line) for line in reports.splitlines()]) == 40


def test_record_goes_on_when_its_reports_cannot_be_written(tmp_path):
    result = shell("record -o run --json -i 10ms -n 5 >/dev/full", tmp_path)
    assert result.returncode == 71 and "No space left" in result.stderr
    assert samples(tmp_path / "run") == 6


def test_under_nohup_a_recording_outlives_a_hangup(tmp_path):
    path = tmp_path / "run"
    with subprocess.Popen(["nohup", TOOL, "record", "-o", path, "-i", "10ms", "-n", "100"],
                          stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as tool:
        wait_until(lambda: samples(path) > 1)
        tool.send_signal(signal.SIGHUP)
        assert tool.wait(20) == 0
    assert samples(path) == 101


@pytest.mark.parametrize("command", ["check --root tree", "replay run", "diff run other"])
def test_a_dash_is_the_standard_output(inputs, command):
    assert shell(f"{command} -o -", inputs).stdout == shell(command, inputs).stdout != ""
    assert not (inputs / "-").exists()
