# SPDX-License-Identifier: GPL-2.0-only
"""Reports that Debian's sos makes of a guest, each held against the ledger."""

import json
import subprocess

import pytest

import field_tools
import trees
from field_tools import tuned
from guest import Guest
from tool import STEADY, held, ids, limit_latency, named

pytestmark = pytest.mark.full

# The plugins that save anything which we read. All of them would take the emulator an hour.
PLUGINS = "processor,process,kernel,release"


@pytest.fixture(scope="module")
def guest():
    with Guest() as guest:
        field_tools.install(guest)
        guest.run("cp contrib/sos/specctrl.py /usr/lib/python3/dist-packages/sos/report/plugins")
        # sos sets a PATH of its own.
        guest.run("ln -s /opt/bin/specctrl-top /usr/bin")
        yield guest


@pytest.fixture
def collect(guest, tmp_path):
    def report(plugins):
        """What check says of the archive, which it must say of the unpacked folder too."""
        guest.run(f"sos report --batch --tmp-dir /var/tmp -o {plugins} -z gzip && "
                  "mv /var/tmp/sosreport-*.tar.?z /run/share/report.tar", timeout=600)
        subprocess.run(["tar", "-xf", guest.share / "report.tar", "-C", tmp_path], check=True)
        found = trees.check(guest.share / "report.tar")
        assert found == trees.check(tmp_path)
        return found
    return report


def test_a_healthy_machine(guest, collect):
    assert held(guest) < 0.05
    found = collect(PLUGINS)
    assert (found["verdict"], found["mode"]) == ("clear", "ibrs")
    assert found["kernel"] == guest.run("uname -r").out.strip()


def test_tuned_of_which_sos_saves_nothing(guest, collect):
    with tuned(guest, "latency-performance"):
        assert held(guest) > 0.95
        found = collect(PLUGINS)
    assert found["verdict"] in ("at-risk", "unknown") and "tuned" in json.dumps(found)


def test_a_holder_that_is_not_tuned(guest, collect):
    with guest.background(f"{limit_latency(2)}; echo up; exec tail -f /dev/null",
                          ready="up") as holder:
        assert held(guest) > 0.95
        found = collect(PLUGINS)
    assert found["verdict"] in ("at-risk", "unknown")
    assert f"tail (pid {holder.pid})" in json.dumps(found)


def test_our_plugin_settles_it(guest, collect, tmp_path):
    with tuned(guest, "latency-performance"), guest.module("spec_ctrl_msrs"), \
            guest.background(STEADY):
        found = collect(f"{PLUGINS},specctrl")
    [finding] = found["findings"]
    assert (found["verdict"], ids(finding["causes"])) == ("at-risk", ["dma-latency"])
    assert "limited to 2 us" in finding["causes"][0]["text"]
    assert "include=latency-performance" in named(finding["fixes"], "allow-deep-state")["command"]
    assert '"affected"' in named(found["notes"], "saved-verdict")["text"]
    [folder] = tmp_path.glob("*/sys/kernel/debug/x86")
    # The file whose reading interrupts every CPU is left alone.
    assert [path.name for path in folder.iterdir()] == ["spec_ctrl_msrs"]
    assert "CPU  3:" in (folder / "spec_ctrl_msrs").read_text()
    assert "module" in found["sources"]
