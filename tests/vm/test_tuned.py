# SPDX-License-Identifier: GPL-2.0-only
"""Our reading of each profile against the limit that Debian's tuned then sets, and the fix."""

import json

import pytest

import field_tools
from field_tools import device_limit, load_profile, tuned
from guest import Guest
from tool import CPUS, STEADY, check, held, limit_latency, named
from tuned_cases import CASES

pytestmark = pytest.mark.full

STOCK = """accelerator-performance aws balanced desktop hpc-compute latency-performance mssql
    network-latency network-throughput openshift openshift-control-plane openshift-node oracle
    postgresql powersave sap-hana sap-netweaver throughput-performance virtual-guest virtual-host
    cpu-partitioning cpu-partitioning-powersave realtime realtime-virtual-guest
    realtime-virtual-host""".split()
ISOLATED = {f"etc/tuned/{name}-variables.conf":
            "isolated_cores=3\nmax_power_state=cstate.name:C1|10" for name in STOCK[-5:]}


@pytest.fixture(scope="module")
def guest():
    with Guest() as guest:
        field_tools.install(guest)
        yield guest


def our_reading(guest):
    """A recording has it beside the device's own value."""
    guest.run("specctrl-top record -q -n 1 -i 0.01 --force -o /run/share/recording")
    lines = map(json.loads, (guest.share / "recording").read_text().splitlines())
    dma = next(line["machine"] for line in lines if "machine" in line)["dma"]
    return dma.get("tuned_limit_us")


def assert_child_and_its_undo_work(guest, parent):
    fix = named(check(guest)["findings"][0]["fixes"], "allow-deep-state")
    guest.run(fix["command"])
    c6_latency = int(guest.run(f"cat {CPUS}/cpu3/cpuidle/state3/latency").out)
    assert device_limit(guest) == c6_latency and held(guest) < 0.05
    assert check(guest)["verdict"] == "clear"
    swappiness = guest.run("cat /proc/sys/vm/swappiness").out
    guest.run(fix["undo_command"])
    assert guest.run("cat /etc/tuned/active_profile").out.strip() == parent
    assert "specctrl" not in guest.run("ls /etc/tuned").out
    return int(swappiness)


class TestFixes:
    def test_a_child_profile_lifts_the_limit_and_keeps_the_rest(self, guest):
        with tuned(guest, "latency-performance"), guest.background(STEADY):
            assert held(guest) > 0.95
            report = check(guest)
            assert report["verdict"] == check(guest, user="nobody")["verdict"] == "affected"
            assert "tuned (pid" in report["findings"][0]["causes"][0]["text"]
            # The profile asks for 10, where the kernel's default is 60.
            assert assert_child_and_its_undo_work(guest, "latency-performance") == 10
            assert held(guest) > 0.95

    def test_dynamic_tuning_bars_c6_under_load(self, guest):
        """The emulated C6 takes 92 us, which the default of 100 would allow."""
        until_loaded = "until [ $(od -An -td4 -N4 /dev/cpu_dma_latency) = 50 ]; do sleep 1; done"
        field_tools.put(guest, {"etc/tuned/loaded/tuned.conf": "[cpu]\nlatency_low=50"})
        with tuned(guest, "loaded", dynamic=True), guest.background(STEADY):
            guest.run(until_loaded)
            assert our_reading(guest) == 50 and held(guest) > 0.95
            assert_child_and_its_undo_work(guest, "loaded")
            guest.run(until_loaded)

    def test_tuned_is_not_blamed_for_another_s_limit(self, guest):
        with tuned(guest, "virtual-host"), guest.background(STEADY), guest.background(
                f"{limit_latency(10)}; echo up; exec tail -f /dev/null", ready="up") as holder:
            [finding] = check(guest)["findings"]
            assert f"tail (pid {holder.pid})" in finding["causes"][0]["text"]
            assert "tuned" not in json.dumps(finding)


class TestReading:
    @pytest.fixture(scope="class", autouse=True)
    def daemon(self, guest):
        with tuned(guest, "balanced"):
            yield

    @pytest.mark.parametrize("name", CASES)
    def test_a_composed_profile(self, guest, name):
        files, limit = CASES[name]
        load_profile(guest, files)
        assert (device_limit(guest), our_reading(guest)) == (limit, limit)

    @pytest.mark.parametrize("name", STOCK)
    def test_a_stock_profile(self, guest, name):
        load_profile(guest, {**ISOLATED, "etc/tuned/active_profile": name,
                             "etc/tuned/post_loaded_profile": ""})
        assert our_reading(guest) == device_limit(guest)
