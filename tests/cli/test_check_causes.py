# SPDX-License-Identifier: GPL-2.0-only
"""`check --root` on composed machines: the mode, the verdict, every cause, and the right fixes."""

import pytest

import trees
from trees import CPU, SERVER, SPECTRE_V2, check, ids, machine, without, write

C1_ONLY = {"states": SERVER[:2], "cmdline": "intel_idle.max_cstate=1"}
OLD = {"release": "6.1.0", "ibrs_off": None}
TUNED = "etc/tuned/active_profile"


@pytest.fixture
def report(tmp_path):
    return lambda files, *arguments: check(write(tmp_path, files), *arguments)


def fix(found, name):
    return next(fix for fix in found["findings"][0]["fixes"] if fix["id"] == name)


@pytest.mark.parametrize("mode, text", [
    ("ibrs", "Mitigation: IBRS; IBPB: conditional; PBRSB-eIBRS: Not affected; BHI: Vulnerable"),
    ("ibrs", "Mitigation: IBRS, IBPB: conditional, RSB filling, PBRSB-eIBRS: Not affected"),
    ("ibrs", "Mitigation; IBRS, IBPB conditional, RSB filling"),
    ("ibrs", "Mitigation: IBRS (kernel)"),
    ("ibrs", "Mitigation: Basic IBRS"),
    ("ibrs", "Mitigation: Indirect Branch Restricted Speculation"),
    ("ibrs", "Mitigation: IBRS+IBPB"),
    ("ibrs-always", "Mitigation: IBRS (kernel and user space)"),
    ("ibrs-user", "Mitigation: Full retpoline and IBRS (user space)"),
    ("eibrs", "Mitigation: Enhanced IBRS, IBPB: conditional, RSB filling"),
    ("eibrs", "Mitigation: Enhanced / Automatic IBRS; BHI: SW loop, KVM: SW loop"),
    ("eibrs", "Mitigation: Enhanced / Automatic IBRS + Retpolines; IBPB: conditional"),
    ("eibrs", "Vulnerable: eIBRS with unprivileged eBPF"),
    ("eibrs", "Vulnerable: eIBRS+LFENCE with unprivileged eBPF and SMT"),
    ("none", "Mitigation: Full generic retpoline, IBPB: conditional, IBRS_FW, RSB filling"),
    ("none", "Mitigation: Retpolines; IBRS_FW; STIBP: disabled; PBRSB-eIBRS: Not affected"),
    ("none", "Mitigation: Full AMD retpoline, IBPB: conditional"),
    ("none", "Mitigation: Full retpoline"),
    ("none", "Vulnerable: Retpoline without IBPB"),
    ("none", "Vulnerable: LFENCE"),
    ("none", "Vulnerable, IBPB: disabled, STIBP: disabled"),
    ("none", "Not affected"),
    ("unknown", "Mitigation: Retpolines + Sticky IBRS; IBPB: conditional"),
    ("unknown", "Mitigation: Quantum fences; IBRS_FW; PBRSB-eIBRS: Not affected; BHI: Vulnerable"),
])
def test_spellings(report, mode, text):
    found = report({**machine(), SPECTRE_V2: text})
    assert found["mode"] == mode
    assert found["verdict"] == {"ibrs-always": "at-risk", "ibrs-user": "at-risk",
                                "unknown": "unknown"}.get(mode, "clear")
    assert mode != "unknown" or text in found["summary"]


def test_automatic_ibrs_is_amd(report):
    assert report({**machine(), SPECTRE_V2: "Mitigation: Enhanced / Automatic IBRS",
                   f"{CPU}/modalias": "cpu:type:x86,ven0002fam0019mod0011:feature:,0000"}
                  )["mode"] == "autoibrs"


@pytest.mark.parametrize("switch", ["proc/sys/kernel/ibrs_enabled",
                                    "sys/kernel/debug/x86/ibrs_enabled"])
@pytest.mark.parametrize("value, mode", [("0", "none"), ("1", "ibrs"), ("2", "ibrs-always")])
def test_old_switches(report, switch, value, mode):
    files = {**machine(), SPECTRE_V2: "Mitigation: Full generic retpoline", switch: value}
    assert report(files)["mode"] == mode


