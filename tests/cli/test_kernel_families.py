# SPDX-License-Identifier: GPL-2.0-only
"""What each family of kernels does in idle, and the advice that follows from it.

The right answers are those of the sources that Documentation/reference/support.rst lists.
"""

import json

import pytest

import trees
from recordings import Load, Recording
from trees import CPU, PARAMETERS, SERVER, SPECTRE_V2, check, ids, machine, run, without, write

UPSTREAM_WORDS = "Mitigation: IBRS, IBPB: conditional, RSB filling"
EARLY_WORDS = "Mitigation: IBRS (kernel), IBPB"

# Each kernel's release, whether it has intel_idle.ibrs_off, and its name for legacy IBRS.
KERNELS = {
    "el7.6": ("3.10.0-957.27.2.el7.x86_64", False, EARLY_WORDS),
    "el7.9": ("3.10.0-1160.59.1.el7.x86_64", False, EARLY_WORDS),
    "el8.5": ("4.18.0-348.23.1.el8_5.x86_64", False, EARLY_WORDS),
    "el8.6-early": ("4.18.0-372.26.1.el8_6.x86_64", False, EARLY_WORDS),
    "el8.6": ("4.18.0-372.32.1.el8_6.x86_64", False, UPSTREAM_WORDS),
    "el8.8": ("4.18.0-477.27.1.el8_8.x86_64", False, UPSTREAM_WORDS),
    "el8.10": ("4.18.0-553.66.1.el8_10.x86_64", True, UPSTREAM_WORDS),
    "el9.2": ("5.14.0-284.30.1.el9_2.x86_64", False, UPSTREAM_WORDS),
    "el9.2-rt": ("5.14.0-284.30.1.rt14.315.el9_2.x86_64", False, UPSTREAM_WORDS),
    "el9.2-backport": ("5.14.0-284.99.1.el9_2.x86_64", True, UPSTREAM_WORDS),
    "el9.3": ("5.14.0-362.8.1.el9_3.x86_64", False, UPSTREAM_WORDS),
    "el9.4": ("5.14.0-427.13.1.el9_4.x86_64", True, UPSTREAM_WORDS),
    "el9.6": ("5.14.0-570.32.1.el9_6.x86_64", True, UPSTREAM_WORDS),
    "el9.7": ("5.14.0-611.5.1.el9_7.x86_64", True, UPSTREAM_WORDS),
    "el10.0": ("6.12.0-55.24.1.el10_0.x86_64", True, UPSTREAM_WORDS),
    "el10.1": ("6.12.0-124.8.1.el10_1.x86_64", True, UPSTREAM_WORDS),
    "elrepo": ("6.1.110-1.el9.elrepo.x86_64", False, UPSTREAM_WORDS),
    "uek": ("5.15.0-200.131.27.el8uek.x86_64", False, UPSTREAM_WORDS),
    "uek-early": ("4.14.35-1902.3.2.el7uek.x86_64", False, "Mitigation: Basic IBRS"),
    "ubuntu-5.4": ("5.4.0-216-generic", False, UPSTREAM_WORDS),
    "ubuntu-5.15": ("5.15.0-185-generic", False, UPSTREAM_WORDS),
    "ubuntu-lowlatency": ("5.15.0-185-lowlatency", False, UPSTREAM_WORDS),
    "ubuntu-6.5": ("6.5.0-45-generic", False, UPSTREAM_WORDS),
    "sle12": ("4.12.14-122.37-default", False, "Mitigation: IBRS+IBPB"),
    "sle15": ("5.14.21-150500.55.39-default", False, UPSTREAM_WORDS),
    "sle15-rt": ("5.14.21-150500.13.27-rt", False, UPSTREAM_WORDS),
    "debian-6.1": ("6.1.0-37-amd64", False, UPSTREAM_WORDS),
    "6.1.193": ("6.1.193", False, UPSTREAM_WORDS),
    "6.12.118": ("6.12.118", True, UPSTREAM_WORDS),
    "6.12.119": ("6.12.119", True, UPSTREAM_WORDS),
    "unread": ("", False, UPSTREAM_WORDS),
    "unread-early": ("", False, EARLY_WORDS),
}
MWAIT, HYPERVISOR, EIBRS = "0083", "009F", "00FE"
INTEL_SKYLAKE_X, INTEL_ICELAKE_X = "ven0000fam0006mod0055", "ven0000fam0006mod006A"
AMD_ZEN3 = "ven0002fam0019mod0001"


