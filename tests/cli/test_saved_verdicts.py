# SPDX-License-Identifier: GPL-2.0-only
"""A saved machine is clear only for a reason that was read; else it says what would settle it."""

import json
import tarfile

import pytest

from reports import LSOF, PS, cpuinfo, holders, limit, lscpu, only, since_boot, under
from trees import CPU, SERVER, check, ids, machine, run, without, write
from tuned_cases import CASES, forced, profile

TUNED = ("tuned", 900, "tuned.service")
CEPH = ("ceph-osd", 901, "ceph-osd@1.service")
NO_LIMIT = 2000000000
SETTLE = "run this as root on that machine: specctrl-top check"
DYNAMIC = {**profile("[cpu]\ngovernor=performance"),
           "etc/tuned/tuned-main.conf": "dynamic_tuning = 1"}
TABLE = "sys/kernel/debug/x86/spec_ctrl_msrs"
SAVED_CHECK = "sos_commands/specctrl/check.json"


def pack(tree, archive):
    with tarfile.open(archive, "w:gz") as out:
        out.add(tree, "report")
    return archive


@pytest.fixture
def report(tmp_path):
    """The report on a folder, which must be that on its archive too."""
    def of(files, *arguments):
        tree = write(tmp_path / "tree", files)
        found = check(tree, *arguments)
        assert check(pack(tree, tmp_path / "report.tgz"), *arguments) == found
        return found
    return of


def note(found, name):
    return next(each["text"] for each in found["notes"] if each["id"] == name)


@pytest.mark.parametrize("name", CASES)
def test_tuned_s_limit_is_worked_out(tmp_path, name):
    """With a C6 so slow that any limit bars it, the cause gives the limit."""
    files, microseconds = CASES[name]
    found = check(write(tmp_path, {**machine(cpus=2, states=[*SERVER[:3], ("C6", 999)]), **files,
                                   "proc/cpuinfo": cpuinfo("ibrs")}))
    if microseconds is None:
        assert found["verdict"] == "clear"
    else:
        assert f"limited to {microseconds} us" in found["findings"][0]["causes"][0]["text"]


@pytest.mark.parametrize("files, verdict", [
    ({"etc/tuned/active_profile": "virtual-host"}, "clear"),
    ({"etc/tuned/active_profile": "cpu-partitioning-powersave"}, "at-risk"),
    ({"etc/tuned/active_profile": "openshift-node"}, "clear"),
    ({**forced("3"), "sos_commands/tuned/tuned-adm_active": "It seems that tuned daemon is not "
      "running, preset profile is not activated."}, "clear"),
    (DYNAMIC, "at-risk"),
    ({**DYNAMIC, **limit(1000)}, "at-risk"),
    ({**DYNAMIC, **limit(NO_LIMIT)}, "clear"),
    (limit(132), "at-risk"),
    ({**limit(133), **holders(CEPH)}, "clear"),
    ({**limit(NO_LIMIT), **holders(TUNED)}, "clear"),
    ({**limit(NO_LIMIT), **forced("${f:exec:ask}")}, "clear"),
    ({**holders(TUNED), **forced("None")}, "clear"),
    ({**holders(TUNED, CEPH), **forced("3")}, "at-risk"),
    ({**only(holders(TUNED), PS), "etc/tuned/active_profile": ""}, "clear"),
    (since_boot(10, 100, 380, 510), "clear"),
    ({**since_boot(0, 1000, 0, 0), **limit(NO_LIMIT)}, "clear"),
    ({SAVED_CHECK: json.dumps({"verdict": "unknown"})}, "clear"),
])
def test_what_was_read_decides(report, files, verdict):
    assert report({**machine(), **files})["verdict"] == verdict


