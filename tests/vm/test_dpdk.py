# SPDX-License-Identifier: GPL-2.0-only
"""Debian's own dpdk-testpmd, forwarding between two null devices: found, mended, and clear."""

import json

import pytest
from pytest import approx

from guest import Guest
from tool import CPUS, ISOLATED, beside_ledger, check

RUNTIME = "env RUNTIME_DIRECTORY=/tmp"
TESTPMD = (f"exec {RUNTIME} stdbuf -oL dpdk-testpmd --no-huge -m 128 --no-pci -l 0,2 "
           "--vdev net_null0 --vdev net_null1 -- --total-num-mbufs 2048 --stats-period 5")


@pytest.mark.full
def test_testpmd_is_affected_until_its_fix_is_pasted():
    with Guest(cmdline=ISOLATED) as guest:
        guest.run(f"echo 1 >{CPUS}/cpu3/cpuidle/state3/disable")
        with guest.background(TESTPMD, ready="Port statistics") as testpmd:
            report, ledger = beside_ledger(guest, "sleep 2", f"-p {testpmd.pid}")
            worker, *sleepers = report["threads"]
            assert report["verdict"] == "affected" and len(sleepers) >= 2
            assert (worker["pid"], worker["cpus"]) == (testpmd.pid, [2])
            assert worker["exposed"] == approx(ledger[2]["exposed"], abs=0.02)

            # A thread's id stands for its process.
            report = check(guest, f"-p {worker['tid']}")
            assert {thread["pid"] for thread in report["threads"]} == {testpmd.pid}
            assert f"(pid {testpmd.pid}, thread {worker['tid']})" in \
                report["findings"][0]["victim_text"]

            guest.run(report["findings"][0]["fixes"][0]["command"])
            assert guest.ledger(1, 2)[2]["exposed"] < 0.02
            report = check(guest, f"-p {testpmd.pid}")
            assert report["verdict"] == "clear"
            assert report["threads"][0]["ran"] == approx(1, abs=0.02)


@pytest.mark.full
def test_measure_reads_testpmds_packets():
    """Its statistics come only now and then, and its telemetry socket answers at once."""
    counter = f"echo /ethdev/stats,0 | {RUNTIME} dpdk-telemetry.py"
    with Guest(cmdline=ISOLATED) as guest, \
            guest.background(TESTPMD, ready="Port statistics") as testpmd:
        result = json.loads(guest.run(
            f"specctrl-top measure --json --vary sibling -n 3 -p {testpmd.pid} "
            f"--counter '{counter}' --metric '\"ipackets\": *([0-9]+)'", timeout=300).out)
        assert (result["cpus"], result["pairs"]) == ([2], 3)
        assert result["held"]["sibling_busy"] > 0.9 and result["cleared"]["sibling_busy"] < 0.1
        assert result["held"]["value"] > 0 and result["cleared"]["value"] > 0
