# SPDX-License-Identifier: GPL-2.0-only
"""Makes a guest's root: a small writable tree around the host's /usr and the project."""

import lzma
import shutil
import subprocess
from pathlib import Path

from rig import BUILD, CACHE, PROJECT, RIG

BOOT_MODULES = ["virtio_pci", "virtio_console", "9pnet_virtio", "9p", "msr"]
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


def _add_boot_modules(root: Path, modules: Path) -> None:
    """Adds what it takes to reach the host, named in the order of loading."""
    listing = subprocess.check_output(
        ["/sbin/modprobe", "-C", "/dev/null", "-d", modules.parents[2], "-S", modules.name,
         "--show-depends", "-a", *BOOT_MODULES], text=True)
    paths = [Path(line.split(maxsplit=1)[1].strip())
             for line in listing.splitlines() if line.startswith("insmod")]
    for index, path in enumerate(dict.fromkeys(paths)):
        code = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
        (root / f"rig/modules/{index:02}-{path.name.removesuffix('.xz')}").write_bytes(code)


def _install_modules(root: Path, modules: Path, ours: list[Path]) -> None:
    """Lets modprobe find the kernel's modules and ours, without the wait for depmod."""
    home = Path("lib/modules", modules.name)
    (root / home / "updates").mkdir(parents=True)
    for entry in modules.iterdir():
        if entry.name not in ("build", "source", "updates"):
            (root / home / entry.name).symlink_to(entry)
    with open(root / "etc/modprobe.d/rig.conf", "w") as rules:
        for module in ours:
            shutil.copy(module, root / home / "updates")
            print(f"install {module.stem} /sbin/insmod /{home}/updates/{module.name} $CMDLINE_OPTS",
                  f"remove {module.stem} /sbin/rmmod {module.stem}", sep="\n", file=rules)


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


def write_initramfs(archive: Path, kernel: str) -> None:
    root = archive.with_suffix(".tree")
    modules = (CACHE / "kernels" / kernel / "modules").resolve()
    shared = ["/usr", str(PROJECT), str(CACHE)]

    for folder in FOLDERS + shared:
        (root / folder.lstrip("/")).mkdir(parents=True, exist_ok=True)
    for name, text in {**FILES, "rig/folders": "\n".join(shared) + "\n"}.items():
        (root / name).write_text(text)
    for name, target in LINKS.items():
        (root / name).symlink_to(target)
    _add_programs(root)
    _add_boot_modules(root, modules)
    _install_modules(root, modules, sorted((BUILD / "modules" / kernel).rglob("*.ko")))
    # /lib is the host's, but for its modules.
    for entry in Path("/usr/lib").iterdir():
        if entry.name not in ("modules", "modprobe.d"):
            (root / "lib" / entry.name).symlink_to(entry)

    subprocess.run(["chmod", "-R", "a+rX", root], check=True)
    for folder in "tmp", "var/tmp":
        (root / folder).chmod(0o1777)
    with open(archive, "wb") as out:
        subprocess.run("find . | cpio -o -H newc -R 0:0 --quiet", shell=True, cwd=root, stdout=out,
                       check=True)
