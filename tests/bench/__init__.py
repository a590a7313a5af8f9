# SPDX-License-Identifier: GPL-2.0-only
"""What specctrl costs, beside other tools; see Documentation/reference/figures.rst."""

from dataclasses import dataclass, field


@dataclass
class Table:
    """One section's figures. The first cell of a row names it."""

    title: str
    heads: list[str]
    rows: list[list[str]] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [["", *self.heads], *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines)]
        return "\n".join([self.title] + [
            "  ".join(["", name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
            for name, *cells in lines])
