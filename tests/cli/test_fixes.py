# SPDX-License-Identifier: GPL-2.0-only
"""Fixes as a careful engineer wants them: whom they name, what their commands do, and the undo.

The commands run here with /etc moved to a scratch folder, and with each system's tool replaced by
one that logs its arguments. tests/vm pastes the run-time ones into a real kernel and a real tuned.
"""

import html
import json
import shlex
import subprocess

import pytest

from released import DATA
from reports import holders, limit
from trees import CPU, SERVER, check, ids, machine, run, write
from tuned_cases import forced, profile

TUNED = ("tuned", 900, "tuned.service")
CEPH = ("ceph-osd", 901, "ceph-osd@1.service")
CYCLICTEST = ("cyclictest", 902, "session-1.scope")
TOOLS = ["tuned-adm", "grubby", "update-grub", "update-bootloader", "rpm-ostree"]
C1_ONLY = machine(states=SERVER[:2], cmdline="ro intel_idle.max_cstate=1")
POLLS = machine(driver="none", cmdline="ro idle=poll intel_idle.max_cstate=0")
RESUME = {f"{CPU}/cpu3/power/pm_qos_resume_latency_us": "20"}


class Saved:
    def __init__(self, root, files):
        self.root = write(root, files)
        self.finding = check(root)["findings"][0]

    def cause(self):
        return self.finding["causes"][-1]["text"]

    def fix(self, name):
        return next(fix for fix in self.finding["fixes"] if fix["id"] == name)

    def paste(self, command):
        """Returns the calls to the systems' tools."""
        stubs = "".join(f'{tool}() {{ echo {tool} "${{@@Q}}"; }}; ' for tool in TOOLS)
        done = subprocess.run(["bash", "-ec", stubs + command.replace(" /etc/", " etc/")],
                              cwd=self.root, stdin=subprocess.DEVNULL, capture_output=True,
                              text=True, check=True)
        assert not done.stderr
        return [shlex.split(line) for line in done.stdout.splitlines()]

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}


@pytest.fixture
def saved(tmp_path):
    return lambda *parts: Saved(tmp_path, {k: v for part in parts for k, v in part.items()})


def system(name):
    return {"etc/os-release": name}


@pytest.mark.parametrize("holder, setting", [
    (CEPH, "systemctl cat ceph-osd@1.service"), (CYCLICTEST, "--latency=133")])
def test_a_holder_is_named_and_left_running(saved, holder, setting):
    found = saved(machine(), limit(2), holders(holder))
    assert "{} (pid {}, {})".format(*holder) in found.cause()
    assert "kill" not in json.dumps(found.finding)
    assert ids(found.finding["fixes"])[0] == "ibrs-off-module"
    lift = found.fix("allow-deep-state")
    assert setting in lift["text"] and lift["command"] is None


@pytest.mark.parametrize("files, blamed, spared", [
    ({**forced("None"), **holders(TUNED, CEPH)}, ["ceph-osd"], ["tuned"]),
    ({**forced("200"), **holders(TUNED, CEPH)}, ["ceph-osd"], ["tuned"]),
    ({**forced("None"), **holders(TUNED)}, ["a driver"], ["tuned"]),
    ({**forced("2"), **holders(TUNED)}, ["tuned (pid 900)", "mine"], ["a driver"]),
    ({**forced("70"), **holders(TUNED)}, ["a driver", "asks for 70 us"], []),
    ({**forced("70"), **holders(TUNED, CEPH)}, ["ceph-osd", "asks for 70 us"], ["a driver"]),
    ({**forced("${f:exec:ask}"), **holders(TUNED)}, ["tuned (pid 900)"], ["a driver"]),
    (holders(TUNED), ["tuned (pid 900)"], ["a driver"]),
])
def test_each_holder_is_blamed_only_for_its_own_limit(saved, files, blamed, spared):
    found = saved(machine(), limit(2), files)
    assert all(words in found.cause() for words in blamed), found.cause()
    assert not any(words in found.cause() for words in spared), found.cause()
    assert ("tuned" in found.fix("allow-deep-state")["text"]) == ("tuned" not in spared)


