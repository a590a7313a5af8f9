# SPDX-License-Identifier: GPL-2.0-only
"""Holds a built ibrs_off.ko to the rules for code that runs with IBRS clear.

It walks every path from the write that clears the register to the one that restores it, the
paths that static keys can patch in included.
"""

import re
import subprocess
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Iterator, Optional

SECTION = ".noinstr.text"
CACHE = "x86_spec_ctrl_current"
# No call, return, trap, halt or change to the interrupt flag is among these.
HARMLESS = re.compile(r"(mov|cmov|set|xor|and|or|test|cmp|bt|sh[lr]|sar|lea|add|nop|xchg|j)\w*|"
                      r"pushq?|popq?|mfence|clflush|verw|monitor|mwait|wrmsr")
# Tables that only describe code, or that the walk follows. Any other may patch a call in.
PASSIVE = re.compile(r"\.debug_|\.orc_|\.smp_locks|__jump_table|__ex_table")


@dataclass
class Instruction:
    name: str
    operands: str
    symbol: str = ""
    end: int = 0
    patched_by: list[str] = field(default_factory=list)
    patched_targets: list[Optional[int]] = field(default_factory=list)


Code = dict[int, Instruction]
Steps = list[Instruction]


def references(module: Path) -> Iterator[tuple[str, dict[int, int]]]:
    """For each section, the offsets in SECTION that it refers to, by their place in it."""
    listing = subprocess.check_output(["readelf", "-rW", module], text=True)
    for name, body in re.findall(r"section '\.rela(\S+)'.*\n((?:.+\n)*)", listing):
        found = re.findall(rf"^(\w+) .* {re.escape(SECTION)} \+ (\w+)$", body, re.M)
        yield name, {int(place, 16): int(offset, 16) for place, offset in found}


def disassemble(module: Path) -> tuple[Code, list[int]]:
    """The instructions of SECTION by address, and the addresses of its functions."""
    listing = subprocess.check_output(
        ["objdump", "-dr", "--no-show-raw-insn", "-j", SECTION, module], text=True)
    code: Code = {}
    last = Instruction("", "")
    for line in listing.splitlines():
        if match := re.match(r"\s+\w+: R_X86_64_\w+\s+([\w.]+)", line):
            last.symbol = match[1]
        elif match := re.match(r"\s+(\w+):\t(?:(?:lock|[cd]s|data16) )*(\S+) *([^#]*)", line):
            last.end = int(match[1], 16)
            last = code[int(match[1], 16)] = Instruction(match[2], match[3].strip())

    for name, offsets in references(module):
        # A jump entry is three addresses before Linux 4.20, and since then has two of 4 bytes.
        width, entry = (4, 16) if any(place % 8 for place in offsets) else (8, 24)
        for place, offset in offsets.items():
            if name == "__jump_table" and place % entry == 0:
                code[offset].patched_targets.append(offsets.get(place + width))
            elif not PASSIVE.match(name) and offset in code:
                code[offset].patched_by.append(name)
    return code, [int(at, 16) for at in re.findall(r"^(\w+) <(?!__pfx|__cfi)", listing, re.M)]


def successors(instruction: Instruction) -> list[Optional[int]]:
    """Where control goes next; None stands for anywhere outside the section."""
    after = list(instruction.patched_targets)
    if instruction.name.startswith("j"):
        direct = not instruction.symbol and not instruction.operands.startswith("*")
        after.append(int(instruction.operands.split()[0], 16) if direct else None)
    if instruction.name.startswith(("ret", "ud2", "int3")):
        after.append(None)
    elif not instruction.name.startswith("jmp") or instruction.patched_targets:
        after.append(instruction.end)
    return after


def paths(code: Code, address: Optional[int], path: tuple[int, ...] = ()) -> Iterator[Steps]:
    """Every path from here out of the function. There are no loops."""
    if address is None or address not in code:
        yield [code[step] for step in path]
        return
    assert address not in path
    for following in set(successors(code[address])):
        yield from paths(code, following, (*path, address))


def last_store(path: Steps, destination: str) -> Instruction:
    return next(step for step in reversed(path) if re.search(f",{destination}$", step.operands))


def ecx_after(path: Steps) -> str:
    """A kernel that is optimised for size loads a small number by way of the stack."""
    at = max(index for index, step in enumerate(path)
             if re.search("(^|,)%[er]cx$", step.operands))
    step = path[at]
    if step.name == "pop":
        step = next(step for step in reversed(path[:at]) if step.name in ("push", "pop"))
    assert step.name in ("mov", "push"), step
    return step.operands.split(",")[0]


def check_path(path: Steps) -> Steps:
    """Returns what runs with IBRS clear."""
    writes = [index for index, step in enumerate(path) if step.name == "wrmsr"]
    if not writes:
        return []
    assert len(writes) == 2, "the function leaves with IBRS clear"
    before, window = path[:writes[0]], path[writes[0]:writes[1] + 1]
    for step in window:
        assert HARMLESS.fullmatch(step.name) and not step.patched_by, step
        assert None not in successors(step), step
    for part in before, window:
        assert ecx_after(part) == "$0x48"
        assert last_store(part, r"%gs:\S+").symbol == CACHE
    assert last_store(before, r"%gs:\S+").operands.startswith("$0x0,")
    return window


def check_object(module: Path) -> None:
    code, functions = disassemble(module)
    windows = [check_path(path) for start in functions for path in paths(code, start)]

    sleeps = [window for window in windows if any(step.name == "mwait" for step in window)]
    for window in sleeps:
        names = [step.name for step in window]
        # need_resched is tested again once the monitor is armed, and interrupts stay off.
        assert any(name.startswith("j") and name != "jmp"
                   for name in names[names.index("monitor"):names.index("mwait")])
        assert ecx_after(window[:names.index("mwait")]) == "$0x1"
    # Only some kernels' __mwait() clears the CPU's buffers, so our own VERW comes before MONITOR.
    assert any({"verw", "clflush"} <= set(takewhile("monitor".__ne__, (s.name for s in window)))
               for window in sleeps)

    everywhere = subprocess.check_output(["objdump", "-d", module], text=True).count("\twrmsr")
    assert everywhere == sum(step.name == "wrmsr" for step in code.values())