def kernel(name, governor="menu", **choices):
    release, has_ibrs_off, words = KERNELS[name]
    files = machine(**{"release": release, "ibrs_off": "N" if has_ibrs_off else None, **choices})
    files |= {SPECTRE_V2: words, f"{CPU}/cpuidle/current_governor_ro": governor}
    return files if release else without(files, "osrelease")


def held_to(state, name, cmdline="", **choices):
    index = [name for name, _ in SERVER].index(state)
    return kernel(name, states=SERVER[:index + 1],
                  cmdline=f"intel_idle.max_cstate={index} {cmdline}", **choices)


def each_cpu(path, text):
    return {f"{CPU}/cpu{cpu}/{path}": text for cpu in range(4)}


def processor(name, *features):
    return {f"{CPU}/modalias": f"cpu:type:x86,{name}:feature:,0000,{','.join(features)}"}


def tuned_limit(microseconds):
    return {"etc/tuned/active_profile": "site",
            "etc/tuned/site/tuned.conf": f"[cpu]\nforce_latency={microseconds}"}


def acpi_idle(name, method):
    return kernel(name, driver="acpi_idle", states=trees.ACPI[:2],
                  cmdline="intel_idle.max_cstate=0 processor.max_cstate=1"
                  ) | each_cpu("cpuidle/state1/desc", method)


POLL_DISABLED = each_cpu("cpuidle/state0/disable", "1")
SETUPS = {
    "C6": kernel,
    "C1E": lambda name: held_to("C1E", name),
    "C1": lambda name: held_to("C1", name),
    "acpi-mwait": lambda name: acpi_idle(name, "ACPI FFH MWAIT 0x0"),
    "acpi-hlt": lambda name: acpi_idle(name, "ACPI HLT"),
    "no-driver": lambda name: kernel(name, driver="none", cmdline="intel_idle.max_cstate=0"),
    "idle=poll": lambda name: kernel(name, driver="none", cmdline="idle=poll"),
    "nosmt": lambda name: kernel(name, offline=[1, 3], cmdline="nosmt"),
}
VERDICTS = {"off": "clear", "ON": "at-risk", "?": "unknown"}
# Whether an idle sibling has IBRS on, in each of SETUPS.
IBRS = {
    #                 C6   C1E  C1   acpi-mwait  acpi-hlt  no-driver  idle=poll  nosmt
    "el7.6":         "?    ?    ?    ?           ON        ?          ?          ?",
    "el7.9":         "off  off  off  off         ON        off        off        off",
    "el8.5":         "ON   ON   ON   ON          ON        ON         ON         ON",
    "el8.6-early":   "ON   ON   ON   ON          ON        ON         ON         ON",
    "el8.6":         "off  ON   ON   ON          ON        ON         ON         ON",
    "el8.8":         "off  ON   ON   ON          ON        ON         ON         ON",
    "el8.10":        "off  off  ON   off         ON        ON         ON         off",
    "el9.2":         "off  ON   ON   ON          ON        ON         ON         ON",
    "el9.2-rt":      "off  ON   ON   ON          ON        ON         ON         ON",
    "el9.2-backport": "off ?    ON   ?           ON        ON         ON         off",
    "el9.3":         "off  ON   ON   ON          ON        ON         ON         ON",
    "el9.4":         "off  off  ON   off         ON        ON         ON         off",
    "el9.6":         "off  off  ON   off         ON        ON         ON         off",
    "el9.7":         "off  ?    ON   ?           ON        ON         ON         off",
    "el10.0":        "off  ON   ON   ON          ON        ON         ON         off",
    "el10.1":        "off  ?    ON   ?           ON        ON         ON         off",
    "elrepo":        "off  ON   ON   ON          ON        ON         ON         ON",
    "uek":           "off  ?    ?    ?           ON        ?          ?          ?",
    "uek-early":     "?    ?    ?    ?           ON        ?          ?          ?",
    "ubuntu-5.4":    "off  ON   ON   ON          ON        ON         ON         ON",
    "ubuntu-5.15":   "off  ON   ON   ON          ON        ON         ON         ON",
    "sle12":         "?    ?    ?    ?           ON        ?          ?          ?",
    "sle15":         "off  ON   ON   ON          ON        ON         ON         ON",
    "unread":        "off  ON   ON   ON          ON        ON         ON         ON",
    "unread-early":  "?    ?    ?    ?           ON        ?          ?          ?",
}