@pytest.mark.parametrize("files, why", [
    (forced("${f:exec:touch:ran}"), "tuned profile mine cannot be worked out"),
    ({"etc/tuned/active_profile": "of-this-site"}, "tuned profile of-this-site cannot"),
    (holders(TUNED), "tuned was running"),
    (only(holders(TUNED), PS), "tuned was running"),
    (holders(CEPH), "ceph-osd (pid 901, ceph-osd@1.service)"),
    (only(holders(CEPH), LSOF), "ceph-osd (pid 901)"),
    (holders(("cyclictest", 7, "a.scope")), "cyclictest (pid 7, a.scope)"),
    ({**holders(TUNED, CEPH), **forced("None")}, "held by ceph-osd"),
    (since_boot(10, 880, 100, 10), "Since boot, 99% of all idle time"),
])
def test_a_sign_of_a_limit_is_unknown(report, files, why):
    found = report({**machine(), **files})
    assert found["verdict"] == "unknown"
    assert why in found["summary"] and found["summary"].endswith(SETTLE)


def test_a_function_in_a_profile_is_never_run(tmp_path):
    check(write(tmp_path, {**machine(), **forced(f"${{f:exec:touch:{tmp_path}/ran}}")}))
    assert not (tmp_path / "ran").exists()


def test_time_since_boot_bears_out_a_cause(report):
    found = report({**machine(), **forced("3"), **since_boot(0, 970, 0, 30)})
    assert "97% of all idle time" in note(found, "since-boot")


def first_64_folders(files):
    dropped = sorted(f"cpu{cpu}" for cpu in range(80))[64:]
    return without(files, *(f"/{name}/" for name in dropped))


def test_cpus_that_sos_left_out(report):
    files = first_64_folders(machine(cpus=80))
    found = report(files)
    assert found["verdict"] == "unknown"
    assert found["summary"].endswith("sos report -k processor.max_cpu_dirs=80")
    assert report(files, "-c", "0-3")["verdict"] == "clear"

    found = report({**files, **forced("3"), "lscpu": lscpu(online="0-79", cpus=80)})
    assert (found["verdict"], found["findings"][0]["holders"]) == ("at-risk", list(range(80)))
    assert "max_cpu_dirs=80" in note(found, "missing-cpus")


@pytest.mark.parametrize("present", [{}, {f"{CPU}/present": ""}, {f"{CPU}/present": "all"}])
def test_an_offline_sibling_may_have_left_no_trace(report, present):
    files = machine(offline=[1, 3], release="6.1.0", ibrs_off=None)
    files = {**without(files, f"{CPU}/present"), **present}
    found = report(files)
    assert found["verdict"] == "unknown" and "cpu/present" in note(found, "missing-files")
    assert report({**files, "lscpu": lscpu(1, online="0,2")})["verdict"] == "at-risk"


def test_the_module_s_table_shows_drift_and_offline_cores(report):
    header = "# cpu cached siblings hardware age drift idle_entries\n"
    files = {**machine(cpus=2), f"{CPU}/vulnerabilities/spectre_v2": "Mitigation: Retpolines"}
    found = report({**files, TABLE: f"{header}CPU  0: 0x0 1 0x0 1s - 5\n"
                                    "CPU  1: 0x0 0 0x1 1s +IBRS 5"})
    assert (found["verdict"], ids(found["findings"])) == ("affected", ["msr-drift"])
    assert found["findings"][0]["holders"] == [1] and "module" in found["sources"]

    found = report({**machine(cpus=2, offline=[1]),
                    TABLE: f"{header}CPU  0: 0x1 1 ? ? ? 5\nCPU  1: 0x0 0 ? ? ? 5"})
    assert [cpu["siblings"] for cpu in found["cpus"]] == [[1], [0]]


@pytest.mark.parametrize("release, mitigation, verdict", [
    ("4.18.0-553.66.1.el8_10.x86_64", "IBRS", "clear"),
    ("4.18.0-477.10.1.el8_8.x86_64", "IBRS", "clear"),
    ("4.18.0-553.66.1.el8_10.x86_64", "Enhanced / Automatic IBRS", "at-risk"),
    ("5.14.0-570.32.1.el9_6.x86_64", "IBRS", "at-risk")])
