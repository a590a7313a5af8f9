# SPDX-License-Identifier: GPL-2.0-only
"""What a test does with a guest: run commands, load modules, and read the ledger."""

import itertools
import json
import re
import shlex
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator, Optional, Sequence

from rig import PROJECT, RigError
from rig.machine import Machine

Ledger = dict[int, dict[str, float]]

TIMEOUT = 120
ENVIRONMENT = "PATH=/opt/bin:/usr/sbin:/usr/bin LANG=C.UTF-8 HOME=/tmp"
COMPLAINT = re.compile(r"WARNING:|\bBUG\b|Oops|Call Trace:|Kernel panic|unchecked MSR access")


@dataclass
class Result:
    status: int
    out: str
    err: str


class Job:
    """A bash command that has been started in the guest."""

    _numbers = itertools.count()

    def __init__(self, machine: Machine, command: str, user: Optional[str]) -> None:
        number = next(self._numbers)
        self._machine = machine
        self._command = command
        self._number = number
        self._status: Optional[int] = None

        if user:
            command = (f"exec setpriv --reuid {shlex.quote(user)} --regid nogroup --clear-groups "
                       f"bash -c {shlex.quote(command)}")
        script = f"export {ENVIRONMENT}; cd {shlex.quote(str(PROJECT))}; {command}\n"
        machine.write(f"{number}.sh", script.encode())
        for stream in "out", "err":
            machine.write(f"{number}.{stream}", b"")
        machine.send("start", number)
        # Of the shell; begin the command with `exec` to make it the program's.
        self.pid = self._answer("started", number)

    def _answer(self, event: str, subject: int) -> int:
        value = self._machine.wait(event, subject, TIMEOUT)
        if value is None:
            raise self._machine.failure(f"the guest hangs, at `{self._command}`")
        return value

    @property
    def out(self) -> str:
        """What it has written so far."""
        return self._machine.read(f"{self._number}.out").decode(errors="replace")

    @property
    def err(self) -> str:
        return self._machine.read(f"{self._number}.err").decode(errors="replace")

    def _failure(self, what: str) -> RigError:
        return RigError(f"`{self._command}` {what}\nstdout: {self.out}\nstderr: {self.err}")

    def poll(self, seconds: float = 0) -> Optional[int]:
        """Its status, which only the agent's report of its end can give; else None."""
        if self._status is None:
            self._status = self._machine.wait("exited", self.pid, seconds)
        return self._status

    def wait(self, check: bool = True, timeout: float = TIMEOUT) -> Result:
        status = self.poll(timeout)
        if status is None:
            self.stop()
            raise self._failure(f"did not finish in {timeout} s")
        if check and status:
            raise self._failure(f"exited with status {status}")
        return Result(status, self.out, self.err)

    def wait_for_output(self, text: str, timeout: float = TIMEOUT) -> None:
        """Watches from the host, which costs a guest with 9p nothing."""
        deadline = time.monotonic() + timeout
        while True:
            over = self.poll(0.02) is not None or time.monotonic() > deadline
            if text in self.out or text in self.err:
                return
            if over:
                raise self._failure(f"did not print {text!r}")

    def stop(self) -> None:
        """Kills its process group, and returns once all of that is gone."""
        self._machine.send("stop", self.pid)
        self._answer("stopped", self.pid)


def _parse_ledger(text: str) -> Ledger:
    return {int(cpu): fields for cpu, fields in json.loads(text).items()}


class Guest:
    """A booted machine, inside `with`. Leaving it fails if the kernel has complained."""

    def __init__(self, kernel: str = "6.12", cpu: str = "skylake", cmdline: str = "",
                 smp: str = "4,threads=2", acpi: Optional[str] = None,
                 qemu_args: Sequence[str] = ()) -> None:
        self.kernel = kernel
        self._machine = Machine(kernel, cpu, cmdline, smp, acpi, qemu_args)

    def __enter__(self) -> "Guest":
        self._machine.__enter__()
        # None of the project's code has run yet, so this much is the kernel's own.
        self._boot_log = self._machine.console()
        return self

    def __exit__(self, kind: Any, *exception: object) -> None:
        try:
            if kind is None:
                self._flush_console()
            self._check_console()
        finally:
            self._machine.__exit__()

    def _flush_console(self) -> None:
        """Also proves that the guest is alive, and that its warnings still reach us."""
        mark = "rig: end of the test"
        self.run(f"echo '<4>{mark}' >/dev/kmsg")
        deadline = time.monotonic() + TIMEOUT
        while mark not in self._machine.console():
            if time.monotonic() > deadline:
                raise self._machine.failure("the kernel's warnings no longer reach the console")
            time.sleep(0.01)

    def _check_console(self) -> None:
        lines = self._machine.console()[len(self._boot_log):].splitlines()
        for index, line in enumerate(lines):
            if COMPLAINT.search(line):
                raise RigError("\n".join(["the kernel complained:", *lines[index:index + 80]]))

    @property
    def share(self) -> Path:
        """The folder that the guest sees, and may write to, as /run/share. It needs 9p."""
        return self._machine.share

    def run(self, command: str, check: bool = True, user: Optional[str] = None,
            timeout: float = TIMEOUT) -> Result:
        """Runs a bash command on CPUs 0-1, in the project's folder, and waits for it."""
        return Job(self._machine, command, user).wait(check, timeout)

    @contextmanager
    def background(self, command: str, user: Optional[str] = None,
                   ready: Optional[str] = None) -> Iterator[Job]:
        """Runs a command during the block. Its failing unnoticed fails the block.

        The block begins once the command has printed `ready`, which for a `duty` load is
        by default its sign of life.
        """
        if ready is None and re.search(r"\bduty \d", command):
            ready = "duty: running"
        job = Job(self._machine, command, user)
        try:
            if ready:
                job.wait_for_output(ready)
            yield job
            if job._status is None and job.poll() is not None:
                job.wait()
        finally:
            job.stop()

    @contextmanager
    def module(self, name: str, parameters: str = "") -> Iterator[None]:
        """Keeps one of the project's modules, or of tests/vm/modules, loaded during the block."""
        self.run(f"insmod /lib/modules/*/updates/{name}.ko {parameters}")
        try:
            yield
        finally:
            self.run(f"rmmod {name}")

    def ledger(self, seconds: float, *cpus: int) -> Ledger:
        """How these CPUs spend the next seconds."""
        command = f"ledger {seconds} {' '.join(map(str, cpus))}"
        return _parse_ledger(self.run(command, timeout=seconds + TIMEOUT).out)

    def ledger_during(self, command: str, *cpus: int, check: bool = True,
                      timeout: float = TIMEOUT) -> tuple[Result, Ledger]:
        """Runs one program with its arguments, and tells how these CPUs spent its life."""
        report = "ledger.json"
        self._machine.write(report, b"")
        result = self.run(f"ledger -o /run/share/{report} {' '.join(map(str, cpus))} "
                          f"-- {command}", check, timeout=timeout)
        return result, _parse_ledger(self._machine.read(report).decode())

    def ledger_raw(self, *cpus: int) -> Ledger:
        """Totals since power-on, with times in nanoseconds."""
        return _parse_ledger(self.run(f"ledger --raw {' '.join(map(str, cpus))}").out)