@pytest.mark.parametrize("files, folder, kept", [
    (forced("3"), "etc/tuned", ""),
    ({**forced("3"), "usr/lib/tuned/profiles/a/tuned.conf": ""}, "etc/tuned/profiles", ""),
    ({**profile(""), "etc/tuned/active_profile": "mine quick"}, "etc/tuned", "include=mine,quick"),
    (profile("[fast]\ntype=cpu\ndevices=cpu0, cpu${n}\nforce_latency=3"), "etc/tuned",
     "[fast]\ntype=cpu\ndevices=cpu0, cpu${n}\n"),
    ({**profile("[cpu]"), "etc/tuned/tuned-main.conf": "dynamic_tuning=1"}, "etc/tuned", ""),
], ids=["plain", "newer-tuned", "two-active", "named-instance", "dynamic"])
def test_a_child_profile_lifts_tuned_s_limit(saved, files, folder, kept):
    found = saved(machine(), files)
    before, fix = found.files(), found.fix("allow-deep-state")
    assert found.paste(fix["command"]) == [["tuned-adm", "profile", "mine-specctrl"]]
    child = (found.root / folder / "mine-specctrl/tuned.conf").read_text()
    assert "include=mine" in child and kept in child and child.endswith("force_latency=133\n")

    active = files["etc/tuned/active_profile"]
    assert check(write(found.root, {"etc/tuned/active_profile": "mine-specctrl"})
                 )["verdict"] == "clear"
    write(found.root, {"etc/tuned/active_profile": active})
    assert found.paste(fix["undo_command"]) == [["tuned-adm", "profile", *active.split()]]
    assert found.files() == before


@pytest.mark.parametrize("files, where", [
    ({**profile(""), "etc/tuned/post_loaded_profile": "quick"}, "post_loaded_profile"),
    ({**forced("3"), **system("ID=rhcos")}, "a Tuned resource"),
    ({"etc/tuned/active_profile": "$(reboot) realtime"}, "includes the active one"),
    ({"etc/tuned/active_profile": "../../home realtime"}, "includes the active one"),
    ({**forced("3"), "etc/tuned/tuned-main.conf": "profile_dirs=/etc/tuned,/a`reboot`"},
     "includes the active one"),
    (profile("[a';reboot;']\ntype=cpu\nforce_latency=3"), "includes the active one"),
])
def test_where_no_child_will_do_there_is_no_command(saved, files, where):
    fix = saved(machine(), files, holders(TUNED), limit(3)).fix("allow-deep-state")
    assert where in fix["text"] and "force_latency=133" in fix["text"]
    assert (fix["command"], fix["undo_command"]) == (None, None)


@pytest.mark.parametrize("files, owner", [
    (RESUME, "whatever set it"),
    ({**RESUME, **profile("[cpu]\npm_qos_resume_latency_us=20")}, "tuned next starts"),
    ({**RESUME, **system("ID=rhcos")}, "cpu-c-states.crio.io"),
    ({**RESUME, "etc/udev/rules.d/90-qos.rules": 'ATTR{power/pm_qos_resume_latency_us}="20"'},
     "/etc/udev/rules.d/90-qos.rules"),
    ({f"{CPU}/cpu3/cpuidle/state3/disable": "1",
      **profile(f"[sysfs]\n/{CPU}/cpu3/cpuidle/state3/disable=1")}, "tuned next starts"),
])
def test_an_owner_that_will_put_a_setting_back_is_named(saved, files, owner):
    assert owner in saved(machine(), files).fix("allow-deep-state")["lasts"]


def test_a_run_time_fix_can_be_made_to_last(saved):
    found = saved(machine(), limit(1), {f"etc/{folder}/other.conf": "" for folder in
                                        ("modprobe.d", "modules-load.d", "tmpfiles.d")})
    fix = found.fix("ibrs-off-module")
    assert fix["lasts"] == "until a reboot"
    before = found.files()
    found.paste(fix["keep_command"])
    kept = {path.parent.name: text.decode() for path, text in found.files().items()
            if path not in before}
    assert kept == {
        "modprobe.d": "options ibrs_off cpus=0-3\n", "modules-load.d": "ibrs_off\n",
        "tmpfiles.d": "".join(f"w /{CPU}/cpu{cpu}/cpuidle/state0/disable - - - - 1\n"
                              for cpu in range(4))}
    found.paste("rmmod() { :; }; taskset() { :; }; "
                + fix["undo_command"].replace(" /sys/", " sys/"))
    assert found.files().keys() == before.keys()