@pytest.mark.parametrize("files, reason", [
    (machine(), "clear IBRS in C6"),
    (machine(states=trees.CLIENT, model=0x8e), "C6, C7s"),
    (machine(states=[("POLL", 0), ("C1-SKX", 2), ("C6-SKX", 133)]), "C6-SKX"),
    (without(machine(), "modalias"), "C6"),
    (without(machine(states=[*SERVER[:3], ("C6", 92)]), "modalias"), "C6"),
    (machine(**C1_ONLY, ibrs_off="Y"), "clear IBRS in C1"),
    (machine(**C1_ONLY, threads=1), "no SMT sibling"),
    (machine(offline=[1, 3], cmdline="nosmt"), "no SMT sibling"),
    (machine(cmdline="intel_idle.max_cstate=1 intel_idle.max_cstate=9"), "C6"),
    ({**machine(), TUNED: "throughput-performance"}, "C6"),
    ({**machine(**C1_ONLY), SPECTRE_V2: "Mitigation: Enhanced IBRS"}, "eIBRS"),
    ({**machine(**C1_ONLY), SPECTRE_V2: "Mitigation: Retpolines"}, "retpolines"),
])
def test_not_this_comes_with_its_reason(report, files, reason):
    found = report(files)
    assert (found["verdict"], found["findings"]) == ("clear", [])
    assert reason in found["summary"]
    assert "saved-tree" in ids(found["notes"])


@pytest.mark.parametrize("files, causes, fixes", [
    (machine(**C1_ONLY), ["max-cstate"],
     ["ibrs-off-module", "ibrs-off", "allow-deep-state", "retbleed-stuff"]),
    (machine(**C1_ONLY, **OLD), ["max-cstate"],
     ["ibrs-off-module", "allow-deep-state", "upgrade-kernel"]),
    (machine(states=trees.CLIENT[:4], model=0x9e, cmdline="intel_idle.max_cstate=3", **OLD),
     ["max-cstate"], ["ibrs-off-module", "allow-deep-state", "upgrade-kernel"]),
    (machine(states=trees.ACPI, driver="acpi_idle", cmdline="intel_idle.max_cstate=0"),
     ["max-cstate", "no-driver"],
     ["ibrs-off-module", "use-intel-idle", "allow-deep-state", "retbleed-stuff"]),
    (machine(driver="none", cmdline="idle=poll", **OLD), ["idle-poll"],
     ["use-intel-idle", "upgrade-kernel"]),
    (machine(driver="none", cmdline="idle=halt"), ["no-driver"],
     ["use-intel-idle", "allow-deep-state", "retbleed-stuff"]),
    (without(machine(cmdline="cpuidle.off=1", **OLD), "cpuidle/"), ["no-driver"],
     ["use-intel-idle", "upgrade-kernel"]),
    ({**machine(), f"{CPU}/cpu3/cpuidle/state3/disable": "1"}, ["state-disabled"],
     ["allow-deep-state", "ibrs-off-module", "ibrs-off", "retbleed-stuff"]),
    ({**machine(), f"{CPU}/cpu3/power/pm_qos_resume_latency_us": "132"}, ["resume-latency"],
     ["allow-deep-state", "ibrs-off-module", "ibrs-off", "retbleed-stuff"]),
    ({**machine(), f"{CPU}/cpu3/power/pm_qos_resume_latency_us": "n/a"}, ["resume-latency"],
     ["allow-deep-state", "retbleed-stuff"]),
    ({**machine(), TUNED: "cpu-partitioning"}, ["dma-latency"],
     ["ibrs-off-module", "allow-deep-state", "ibrs-off", "retbleed-stuff"]),
    ({**machine(ibrs_off="Y"), TUNED: "postgresql"}, ["dma-latency"],
     ["disable-poll", "allow-deep-state", "retbleed-stuff"]),
    (machine(states=trees.BROADWELL, model=0x4f, cmdline="spectre_v2=ibrs"), ["no-clearing-state"],
     ["ibrs-off-module", "ibrs-off", "default-mitigation"]),
    (machine(states=trees.FROM_ACPI, model=0x66), ["no-clearing-state"], ["ibrs-off-module"]),
    ({**machine(**C1_ONLY), "boot/config-6.12.0": "CONFIG_SMP=y",
      "proc/sys/kernel/modules_disabled": "1"}, ["max-cstate"], ["ibrs-off", "allow-deep-state"]),
    (machine(offline=[3], **OLD), ["offline-keeps-ibrs"], ["online-sibling", "upgrade-kernel"]),
    ({**machine(offline=[1, 3], cmdline="nosmt=force", **OLD), f"{CPU}/smt/control": "forceoff"},
     ["offline-keeps-ibrs"], ["firmware-smt-off", "upgrade-kernel"]),
])
def test_causes_and_only_the_fixes_that_work(report, files, causes, fixes):
    found = report(files)
    [finding] = found["findings"]
    assert found["verdict"] == "at-risk"
    assert (ids(finding["causes"]), ids(finding["fixes"])) == (causes, fixes)
    for each in finding["fixes"]:
        assert each["price"] and each["undo"]
        assert "=off" not in (each["boot_add"] or "")
        assert "/online" not in (each["command"] or "") or "echo 1" in each["command"]


