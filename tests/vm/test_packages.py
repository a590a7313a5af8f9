# SPDX-License-Identifier: GPL-2.0-only
"""Each way of installing, from the build to the diagnosis of an affected guest."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

import trees
from guest import Guest
from installing import files_in, make, output
from rig import CACHE, PROJECT, RIG
from tool import STEADY, check, ids, named, parse

pytestmark = pytest.mark.full

KERNEL = "6.1"
HEADERS = CACHE / "kernels" / KERNEL / "build"
MODULES = ["ibrs_off", "spec_ctrl_msrs"]
PATH = "/usr/sbin:/usr/bin"


@pytest.fixture(scope="module")
def release():
    output(RIG / "get-kernel", KERNEL)
    return (HEADERS.parent / "modules").resolve().name


def add_kernel(root, release):
    """As much of an installed kernel as DKMS and depmod look at."""
    home = root / "lib/modules" / release
    (home / "kernel").mkdir(parents=True)
    (home / "build").symlink_to(HEADERS.resolve())
    for name in "modules.order", "modules.builtin", "modules.builtin.modinfo":
        shutil.copy(HEADERS.parent / "modules" / name, home)
    output("/sbin/depmod", "-b", root, release)
    (root / "boot").mkdir(exist_ok=True)
    shutil.copy(HEADERS / ".config", root / f"boot/config-{release}")


def inside(root, command):
    """Runs it in a Debian root, from which this machine's kernel cannot be given a module."""
    return output("setpriv", "--bounding-set", "-sys_module", "bwrap", "--bind", root, "/",
                  "--dev", "/dev", "--proc", "/proc", "--unshare-pid", "--unsetenv", "TMPDIR",
                  "--ro-bind", CACHE / "kernels", CACHE / "kernels", "--chdir", "/",
                  "sh", "-ec", command, PATH=PATH, DEBIAN_FRONTEND="noninteractive", LC_ALL="C")


@pytest.fixture
def debian(tmp_path, release):
    """A clean Debian 12, with the rig's kernel."""
    output(RIG / "get-root")
    root = tmp_path / "root"
    output("cp", "-a", "--reflink=auto", CACHE / "bookworm", root)
    add_kernel(root, release)
    yield root
    shutil.rmtree(root)


def spy_on(root, *programs):
    """Makes systemd seem to run, and has these programs only log their calls, to /calls."""
    (root / "run/systemd/system").mkdir(parents=True)
    for program in programs:
        path = root / "usr/sbin" / program
        if path.is_symlink():
            path.rename(path.with_suffix(".real"))
        path.write_text(f'#!/bin/sh\necho "{program} $*" >>/calls\n')
        path.chmod(0o755)


@contextmanager
def affected_guest():
    """CPU 2 runs beside a sibling held to C1. The rig's own tool and modules are gone."""
    with Guest(kernel=KERNEL, cmdline="intel_idle.max_cstate=1") as guest:
        guest.run("rm -r /opt/bin/specctrl-top /lib/modules/*/updates /etc/modprobe.d/rig.conf")
        with guest.background(STEADY):
            yield guest


def provide(guest, name, command):
    guest.run(f"""printf '#!/bin/sh\\nexec {command} "$@"\\n' >/opt/bin/{name}
                  chmod +x /opt/bin/{name}""")


def enter(guest, root):
    """Gives the command that runs a program with nothing but the root's own files."""
    guest.run(f"for name in dev proc sys; do mount --rbind /$name /host{root}/$name || exit; done")
    return f"chroot /host{root}"


def diagnose(guest):
    report = check(guest)
    assert guest.ledger(1, 2)[2]["exposed"] > 0.9
    assert report["verdict"] == "affected" and report["cpus"][2]["exposed"] > 0.9
    finding = named(report["findings"], "idle-ibrs")
    assert (finding["holders"], ids(finding["causes"])) == ([3], ["max-cstate"])
    return report


def diagnose_and_cure(guest):
    """With both modules, the second loaded by the very command that check prints."""
    guest.run("modprobe spec_ctrl_msrs")
    report = diagnose(guest)
    assert {"bpf", "module"} <= set(report["sources"])
    fix = named(named(report["findings"], "idle-ibrs")["fixes"], "ibrs-off-module")
    assert fix["command"].startswith("modprobe ibrs_off")
    guest.run(fix["command"])
    assert guest.ledger(1, 2)[2]["exposed"] < 0.05
    assert check(guest)["verdict"] == "clear"


