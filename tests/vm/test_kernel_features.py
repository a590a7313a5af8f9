# SPDX-License-Identifier: GPL-2.0-only
"""What only some kernels or processors have, as the tool finds it on a live machine."""

import pytest

from guest import Guest
from tool import STEADY, check, ids

pytestmark = pytest.mark.full

STIBP = 2


@pytest.mark.parametrize("user_mode, on, found", [
    ("off", False, []), ("prctl", True, ["task-stibp"])])
def test_stibp_is_reported_only_where_the_register_has_it(user_mode, on, found):
    """The Retbleed mitigation would keep STIBP on for every thread, which is no finding."""
    with Guest(cpu="epyc", cmdline=f"retbleed=off spectre_v2_user={user_mode}") as guest, \
            guest.background(f"exec speculation stibp -- {STEADY}" if on else STEADY):
        assert bool(guest.ledger(0.2, 2)[2]["spec_ctrl"] & STIBP) == on
        assert ids(check(guest)["findings"]) == found
