# SPDX-License-Identifier: GPL-2.0-only
"""One run of the emulator: its hardware, its console, and the line to the agent inside."""

import fcntl
import functools
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Iterator, Optional, Sequence

from rig import BUILD, CACHE, PROJECT, RIG, RigError
from rig.initramfs import write_initramfs
from rig.kernel import find_kernel

# Bare metal as the guest sees it, with microcode new enough for the kernel to trust.
_INTEL = "+monitor,+invtsc,-hypervisor,ucode-rev=0x0500370700000000"
CPUS = {
    "skylake": f"Skylake-Server-IBRS,+stibp,+ssbd,{_INTEL}",
    "client": f"Skylake-Client-IBRS,+stibp,+ssbd,{_INTEL}",
    # Legacy IBRS too, but intel_idle has no table for it, and takes its states from ACPI.
    "cannonlake": f"Skylake-Client-IBRS,model=102,+stibp,+ssbd,{_INTEL}",
    "cascadelake": f"Cascadelake-Server-v3,+stibp,{_INTEL}",
    "epyc": "EPYC-Rome,+svm,+npt,+ibrs,+amd-stibp,+amd-ssbd",
    "no-msr": f"Skylake-Server-v1,{_INTEL}",
}
# Level 5 puts warnings on the console, where they outlast a crash and `dmesg -C`.
CMDLINE = "console=ttyS0 loglevel=5 panic=-1 tsc=reliable"
BOOT_SECONDS = 600
TRANSFER_SECONDS = 120
NICE = -15
VIRTFS = ["-virtfs", "local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap",
          "-virtfs", "local,path=share,mount_tag=share,security_model=none"]

_machines_running = 0


@contextmanager
def _turn() -> Iterator[None]:
    """Guests measure time, so those of different processes take turns."""
    global _machines_running
    with open(CACHE / "guest.lock", "a") as lock:
        if not _machines_running:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                print("rig: waiting for another guest to finish", file=sys.stderr)
                fcntl.flock(lock, fcntl.LOCK_EX)
        _machines_running += 1
        try:
            yield
        finally:
            _machines_running -= 1


def _favour(pid: int) -> None:
    """A vCPU that waits for the host is awake to the ledger, so put it first where we may."""
    with suppress(OSError):
        os.setpriority(os.PRIO_PGRP, pid, NICE)
        Path(f"/proc/{pid}/autogroup").write_text(str(NICE))


@functools.cache
def prepare(kernel: str) -> None:
    """Fetches and builds whatever a guest with this kernel still lacks."""
    environment = {k: v for k, v in os.environ.items() if k not in ("MAKEFLAGS", "MAKELEVEL")}
    for step in ([f"{RIG}/build-modules", kernel], [f"{RIG}/build-qemu"],
                 ["make", "-s", "-C", str(PROJECT), "rig-programs"]):
        if subprocess.run(step, env=environment, stdin=subprocess.DEVNULL).returncode:
            raise RigError(f"`{' '.join(step)}` failed; its own message is on stderr")


