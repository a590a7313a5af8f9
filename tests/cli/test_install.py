# SPDX-License-Identifier: GPL-2.0-only
"""make install and its kin, always under a DESTDIR, and the variables that a packager sets."""

import re
import subprocess
import tarfile

import pytest

from installing import files_in, make, output
from rig import PROJECT
from trees import run

VERSION = re.search(r"^VERSION := (.*)", (PROJECT / "Makefile").read_text(), re.M)[1]
UNIT = "lib/systemd/system/specctrl-export.service"
INSTALLED = {
    "bin/specctrl-top",
    "share/man/man8/specctrl-top.8",
    "share/bash-completion/completions/specctrl-top",
    "share/specctrl/specctrl.rules.yml",
    "share/specctrl/sos/specctrl.py",
    UNIT,
} | {f"share/doc/specctrl-top/{name}" for name in files_in(PROJECT / "Documentation")
     if name != "reference/specctrl-top.rst"}


@pytest.mark.parametrize("settings, prefix", [([], "usr/local"), (["PREFIX=/opt/x"], "opt/x")])
def test_install_and_uninstall(tmp_path, settings, prefix):
    stage = tmp_path / "a stage"
    home = stage / prefix
    make("install", f"DESTDIR={stage}", *settings)
    assert files_in(stage) == {f"{prefix}/{name}" for name in INSTALLED}
    assert output(home / "bin/specctrl-top", "--version") == f"specctrl-top {VERSION}\n"
    assert {(home / name).stat().st_mode & 0o7777 for name in INSTALLED} == {0o644, 0o755}
    assert f"\nExecStart=/{prefix}/bin/specctrl-top export " in (home / UNIT).read_text()
    assert "man:specctrl-top(8)" in (home / UNIT).read_text()

    make("uninstall", f"DESTDIR={stage}", *settings)
    assert not files_in(stage) and not list(stage.rglob("*specctrl*"))


def test_uninstall_spares_what_is_not_ours(tmp_path):
    theirs = {"usr/local/bin/other", "usr/local/share/specctrl/site.rules.yml"}
    make("install", f"DESTDIR={tmp_path}")
    for name in theirs:
        (tmp_path / name).touch()
    for _ in range(2):
        make("uninstall", f"DESTDIR={tmp_path}")
        assert files_in(tmp_path) == theirs


@pytest.mark.full
def test_the_build_honours_the_environment_and_reads_no_kernel(tmp_path):
    log, compiler, out = tmp_path / "log", tmp_path / "compiler", tmp_path / "out"
    compiler.write_text(f'#!/bin/sh\necho "$*" >>{log}\nexec cc "$@"\n')
    compiler.chmod(0o755)
    commands = make(f"O={out}", "V=1", "KDIR=/nowhere", CC=str(compiler), CFLAGS="-O0 -pipe",
                    CPPFLAGS="-DPACKAGER", LDFLAGS="-Wl,--build-id=0xfeedf00d")

    compiled = [line for line in log.read_text().splitlines() if " -c " in line]
    assert len(compiled) == len(list((PROJECT / "tools").rglob("*.c")))
    assert all("-O0 -pipe" in line and "-DPACKAGER" in line and "-O2" not in line
               for line in compiled)
    assert "Build ID: feedf00d" in output("readelf", "-n", out / "specctrl-top")
    headers = "".join(path.read_text() for path in out.rglob("*.d"))
    assert not re.search(r"/sys/kernel|/lib/modules|/usr/src/linux|vmlinux", commands + headers)


def test_removing_modules_needs_the_kernel_s_headers(tmp_path):
    result = subprocess.run(["make", "-C", PROJECT, "modules_uninstall", "KDIR=/nowhere",
                             f"DESTDIR={tmp_path}"], capture_output=True, text=True)
    assert result.returncode and "/nowhere has no kernel's headers" in result.stderr


@pytest.mark.parametrize("name, pattern", [
    ("dkms.conf", r'^PACKAGE_VERSION="(.*)"'),
    ("debian/changelog", r"\Aspecctrl \((.*)\)"),
    ("contrib/specctrl.spec", r"^Version: +(.*)"),
])
def test_each_copy_of_the_version_is_the_makefile_s(name, pattern):
    assert re.search(pattern, (PROJECT / name).read_text(), re.M)[1] == VERSION
    assert run("--version").stdout.split()[1] == VERSION


def test_the_archive_has_the_sources_and_nothing_built(tmp_path):
    make("dist", f"O={tmp_path}")
    with tarfile.open(tmp_path / f"specctrl-{VERSION}.tar.gz") as archive:
        names = {name.removeprefix(f"specctrl-{VERSION}/") for name in archive.getnames()}
    assert {"Makefile", "debian/rules", "module/Kbuild", "tools/specctrl-top/build.mk"} <= names
    assert not [name for name in names if re.search(r"^(build|\.git)(/|$)|\.(k?o|pyc)$", name)]