def test_all_causes_come_at_once_and_one_fix_lifts_them_all(report):
    cmdline = "ro idle=poll intel-idle.max_cstate=0 processor.max_cstate=1 intel_idle.states_off=8"
    found = report({**machine(cpus=2, driver="none", cmdline=cmdline, **OLD), TUNED: "realtime",
                    f"{CPU}/cpu0/power/pm_qos_resume_latency_us": "20",
                    f"{CPU}/cpu1/power/pm_qos_resume_latency_us": "20"})
    [finding] = found["findings"]
    assert ids(finding["causes"]) == ["idle-poll", "max-cstate", "state-disabled", "dma-latency",
                                      "resume-latency"]
    assert "tuned profile realtime" in finding["causes"][3]["text"]
    remedy = fix(found, "use-intel-idle")
    assert remedy["boot_remove"] == "idle=poll intel-idle.max_cstate=0 intel_idle.states_off=8"
    assert "pm_qos_resume_latency_us" in remedy["command"] and "tuned-adm" in remedy["command"]


@pytest.mark.parametrize("files, why", [
    (machine(states=SERVER[:2], cmdline="intel_idle.max_cstate=1 intel_idle.ibrs_off=y", **OLD),
     "no such parameter"),
    (machine(driver="none", cmdline="intel_idle.max_cstate=0 intel_idle.ibrs_off", ibrs_off="Y"),
     "max_cstate=0"),
    (machine(driver="none", cmdline="idle=poll intel_idle.ibrs_off=1", ibrs_off="Y"), "idle=poll"),
    (machine(states=trees.FROM_ACPI, model=0x66, cmdline="intel_idle.ibrs_off=1", ibrs_off="Y"),
     "from ACPI"),
])
def test_a_parameter_with_no_effect_is_caught(report, files, why):
    found = report(files)
    assert found["verdict"] == "at-risk"
    assert "ibrs-off" not in ids(found["findings"][0]["fixes"])
    assert [why in note["text"] for note in found["notes"] if note["id"] == "no-effect"] == [True]


@pytest.mark.parametrize("profiles, verdict", [
    ({"mine": "[main]\ninclude=network-latency"}, "at-risk"),
    ({"mine": "[main]\ninclude=network-latency\n[cpu]\nforce_latency=None"}, "clear"),
    ({"mine": "[main]\ninclude=base", "base": "[cpu]\nforce_latency = cstate.id:1|132"}, "at-risk"),
    ({"mine": "[cpu]\nforce_latency=133\n#force_latency=1"}, "clear"),
    ({"mine": "[main]\ninclude=base", "base": "[main]\ninclude=mine"}, "clear"),
])
def test_a_local_tuned_profile_is_followed(report, profiles, verdict):
    files = {f"etc/tuned/{name}/tuned.conf": text for name, text in profiles.items()}
    assert report({**machine(), TUNED: "mine", **files})["verdict"] == verdict


@pytest.mark.parametrize("files, verdict", [
    (machine(**C1_ONLY, release="5.15.0-200.131.27.el9uek.x86_64"), "unknown"),
    (without(machine(states=trees.BROADWELL), "modalias"), "unknown"),
    (machine(offline=[3], cmdline="maxcpus=3", **OLD), "unknown"),
    ({**machine(), f"{CPU}/modalias": "cpu:type:x86,ven0000fam0006mod0055:feature:,009F"},
     "unknown"),
])
def test_what_cannot_be_known_is_not_guessed(report, files, verdict):
    assert report(files)["verdict"] == verdict


def test_like_cores_make_one_finding_and_c_scopes_it(report):
    files = {**machine(cpus=8), f"{CPU}/cpu1/power/pm_qos_resume_latency_us": "5",
             **{f"{CPU}/cpu{cpu}/cpuidle/state3/disable": "1" for cpu in (3, 5)}}
    found = report(files)
    assert [(f["cpus"], f["holders"]) for f in found["findings"]] == [([0], [1]), ([2, 4], [3, 5])]
    assert "echo 5 >" in fix(found, "allow-deep-state")["undo"]

    scoped = report(files, "-c", "3,6")
    assert scoped["verdict"] == "clear"
    assert [cpu["cpu"] for cpu in scoped["cpus"]] == [2, 3, 6, 7]


def test_a_saved_tree_has_no_figures(report):
    cpus = report(machine(offline=[3]))["cpus"]
    assert [cpu["online"] for cpu in cpus] == [True, True, True, False]
    assert [cpu["siblings"] for cpu in cpus] == [[1], [0], [], None]
    for field in "busy", "exposed", "exposed_max", "idle_ibrs_on", "idle_entries", "spec_ctrl":
        assert [cpu[field] for cpu in cpus] == [None] * 4
    assert [state["ibrs"] for state in cpus[0]["states"]] == ["on", "on", "on", "off"]
