# SPDX-License-Identifier: GPL-2.0-only
"""Each cause: the ledger shows IBRS held, `check` names the cause, and the fix it prints works."""

import functools

import pytest

from guest import Guest
from tool import CPUS, PATIENT, STEADY, check, held, ids, limit_latency, named

C1 = "intel_idle.max_cstate=1"
NO_INTEL_IDLE = "intel_idle.max_cstate=0"
C6_OFF = f"{CPUS}/cpu3/cpuidle/state3/disable"
RESUME = f"{CPUS}/cpu3/power/pm_qos_resume_latency_us"
WAKE = "taskset -c 3 true"


def assert_fix_and_its_undo_work(guest, fix):
    guest.run(fix["command"])
    assert held(guest) < 0.05
    guest.run(fix["undo_command"])
    assert held(guest) > 0.95


def assert_each_run_time_fix_works(guest, finding):
    commands = [fix for fix in finding["fixes"] if fix["when"] == "now" and fix["command"]]
    for fix in commands:
        assert_fix_and_its_undo_work(guest, fix)
    assert commands


@functools.cache
def held_after_boot(kernel, cpu, acpi, cmdline):
    """Many fixes lead to the same command line."""
    with Guest(kernel, cpu, cmdline, acpi=acpi) as guest, guest.background(STEADY):
        return held(guest)


def apply(fix, cmdline):
    removed = (fix["boot_remove"] or "").split()
    assert set(removed) <= set(cmdline.split())
    kept = [word for word in cmdline.split() if word not in removed]
    return " ".join(sorted(kept + (fix["boot_add"] or "").split()))


def boot_case(name, cmdline, causes, fixes, kernel="6.12", cpu="skylake", acpi=None, full=False):
    return pytest.param(kernel, cpu, acpi, cmdline, causes, fixes, id=name,
                        marks=[pytest.mark.full] * full)


@pytest.mark.parametrize("kernel, cpu, acpi, cmdline, causes, fixes", [
    boot_case("max-cstate", C1, ["max-cstate"],
              ["ibrs-off-module", "ibrs-off", "allow-deep-state", "retbleed-stuff"]),
    boot_case("max-cstate-6.1", f"{C1} intel_idle.ibrs_off=1", ["max-cstate"],
              ["ibrs-off-module", "allow-deep-state", "upgrade-kernel"], kernel="6.1", full=True),
    boot_case("acpi-idle", f"{NO_INTEL_IDLE} processor.max_cstate=1", ["max-cstate", "no-driver"],
              ["ibrs-off-module", "use-intel-idle", "allow-deep-state"], acpi="mwait", full=True),
    boot_case("no-driver", f"{NO_INTEL_IDLE} intel_idle.ibrs_off=1", ["max-cstate", "no-driver"],
              ["ibrs-off-module", "use-intel-idle"], full=True),
    boot_case("poll", "idle=poll", ["idle-poll"], ["use-intel-idle", "allow-deep-state"]),
    boot_case("halt", "idle=halt", ["no-driver"], ["use-intel-idle", "allow-deep-state"],
              full=True),
    boot_case("nomwait", "idle=nomwait", ["no-driver"], ["use-intel-idle"], full=True),
    boot_case("cpuidle-off", "cpuidle.off=1", ["no-driver"], ["use-intel-idle"], full=True),
    boot_case("states-off", "intel_idle.states_off=8", ["state-disabled"], ["allow-deep-state"],
              full=True),
    boot_case("acpi-states", "intel_idle.ibrs_off=1", ["no-clearing-state"], ["ibrs-off-module"],
              cpu="cannonlake", acpi="mwait", full=True),
    boot_case("client", "intel_idle.max_cstate=3", ["max-cstate"],
              ["ibrs-off-module", "ibrs-off", "allow-deep-state"], cpu="client", full=True),
    boot_case("newest", C1, ["max-cstate"],
              ["ibrs-off-module", "ibrs-off", "allow-deep-state", "retbleed-stuff"],
              kernel="newest", full=True),
    boot_case("5.10", "idle=poll", ["idle-poll"], ["use-intel-idle", "upgrade-kernel"],
              kernel="5.10", full=True),
])
def test_a_boot_parameter(kernel, cpu, acpi, cmdline, causes, fixes):
    with Guest(kernel, cpu, cmdline, acpi=acpi) as guest, guest.background(STEADY):
        assert held(guest) > 0.95
        report, unprivileged = check(guest, "-c 2 -i 0.5"), check(guest, "-c 2 -i 0.5", "nobody")
        for each in report, unprivileged:
            finding, *others = each["findings"]
            # A polling CPU keeps its tick, which takes the emulator up to a tenth of the time.
            assert not others or (cmdline, ids(others)) == ("idle=poll", ["kernel-ibrs"])
            assert (each["verdict"], finding["id"]) == ("affected", "idle-ibrs")
            assert (finding["cpus"], finding["holders"]) == ([2], [3])
            assert ids(finding["causes"]) == causes
            assert "duty" in finding["victim_text"]
            assert ("no-effect" in ids(each["notes"])) == ("ibrs_off" in cmdline)

        tried = [fix for fix in report["findings"][0]["fixes"] if fix["id"] in fixes]
        assert set(ids(tried)) == set(fixes)
        for fix in tried:
            if fix["when"] == "now":
                assert_fix_and_its_undo_work(guest, fix)

    for fix in tried:
        if fix["when"] == "boot":
            release = "6.12" if fix["id"] == "upgrade-kernel" else kernel
            assert held_after_boot(release, cpu, acpi, apply(fix, cmdline)) < 0.05, fix


