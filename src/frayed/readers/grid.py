"""Every cell of a file of baskets, as a code for its text."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Ints, Mask, Places
from frayed.core.parallel import Job
from frayed.core.rows import offsets_of
from frayed.readers.delimited import Delimited
from frayed.readers.sheets import Sheet

LINES_PER_TASK = 1 << 15
Cells = Delimited | Sheet


class Grid:
    """Rows of `widths` cells, none of them all blank. Cell `n` is the text `words[codes[n]]`."""

    def __init__(self, widths: Ints, codes: Places, words: pa.Array) -> None:
        self.widths, self.codes, self.words = widths, codes, words
        self.offsets = offsets_of(widths)
        self.note = ""  # what was left out

    @staticmethod
    def of(cells: Cells, start: int) -> Grid:
        rows = cells.rows(start)

        def read_part(first: int, last: int) -> tuple[Ints, Places, pa.Array]:
            part = cells.cells(rows[first:last])
            return pc.list_value_length(part).to_numpy(), *labels.distinct_values(part.flatten())

        with Job("reading") as job:
            widths, places, texts = zip(
                *job.ranges(read_part, len(rows), LINES_PER_TASK), strict=True
            )
        words = labels.trimmed(pa.concat_arrays(texts))
        if len(texts) == 1 and words.equals(texts[0]):
            codes = places[0]
        else:
            merged, words = labels.distinct_values(words)
            own = np.split(merged, np.cumsum(list(map(len, texts)))[:-1])
            codes = np.concatenate([new[old] for new, old in zip(own, places, strict=True)])
        lengths = np.concatenate(widths)
        grid = Grid(lengths[lengths > 0], codes, labels.as_text(words))
        return grid.keep(grid.n_filled > 0)

    def __len__(self) -> int:
        return len(self.widths)

    def keep(self, is_kept: Mask) -> Grid:
        if is_kept.all():
            return self
        return Grid(self.widths[is_kept], self.codes[np.repeat(is_kept, self.widths)], self.words)

    def blanked(self, places: list[int]) -> Grid:
        """With nothing at some places of every row."""
        if not places:
            return self
        codes, blank = self.codes.copy(), pa.array([""], self.words.type)
        for place in places:
            codes[self.offsets[:-1][self.widths > place] + place] = len(self.words)
        return Grid(self.widths, codes, pa.concat_arrays([self.words, blank]))

    def count(self, is_counted: Mask) -> Ints:
        """Per row, the cells whose words a mask marks."""
        return np.add.reduceat(is_counted[self.codes], self.offsets[:-1], dtype=np.int64)

    def among(self, texts: list[str] | tuple[str, ...]) -> Mask:
        if not texts:
            return np.zeros(len(self.words), bool)
        return labels.recode(self.words, pa.array(texts, self.words.type)) >= 0

    def row(self, index: int) -> list[str]:
        return self.words.take(
            self.codes[self.offsets[index] : self.offsets[index + 1]][:200]
        ).to_pylist()

    @cached_property
    def is_filled(self) -> Mask:
        return ~labels.is_missing(self.words)

    @cached_property
    def n_filled(self) -> Ints:
        return self.count(self.is_filled)

    @cached_property
    def uses(self) -> Ints:
        """How many cells hold each word."""
        return np.bincount(self.codes, minlength=len(self.words))

    @cached_property
    def firsts(self) -> Places:
        return self.codes[self.offsets[:-1]]

    @cached_property
    def is_later(self) -> Mask:
        """The words that some row holds after its first cell."""
        return (self.uses > np.bincount(self.firsts, minlength=len(self.words))) & self.is_filled
