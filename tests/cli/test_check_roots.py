# SPDX-License-Identifier: GPL-2.0-only
"""`check --root` on trees and archives as they arrive: copied, incomplete, damaged or huge."""

import gzip
import os
import resource
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

from trees import CPU, SERVER, SPECTRE_V2, TOOL, check, ids, machine, run, without, write

AT_RISK = machine(states=SERVER[:2], cmdline="ro intel_idle.max_cstate=1")
LSCPU = """Architecture:             x86_64
Vendor ID:                GenuineIntel
  Model name:             Intel(R) Xeon(R) Silver 4114 CPU @ 2.20GHz
    CPU family:           6
    Model:                85
  Vulnerability Spectre v2: Mitigation; IBRS, IBPB conditional, RSB filling"""

# A file in each of the places that an archive must keep.
RICH = {**machine(), "etc/tuned/active_profile": "mine", "etc/os-release": "ID=debian",
        "usr/lib/tuned/mine/tuned.conf": "[variables]\ninclude=/etc/a\n[cpu]\nforce_latency=${a}",
        "etc/a": "a=3", "sys/module/module/parameters/sig_enforce": "Y",
        "boot/config-6.12.0": "CONFIG_MODULES=y", "sos_commands/process/lsof_-b_M_-n_-l_-c":
        "x" * 2000000 + "\nceph-osd 901 0 9w CHR 10,124 0t0 200 /dev/cpu_dma_latency"}


def assert_at_risk(root):
    found = check(root)
    [finding] = found["findings"]
    assert (found["mode"], found["verdict"]) == ("ibrs", "at-risk")
    assert (finding["holders"], ids(finding["causes"])) == ([0, 1, 2, 3], ["max-cstate"])
    assert "ibrs-off" in ids(finding["fixes"])
    assert [cpu["siblings"] for cpu in found["cpus"]] == [[1], [0], [3], [2]]


def assert_refused(root, words):
    result = run("check", "--root", root)
    assert (result.returncode, result.stdout) == (65, "")
    assert words in result.stderr and result.stderr.count("\n") == 1


def gaps(found):
    return next(note["text"] for note in found["notes"] if note["id"] == "missing-files")


@pytest.mark.parametrize("ending, encoding", [
    ("\r\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16"), ("\n" + "\0" * 4000, "utf-8"),
    ("", "utf-8"),
], ids=["crlf", "bom", "utf-16", "nul-padded", "no-newline"])
def test_copying_does_not_change_the_answer(tmp_path, ending, encoding):
    assert_at_risk(write(tmp_path, AT_RISK, ending, encoding))


@pytest.mark.parametrize("files", [
    {**without(AT_RISK, "siblings_list"),
     **{f"{CPU}/cpu{cpu}/topology/thread_siblings": f"00000000,{3 << (cpu & 2):08x}"
        for cpu in range(4)}},
    {**without(AT_RISK, "vulnerabilities", "modalias"), "sos_commands/processor/lscpu": LSCPU},
    {**AT_RISK, SPECTRE_V2: "", "lscpu": LSCPU},
    without(AT_RISK, f"{CPU}/present", f"{CPU}/online"),
    without(AT_RISK, "cpuidle/"),
    without(AT_RISK, "sys/module"),
    {**without(AT_RISK, "cmdline"), "sys/module/intel_idle/parameters/max_cstate": "1"},
    {**AT_RISK, f"{CPU}/nohz_full": "   (null)", f"{CPU}/isolated": ""},
], ids=["hex-masks", "lscpu", "empty-with-lscpu", "no-lists", "no-states", "no-parameters",
        "no-cmdline", "null-list"])
def test_what_is_left_out_is_found_elsewhere(tmp_path, files):
    assert_at_risk(write(tmp_path, files))


@pytest.mark.parametrize("files, named", [
    (without(machine(), "spectre_v2"), "spectre_v2 (missing)"),
    ({**machine(), SPECTRE_V2: ""}, "spectre_v2 (empty)"),
    (without(machine(), "topology"), "cpu0/topology/thread_siblings_list (missing)"),
    (without(machine(), "cpuidle/state"), "cpu0/cpuidle/state0/name (missing)"),
    (without(machine(), "cpu0/cpuidle/state3/name"), "cpu0/cpuidle/state3/name (missing)"),
    ({**machine(), f"{CPU}/cpu3/cpuidle/state3/disable": ""}, "state3/disable (empty)"),
    ({**machine(), f"{CPU}/cpu0/cpuidle/state3/name": ""}, "state3/name (empty)"),
    ({**machine(), f"{CPU}/cpu1/power/pm_qos_resume_latency_us": "\033[2Jsoon"}, '"?[2Jsoon"'),
])
def test_what_would_decide_it_is_named(tmp_path, files, named):
    found = check(write(tmp_path, files))
    assert found["verdict"] == "unknown"
    assert named in gaps(found)


