# SPDX-License-Identifier: GPL-2.0-only
"""Where the parts of a guest's kernel are: one from the rig's cache, or a user's build tree."""

import hashlib
import subprocess
from pathlib import Path
from typing import Iterable

from rig import BUILD, CACHE, RIG, RigError

# The emulator drops its TLB at each switch of page tables, and translates a program anew at each
# new address. With these, a command starts in less than half the time. None bears on SPEC_CTRL.
FAST = "pti=off norandmaps init_on_alloc=0 cryptomgr.notests"


class Kernel:
    """One of Debian's, or the debug kernel. It reaches the host's files through 9p."""

    has_9p = True

    def __init__(self, name: str) -> None:
        self.name = name
        self.cmdline = "" if name == "debug" else FAST
        self.our_modules = BUILD / "modules" / name
        # A bare vmlinux boots faster, but by way of PVH, whose entry code crashes under KASAN.
        self.image = CACHE / "kernels" / name / ("bzImage" if name == "debug" else "vmlinux")

    @property
    def modules(self) -> Path:
        return (CACHE / "kernels" / self.name / "modules").resolve()

    @property
    def release(self) -> str:
        return self.modules.name

    def module_files(self, names: Iterable[str]) -> list[Path]:
        """Those of these modules that are not built in, each after the ones that it needs."""
        listing = subprocess.check_output(
            ["/sbin/modprobe", "-C", "/dev/null", "-d", self.modules.parents[2], "-S", self.release,
             "--show-depends", "-a", *names], text=True)
        return list(dict.fromkeys(Path(line.split(maxsplit=1)[1].strip())
                                  for line in listing.splitlines() if line.startswith("insmod")))


class BuildTree(Kernel):
    """A kernel built elsewhere. Vendors leave out 9p, so its guest sees no file of the host."""

    has_9p = False
    # RHEL 9 can crash while it gathers entropy from timers, which this makes needless.
    cmdline = "random.trust_cpu=on"

    def __init__(self, path: str) -> None:
        self._tree = Path(path).expanduser().resolve()
        self.name = str(self._tree)
        self.image = self._tree / "arch/x86/boot/bzImage"
        # build-modules names the folder in the same way.
        digest = hashlib.sha256(self.name.encode()).hexdigest()[:12]
        self.our_modules = BUILD / "modules" / f"tree-{digest}"
        for file in self._tree / ".config", self.image, self._tree / "Module.symvers":
            if not file.exists():
                raise RigError(f"{file} is missing: name a kernel's build tree, "
                               "in which `make bzImage modules` has run")
        self._check_config()

    def _check_config(self) -> None:
        """A kernel that lacks one of these would die in its boot, or never answer."""
        have = set((self._tree / ".config").read_text().splitlines())
        wanted = (RIG / "kernel.config").read_text().splitlines()
        missing = [line for line in wanted if line.startswith("CONFIG_")
                   and not have & {line, line.replace("=m", "=y")}]
        if missing:
            raise RigError(f"{self._tree}/.config lacks {' '.join(missing)}: "
                           f"merge {RIG}/kernel.config into it, and build again")

    @property
    def release(self) -> str:
        return (self._tree / "include/generated/utsrelease.h").read_text().split('"')[1]

    def module_files(self, names: Iterable[str]) -> list[Path]:
        # Some kernels list objects here, and some put "kernel/" in front.
        built = [self._tree / Path(line.removeprefix("kernel/")).with_suffix(".ko")
                 for line in (self._tree / "modules.order").read_text().split()]
        by_name = {path.stem.replace("-", "_"): path for path in built}

        def after_dependencies(name: str) -> list[Path]:
            if not (path := by_name.get(name.replace("-", "_"))):
                return []
            needs = subprocess.check_output(["/sbin/modinfo", "-F", "depends", path], text=True)
            return [file for other in needs.strip().split(",")
                    for file in after_dependencies(other)] + [path]

        return list(dict.fromkeys(file for name in names for file in after_dependencies(name)))


def find_kernel(name: str) -> Kernel:
    """A name with a slash in it is the path of a build tree."""
    return BuildTree(name) if "/" in name else Kernel(name)
