"""The first rows of a delimited file, and what its cells look like."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from frayed.core.errors import InputError, listed

_SEPARATORS = "\t;|,"  # in the order in which they are believed
_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?")
_QUOTED = re.compile(r'"[^"]*"')


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def filled(row: list[str]) -> list[str]:
    return [cell for cell in row if cell]


@dataclass(frozen=True)
class Sample:
    separator: str
    rows: list[list[str]]  # trimmed, without the empty ones
    ends: list[int]  # the lines that the file has spent after each row
    start: int = 0  # the lines before the first row

    @staticmethod
    def of(lines: list[str], separator: str | None, skip_rows: int | None) -> "Sample":
        start = skip_rows or 0
        if declared := re.fullmatch(r"sep=(.)[,;\s]*", lines[0], re.IGNORECASE):  # as Excel reads
            start, separator = max(1, start), separator or declared[1]
        separator = separator or _find_separator(lines[start:])
        rows, ends = [], []
        for row in (reader := csv_reader(lines[start:], separator)):
            if any(cells := [cell.strip() for cell in row]):
                rows.append(cells)
                ends.append(start + reader.line_num)
        if not rows:
            raise InputError("it is empty; give a file with at least one row")
        return Sample(separator, rows, ends, start)

    def after(self, n_rows: int) -> Self:
        if n_rows == 0:
            return self
        start = self.ends[n_rows - 1]
        return replace(self, rows=self.rows[n_rows:], ends=self.ends[n_rows:], start=start)

    def column(self, place: int) -> list[str]:
        return [row[place] for row in self.rows if place < len(row) and row[place]]

    @property
    def usual_width(self) -> int:
        return Counter(map(len, self.rows)).most_common(1)[0][0]

    def ambiguity(self, seen: str, cure: str) -> InputError:
        shown = " / ".join(listed(row, 8) for row in self.rows[:2])
        return InputError(f"{seen} (it starts: {shown}); {cure}")


def csv_reader(lines: Iterable[str], separator: str, **options: Any) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), 1 << 28))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **options)


def _find_separator(lines: list[str]) -> str:
    bare = [line for line in _QUOTED.sub("q", "".join(lines)).split("\n") if line.strip()]
    # A tab at the end of a line is only a stray one.
    counts = {mark: [line.rstrip().count(mark) for line in bare] for mark in _SEPARATORS}
    reach = {mark: sum(map(bool, counts[mark])) for mark in _SEPARATORS}
    rivals = [mark for mark in _SEPARATORS if 2 * reach[mark] > max(reach.values())]
    if not rivals:
        if 2 * sum(" " in line.strip() for line in bare) > len(bare):
            raise InputError(
                f"spaces may part its items or lie inside them (it starts: {bare[0]:.60}); "
                "set `separator` to space, or to comma for one item a line"
            )
        return ","
    steady = [m for m in rivals if Counter(counts[m]).most_common(1)[0][1] >= 0.9 * len(bare)]
    if len(rivals) > 1 and not steady and rivals[0] != "\t":
        raise InputError(f"both {rivals[0]!r} and {rivals[1]!r} part its lines; set `separator`")
    return rivals[0] if rivals[0] == "\t" or not steady else steady[0]