def pack(tree, archive, *options):
    subprocess.run(["tar", "-caf", archive, "-C", tree.parent, *options, tree.name], check=True)
    return archive


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2", ".xz", ".zst"])
@pytest.mark.parametrize("top", ["sosreport-1", "./sosreport-1", ".", None])
def test_archives(tmp_path, suffix, top):
    tree = write(tmp_path / "tree", AT_RISK)
    rename = f"s,^tree,{top}," if top else "s,^tree/,,"
    assert_at_risk(pack(tree, tmp_path / f"report.tar{suffix}", f"--transform={rename}"))


def test_links_inside_an_archive_are_followed(tmp_path):
    tree = write(tmp_path / "tree", {**without(AT_RISK, "spectre_v2", "cpu1/topology"),
                                     "sos_commands/processor/lscpu_saved": LSCPU})
    (tree / "lscpu").symlink_to("sos_commands/processor/lscpu_saved")
    (tree / CPU / "cpu1/topology").mkdir()
    os.link(tree / CPU / "cpu0/topology/thread_siblings_list",
            tree / CPU / "cpu1/topology/thread_siblings_list")
    assert_at_risk(pack(tree, tmp_path / "report.tar"))


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("link, target", [
    (SPECTRE_V2, "{outside}/" + SPECTRE_V2),
    (SPECTRE_V2, "../" * 20 + "{outside}/" + SPECTRE_V2),
    (f"{CPU}/vulnerabilities", "../../../../../outside/" + CPU + "/vulnerabilities"),
    (SPECTRE_V2, "/" + SPECTRE_V2),
])
def test_no_link_leads_out_of_the_root(tmp_path, packed, link, target):
    outside = write(tmp_path / "outside", machine())
    tree = write(tmp_path / "tree", without(machine(), "spectre_v2"))
    (tree / link).parent.mkdir(exist_ok=True)
    (tree / link).symlink_to(target.format(outside=outside))
    assert check(pack(tree, tmp_path / "report.tar") if packed else tree)["mode"] == "unknown"


def test_a_fifo_does_not_hang_it(tmp_path):
    write(tmp_path, without(machine(), "cmdline"))
    os.mkfifo(tmp_path / "proc/cmdline")
    assert "/proc/cmdline" in gaps(check(tmp_path))


def zipped(tree, archive):
    return shutil.make_archive(archive.with_suffix(""), "zip", tree.parent, tree.name)


def test_the_report_is_found_in_whatever_it_was_sent_in(tmp_path):
    tree = write(tmp_path / "case/0042/attachments/sosreport-1", RICH)
    write(tmp_path / "case", {"notes.txt": "slow", "lscpu": "Vendor ID: AuthenticAMD"})
    (tmp_path / "sent").mkdir()
    inner = pack(tree, tmp_path / "sent/sosreport-1.tar.xz")
    expected = check(tree)
    assert expected["verdict"] == "at-risk"
    for root in (inner, inner.parent, tmp_path / "case", zipped(tree, tmp_path / "tree.zip"),
                 pack(tmp_path / "case", tmp_path / "deep.tar.gz"),
                 pack(inner.parent, tmp_path / "outer.tar"),
                 zipped(inner.parent, tmp_path / "outer.zip")):
        assert {**check(root), "time": 0} == {**expected, "time": 0}, root
    # The folder that it was unpacked in has the archive too.
    shutil.copy(inner, tree.parent)
    assert check(tree.parent)["findings"] == expected["findings"]


@pytest.mark.parametrize("name", ["a.tar", "a.tar.xz", "a.zip"])
def test_an_archive_may_come_through_a_pipe(tmp_path, name):
    tree = write(tmp_path / "tree", AT_RISK)
    archive = (zipped if name == "a.zip" else pack)(tree, tmp_path / name)
    result = subprocess.run([TOOL, "check", "--root", "-"], input=Path(archive).read_bytes(),
                            capture_output=True)
    assert (result.returncode, result.stderr) == (1, b"")


def test_a_zip_from_macos_has_one_machine(tmp_path):
    write(tmp_path / "top/report", AT_RISK)
    write(tmp_path / "top/__MACOSX/report", {f"{CPU}/._online": "x"})
    assert_at_risk(zipped(tmp_path / "top", tmp_path / "a.zip"))