OLD, NEW = "idle=poll intel_idle.max_cstate=0", "intel_idle.max_cstate=1 intel_idle.ibrs_off=1"


def grubby(remove, add):
    return [["grubby", "--update-kernel=ALL", f"--remove-args={remove}", f"--args={add}"]]


def rpm_ostree(remove, add):
    return [["rpm-ostree", "kargs", *(f"--delete={word}" for word in remove.split()),
             *(f"--append={word}" for word in add.split())]]


def update_bootloader(remove, add):
    return [*(["update-bootloader", "--del-option", word] for word in remove.split()),
            *(["update-bootloader", "--add-option", word] for word in add.split()),
            ["update-bootloader", "--config"]]


@pytest.mark.parametrize("files, calls", [
    (system('ID="rocky"\nID_LIKE="rhel centos fedora"'), grubby),
    (system('ID="sles"'), update_bootloader),
    ({**system("ID=fedora"), "proc/cmdline": f"ostree=/ostree/boot.1/a {OLD}"}, rpm_ostree),
])
def test_a_boot_parameter_is_that_system_s_command(saved, files, calls):
    found = saved(POLLS, files)
    fix = found.fix("use-intel-idle")
    assert fix["command"] is None
    assert found.paste(fix["boot_command"]) == calls(OLD, NEW)
    assert found.paste(fix["undo_command"]) == calls(NEW, OLD)


def test_update_grub_gets_the_new_command_line(saved):
    """grub-mkconfig has sh read the defaults, and then each file of grub.d."""
    defaults = ('GRUB_CMDLINE_LINUX="idle=poll idle=poll no.idle=poll"\n'
                'GRUB_CMDLINE_LINUX_DEFAULT="quiet intel_idle.max_cstate=0"')
    found = saved(POLLS, system("ID=ubuntu"), {
        "etc/default/grub": defaults, "proc/cmdline": f"idle=poll {OLD} no.idle=poll quiet"})
    before, fix = found.files(), found.fix("use-intel-idle")
    assert found.paste(fix["boot_command"]) == [["update-grub"]]
    line = subprocess.check_output(
        ["sh", "-ec", "for file in ./grub grub.d/*.cfg; do . $file; done; "
         "echo $GRUB_CMDLINE_LINUX $GRUB_CMDLINE_LINUX_DEFAULT"], cwd=found.root / "etc/default")
    assert line.decode() == f"no.idle=poll {NEW} quiet\n"
    assert found.paste(fix["undo_command"]) == [["update-grub"]]
    assert found.files() == before


def oc(found, command, pool):
    """What an oc that has the node in that pool is asked to change, and the objects applied."""
    stub = ('oc() { case $1 in get) echo "    machineconfiguration.openshift.io/desiredConfig: '
            f'rendered-{pool}-{"0a" * 16}";; apply) cat;; *) echo "$*";; esac; }}; NODE=n7; ')
    return subprocess.run(["bash", "-c", stub + command], cwd=found.root, capture_output=True,
                          text=True, check=False).stdout.splitlines()


def test_openshift_reboots_this_node_alone(saved):
    found = saved(C1_ONLY, system("ID=rhcos"))
    fix = found.fix("ibrs-off")
    *objects, label = oc(found, fix["boot_command"], "worker")
    config, pool = map(json.loads, objects)
    role = config["metadata"]["labels"]["machineconfiguration.openshift.io/role"]
    assert config["spec"] == {"kernelArguments": ["intel_idle.ibrs_off=1"]} and role != "worker"
    assert pool["spec"]["machineConfigSelector"]["matchExpressions"][0]["values"] == [
        "worker", role]
    [member] = pool["spec"]["nodeSelector"]["matchLabels"]
    assert label == f"label node n7 {member}="
    assert oc(found, fix["undo_command"], role) == [f"label node n7 {member}-"]
    assert not any(oc(found, fix["boot_command"], other) for other in ("worker-cnf", "master"))
    assert "reboots this node" in fix["price"]
    removal = found.fix("allow-deep-state")
    assert removal["boot_command"] is None and "PerformanceProfile" in removal["text"]