def test_ibrs_that_rhel_8_leaves_clear_is_no_drift(report, release, mitigation, verdict):
    ibrs_off = None if "el8_8" in release else "N"
    found = report({**machine(cpus=2, release=release, ibrs_off=ibrs_off),
                    f"{CPU}/vulnerabilities/spectre_v2": f"Mitigation: {mitigation}",
                    TABLE: "# cpu cached hardware age drift\n"
                           "CPU  0: 0x1 0x1 1s -\nCPU  1: 0x1 0x0 1s -IBRS"})
    assert found["verdict"] == verdict
    assert ids(found["findings"]) == (["msr-drift"] if verdict == "at-risk" else [])


@pytest.mark.parametrize("verdict", ["affected", "at-risk"])
def test_what_check_saw_on_the_machine_is_not_overruled(report, verdict):
    found = report({**machine(), SAVED_CHECK: "a warning\n" + json.dumps({"verdict": verdict})})
    assert found["verdict"] == "unknown"
    assert f'"{verdict}"' in found["summary"] and SAVED_CHECK in found["summary"]


@pytest.mark.parametrize("text, verdict", [
    (lscpu(spectre_v2="Mitigation; Enhanced IBRS"), "clear"),
    (lscpu(spectre_v2="", flags="ibrs ibrs_enhanced"), "clear"),
    (cpuinfo("ibrs ibrs_enhanced"), "clear"),
    (cpuinfo("ibrs ibrs_enh\nanced"), "clear"),
    (cpuinfo("ibrs_enhanced") + "BOOT_IMAGE=/vmlinuz spectre_v2=ibrs", "unknown"),
    (cpuinfo("ibrs"), "unknown"),
    (lscpu(), "unknown"),
    (lscpu(threads=1), "clear"),
    (lscpu(threads=1, online="0,1"), "unknown"),
    (lscpu() + "BOOT_IMAGE=/vmlinuz ro", "unknown"),
    (lscpu() + "BOOT_IMAGE=/vmlinuz idle=poll", "at-risk"),
    (lscpu() + "BOOT_IMAGE=/vmlinuz intel_idle.max_cstate=1", "at-risk"),
    (lscpu() + "initrd=\\EFI\\initrd.img root=ZFS=tank/root intel_idle.max_cstate=1", "at-risk"),
    (lscpu() + "$ cat /proc/cmdline\nrw quiet idle=poll\r\n$ ", "at-risk"),
    (lscpu() + "[    0.02] Kernel command line: idle=poll", "at-risk"),
    (lscpu() + "we once tried idle=poll with root=/dev/sda", "unknown"),
    (lscpu() + 'args="ro quiet idle=poll x"\nGRUB_CMDLINE_LINUX="ro quiet idle=poll x"', "unknown"),
    (lscpu(threads=1) + "BOOT_IMAGE=/vmlinuz idle=poll", "clear"),
], ids=lambda value: value if len(value) < 9 else "")
@pytest.mark.parametrize("quote", ["", "> "])
def test_pasted_text(tmp_path, text, verdict, quote):
    (tmp_path / "mail").write_text("".join(quote + line for line in text.splitlines(True)))
    assert check(tmp_path / "mail")["verdict"] == verdict


def test_siblings_that_lscpu_does_not_name(report):
    [finding] = report({"lscpu": lscpu(), "proc/cmdline": "idle=poll"}, "-c", "2")["findings"]
    assert (finding["cpus"], ids(finding["causes"])) == ([2], ["idle-poll"])
    assert {0, 1, 3} <= set(finding["holders"])


@pytest.mark.parametrize("extra, verdict", [
    ({}, "unknown"),
    ({"proc/cmdline": "ro idle=poll"}, "at-risk"),
    ({"insights_commands/od_-An_-t_d_.dev.cpu_dma_latency": "           2"}, "at-risk"),
    ({"insights_commands/tuned-adm_list": "Available profiles:\n- balanced\n"
      "Current active profile: latency-performance"}, "at-risk"),
])
def test_an_insights_archive(report, extra, verdict):
    """It has no idle states, so it can show risk and never health."""
    files = {**only(machine(), "vulnerabilities", "siblings", "cmdline"), **extra,
             "insights_commands/lscpu": lscpu(),
             "insights_commands/uname_-a": "Linux a 5.14.0-284.11.1.el9_2.x86_64 #1 SMP"}
    found = report({**under("data", files), "meta_data/a.json": "{}"})
    assert (found["verdict"], found["kernel"]) == (verdict, "5.14.0-284.11.1.el9_2.x86_64")


