# SPDX-License-Identifier: GPL-2.0-only
"""Imagined machines, and a small scheduler for them that owes nothing to the tool's own forecast.

A layout is drawn at random, run, and told to the tool as one interval of a recording. The commands
that come back are then run on a copy, as a shell would run them.
"""

import copy
import random
import shlex
from dataclasses import dataclass, field
from typing import Optional

from recordings import Load, cpu_list
from surveys import in_group, quota, resident, survey
from workloads import C6, Object, placed, placements, thread

Cpus = frozenset[int]
REALTIME = ("fifo", "rr")


def parse_list(text: str) -> Cpus:
    ranges = [[int(end) for end in part.split("-")] for part in text.split(",") if part]
    return frozenset(cpu for ends in ranges for cpu in range(ends[0], ends[-1] + 1))


def core(cpu: int) -> Cpus:
    return frozenset((cpu, cpu ^ 1))


@dataclass
class Task:
    pid: int
    demand: float
    affinity: Cpus
    cpu: int
    unit: str
    policy: str = "other"
    priority: int = 0

    def weight(self) -> float:
        return 0.003 if self.policy == "idle" else 1.25 ** -self.priority


@dataclass
class Figures:
    """Shares of the time, and for `behind` and `beside` by the other's pid."""

    ran: float = 0
    behind: dict[int, float] = field(default_factory=dict)
    beside: dict[int, float] = field(default_factory=dict)

    def waiting(self) -> float:
        return sum(self.behind.values()) / max(self.ran, 1e-9)

    def sharing(self) -> float:
        return sum(self.beside.values()) / max(self.ran, 1e-9)