@pytest.fixture
def report(tmp_path_factory):
    return lambda files: check(write(tmp_path_factory.mktemp("machine"), files))


def fixes(found):
    return {fix["id"]: fix for fix in found["findings"][0]["fixes"]}


def causes(found):
    return {cause["id"]: cause["text"] for cause in found["findings"][0]["causes"]}


def replayed(recording, tmp_path):
    result = run("replay", "--json", recording.write(tmp_path / "recording"))
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout.splitlines()[-1])


@pytest.mark.parametrize("name", IBRS)
def test_where_idle_clears_ibrs(report, name):
    found = {setup: report(files(name))["verdict"] for setup, files in SETUPS.items()}
    assert found == dict(zip(SETUPS, map(VERDICTS.get, IBRS[name].split()), strict=True))


def test_an_unknown_verdict_names_the_kernel_and_the_state(report):
    summary = report(held_to("C1E", "el9.7"))["summary"]
    assert KERNELS["el9.7"][0] in summary and "in C1E," in summary


@pytest.mark.parametrize("image, verdict, assumed", [
    ("", "at-risk", True), ("BOOT_IMAGE=/boot/vmlinuz-linux", "at-risk", True),
    ("BOOT_IMAGE=/boot/vmlinuz-6.1.0-30-amd64", "at-risk", False),
    ("BOOT_IMAGE=(hd0,gpt2)/vmlinuz-5.14.0-570.12.1.el9_6.x86_64", "clear", False)])
def test_a_release_that_was_not_saved_may_be_in_the_command_line(report, image, verdict, assumed):
    found = report(held_to("C1E", "unread", image, ibrs_off="N"))
    assert (found["verdict"], "release-unread" in ids(found["notes"])) == (verdict, assumed)


def test_what_was_observed_beats_the_table(tmp_path):
    """The kernel's value is clear while CPU 3 sits in C1, where upstream would keep IBRS."""
    recording = Recording(max_cstate=1).run(2, {2: Load(busy=1)})
    assert replayed(recording, tmp_path)["verdict"] == "affected"
    for line in recording.lines[2:]:
        line["sample"]["cpus"]["seen_clear"] = 0b10
    assert replayed(recording, tmp_path)["verdict"] == "clear"


@pytest.mark.parametrize("enter, verdict", [("intel_idle", "clear"),
                                            ("intel_idle_irq", "affected")])
def test_the_mwait_patch_needs_interrupts_off(tmp_path, enter, verdict):
    """intel_idle.force_irq_on gives C1E the second function."""
    recording = Recording(max_cstate=2)
    recording.machine["kernel"]["release"] = KERNELS["el9.6"][0]
    recording.machine["states"][2]["enter"] = enter
    recording.run(2, {2: Load(busy=1)}, others=Load(state="C1E"))
    assert replayed(recording, tmp_path)["verdict"] == verdict