@pytest.mark.parametrize("flags, verdict", [("ibrs_enhanced", "clear"), ("ibrs", "unknown")])
def test_a_must_gather(tmp_path, flags, verdict):
    def add_node(name):
        (nodes / name).mkdir(parents=True)
        with tarfile.open(nodes / name / "sysinfo.tgz", "w:gz") as archive:
            for top in "proc", "sys":
                archive.add(tmp_path / "node" / top, top)

    nodes = tmp_path / "must-gather/image/nodes"
    write(tmp_path / "node", {**only(machine(), "siblings", "cmdline"),
                              "proc/cpuinfo": cpuinfo(flags)})
    write(nodes.parent, {"cluster-scoped-resources/core/nodes/one.yaml": "kind: Node"})
    add_node("one")
    found = check(tmp_path / "must-gather")
    assert found["verdict"] == verdict
    assert found == check(pack(tmp_path / "must-gather", tmp_path / "must-gather.tgz"))

    add_node("two")
    result = run("check", "--root", tmp_path / "must-gather")
    assert result.returncode == 65 and "nodes/one" in result.stderr and "nodes/two" in result.stderr
    assert check(nodes / "two")["verdict"] == verdict


def test_people_are_spared_what_cannot_matter(tmp_path):
    (tmp_path / "lscpu").write_text(lscpu(spectre_v2="Mitigation; Enhanced IBRS"))
    assert "Could not read" not in run("check", "--root", tmp_path).stdout
    assert "missing-files" in ids(check(tmp_path)["notes"])


@pytest.mark.parametrize("label", ["Spectre v2", "Vulnérabilité Spectre v2 "])
def test_a_translated_lscpu_asks_for_english(label):
    french = ("Architecture :  x86_64\r\nProcesseur(s) :  8\r\n"
              f"Identifiant constructeur :  GenuineIntel\r\n{label}:  Mitigation; IBRS\r\n")
    result = run("check", "--root", "-", input=french)
    assert result.returncode == 3 and "LC_ALL=C lscpu" in result.stdout
    assert "LC_ALL" not in run("check", "--root", "-", input=lscpu(spectre_v2="")).stdout


EIBRS = "Mitigation; Enhanced IBRS"
BYPASS = "Vulnerability Spec store bypass: Mitigation; Speculative Store Bypass disabled"
SETTINGS = {"ssbd-setting", "stibp-setting", "idle-poll", "split-cores"}


@pytest.mark.parametrize("files, name, words", [
    ({"lscpu": lscpu(spectre_v2=EIBRS) + BYPASS}, "ssbd-setting", "every thread (spec_store"),
    ({"lscpu": lscpu(spectre_v2=EIBRS) + BYPASS + " via prctl and seccomp"}, "ssbd-setting",
     "with a seccomp filter"),
    ({"lscpu": lscpu(spectre_v2=EIBRS), "proc/cmdline": "spec_store_bypass_disable=on"},
     "ssbd-setting", "every thread (spec_store"),
    ({"lscpu": lscpu(spectre_v2=EIBRS) + BYPASS + " via prctl"}, None, None),
    ({"lscpu": lscpu(spectre_v2="Mitigation; Retpolines, STIBP forced")}, "stibp-setting",
     "every thread"),
    ({"lscpu": lscpu(spectre_v2=EIBRS), "proc/cmdline": "idle=poll"}, "idle-poll", "spin"),
    ({"lscpu": lscpu(1, spectre_v2=EIBRS), "proc/cmdline": "idle=poll"}, None, None),
    ({**machine(), f"{CPU}/isolated": "1-3"}, "split-cores", "of CPU 1 leaves"),
    ({**machine(), f"{CPU}/isolated": "2-3"}, None, None),
])
def test_settings_that_slow_threads_on_any_processor(tmp_path, files, name, words):
    found = check(write(tmp_path, files))
    assert found["verdict"] == "clear"
    assert SETTINGS & set(ids(found["notes"])) == {name} - {None}
    assert not name or words in note(found, name)
