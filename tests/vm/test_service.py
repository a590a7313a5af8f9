# SPDX-License-Identifier: GPL-2.0-only
"""contrib's unit, unchanged and with all its hardening, under a real systemd."""

import pytest

from guest import Guest
from monitoring import CONTRIB, read_metrics
from real_systemd import BARE, systemd
from tool import ids, limit_latency, parse

pytestmark = pytest.mark.full

NAME = "specctrl-export"
METRICS = "/var/lib/prometheus/node-exporter/specctrl.prom"
FLIGHT = "/var/lib/specctrl/flight"
UNITS = {
    "default.target": BARE,
    "sysinit.target": BARE,
    "app.service": f"{BARE}[Service]\nCPUAffinity=2\nExecStart=/opt/bin/duty 1000 0\n",
    f"{NAME}.service": (CONTRIB / f"{NAME}.service").read_text(),
    f"{NAME}.service.d/log.conf": "[Service]\nStandardOutput=append:/run/log.txt\n",
}
CAP_PERFMON, CAP_BPF = 38, 39


def wait_for(inside, series, seconds=90):
    """Until the next metrics, and then until they have a line that begins so."""
    inside(f"rm -f {METRICS}; for i in $(seq {seconds}); do sleep 1; systemctl is-active {NAME}; "
           f"! grep -qs '^specctrl_{series}' {METRICS} || exit 0; done; cat {METRICS}; exit 1")


def install(inside):
    """As rare-stall.rst has it, but for the interval and a small disk of its own."""
    inside("mount -t tmpfs tmpfs /usr/local/bin; cp $(command -v specctrl-top) /usr/local/bin; "
           f"mkdir -p $(dirname {METRICS} {FLIGHT}) /etc/default /var/tmp; "
           f"mount -t tmpfs -o size=2M tmpfs $(dirname {FLIGHT}); "
           f"echo OPTIONS=-i 1 >/etc/default/{NAME}; systemctl start {NAME}")
    wait_for(inside, "flight_recording 1")


@pytest.fixture(scope="module", params=["6.12", "5.10"])
def inside(request):
    holder = f"{limit_latency(2)}; echo held; exec sleep inf"
    with Guest(kernel=request.param) as guest, guest.module("spec_ctrl_msrs"), \
            guest.background(holder, ready="held"), systemd(guest, UNITS) as inside:
        inside("systemctl start app")
        install(inside)
        wait_for(inside, "verdict")
        yield inside


def test_it_is_confined(inside):
    pid = inside(f"systemctl show -P MainPID {NAME}").strip()
    status = dict(line.split(":\t") for line in inside(f"cat /proc/{pid}/status").splitlines())
    assert (status["Seccomp"], status["NoNewPrivs"]) == ("2", "1")
    assert int(status["CapEff"], 16) == 1 << CAP_PERFMON | 1 << CAP_BPF
    assert len(set(inside(f"readlink /proc/{pid}/ns/net /proc/1/ns/net").split())) == 2
    assert "Read-only" in inside(f"! touch /proc/{pid}/root/etc/x 2>&1")
    assert "not permitted" in inside(f"echo $$ | tee /sys/fs/cgroup/*/{NAME}.service/cgroup.procs; "
                                     "! head -c 1 /dev/kmsg 2>&1")


def test_it_loses_no_source_by_that(inside):
    metrics = read_metrics(inside(f"cat {METRICS}"))
    for series in ('verdict{verdict="affected"}', 'source{source="bpf"}', 'source{source="module"}',
                   'cause{finding="idle-ibrs",cause="dma-latency"}', "flight_all_threads"):
        assert metrics[f"specctrl_{series}"] == 1, series
    # Without the thread tracer these would be only bounds.
    exposed = metrics["specctrl_workload_exposed_min_seconds_total"]
    assert exposed > 0.9 * metrics["specctrl_workload_exposed_max_seconds_total"] > 0
    assert inside(f"stat -c %a {METRICS} {FLIGHT}").split() == ["644", "600"]


def test_a_check_shares_its_tracer_and_reads_its_flight_recording(inside):
    live = parse(inside("specctrl-top check --json -c 2 || [ $? = 2 ]"))
    assert "bpf" in live["sources"] and "own-tracer" not in ids(live["notes"])
    assert parse(inside(f"specctrl-top check --json {FLIGHT} || [ $? = 2 ]"))["episodes"]


def test_a_stall_outlasts_a_kill_a_full_disk_and_a_restart(inside):
    inside("ln -s /opt/bin/duty /tmp/logship; "
           "timeout 3 taskset -c 2 chrt -f 60 /tmp/logship 400000 600000 || true")
    wait_for(inside, "flight_recording 1")
    inside(f"systemctl kill -s KILL {NAME}; systemctl restart {NAME}")
    wait_for(inside, "flight_recording 1")
    inside("cat /dev/zero >/var/lib/specctrl/filler || true")
    wait_for(inside, "flight_recording 0")
    inside(f"systemctl restart {NAME}")
    wait_for(inside, "flight_recording 0")
    inside("rm /var/lib/specctrl/filler; : >/run/log.txt")
    wait_for(inside, "flight_recording 1")
    wait_for(inside, "flight_recording 1")

    report = parse(inside(f"specctrl-top check --json {FLIGHT} || [ $? = 2 ]"))
    assert [gap["cause"] for gap in report["gaps"]] == ["stopped", "stopped"]
    # A stall's first part may be the timer's interrupt, which wakes the culprit.
    assert any(stall["comm"] == "duty" and part.get("comm") == "logship" and part["seconds"] > 0.3
               for stall in report["stalls"] for part in stall["behind"])


def test_it_stops_cleanly_and_leaves_nothing_attached(inside):
    inside(f": >/run/log.txt; systemctl stop {NAME}")
    assert inside(f"systemctl show -P Result {NAME}; cat /run/log.txt") == "success\n"
    assert "raw_tracepoint" not in inside("bpftool link")