class TestAdvice:
    @pytest.mark.parametrize("name, upgrade", [
        ("el8.5", "RHEL 8.10"), ("el8.8", "RHEL 8.10"), ("el9.2", "RHEL 9.4"),
        ("el9.3", "RHEL 9.4"), ("ubuntu-5.4", "Ubuntu's 6.8"), ("ubuntu-5.15", "Ubuntu's 6.8"),
        ("ubuntu-lowlatency", "Ubuntu's 6.8"), ("ubuntu-6.5", "Ubuntu's 6.8"),
        ("debian-6.1", "Linux 6.7"), ("elrepo", "Linux 6.7")])
    @pytest.mark.parametrize("setup", ["C1", "nosmt"])
    def test_an_upgrade_stays_in_the_family(self, report, name, upgrade, setup):
        text = fixes(report(SETUPS[setup](name)))["upgrade-kernel"]["text"]
        assert text.startswith(f"Move to {upgrade} or later")

    @pytest.mark.parametrize("name", ["unread", "sle15", "sle15-rt"])
    @pytest.mark.parametrize("setup", ["C1", "nosmt"])
    def test_no_upgrade_is_named_on_a_guess(self, report, name, setup):
        found = report(SETUPS[setup](name))
        assert found["verdict"] == "at-risk" and "upgrade-kernel" not in fixes(found)

    def test_a_parameter_that_does_nothing_names_the_release_that_has_it(self, report):
        found = report(held_to("C1", "el8.8", "intel_idle.ibrs_off=1"))
        assert found["verdict"] == "at-risk"
        assert "it came with RHEL 8.10" in found["notes"][0]["text"]

    @pytest.mark.parametrize("name", ["el8.10", "el9.4", "el9.6", "el10.0"])
    def test_ibrs_off_covers_c1(self, report, name):
        assert fixes(report(held_to("C1", name)))["ibrs-off"]["boot_add"] == "intel_idle.ibrs_off=1"
        assert report(held_to("C1", name, ibrs_off="Y"))["verdict"] == "clear"

    @pytest.mark.parametrize("name, state", [("el8.8", "C6"), ("el8.10", "C1E"), ("el9.6", "C1E"),
                                             ("el10.0", "C6")])
    def test_the_cause_names_the_first_state_that_clears(self, report, name, state):
        assert f"leaves out {state}," in causes(report(held_to("C1", name)))["max-cstate"]

    @pytest.mark.parametrize("name, offered", [
        ("el8.10", False), ("el9.2", False), ("el9.3", True), ("el9.6", True), ("el10.0", True),
        ("ubuntu-5.15", False), ("sle15", False), ("unread", False)])
    def test_retbleed_stuff_only_where_it_exists(self, report, name, offered):
        assert ("retbleed-stuff" in fixes(report(held_to("C1", name)))) == offered

    @pytest.mark.parametrize("name, offered", [
        ("el8.5", False), ("el8.6-early", False), ("el8.6", True), ("el8.10", True),
        ("el9.2", True), ("ubuntu-5.4", False), ("ubuntu-5.15", True)])
    def test_the_module_only_where_it_builds(self, report, name, offered):
        assert ("ibrs-off-module" in fixes(report(held_to("C1", name)))) == offered

    @pytest.mark.parametrize("name, exports", [("ubuntu-5.4", "yes"), ("ubuntu-5.15", "no")])
    def test_the_exports_count_for_more_than_the_release(self, tmp_path, name, exports):
        recording = Recording(max_cstate=1)
        recording.machine["kernel"] = {"release": KERNELS[name][0], "runs_modules": exports}
        found = replayed(recording.run(2, {2: Load(busy=1)}), tmp_path)
        assert ("ibrs-off-module" in fixes(found)) == (exports == "yes")

    def test_early_rhel_8_uses_ibrs_only_on_request(self, report):
        found = report(kernel("el8.5", cmdline="spectre_v2=ibrs"))
        assert causes(found) == {"no-clearing-state": "This kernel clears IBRS in no idle state."}
        assert fixes(found)["default-mitigation"]["boot_remove"] == "spectre_v2=ibrs"

    @pytest.mark.parametrize("word, removed", [("on", None), ("auto", None),
                                               ("ibrs", "spectre_v2=ibrs")])
    def test_spectre_v2_goes_only_where_it_must(self, report, word, removed):
        offered = fixes(report(held_to("C1", "el9.6", f"spectre_v2={word}")))
        assert offered.pop("retbleed-stuff")["boot_remove"] == removed
        assert not any("spectre_v2" in (fix["boot_remove"] or "") for fix in offered.values())