def test_what_tuned_adds_at_boot_is_taken_off_in_the_same_child_as_its_limit(saved):
    found = saved(POLLS, system("ID=rhel"),
                  profile("[cpu]\nforce_latency=3\n[bootloader]\ncmdline_a=+quiet idle=poll"),
                  {"etc/tuned/bootcmdline": 'TUNED_BOOT_CMDLINE="quiet idle=poll"'})
    fix = found.fix("allow-deep-state")
    assert fix["command"] is None
    assert found.paste(fix["boot_command"]) == [
        ["tuned-adm", "profile", "mine-specctrl"],
        ["grubby", "--update-kernel=ALL", "--remove-args=intel_idle.max_cstate=0"]]
    assert (found.root / "etc/tuned/mine-specctrl/tuned.conf").read_text().split() == [
        "[main]", "include=mine", "[cpu]", "force_latency=133", "[bootloader]",
        "cmdline_no_idle=-idle=poll"]


@pytest.mark.parametrize("files", [
    {},
    {**system("ID=rhel"), "proc/cmdline": "idle=poll idle=$(reboot)"},
    {**system("ID=rhel"), **profile("[bootloader]\ncmdline=${extra}"),
     "etc/tuned/bootcmdline": 'TUNED_BOOT_CMDLINE="idle=poll"'},
], ids=["unknown-system", "not-plain", "from-a-variable"])
def test_no_boot_command_is_guessed(saved, files):
    fix = saved(POLLS, files).fix("allow-deep-state")
    assert fix["boot_command"] is None and "idle=poll" in fix["boot_remove"]


@pytest.mark.parametrize("control, scope", [("off", "every core"), ("on", "that core")])
def test_the_price_of_a_sibling_online_is_that_of_its_command(saved, control, scope):
    fix = saved(machine(release="6.1.0", ibrs_off=None, offline=[1, 3], cmdline="ro nosmt"),
                {f"{CPU}/smt/control": control}).fix("online-sibling")
    assert ("smt/control" in fix["command"]) == (control == "off")
    assert f"SMT is on again for {scope}" in fix["price"]


def test_two_findings_load_the_module_alike(tmp_path):
    """A second modprobe does nothing, so the first has to cover the CPUs of both."""
    files = {**machine(cpus=6), **RESUME, f"{CPU}/cpu5/cpuidle/state3/disable": "1"}
    findings = check(write(tmp_path, files))["findings"]
    assert sorted(finding["holders"] for finding in findings) == [[3], [5]]
    assert [fix["command"] for finding in findings for fix in finding["fixes"]
            if fix["id"] == "ibrs-off-module"] == ["modprobe ibrs_off cpus=3,5"] * 2


def test_a_processor_with_no_known_clearing_state_is_sent_to_none_by_name(tmp_path):
    files = machine(driver="none", model=0x4f, release="5.14.0-427.13.1.el9_4.x86_64",
                    cmdline="ro spectre_v2=ibrs idle=poll")
    text = run("check", "--root", write(tmp_path, files)).stdout
    assert "idle=poll" in text and "(null)" not in text


def test_a_fix_with_a_command_and_a_boot_parameter_is_shown_whole(saved):
    found = saved(POLLS, system("ID=fedora"),
                  {f"{CPU}/cpu{cpu}/power/pm_qos_resume_latency_us": "n/a" for cpu in range(4)})
    fix = found.finding["fixes"][0]
    assert fix["command"] and fix["boot_command"]
    page = html.unescape(run("check", "--html", "--root", found.root).stdout)
    answer = page.split("What to do")[1].split("</section>")[0]
    assert fix["command"] in answer and fix["boot_command"] in answer


def test_the_module_is_not_asked_for_where_drift_cannot_last():
    recording = DATA / "latency-holder.jsonl"
    assert "No module" not in run("replay", "-b", recording).stdout
    assert "no-module" in ids(json.loads(run("replay", "--json", recording).stdout)["notes"])