@pytest.mark.parametrize("name", ["a.tar", "a.zip"])
def test_no_cut_of_an_archive_passes_for_the_whole(tmp_path, name):
    """The file that shows the risk comes last."""
    files = {**machine(cpus=2), "etc/tuned/active_profile": "realtime"}
    path = tmp_path / name
    with zipfile.ZipFile(path, "w") if name == "a.zip" else tarfile.open(path, "w") as archive:
        for member in files:
            add = archive.write if name == "a.zip" else archive.add
            add(write(tmp_path / "tree", {member: files[member]}) / member, member)
    whole = path.read_bytes()
    assert check(path)["verdict"] == "at-risk"
    last = whole.index(b"realtime")
    for size in [*range(last, 0, -2560), last - 512, last - 1024, last - 54, last + 4, 300]:
        path.write_bytes(whole[:size])
        assert_refused(path, "cannot read")


def test_what_cannot_be_read_is_refused(tmp_path):
    assert_refused(tmp_path / "absent", "No such file")
    assert_refused(tmp_path, "holds no machine's files")
    (tmp_path / "notes.txt").write_text("no archive\n" * 100)
    assert_refused(tmp_path / "notes.txt", "as a tar archive")
    (tmp_path / "notes.txt").write_text("")
    assert_refused(tmp_path / "notes.txt", "it is empty")

    whole = pack(write(tmp_path / "a", AT_RISK), tmp_path / "a.tar.gz").read_bytes()
    (tmp_path / "cut.tar.gz").write_bytes(whole[:len(whole) // 2])
    assert_refused(tmp_path / "cut.tar.gz", "damaged or cut short")
    # The checksum lies well past the end of the archive proper.
    stored = gzip.compress(gzip.decompress(whole) + bytes(1 << 20), 0)
    (tmp_path / "changed.tar.gz").write_bytes(stored.replace(b"Mitigation", b"Vulnerable", 1))
    assert_refused(tmp_path / "changed.tar.gz", "incorrect data check")

    shutil.copytree(tmp_path / "a", tmp_path / "b")
    assert_refused(pack(tmp_path / "a", tmp_path / "two.tar", "b"), "more than one machine")
    assert_refused(tmp_path, "more than one machine (./a and ./b)")


@pytest.mark.parametrize("marker, words", [
    ("basic-environment.txt", "SUSE's supportconfig, which is not read. On that machine, run"),
    ("cluster-scoped-resources/core/nodes/a.yaml", "must-gather with no nodes/NAME/sysinfo.tgz"),
])
def test_a_layout_that_is_not_read_is_named(tmp_path, marker, words):
    tree = write(tmp_path / "report", {marker: "text"})
    assert_refused(tree, words)
    assert_refused(pack(tree, tmp_path / "report.txz"), words)


def test_archives_nest_only_so_deep(tmp_path):
    inner = write(tmp_path / "tree", AT_RISK)
    for depth in range(6):
        inner = pack(inner, tmp_path / f"{depth}.tar.gz")
    assert_at_risk(tmp_path / "4.tar.gz")
    assert_refused(inner, "over 4 archives deep")


@pytest.mark.slow
def test_the_limits_give_a_refusal(tmp_path):
    assert_refused(write(tmp_path / "tree", {**machine(), f"{CPU}/present": "0-4000000000"}),
                   "beyond 32767")

    header = tarfile.TarInfo("var/log/huge")
    header.size = 9 << 30
    (tmp_path / "huge.tar").write_bytes(header.tobuf(tarfile.GNU_FORMAT) + bytes(4096))
    assert_refused(tmp_path / "huge.tar", "8 GiB")

    thousands = gzip.compress(tarfile.TarInfo("var/log/empty").tobuf() * 10000)
    (tmp_path / "many.tar.gz").write_bytes(thousands * 201)
    assert_refused(tmp_path / "many.tar.gz", "2000000 entries")


def test_576_cpus_make_one_short_report_with_few_descriptors(tmp_path):
    write(tmp_path, machine(cpus=576, states=SERVER[:2], cmdline="intel_idle.max_cstate=1"))
    result = run("check", "--root", tmp_path,
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16)))
    assert result.returncode == 1
    assert result.stdout.startswith("at-risk:   CPUs 0-575 can reach no idle state")
    assert result.stdout.count("\nVictim") == 1 and len(result.stdout.splitlines()) < 30


@pytest.mark.parametrize("root", [[], ["--root", "/"]])
def test_a_live_machine_is_not_asked_its_frequency(root):
    trace = subprocess.run(["strace", "-e", "trace=%file", TOOL, "check", "-i", "0.05", *root],
                           capture_output=True, text=True).stderr
    assert "proc/stat" in trace
    assert "cpuinfo" not in trace and "cpufreq" not in trace