class TestGovernors:
    @pytest.mark.parametrize("name, governor, verdict", [
        ("el7.9", "menu", "at-risk"), ("el8.8", "menu", "at-risk"), ("el8.10", "menu", "at-risk"),
        ("el9.6", "menu", "at-risk"), ("el10.0", "menu", "at-risk"), ("el9.6", "teo", "unknown"),
        ("el9.7", "menu", "unknown"), ("6.12.118", "menu", "unknown"),
        ("6.12.119", "menu", "clear"), ("6.12.119", "teo", "clear"),
        ("6.12.119", "ladder", "at-risk")])
    def test_poll_at_a_limit_of_0_though_disabled(self, report, name, governor, verdict):
        files = kernel(name, governor) | POLL_DISABLED | tuned_limit(0)
        if f"{PARAMETERS}/ibrs_off" in files:
            files[f"{PARAMETERS}/ibrs_off"] = "Y"
        assert report(files)["verdict"] == verdict

    def test_the_cause_says_why_disabling_poll_did_not_help(self, report):
        files = kernel("el9.6", ibrs_off="Y") | each_cpu("power/pm_qos_resume_latency_us", "n/a")
        assert "disabled" not in causes(report(files))["resume-latency"]
        assert "even when it is disabled" in causes(report(files | POLL_DISABLED))["resume-latency"]

    @pytest.mark.parametrize("name, limit, offered", [
        ("el9.6", 0, False), ("el9.6", 1, True), ("6.12.118", 0, False), ("6.12.119", 0, True)])
    def test_disabling_poll_is_offered_only_where_it_works(self, report, name, limit, offered):
        found = report(kernel(name, ibrs_off="Y") | tuned_limit(limit))
        assert ("disable-poll" in fixes(found)) == offered

    @pytest.mark.parametrize("name, offered", [("ubuntu-5.15", False), ("ubuntu-lowlatency", False),
                                               ("debian-6.1", False), ("6.1.193", True)])
    def test_nor_is_the_module_where_the_cpu_would_still_poll(self, report, name, offered):
        assert ("ibrs-off-module" in fixes(report(kernel(name) | tuned_limit(0)))) == offered

    @pytest.mark.parametrize("name, governor, verdict", [
        ("el9.6", "menu", "clear"), ("el9.6", "teo", "unknown"), ("6.12.119", "teo", "clear")])
    def test_teo_polls_at_any_limit_that_c1_misses(self, report, name, governor, verdict):
        files = kernel(name, governor, ibrs_off="Y") | POLL_DISABLED | tuned_limit(1)
        assert report(files)["verdict"] == verdict

    @pytest.mark.parametrize("limit, verdict", [(0, "at-risk"), (1, "clear")])
    def test_rhel_7_takes_c1_at_any_limit_above_0(self, report, limit, verdict):
        """C1 takes 2 us, and tuned's latency profiles ask for 1. RHEL 7 has no limit per CPU."""
        files = without(kernel("el7.9"), "pm_qos") | tuned_limit(limit)
        assert report(files)["verdict"] == verdict


class TestFirmware:
    DISABLES_C6 = (each_cpu("cpuidle/state3/disable", "1")
                   | each_cpu("cpuidle/state3/default_status", "disabled"))

    def test_it_hides_c6(self, report):
        found = report(kernel("el9.2", states=SERVER[:3]))
        assert list(causes(found)) == ["firmware"]
        assert "hides C6" in causes(found)["firmware"]
        assert "C-States" in causes(found)["firmware"]
        assert "firmware-c6" in fixes(found) and "allow-deep-state" not in fixes(found)

    def test_it_has_c6_disabled(self, report):
        found = report(kernel("el9.2") | self.DISABLES_C6)
        assert list(causes(found)) == ["firmware", "state-disabled"]
        assert "state3/disable" in fixes(found)["allow-deep-state"]["command"]
        assert "firmware-c6" in fixes(found)

    def test_it_hides_mwait(self, report):
        found = report(acpi_idle("el9.2", "ACPI HLT") | processor(INTEL_SKYLAKE_X, "0001")
                       | {"proc/cmdline": "ro"})
        assert "MONITOR/MWAIT" in causes(found)["firmware"]

    def test_it_is_not_blamed_for_a_parameter_or_a_user(self, report):
        assert "firmware" not in causes(report(held_to("C1E", "el9.2")))
        assert "firmware" not in causes(report(
            kernel("el9.2", cmdline="intel_idle.states_off=8") | self.DISABLES_C6))
        assert "firmware" not in causes(report(
            kernel("el9.2") | each_cpu("cpuidle/state3/disable", "1")))

    @pytest.mark.parametrize("name", ["el7.9", "el8.10", "el9.6"])
    def test_it_does_no_harm_where_c1e_clears(self, report, name):
        assert report(kernel(name, states=SERVER[:3]))["verdict"] == "clear"


@pytest.mark.parametrize("name", ["el7.9", "el8.8", "el9.6", "6.12.119"])
@pytest.mark.parametrize("idle", [{"driver": "none"},
                                  {"driver": "haltpoll", "states": [("POLL", 0), ("haltpoll", 1)]}])