class TestAtRunTime:
    @pytest.fixture(scope="class")
    def guest(self):
        with Guest() as guest, guest.background(f"exec {STEADY}") as load:
            guest.victim = load.pid
            yield guest

    def diagnose(self, guest, cause):
        assert held(guest) > 0.95
        report = check(guest, "-c 2 -i 0.5")
        finding = named(report["findings"], "idle-ibrs")
        assert (report["verdict"], ids(finding["causes"])) == ("affected", [cause])
        return finding

    def test_healthy_is_clear_and_no_alarm_without_root(self, guest):
        assert "C6" in check(guest)["summary"]
        assert check(guest, user="nobody")["verdict"] in ("clear", "unknown")

    @pytest.mark.parametrize("file, value, cause", [
        (C6_OFF, "1", "state-disabled"),
        pytest.param(RESUME, "50", "resume-latency", marks=pytest.mark.full),
        pytest.param(RESUME, "n/a", "resume-latency", marks=pytest.mark.full)])
    def test_a_limit_on_one_cpu(self, guest, file, value, cause):
        guest.run(f"echo {value} >{file}; {WAKE}")
        try:
            finding = self.diagnose(guest, cause)
            assert check(guest, "-c 2 -i 0.5", "nobody")["verdict"] == "affected"
            # "n/a" allows no latency at all, so the module is of use only with POLL disabled.
            module = named(finding["fixes"], "ibrs-off-module")
            assert ("state0/disable" in module["command"]) == (value == "n/a")
            assert_each_run_time_fix_works(guest, finding)
        finally:
            guest.run(f"echo 0 >{file}; {WAKE}")

    @pytest.mark.parametrize("limit", [10, pytest.param(1, marks=pytest.mark.full)])
    def test_a_process_that_holds_the_latency_limit(self, guest, limit):
        """At 1 us only POLL is allowed, and the fix must disable that too."""
        unit = "/sys/fs/cgroup/db.service"
        guest.run(f"mount -t cgroup2 none /sys/fs/cgroup; mkdir -p {unit}")
        script = f"echo $$ >{unit}/cgroup.procs; {limit_latency(limit)}; echo up; exec sleep 1000"
        with guest.background(script, ready="up") as holder:
            finding = self.diagnose(guest, "dma-latency")
            assert f"sleep (pid {holder.pid}, db.service)" in finding["causes"][0]["text"]
            assert check(guest, user="nobody")["verdict"] in ("affected", "unknown")
            assert named(finding["fixes"], "allow-deep-state")["command"] is None
            assert_each_run_time_fix_works(guest, finding)
            assert holder.poll() is None

    def test_a_holder_that_lets_go_and_lives_on_is_named_no_more(self, guest):
        first = (f"{limit_latency(10)}; echo up; until [ -e /tmp/go ]; do sleep 0.2 3>&-; done; "
                 "exec 3>&-; echo closed; exec sleep 1000")
        with guest.background(first, ready="up") as old, \
                guest.background("exec specctrl-top --json -i 0.3 -c 2", ready="\n") as tool, \
                guest.background(f"{limit_latency(10)}; echo up; sleep 1000 3>&-; exit",
                                 ready="up") as new:
            guest.run("touch /tmp/go")
            old.wait_for_output("closed")
            tool.wait_for_output(f"by bash (pid {new.pid})", timeout=30)

    @pytest.mark.full
    @pytest.mark.parametrize("parameters", ["cpus=1", "cpus=1 enabled=N"])
    def test_the_module_is_loaded_already(self, guest, parameters):
        state = "grep . /sys/module/ibrs_off/parameters/{cpus,enabled}"
        with guest.module("ibrs_off", parameters), \
                guest.background(f"{limit_latency(10)}; echo up; sleep 1000", ready="up"):
            before = guest.run(state).out
            assert_each_run_time_fix_works(guest, self.diagnose(guest, "dma-latency"))
            assert guest.run(state).out == before

    @pytest.mark.full
    def test_what_keeps_a_fix_applies_it_as_a_boot_would(self, guest):
        guest.run("mkdir -p /etc/modules-load.d /etc/tmpfiles.d")
        with guest.background(f"{limit_latency(1)}; echo up; sleep 1000", ready="up"):
            fix = named(self.diagnose(guest, "dma-latency")["fixes"], "ibrs-off-module")
            guest.run(fix["keep_command"])
            assert held(guest) > 0.95
            # The rig's own rule for modprobe would hide the options.
            guest.run("insmod /lib/modules/*/updates/$(cat /etc/modules-load.d/specctrl*).ko "
                      "$(modprobe -c | sed -n 's/^options ibrs_off //p'); "
                      f"systemd-tmpfiles --create /etc/tmpfiles.d/specctrl*; {WAKE}")
            try:
                assert held(guest) < 0.05
                assert guest.run("cat /sys/module/ibrs_off/parameters/cpus").out == "3\n"
            finally:
                guest.run(fix["undo_command"])
            assert not guest.run("find /etc/mod* /etc/tmpfiles.d -name 'specctrl*'").out

    def test_a_running_tuned_tells_a_user_of_its_limit(self, guest):
        """A shell stands in for the daemon."""
        guest.run("mkdir -p /etc/tuned /run/tuned; echo network-latency >/etc/tuned/active_profile")
        script = f"{limit_latency(3)}; echo $$ >/run/tuned/tuned.pid; echo up; sleep 1000"
        try:
            with guest.background(script, ready="up"):
                report = check(guest, user="nobody")
            assert report["verdict"] == "affected"
            cause = named(report["findings"][0]["causes"], "dma-latency")
            assert "network-latency" in cause["text"]
            assert check(guest, user="nobody")["verdict"] in ("clear", "unknown")
        finally:
            guest.run("rm -r /etc/tuned /run/tuned")

    @pytest.mark.full
    def test_short_sleeps(self, guest):
        with guest.background("taskset -c 3 duty 0 200"):
            assert guest.ledger(1, 2)[2]["exposed"] > 0.05
            finding = named(check(guest)["findings"], "idle-ibrs")
            # The emulator wakes so slowly that a timer is often due at once, and is polled for.
            assert ids(finding["causes"]) in (["short-sleeps"], ["short-sleeps", "poll-state"])
            fix = finding["fixes"][0]
            guest.run(fix["command"])
            try:
                assert guest.ledger(1, 2)[2]["exposed"] < 0.02
                assert "idle-ibrs" not in ids(check(guest)["findings"])
            finally:
                guest.run(fix["undo_command"])

    def test_a_process_scopes_the_verdict(self, guest):
        guest.run(f"echo 1 >{C6_OFF}; {WAKE}")
        try:
            report = check(guest, f"-p {guest.victim}")
            assert (report["verdict"], list(report["cpus"])) == ("affected", [2, 3])
            assert f"duty (pid {guest.victim})" in report["findings"][0]["victim_text"]
            with guest.background("exec taskset -c 0 sleep 1000") as other:
                assert check(guest, f"-p {other.pid}")["verdict"] == "clear"
        finally:
            guest.run(f"echo 0 >{C6_OFF}; {WAKE}")

    def test_a_host_seen_from_a_container_is_sampled(self, guest):
        guest.run("mkdir -p /tmp/h/{sys,proc,dev}; for d in sys proc dev; do "
                  "mount --bind /$d /tmp/h/$d; done")
        report = check(guest, "--root /tmp/h -c 2")
        assert report["verdict"] == "clear" and report["cpus"][2]["busy"] > 0.95

    def test_a_tree_saved_from_it_gives_the_same_cause(self, guest):
        guest.run(f"echo 1 >{C6_OFF}; mkdir /tmp/saved; cp --parents /proc/cmdline /tmp/saved; "
                  f"cp -r --parents {CPUS} /sys/module/intel_idle /tmp/saved 2>/dev/null; "
                  f"echo 0 >{C6_OFF}; tar -C /tmp -czf /tmp/saved.tar.gz saved")
        [finding] = check(guest, "--root /tmp/saved.tar.gz")["findings"]
        assert (finding["holders"], ids(finding["causes"])) == ([3], ["state-disabled"])


