# SPDX-License-Identifier: GPL-2.0-only
"""Real programs that measure their own worst delay, and a thread that has none."""

import re

import pytest
from pytest import approx

from guest import Guest
from tool import ISOLATED, STEADY, parse

pytestmark = pytest.mark.full
REDIS_CLI = "redis-cli -s /tmp/redis.sock"
BURST = 0.3


class TestBehindARareBurst:
    @pytest.fixture(scope="class")
    def guest(self):
        """The indexer has CPU 2 for most of the time, and on Linux 6.1 gives way at once."""
        with Guest("6.1", cpu="cascadelake", cmdline=ISOLATED) as guest:
            guest.run("ln -s /opt/bin/duty /tmp/logship; ln -s /opt/bin/duty /tmp/indexer")
            with guest.background("exec taskset -c 2 chrt -i 0 /tmp/indexer 1000 0",
                                  ready="running"):
                yield guest

    @pytest.fixture
    def burst(self, guest):
        with guest.background(f"exec taskset -c 2 chrt -f 60 /tmp/logship {BURST * 1e6:.0f} "
                              "2000000", ready="running") as job:
            yield job

    @pytest.fixture(scope="class")
    def redis(self, guest):
        with guest.background("exec taskset -c 2 redis-server --port 0 --save '' --dir /tmp "
                              "--unixsocket /tmp/redis.sock", ready="to accept connections") as job:
            yield job

    def test_check_names_the_burst_that_redis_waits_behind(self, guest, redis, burst):
        with guest.background(f"exec {REDIS_CLI} --latency -i 1000"):
            text = guest.run(f"specctrl-top check -p {redis.pid} -i 5").out
        first = " ".join(re.split(r"\n(?! )", text)[0].split())
        assert first.startswith("noisy:") and f"redis-server (pid {redis.pid})" in first
        assert f"logship (pid {burst.pid}" in first and "indexer" not in first

    def test_the_worst_stall_is_what_redis_cli_finds(self, guest, redis, burst):
        result = guest.run(f"specctrl-top --json --tid {redis.pid} -i 60 -- "
                           f"{REDIS_CLI} --latency --raw -i 5")
        stall, worst_ms = parse(result.err)["stalls"][0], int(result.out.split()[1])
        # The client asks every 10 ms, and the server's own timer may wake it before that.
        assert stall["seconds"] == approx(worst_ms / 1e3, abs=BURST / 10)
        assert max(stall["behind"], key=lambda part: part["seconds"])["pid"] == burst.pid

    def test_the_worst_stall_is_what_cyclictest_finds(self, guest, burst):
        result = guest.run("specctrl-top --json --comm cyclictest -i 60 -- cyclictest --quiet "
                           "--default-system --mainaffinity=0 -a 2 -t 1 -p 50 -i 2000 -D 5")
        report = parse(result.err[result.err.index("{"):])
        [(tid, worst_us)] = re.findall(r"T: 0 \( *(\d+)\).* Max: *(\d+)", result.out)
        stall = next(stall for stall in report["stalls"] if stall["tid"] == int(tid))
        # It also counts how late the emulator's timer was, before which no thread is woken.
        assert stall["seconds"] == approx(int(worst_us) / 1e6, abs=BURST / 30)
        assert stall["seconds"] > BURST * 0.9


def test_a_thread_alone_on_an_isolated_core_is_quiet_in_100_reports():
    """A pause of the emulator's passes for a stall only in an interrupt, and CPU 2 takes none."""
    with Guest(cpu="cascadelake", cmdline=ISOLATED) as guest, \
            guest.background(f"exec {STEADY}") as poller:
        out = guest.run(f"for run in 1 2 3 4 5; do specctrl-top --json -p {poller.pid} "
                        "-i 0.2 -n 20; done", timeout=600).out
    reports = list(map(parse, out.splitlines()))
    assert [(each["neighbours"], each["findings"]) for each in reports] == [("quiet", [])] * 100
    assert [each["workload"]["ran"] for each in reports] == approx([1] * 100, abs=0.02)
