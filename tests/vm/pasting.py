# SPDX-License-Identifier: GPL-2.0-only
"""Pastes a fix beside a bystander, and holds it to the kernel's own books and to the ledger."""

import json
from contextlib import contextmanager
from typing import Callable, Iterator, Optional

from guest import Guest
from tool import Report, check, named

# Four cores: the rig's own, the victim's, the bystander's and a free one.
SMP = "8,threads=2"
CGROUPS = "/sys/fs/cgroup"
BYSTANDER = "exec taskset -c 5 duty 2000 200000"

SETTINGS = rf"""for pid in $(pgrep -x 'duty|bash'); do [ $pid != $$ ] || continue
    echo $pid $(grep Cpus_allowed_list /proc/$pid/status) $(cut -d' ' -f19,40,41 /proc/$pid/stat)
done 2>/dev/null | grep -v ': 0-1 0 0 0$' | grep :
grep -r . {CGROUPS} /proc/irq /sys/class/net/lo/queues/ --include=cpu.{{max,max.burst,weight}} \
    --include=cpu.cfs_quota_us --include=cpuset.{{cpus.effective,effective_cpus}} \
    --include={{smp_affinity_list,rps_cpus}} 2>/dev/null
cat /sys/devices/virtual/workqueue/cpumask /proc/sys/kernel/sched_rt_runtime_us"""


def in_cgroup(name: str, command: str) -> str:
    return f"echo 0 >{CGROUPS}/{name}/cgroup.procs; exec {command}"


def waiting(guest: Guest, pid: int, seconds: float = 2) -> float:
    """The part of its running time for which it waited, by the scheduler."""
    first, last = (list(map(int, line.split())) for line in guest.run(
        f"cat /proc/{pid}/schedstat; sleep {seconds}; cat /proc/{pid}/schedstat").out.splitlines())
    return (last[1] - first[1]) / (last[0] - first[0])


def sibling_awake(guest: Guest, pid: int) -> float:
    """The share of the time for which the other half of its core was not asleep, by the ledger."""
    sibling = int(guest.run(f"cat /proc/{pid}/stat").out.rpartition(")")[2].split()[36]) ^ 1
    ledger = guest.ledger(0.5, sibling)[sibling]
    return 1 - ledger["asleep_ibrs_on"] - ledger["asleep_ibrs_off"]


def find(guest: Guest, options: str, finding: str) -> Report:
    return named(check(guest, f"-i 2 {options}")["findings"], finding)


@contextmanager
def pasted(guest: Guest, options: str, finding: str, name: str,
           shell: Optional[Callable[[str], object]] = None) -> Iterator[Report]:
    """The fix is in force during the block. A pinned tenant that mostly sleeps must not feel it."""
    run = shell or (lambda command: guest.run(f"set -e; {command}"))
    with guest.background(BYSTANDER) as bystander:
        found, before = find(guest, options, finding), guest.run(SETTINGS).out
        assert found["fixes"], json.dumps(found)
        fix = named(found["fixes"], name)
        run(fix["command"])
        assert guest.run(SETTINGS).out != before
        yield {**fix, "causes": [cause["id"] for cause in found["causes"]]}
        busy = guest.ledger(0.5, 4, 5)
        assert all(cpu["asleep_ibrs_on"] + cpu["asleep_ibrs_off"] > 0.7 for cpu in busy.values())
        assert bystander.poll() is None
        run(fix["undo_command"])
        assert guest.run(SETTINGS).out == before
