# SPDX-License-Identifier: GPL-2.0-only
"""A reader pastes the command from a page's first screen, and diff's page then says it is fixed."""

import html
import re

import pytest

from guest import Guest
from tool import CPUS, STEADY

pytestmark = pytest.mark.full


def first_screen(guest, arguments):
    page = guest.run(f"specctrl-top {arguments} --html", check=False).out
    return re.search('<section id="answer".*?</section>', page, re.S)[0]


def test_the_pages_fix_ends_in_a_page_that_says_fixed():
    with Guest() as guest, guest.background(STEADY):
        guest.run(f"echo 1 >{CPUS}/cpu3/cpuidle/state3/disable; taskset -c 3 true")
        record = "specctrl-top record -c 2 -i 0.5 -n 4 -o /dev/shm"
        _, before = guest.ledger_during(f"{record}/before", 2, 3)
        answer = first_screen(guest, "check /dev/shm/before")
        assert "<h1>duty was held back" in answer and "still went on at the end" in answer

        guest.run("set -e; " + html.unescape(re.search("<pre>(.*?)</pre>", answer)[1]))
        _, after = guest.ledger_during(f"{record}/after", 2, 3)
        answer = first_screen(guest, "diff /dev/shm/before /dev/shm/after")

    assert "IBRS: <b>fixed</b>" in answer
    figures = re.search(r"duty on CPU 2: exposure fell from (\d+)% to (?:under )?(\d+)%", answer)
    assert int(figures[1]) > 80 and before[2]["exposed"] > 0.8
    assert int(figures[2]) < 5 and after[2]["exposed"] < 0.05