@pytest.fixture(scope="module")
def debs(tmp_path_factory):
    out = tmp_path_factory.mktemp("packages")
    make("deb", f"O={out}")
    return out / "deb"


def test_lintian_has_no_complaint(debs):
    assert not output("lintian", "--fail-on", "error,warning", *debs.glob("*.changes"))


def test_the_debian_packages(debs, debian, release):
    for name in "specctrl-top", "specctrl-dkms":
        shutil.copy(*debs.glob(f"{name}_*.deb"), debian / "tmp")
    spy_on(debian, "systemctl", "modprobe", "insmod")
    # DKMS signs only if openssl is already set up.
    inside(debian, """apt-get update; apt-get install -y --no-install-recommends openssl
                      apt-get install -y --no-install-recommends /tmp/*.deb""")

    assert f"{release}, x86_64: installed" in inside(debian, "dkms status specctrl")
    for module in MODULES:
        assert "DKMS" in inside(debian, f"modinfo -k {release} -F signer {module}")
    calls = inside(debian, "modprobe control; cat /calls").splitlines()
    assert [call for call in calls if "daemon-reload" not in call] == ["modprobe control"]
    assert not list((debian / "etc").rglob("*specctrl*"))
    assert not re.search("modules-load|modprobe|udev|wants|preset",
                         inside(debian, "dpkg -L specctrl-top specctrl-dkms"))

    (debian / "usr/sbin/modprobe.real").replace(debian / "usr/sbin/modprobe")
    with affected_guest() as guest:
        chroot = enter(guest, debian)
        provide(guest, "specctrl-top", f"{chroot} /usr/bin/specctrl-top")
        provide(guest, "modprobe", f"{chroot} /sbin/modprobe")
        diagnose_and_cure(guest)

    inside(debian, "dpkg --purge specctrl-top specctrl-dkms")
    assert not inside(debian, r"find /etc /usr /var/lib/dkms -name '*specctrl*' -o -name '*.ko'")


def add_unfit_kernel(root, release, lacking):
    """Headers that fail any build, and whose kernel does not export that symbol."""
    headers = root / "lib/modules" / release / "build"
    (headers / "include").mkdir(parents=True)
    (headers / "Makefile").write_text("$(error nothing builds against these headers)\n")
    shutil.copy(HEADERS / ".config", headers)
    symbols = (HEADERS / "Module.symvers").read_text().splitlines(keepends=True)
    kept = [line for line in symbols if f"\t{lacking}\t" not in line]
    (headers / "Module.symvers").write_text("".join(kept))
    (root / f"boot/config-{release}").touch()


def test_dkms_passes_over_kernels_that_it_cannot_build_for(debs, debian, release):
    """One is there before the package, and the others come later, as does one that is fit."""
    def install_kernel(name):
        inside(debian, f"/etc/kernel/postinst.d/dkms {name}")

    def installed():
        return re.findall(r", (\S+), x86_64: installed", inside(debian, "dkms status specctrl"))

    home = debian / "lib/modules" / release
    aside = home.rename(debian / "tmp/aside")
    (debian / f"boot/config-{release}").unlink()
    add_unfit_kernel(debian, "5.15.0-25-generic", lacking="x86_spec_ctrl_current")
    shutil.copy(*debs.glob("specctrl-dkms_*.deb"), debian / "tmp")
    inside(debian, "apt-get update; apt-get install -y --no-install-recommends /tmp/*.deb")
    install_kernel("5.15.0-25-generic")
    assert installed() == []

    aside.rename(home)
    install_kernel(release)
    assert installed() == [release]

    for name, lacking in ("5.4.0-216-generic", "ct_idle_enter"), ("6.1.0-tiny", "cpuidle_register"):
        add_unfit_kernel(debian, name, lacking)
        install_kernel(name)
    assert installed() == [release]


def clone(folder):
    output("git", "clone", PROJECT.as_uri(), folder)
    return folder


def test_dkms_alone(debian, release):
    checkout = clone(debian / "tmp/checkout")
    inside(debian, f"cd /tmp/checkout; dkms install . -k {release}")
    shutil.rmtree(checkout)
    for module in MODULES:
        assert inside(debian, f"modinfo -k {release} -F vermagic {module}").startswith(release)
    inside(debian, """dkms remove --all "$(dkms status specctrl | sed 's/[,:].*//; q')" """)
    assert not list((debian / "lib/modules" / release).rglob("*.ko"))


