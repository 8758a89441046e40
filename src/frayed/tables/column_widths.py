"""Fits a table's text into a width. Labels wrap, and numbers stay whole or are left out."""

import re
import textwrap
from bisect import bisect_right
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

_GAP = "  "
_LABEL_ROOM = 16  # labels get this much before any further number does
_NUMBER = re.compile(r"(?<!\S)-?\d[\d.e+-]*,?(?!\S)")


class Column(NamedTuple):
    name: str
    cells: list[str]
    is_measure: bool

    @property
    def heading(self) -> list[str]:
        """A measure's takes several lines, which leaves the labels more room."""
        # Split, `p_value` would read as `value`.
        is_split = self.is_measure and not self.name.startswith("p_")
        return self.name.split("_") if is_split else [self.name]

    def width(self, room: int | None = None) -> int:
        """What it takes if its labels wrap at `room`."""
        full = max(1, *map(cell_len, [*self.heading, *self.cells]))
        if self.is_measure or room is None:
            return full
        unbroken = [*self.heading, *_NUMBER.findall(" ".join(self.cells))]
        return min(full, max(room, *map(cell_len, unbroken)))


def fitted_lines(columns: list[Column], width: int, keep: str | None) -> list[str]:
    """Measures but `keep` go from the right. What must stay may overrun a very small width."""
    shown = list(columns)
    for column in reversed(columns):
        if column.is_measure and column.name != keep and _span(shown, _LABEL_ROOM) > width:
            shown = [other for other in shown if other is not column] or shown
    room = max(2, bisect_right(range(width), width, key=lambda room: _span(shown, room + 1)))
    lines = _lines(shown, [column.width(room) for column in shown])
    if dropped := ", ".join(column.name for column in columns if column not in shown):
        lines += textwrap.wrap(f"No room for {dropped}", width, break_long_words=False)
    return lines


def _span(columns: list[Column], room: int) -> int:
    return sum(column.width(room) + len(_GAP) for column in columns) - len(_GAP)


def _lines(columns: list[Column], widths: list[int]) -> list[str]:
    def line(cells: tuple[str, ...]) -> str:
        parts = []
        for column, cell, width in zip(columns, cells, widths, strict=True):
            space = " " * (width - cell_len(cell))
            parts.append(space + cell if column.is_measure else cell + space)
        return _GAP.join(parts).rstrip()

    console = Console(force_jupyter=False)
    depth = max(len(column.heading) for column in columns)
    headings = ([""] * (depth - len(column.heading)) + column.heading for column in columns)
    lines = [*map(line, zip(*headings, strict=True)), "-" * len(_GAP.join(" " * n for n in widths))]
    for row in zip(*(column.cells for column in columns), strict=True):
        wrapped = [
            [part.plain.rstrip() for part in Text(cell).wrap(console, width, overflow="fold")]
            for cell, width in zip(row, widths, strict=True)
        ]
        lines += map(line, zip_longest(*wrapped, fillvalue=""))
    return lines