class Machine:
    """Use as a context manager: it is up inside, and gone afterwards."""

    share: Path  # the guest's /run/share, if its kernel has 9p

    def __init__(self, kernel: str, cpu: str, cmdline: str, smp: str, acpi: Optional[str],
                 qemu_args: Sequence[str]) -> None:
        if cpu not in CPUS:
            raise RigError(f"unknown CPU '{cpu}': choose from {', '.join(CPUS)}")
        self._kernel = find_kernel(kernel)
        cmdline = " ".join(filter(None, [CMDLINE, self._kernel.cmdline, cmdline]))
        self._hardware = ["-cpu", CPUS[cpu], "-smp", smp, "-append", cmdline,
                          *(VIRTFS if self._kernel.has_9p else []), *qemu_args]
        if acpi:
            if not (RIG / f"acpi/{acpi}.asl").exists():
                raise RigError(f"unknown ACPI table '{acpi}': see {RIG}/acpi")
            self._hardware += ["-acpitable", f"file={BUILD}/rig/{acpi}.aml"]
        self._received = b""
        self._file = b""
        self._events: dict[tuple[str, int], int] = {}

    def __enter__(self) -> "Machine":
        prepare(self._kernel.name)
        with ExitStack() as stack:
            self._folder = Path(tempfile.mkdtemp(prefix="specctrl-rig-"))
            stack.callback(shutil.rmtree, self._folder)
            self.share = self._folder / "share"
            self.share.mkdir()
            self.share.chmod(0o777)
            write_initramfs(self._folder / "initrd", self._kernel)
            stack.enter_context(_turn())
            self._start(stack)
            if self.wait("ready", 0, BOOT_SECONDS) is None:
                raise self.failure(f"the guest did not boot in {BOOT_SECONDS} s")
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def _start(self, stack: ExitStack) -> None:
        self._port, far_end = socket.socketpair()
        stack.enter_context(self._port)
        (self._folder / "console").touch()
        with far_end, open(self._folder / "qemu.log", "w") as log:
            self._qemu = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", f"{CACHE}/qemu-system-x86_64",
                 "-M", "q35", "-accel", "tcg", "-m", "1G",
                 "-nodefaults", "-display", "none", "-no-reboot", "-serial", "file:console",
                 "-kernel", self._kernel.image, "-initrd", "initrd",
                 "-chardev", f"socket,id=agent,fd={far_end.fileno()}",
                 "-device", "virtio-serial-pci,max_ports=2",
                 "-device", "virtserialport,chardev=agent,nr=1",
                 *self._hardware],
                cwd=self._folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                pass_fds=[far_end.fileno()], start_new_session=True)
        stack.callback(self._qemu.wait)
        stack.callback(self._qemu.kill)
        _favour(self._qemu.pid)

    def console(self) -> str:
        return (self._folder / "console").read_text(errors="replace")

    def failure(self, what: str) -> RigError:
        """An error that carries the last words of the emulator and of the kernel."""
        emulator = [line for line in (self._folder / "qemu.log").read_text().splitlines()
                    if "warning:" not in line]
        # The line to the agent closes a moment before the emulator's status can be had.
        with suppress(subprocess.TimeoutExpired):
            if (status := self._qemu.wait(1)) < 0:
                emulator.append(f"the emulator was killed by signal {-status}")
        return RigError("\n".join([what, *emulator, *self.console().splitlines()[-80:]]))

    def send(self, request: str, subject: object, data: bytes = b"") -> None:
        try:
            self._port.settimeout(TRANSFER_SECONDS)
            self._port.sendall(f"{request} {subject}\n".encode() + data)
        except (ConnectionError, TimeoutError):
            raise self.failure("the guest has died") from None

    def write(self, name: str, data: bytes) -> None:
        """Makes a file in the guest's /run/share."""
        if self._kernel.has_9p:
            (self.share / name).write_bytes(data)
        else:
            self.send("put", f"{len(data)} {name}", data)

    def read(self, name: str) -> bytes:
        """Reads a file in the guest's /run/share. Without 9p this wakes the guest's first core."""
        if self._kernel.has_9p:
            return (self.share / name).read_bytes()
        self._file = b""
        self.send("get", name)
        error = self.wait("sent", 0, TRANSFER_SECONDS)
        if error is None:
            raise self.failure(f"the guest hangs, while sending {name}")
        if error:
            raise OSError(error, os.strerror(error), f"/run/share/{name}")
        return self._file

    def wait(self, event: str, subject: int, seconds: float) -> Optional[int]:
        """The value that the agent reports with this event, or None if it is not in time."""
        deadline = time.monotonic() + seconds
        while (event, subject) not in self._events:
            self._port.settimeout(max(deadline - time.monotonic(), 0.001))
            try:
                data = self._port.recv(4096)
            except TimeoutError:
                return None
            except ConnectionError:
                data = b""
            if not data:
                raise self.failure("the guest has died")
            *lines, self._received = (self._received + data).split(b"\n")
            for name, about, value in map(bytes.split, lines):
                if name == b"data":
                    self._file += bytes.fromhex(value.decode())
                else:
                    self._events[name.decode(), int(about)] = int(value)
        return self._events.pop((event, subject))