@pytest.fixture(scope="module")
def elsewhere(tmp_path_factory, release):
    """What a clone has left once it is gone: root/, and the static binary alone in bare/."""
    folder = tmp_path_factory.mktemp("elsewhere")
    checkout, root, key = clone(folder / "checkout"), folder / "root", folder / "key"
    settings = [f"DESTDIR={root}", "PREFIX=/opt/specctrl", f"KDIR={HEADERS}"]
    add_kernel(root, release)

    make("all", "modules", *settings, cwd=checkout)
    output("openssl", "req", "-x509", "-newkey", "rsa:3072", "-nodes", "-subj", "/CN=specctrl/",
           "-keyout", key, "-outform", "DER", "-out", f"{key}.der")
    for module in checkout.glob("module/*.ko"):
        output(HEADERS / "scripts/sign-file", "sha256", key, f"{key}.der", module)
    make("install", "modules_install", *settings, cwd=checkout)

    make("static", cwd=checkout)
    for name in "dev", "proc", "sys":
        (folder / "bare" / name).mkdir(parents=True)
    shutil.copy(checkout / "build/static/specctrl-top", folder / "bare")
    shutil.rmtree(checkout)
    return folder


def test_a_clone_installed_elsewhere(elsewhere):
    root = f"/host{elsewhere}/root"
    with affected_guest() as guest:
        provide(guest, "specctrl-top", f"{root}/opt/specctrl/bin/specctrl-top")
        provide(guest, "modprobe", f"/sbin/modprobe -d {root}")
        diagnose_and_cure(guest)


def test_installing_keeps_a_signature_and_uninstalling_leaves_nothing(elsewhere, release, tmp_path):
    root = shutil.copytree(elsewhere / "root", tmp_path / "root", symlinks=True)
    for module in MODULES:
        signer = output("/sbin/modinfo", "-b", root, "-k", release, "-F", "signer", module)
        assert signer == "specctrl\n"
    make("modules_uninstall", f"DESTDIR={root}", f"KDIR={HEADERS}")
    home = root / "lib/modules" / release
    assert not files_in(home / "updates") and not (home / "modules.dep").read_text()


def test_the_static_binary_alone_and_under_lockdown(elsewhere):
    with affected_guest() as guest:
        provide(guest, "specctrl-top", f"{enter(guest, elsewhere / 'bare')} /specctrl-top")
        guest.run("echo integrity >/sys/kernel/security/lockdown")
        assert "bpf" in diagnose(guest)["sources"]
        guest.run("echo confidentiality >/sys/kernel/security/lockdown")
        assert check(guest)["verdict"] == "affected"


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_the_static_binary_reads_archives_with_no_library_at_hand(elsewhere, suffix, tmp_path):
    trees.write(tmp_path, trees.machine(4))
    output("tar", "-C", tmp_path, "-caf", elsewhere / f"bare/saved.tar.{suffix}", ".")
    report = output("/usr/sbin/chroot", elsewhere / "bare", "/specctrl-top", "check", "--json",
                    "--root", f"/saved.tar.{suffix}")
    assert list(parse(report)["cpus"]) == [0, 1, 2, 3]


def test_the_rpm_packages(tmp_path, debian, release):
    """rpm cannot see what apt has installed, so it is told not to check dependencies."""
    make("rpm", f"O={tmp_path}")
    for name in "specctrl-top", "specctrl-dkms":
        shutil.copy(*tmp_path.glob(f"rpm/RPMS/*/{name}-[0-9]*.rpm"), debian / "tmp")
    inside(debian, """apt-get update; apt-get install -y --no-install-recommends rpm dkms \\
                          libarchive13 libbpf1 libinih1 libjson-c5 libncursesw6
                      rpm --install --force-debian --nodeps /tmp/*.rpm
                      rpm --verify --nodeps specctrl-top specctrl-dkms""")

    assert f"{release}, x86_64: installed" in inside(debian, "dkms status specctrl")
    listing = inside(debian, "rpm --query --list specctrl-top")
    assert {"specctrl-top.8", "specctrl-export.service", "install.rst"} <= {
        Path(path).name.removesuffix(".gz") for path in listing.split()}
    with affected_guest() as guest:
        chroot = enter(guest, debian)
        provide(guest, "specctrl-top", f"{chroot} /usr/bin/specctrl-top")
        provide(guest, "modprobe", f"{chroot} /sbin/modprobe")
        diagnose_and_cure(guest)

    inside(debian, "rpm --erase --force-debian specctrl-top specctrl-dkms")
    assert not inside(debian, r"find /etc /usr /var/lib/dkms -name '*specctrl*' -o -name '*.ko'")
