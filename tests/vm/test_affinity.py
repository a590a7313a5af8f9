# SPDX-License-Identifier: GPL-2.0-only
"""The CPUs that `-- COMMAND` may use."""

import pytest

from guest import Guest
from tool import CPUS

ONLINE = f"{CPUS}/cpu3/online"


# Linux 6.1 drops offline CPUs from a mask that it is given, and 6.12 only from one that it reports.
@pytest.mark.parametrize("kernel", ["6.1", pytest.param("6.12", marks=pytest.mark.full)])
def test_the_command_can_use_a_cpu_that_comes_online_if_the_caller_could(kernel):
    def allowed(callers, tool):
        return guest.run(f"""taskset -pc {callers} $$ >/dev/null; echo 0 >{ONLINE}
                             {tool} -o /dev/null -- sh -c 'echo 1 >{ONLINE}; taskset -pc $$'
                          """).out.split()[-1]

    with Guest(kernel=kernel) as guest:
        assert allowed("0-3", "specctrl-top") == "0-3"
        assert allowed("1,3", "specctrl-top record -H 0") == "1,3"
