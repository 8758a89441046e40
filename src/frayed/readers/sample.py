"""The first rows of delimited text or a sheet."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import pyarrow as pa

from frayed.core.errors import InputError, listed
from frayed.layouts.frame import Frame
from frayed.readers.source import EmptyFile

WIDEST = 200  # cells of a row that are enough to judge it


def filled(row: list[str]) -> list[str]:
    return list(filter(None, row))


@dataclass(frozen=True)
class Sample:
    whole_rows: list[list[str]]  # without the empty ones
    rows: list[list[str]]  # their first cells, trimmed
    ends: list[int]  # the lines that the file has spent after each row
    start: int  # the lines before the first row

    @staticmethod
    def of(numbered_rows: Iterable[tuple[list[str], int]], start: int) -> Sample:
        kept = [(row, end) for row, end in numbered_rows if any(map(str.strip, row))]
        if not kept:
            raise EmptyFile
        rows = [[cell.strip() for cell in row[:WIDEST]] for row, _ in kept]
        return Sample([row for row, _ in kept], rows, [start + end for _, end in kept], start)

    def after(self, n: int) -> Self:
        start = self.ends[n - 1] if n else self.start
        rest = {"whole_rows": self.whole_rows[n:], "rows": self.rows[n:], "ends": self.ends[n:]}
        return replace(self, start=start, **rest)  # type: ignore[arg-type]

    def from_line(self, start: int) -> Self:
        return self.after(bisect_right(self.ends, start))

    @property
    def header(self) -> list[str]:
        return [cell.strip() for cell in self.whole_rows[0]]

    @property
    def usual_width(self) -> int:
        return Counter(map(len, self.whole_rows)).most_common(1)[0][0] if self.rows else 0

    def column(self, place: int) -> list[str]:
        return [row[place] if place < len(row) else "" for row in self.rows]

    def as_frame(self, names: list[str]) -> Frame:
        names = names[:WIDEST]
        columns = [pa.array(self.column(place), pa.string()) for place in range(len(names))]
        return Frame(names, columns, len(self.rows))

    def doubt(self, seen: str, cure: str) -> InputError:
        shown = " / ".join(listed(row, 8) for row in self.rows[:2])
        return InputError(f"{seen} (it starts: {shown}); {cure}")
