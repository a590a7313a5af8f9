# SPDX-License-Identifier: GPL-2.0-only
"""What only some kernels or processors have, as the tool finds it on a live machine."""

import pytest

from guest import Guest
from tool import STEADY, check, ids, named

pytestmark = pytest.mark.full

STIBP = 2


@pytest.mark.parametrize("user_mode, on, found", [
    ("off", False, []), ("prctl", True, ["task-stibp"])])
def test_stibp_is_reported_only_where_the_register_has_it(user_mode, on, found):
    with Guest(cpu="epyc", cmdline=f"spectre_v2_user={user_mode}") as guest, \
            guest.background(f"exec speculation stibp -- {STEADY}" if on else STEADY):
        assert bool(guest.ledger(0.2, 2)[2]["spec_ctrl"] & STIBP) == on
        assert ids(check(guest)["findings"]) == found


def test_a_limit_held_through_cpu_wakeup_latency():
    hold = ("exec 3>/dev/cpu_wakeup_latency; printf 0x0000000a >&3; echo held; "
            "taskset -c 3 true; exec sleep 1000")
    with Guest("newest") as guest, guest.background(STEADY):
        guest.run("test -c /dev/cpu_wakeup_latency")
        with guest.background(hold, ready="held") as holder:
            assert guest.ledger(0.5, 2)[2]["exposed"] > 0.9
            finding = named(check(guest)["findings"], "idle-ibrs")
            assert ids(finding["causes"]) == ["dma-latency"]
            assert f"/dev/cpu_wakeup_latency, by sleep (pid {holder.pid})" in \
                finding["causes"][0]["text"]
        assert guest.ledger(0.5, 2)[2]["exposed"] < 0.05
        assert check(guest)["verdict"] == "clear"