@pytest.mark.full
def test_look_alikes():
    with Guest(cpu="cascadelake", cmdline="spectre_v2=retpoline spectre_v2_user=prctl") as guest:
        with guest.background("exec speculation ssbd stibp -- " + STEADY) as victim, \
                guest.background("taskset -c 3 duty 1000 0"):
            for user in None, "nobody":
                report = check(guest, f"-p {victim.pid} {PATIENT}", user)
                assert report["verdict"] == "clear"
                assert ids(report["findings"]) == ["busy-sibling", "task-ssbd", "task-stibp"]
                assert ids(report["findings"][1]["causes"]) == ["prctl"]
                assert "on CPU 3" in named(check(guest, user=user)["notes"], "busy-sibling")["text"]
        with guest.background(STEADY):
            report = check(guest)
            assert not report["findings"] and "busy-sibling" not in ids(report["notes"])


@pytest.mark.full
@pytest.mark.parametrize("kernel, cmdline, setup, first", [
    ("6.12", "intel_idle.ibrs_off=1", limit_latency(1), "disable-poll"),
    ("6.1", "", f"echo 0 >{CPUS}/cpu3/online", "online-sibling"),
    ("6.1", "", f"echo off >{CPUS}/smt/control", "online-sibling"),
    ("6.1", C1, f"echo 0 >{CPUS}/cpu3/online", "online-sibling"),
], ids=["poll", "offline", "smt-off", "offline-and-shallow"])
def test_the_other_run_time_fixes_and_their_undo(kernel, cmdline, setup, first):
    with Guest(kernel, cmdline=cmdline) as guest, guest.background(STEADY), \
            guest.background(f"{setup}; echo up; sleep 1000", ready="up"):
        assert held(guest) > 0.95
        finding = check(guest)["findings"][0]
        assert finding["fixes"][0]["id"] == first
        assert_each_run_time_fix_works(guest, finding)