@dataclass
class Machine:
    cpus: Cpus
    isolated: Cpus
    nodes: list[Cpus]

    @classmethod
    def draw(cls, rng: random.Random) -> "Machine":
        count = rng.choice((4, 6, 8, 8, 12, 16))
        first = rng.choice((count, count, 2, count // 4 * 2))
        halves = [frozenset(range(count // 2)), frozenset(range(count // 2, count))]
        return cls(frozenset(range(count)), frozenset(range(first, count)),
                   halves if count % 4 == 0 and rng.random() < 0.4 else [])

    @property
    def roaming(self) -> Cpus:
        return self.cpus - self.isolated


@dataclass
class Layout:
    machine: Machine
    tasks: list[Task] = field(default_factory=list)  # the victim is the first
    cpusets: dict[str, Cpus] = field(default_factory=dict)
    reserved: Cpus = frozenset()
    surveyed: bool = True

    @classmethod
    def draw(cls, rng: random.Random, machine: Machine) -> "Layout":
        layout = cls(machine, surveyed=rng.random() < 0.85)
        home = rng.choice(sorted(machine.cpus))
        layout.add(rng, home, rng.choice((1, 1, 0.3)))
        for _ in range(rng.choice((1, 1, 2))):
            layout.add(rng, rng.choice((home, home ^ 1, home ^ 1)), rng.choice((1, 1, 0.5)))
        elsewhere = sorted(machine.cpus - core(home))
        for _ in range(rng.randrange(len(elsewhere))):
            layout.add(rng, rng.choice(elsewhere), rng.choice((0, 0, 0.01, 0.1, 0.5, 1)))
        if rng.random() < 0.15:
            layout.reserved = frozenset([rng.choice(elsewhere)])
        if rng.random() < 0.1:
            layout.tasks[1].pid, layout.tasks[1].unit = 1, "/init.scope"
        return layout

    def add(self, rng: random.Random, cpu: int, demand: float) -> None:
        pid = 100 + len(self.tasks)
        task = Task(pid, demand, frozenset([cpu]), cpu, f"/system.slice/u{pid}.service")
        how = rng.choice(("pinned", "pinned", "confined", "roams", "roams"))
        if how == "confined":
            other = rng.choice(sorted(self.machine.cpus))
            task.affinity = rng.choice((task.affinity, core(cpu), core(cpu) | core(other)))
            self.cpusets[task.unit] = task.affinity
        elif how == "roams" and cpu in self.machine.roaming:
            task.affinity = self.machine.roaming
        if self.tasks and rng.random() < 0.2 and all(
                other.policy not in REALTIME for other in self.tasks if other.cpu == cpu):
            task.policy, task.priority = "fifo", 50
        elif rng.random() < 0.15:
            task.priority = rng.choice((-5, 10))
        self.tasks.append(task)

    def permitted(self, task: Task) -> Cpus:
        return self.cpusets.get(task.unit, self.machine.cpus)

    def divide(self, cpu: int) -> dict[int, float]:
        """Real-time tasks go first, within their budget. The rest is shared out by weight."""
        here = [task for task in self.tasks if task.cpu == cpu and task.demand]
        fair = sorted((task for task in here if task.policy not in REALTIME),
                      key=lambda task: task.demand / task.weight())
        ran, left = {}, 0.95 if fair else 1
        for task in sorted(here, key=lambda task: -task.priority):
            if task.policy in REALTIME:
                ran[task.pid] = min(task.demand, left)
                left -= ran[task.pid]
        left = 1 - sum(ran.values())
        for index, task in enumerate(fair):
            ran[task.pid] = min(task.demand, left * task.weight() / sum(
                each.weight() for each in fair[index:]))
            left -= ran[task.pid]
        return ran

    def run(self) -> dict[int, Figures]:
        ran = {cpu: self.divide(cpu) for cpu in self.machine.cpus}
        figures = {}
        for task in self.tasks:
            own = ran[task.cpu].get(task.pid, 0)
            rivals = {other.pid: ran[task.cpu][other.pid] for other in self.tasks
                      if other is not task and other.pid in ran[task.cpu] and delays(other, task)}
            # One that gets all that it wants waits only when it wakes while another has the CPU.
            scale = 1 if own < task.demand - 1e-9 else own
            figures[task.pid] = Figures(
                own, {pid: scale * share for pid, share in rivals.items()},
                {pid: own * share for pid, share in ran[task.cpu ^ 1].items()})
        return figures

    def interval(self) -> tuple[dict[int, Load], list[tuple[object, ...]], Object]:
        """The arguments of compose(), for a workload that is the victim alone."""
        figures, victim = self.run(), self.tasks[0]
        own, actors = figures[victim.pid], {task.pid: self.actor(task) for task in self.tasks}
        who = actors[victim.pid]
        rows: list[tuple[object, ...]] = [
            *[(who, victim.cpu, "beside", actors[pid], time) for pid, time in own.beside.items()],
            (who, victim.cpu, "beside", C6, max(own.ran - sum(own.beside.values()), 0)),
            *[(who, victim.cpu, "waited", actors[pid], time) for pid, time in own.behind.items()]]
        near = [task for task in self.tasks if task.cpu in core(victim.cpu)]
        busy = {cpu: Load(min(sum(self.divide(cpu).values()), 1)) for cpu in self.machine.cpus}
        known = {"survey": survey(
            *[resident(actors[task.pid], cpu_list(task.affinity)) for task in self.tasks
              if not task.affinity >= self.machine.roaming],
            roaming=cpu_list(self.machine.roaming), reserved=cpu_list(self.reserved))}
        return busy, rows, {"name": f"-p {victim.pid}", "nr_threads": 1, "has_stalls": True,
                            **placements(*map(self.placement, near), quotas=[quota("")],
                                         nodes=list(map(cpu_list, self.machine.nodes)),
                                         **(known if self.surveyed else {}))}

    def actor(self, task: Task) -> Object:
        rank = {"policy": task.policy, "priority": task.priority} if self.surveyed else {}
        return {**thread(task.pid, f"t{task.pid}", cgroup=task.unit), **rank}

    def placement(self, task: Task) -> Object:
        cpuset = self.cpusets.get(task.unit)
        group = in_group(task.unit, cpus=cpu_list(cpuset or ()), cpu_cgroup="/",
                         group_pinned=int(task.affinity != self.permitted(task)))
        return placed(self.actor(task), cpu_list(task.affinity), cpu_list(self.permitted(task)),
                      **(group if self.surveyed else {}),
                      group_permitted=cpu_list(self.machine.cpus))

    def settings(self) -> object:
        return self.cpusets, [(task.affinity, task.policy, task.priority) for task in self.tasks]

    def after(self, commands: str) -> "Layout":
        then = copy.deepcopy(self)
        for command in commands.split("; "):
            then.obey(shlex.split(command))
        for task in sorted(then.tasks, key=lambda task: len(task.affinity)):
            if task.cpu not in task.affinity:
                task.cpu = then.best_cpu(task)
        moved = {new.cpu for old, new in zip(self.tasks, then.tasks) if old.cpu != new.cpu}
        # A light task that is free to, gets out of the way when it next wakes.
        for task in then.tasks:
            if 0 < task.demand < 0.2 and core(task.cpu) & moved:
                task.cpu = then.best_cpu(task)
        return then

    def obey(self, words: list[str]) -> None:
        """Fails, as the kernel would, for what it does not allow."""
        task: Optional[Task] = next((each for each in self.tasks if str(each.pid) == words[-1]),
                                    None)
        if words[:2] == ["taskset", "-pc"] and task:
            assert parse_list(words[2]) & self.permitted(task)
            task.affinity = parse_list(words[2]) & self.permitted(task)
        elif words[0] == "renice" and task:
            task.priority = int(words[2])
        elif words[0] == "chrt" and task:
            if task.policy in REALTIME:
                task.priority = getattr(task, "nice")
            setattr(task, "nice", task.priority)
            task.policy = words[-4].removeprefix("--")
            task.priority = int(words[-2]) or task.priority
        elif words[:2] == ["systemctl", "set-property"]:
            self.set_cpuset(f"/system.slice/{words[2]}", words[3].removeprefix("AllowedCPUs="))
        else:
            assert words[:2] in (["rm", "-f"], ["systemctl", "daemon-reload"]), words

    def set_cpuset(self, unit: str, cpus: str) -> None:
        """As before Linux 6.2, its tasks forget their own affinities."""
        [task] = [task for task in self.tasks if task.unit == unit]
        self.cpusets[unit] = task.affinity = parse_list(cpus) or self.machine.cpus
        if not cpus:
            del self.cpusets[unit]

    def load_on(self, cpu: int, but: Task) -> float:
        return sum(task.demand for task in self.tasks if task.cpu == cpu and task is not but
                   and task.cpu in task.affinity)

    def best_cpu(self, task: Task) -> int:
        """An idle core, or else an idle CPU. Among isolated CPUs, a task takes the first."""
        balanced = sorted(task.affinity - self.machine.isolated) or [min(task.affinity)]
        return min(balanced, key=lambda cpu: 2 * self.load_on(cpu, task)
                   + self.load_on(cpu ^ 1, task))


def delays(other: Task, task: Task) -> bool:
    if task.policy in REALTIME:
        return other.policy in REALTIME and other.priority >= task.priority
    return other.policy != "idle" or task.policy == "idle" or task.demand == 1
