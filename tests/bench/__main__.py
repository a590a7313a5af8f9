# SPDX-License-Identifier: GPL-2.0-only
"""Measures what specctrl costs, beside other tools, and prints a table for each section."""

import argparse
import sys
from typing import Callable

from bench import (Table, day, disturbance, instructions, memory, nanoseconds, scale, service,
                   syscalls, threads)
from bench.tools import TOOLS
from rig import RigError

SECTIONS: dict[str, Callable[[list[str]], Table]] = {
    "instructions": instructions.measure,
    "disturbance": disturbance.measure,
    "service": lambda tools: service.measure_instructions(),
    "redis": lambda tools: service.measure_redis(),
    "resident": lambda tools: disturbance.measure_service(),
    "memory": lambda tools: memory.measure(),
    "syscalls": lambda tools: syscalls.measure(),
    "scale": lambda tools: scale.measure(),
    "day": lambda tools: day.measure(),
    "nanoseconds": lambda tools: nanoseconds.measure(),
    "switches": lambda tools: threads.measure_instructions(),
    "crowds": lambda tools: threads.measure_crowds(),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="make bench", usage="make bench [ARGS='NAME...']", description=__doc__,
        epilog=f"Sections: {', '.join(SECTIONS)}. Tools, for the first two: {', '.join(TOOLS)}.")
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these sections, or tools")
    names = parser.parse_args().names
    for name in names:
        if name not in SECTIONS and name not in TOOLS:
            parser.error(f"'{name}' is no section and no tool; ARGS=--help lists them")

    tools = [name for name in TOOLS if name in names] or list(TOOLS)
    for section in [name for name in SECTIONS if name in names] or SECTIONS:
        try:
            print(SECTIONS[section](tools), end="\n\n", flush=True)
        except RigError as error:
            sys.exit(f"bench: {section}: {error}")


main()