def test_a_guest_that_halts_is_sent_to_its_host(report, name, idle):
    files = without(kernel(name, **idle), "desc") | processor(INTEL_SKYLAKE_X, HYPERVISOR)
    found = report(files)
    assert (found["verdict"], found["findings"]) == ("unknown", [])
    assert "run specctrl-top check on the host" in found["summary"]


class TestForcedIbrs:
    FORCED = "spectre_v2=ibrs"

    @pytest.mark.parametrize("files", [
        held_to("C1", "el9.2", FORCED) | processor(INTEL_SKYLAKE_X, MWAIT, EIBRS),
        held_to("C1", "el9.6", FORCED) | processor(INTEL_ICELAKE_X, MWAIT, EIBRS),
        kernel("el8.8", driver="acpi_idle", states=trees.ACPI, cmdline=FORCED)
        | processor(AMD_ZEN3, MWAIT)], ids=["cascadelake", "icelake", "amd"])
    def test_no_harm_is_claimed_and_the_parameter_goes(self, report, files):
        found = report(files)
        assert (found["verdict"], ids(found["findings"])) == ("unknown", ["forced-ibrs"])
        assert "is not known" in found["summary"]
        assert [(fix["id"], fix["boot_remove"]) for fix in fixes(found).values()] == [
            ("default-mitigation", self.FORCED)]

    def test_it_is_told_even_where_idle_clears(self, report):
        found = report(kernel("el9.2", cmdline=self.FORCED)
                       | processor(INTEL_SKYLAKE_X, MWAIT, EIBRS))
        assert (found["verdict"], ids(found["findings"])) == ("clear", ["forced-ibrs"])


@pytest.mark.parametrize("words, control, found", [
    ("; IBPB: conditional; STIBP: conditional", "prctl", ["task-stibp"]),
    ("; IBPB: always-on; STIBP: forced", "global", ["task-stibp"]),
    # The thread's status says "conditional disabled" where only IBPB follows it.
    ("; IBPB: conditional; STIBP: disabled", "prctl", []),
    ("; IBPB: conditional", "prctl", []),
    ("; IBPB: conditional; STIBP: always-on", "prctl", []),
    ("; IBPB: always-on; STIBP: always-on", "global", []),
    ("; IBPB: conditional; STIBP: conditional", "off", []),
])
def test_stibp_is_told_only_where_it_is_on_by_choice(tmp_path, words, control, found):
    recording = Recording(mode="none")
    recording.machine["spectre_v2"] += words
    recording.run(2, {2: Load(busy=1, comm="worker")})
    for line in recording.lines[2:]:
        line["sample"]["cpus"]["thread"]["stibp"] = control
    assert ids(replayed(recording, tmp_path)["findings"]) == found


class TestStatesFromAcpi:
    @pytest.mark.parametrize("kind", ["ACPI", "LPI"])
    def test_ibrs_off_does_not_cover_them(self, report, kind):
        states = [("POLL", 0), (f"C1_{kind}", 1), (f"C2_{kind}", 127)]
        found = report(kernel("6.12.119", states=states, model=0x66, ibrs_off="Y",
                              cmdline="intel_idle.ibrs_off=1"))
        assert found["verdict"] == "at-risk" and "ibrs-off-module" in fixes(found)
        assert "takes from ACPI" in found["notes"][0]["text"]

    def test_the_description_of_an_lpi_state_proves_nothing(self, report):
        files = (kernel("el9.6", driver="acpi_idle", states=[("LPI-0", 1), ("LPI-1", 50)])
                 | each_cpu("cpuidle/state1/desc", "MWAIT C6"))
        found = report(files)
        assert found["verdict"] == "at-risk" and "ibrs-off-module" not in fixes(found)


def test_a_limit_in_cpu_wakeup_latency_is_named(tmp_path):
    recording = Recording()
    recording.machine["dma"] = {
        "limit_us": 10, "device": "cpu_wakeup_latency", "nr_holders": 1,
        "held_by": [{"pid": 700, "comm": "player", "device": "cpu_wakeup_latency"}]}
    text = causes(replayed(recording.run(2, {2: Load(busy=1)}), tmp_path))["dma-latency"]
    assert "/dev/cpu_wakeup_latency" in text and "player (pid 700)" in text
