# SPDX-License-Identifier: GPL-2.0-only
"""Makes a guest's root: a small writable tree around the host's /usr and the project.

A kernel without 9p cannot see those, and gets copies of a few programs instead.
"""

import lzma
import re
import shutil
import subprocess
from pathlib import Path

from rig import BUILD, CACHE, PROJECT, RIG
from rig.kernel import Kernel

BOOT_MODULES = ["virtio_pci", "virtio_console", "msr"]
MODULES_FOR_9P = ["9pnet_virtio", "9p"]
# Without 9p, busybox stands in for all other programs.
COPIED_PROGRAMS = ["/usr/bin/bash", "/usr/bin/chrt", "/usr/bin/setpriv", "/usr/bin/taskset",
                   "/sbin/insmod", "/sbin/modprobe", "/sbin/rmmod"]
APPLETS = ["insmod", "ln", "mkdir", "mount", "taskset", "usleep"]
FOLDERS = ["dev", "etc/modprobe.d", "host", "opt/bin", "proc", "rig/modules", "root",
           "run/share", "sys", "tmp", "var/tmp"]
LINKS = {
    "bin": "usr/bin",
    "sbin": "usr/sbin",
    "lib64": "usr/lib64",
    "etc/alternatives": "/host/etc/alternatives",
    "etc/ld.so.cache": "/host/etc/ld.so.cache",
    "etc/os-release": "/usr/lib/os-release",
}
FILES = {
    "etc/passwd": "root:x:0:0::/root:/bin/bash\nnobody:x:65534:65534::/tmp:/bin/bash\n",
    "etc/group": "root:x:0:\nnogroup:x:65534:\n",
}


def _add_boot_modules(root: Path, kernel: Kernel) -> None:
    """Adds what it takes to reach the host, named in the order of loading."""
    names = BOOT_MODULES + (MODULES_FOR_9P if kernel.has_9p else [])
    for index, path in enumerate(kernel.module_files(names)):
        code = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
        (root / f"rig/modules/{index:02}-{path.name.removesuffix('.xz')}").write_bytes(code)


def _install_our_modules(root: Path, kernel: Kernel) -> None:
    """Lets modprobe find them, without the wait for depmod."""
    updates = Path("lib/modules", kernel.release, "updates")
    (root / updates).mkdir(parents=True)
    with open(root / "etc/modprobe.d/rig.conf", "w") as rules:
        for module in sorted(kernel.our_modules.rglob("*.ko")):
            shutil.copy(module, root / updates)
            print(f"install {module.stem} /sbin/insmod /{updates}/{module.name} $CMDLINE_OPTS",
                  f"remove {module.stem} /sbin/rmmod {module.stem}", sep="\n", file=rules)


def _copy_kvm(root: Path, kernel: Kernel) -> None:
    """Lets modprobe load kvm-amd, if the kernel has it as a module."""
    (root / "rig/kvm").mkdir()
    commands = []
    for path in kernel.module_files(["kvm-amd"]):
        subprocess.run(["objcopy", "--strip-debug", path, root / "rig/kvm" / path.name], check=True)
        commands.append(f"/sbin/insmod /rig/kvm/{path.name}")
    if commands:
        (root / "etc/modprobe.d/kvm.conf").write_text(f"install kvm-amd {' && '.join(commands)}\n")


def _add_programs(root: Path) -> None:
    shutil.copy("/bin/busybox", root / "rig")
    shutil.copy(RIG / "guest-init", root / "init")
    for applet in APPLETS:
        (root / "rig" / applet).symlink_to("busybox")
    for source in (RIG / "programs").glob("*.c"):
        shutil.copy(BUILD / "rig" / source.stem,
                    root / ("rig" if source.stem == "agent" else "opt/bin"))
    if (BUILD / "specctrl-top").exists():
        shutil.copy(BUILD / "specctrl-top", root / "opt/bin")


def _link_to_the_host(root: Path, kernel: Kernel) -> None:
    shared = ["/usr", str(PROJECT), str(CACHE)]

    for folder in shared:
        (root / folder.lstrip("/")).mkdir(parents=True, exist_ok=True)
    (root / "rig/folders").write_text("\n".join(shared) + "\n")
    for entry in kernel.modules.iterdir():
        if entry.name not in ("build", "source", "updates"):
            (root / "lib/modules" / kernel.release / entry.name).symlink_to(entry)
    # /lib is the host's, but for its modules.
    for entry in Path("/usr/lib").iterdir():
        if entry.name not in ("modules", "modprobe.d"):
            (root / "lib" / entry.name).symlink_to(entry)


def _copy_from_the_host(root: Path) -> None:
    for folder in "/usr/bin", "/usr/sbin", "/usr/lib64", str(PROJECT):
        (root / folder.lstrip("/")).mkdir(parents=True, exist_ok=True)
    for program in COPIED_PROGRAMS:
        shutil.copy(program, root / program.lstrip("/"))

    # ldd's status is 1 if one of the programs is static.
    listing = subprocess.run(["ldd", *COPIED_PROGRAMS, *(root / "opt/bin").iterdir()], text=True,
                             capture_output=True).stdout
    for library in set(re.findall(r"/(\S+) \(0x", listing)):
        (root / library).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(f"/{library}", root / library)

    applets = subprocess.check_output(["/bin/busybox", "--list"], text=True).split()
    for applet in set(applets) - {Path(program).name for program in COPIED_PROGRAMS}:
        (root / "usr/bin" / applet).symlink_to("/rig/busybox")


def write_initramfs(archive: Path, kernel: Kernel) -> None:
    root = archive.with_suffix(".tree")

    for folder in FOLDERS:
        (root / folder).mkdir(parents=True, exist_ok=True)
    for name, text in FILES.items():
        (root / name).write_text(text)
    for name, target in LINKS.items():
        (root / name).symlink_to(target)
    _add_programs(root)
    _add_boot_modules(root, kernel)
    _install_our_modules(root, kernel)
    if kernel.has_9p:
        _link_to_the_host(root, kernel)
    else:
        _copy_from_the_host(root)
        _copy_kvm(root, kernel)

    subprocess.run(["chmod", "-R", "a+rX", root], check=True)
    for folder in "tmp", "var/tmp":
        (root / folder).chmod(0o1777)
    with open(archive, "wb") as out:
        subprocess.run("find . | cpio -o -H newc -R 0:0 --quiet", shell=True, cwd=root, stdout=out,
                       check=True)
