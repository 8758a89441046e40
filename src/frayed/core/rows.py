"""The one sparse type under data, patterns and rules: rows of item codes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Codes, Integers, Ints, Mask, pair_keys
from frayed.core.errors import InputError
from frayed.core.parallel import Job

MAX_ENTRIES = 2_000_000_000  # kernels count rows and entries in 31 bits
_SORTED_AT_ONCE = 1 << 17  # what the processor's cache holds


class Rows(NamedTuple):
    """Row `r` is `items[offsets[r]:offsets[r + 1]]`, in rising order and without repeats.

    Offsets are int64 and items uint32, both contiguous and writable, because a kernel compiles
    anew for any other kind of array. Nothing writes to them once they are built.
    """

    offsets: Ints
    items: Codes

    @property
    def n_rows(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def row_of_entry(self) -> Ints:
        return np.repeat(np.arange(self.n_rows), self.lengths)

    @staticmethod
    def from_lengths(lengths: Integers, items: Integers) -> Rows:
        """Rows from entries that are already grouped and in order."""
        return Rows(offsets_of(lengths), np.require(items, np.uint32, ["C", "W"]))

    @staticmethod
    def from_lines(lines: Integers) -> Rows:
        """Rows of one length, from a matrix whose lines may be in any order."""
        n_rows, length = lines.shape
        ordered = np.sort(lines, axis=1) if length > 1 else lines
        return Rows(np.arange(n_rows + 1) * length, ordered.astype(np.uint32, order="C").ravel())

    @staticmethod
    def from_pairs(row: Integers, item: Integers, n_rows: int) -> Rows:
        """Rows from (row, item) pairs in any order, without repeats and negative codes."""
        check_size(n_rows, len(item))
        if len(item) and min(item.min(), row.min()) < 0:
            known = (item >= 0) & (row >= 0)
            row, item = row[known], item[known]
        if len(row) < 4 * _SORTED_AT_ONCE or np.any(row[1:] < row[:-1]):
            return _sort_pairs(row, item, n_rows)

        def sort_part(first: int, last: int) -> Rows:
            start, end = np.searchsorted(row, np.array([first, last], row.dtype))
            return _sort_pairs(row[start:end] - first, item[start:end], last - first)

        with Job("sorting") as job:
            return Rows.stack(job.ranges(sort_part, n_rows, n_rows * _SORTED_AT_ONCE // len(row)))

    @staticmethod
    def from_keys(keys: Ints, n_rows: int) -> Rows:
        """The inverse of `keys`."""
        offsets = np.searchsorted(keys, pair_keys(np.arange(n_rows + 1), np.zeros(1, np.int64)))
        return Rows(offsets, keys.astype(np.uint32))

    @staticmethod
    def stack(parts: Sequence[Rows]) -> Rows:
        parts = parts or [NO_ROWS]
        if len(parts) == 1:
            return parts[0]
        offsets, at = np.zeros(1 + sum(part.n_rows for part in parts), np.int64), 0
        for part in parts:
            np.add(part.offsets[1:], offsets[at], out=offsets[at + 1 : at + 1 + part.n_rows])
            at += part.n_rows
        return Rows(offsets, np.concatenate([part.items for part in parts]))

    def with_empty_row(self) -> Rows:
        """The rows and then an empty one, which can stand for none."""
        return Rows(np.append(self.offsets, self.offsets[-1]), self.items)

    def equals(self, other: Rows) -> bool:
        return np.array_equal(self.offsets, other.offsets) and np.array_equal(
            self.items, other.items
        )

    def keys(self) -> Ints:
        """One rising integer per entry, for set operations on whole tables."""
        return pair_keys(self.row_of_entry, self.items)

    def row(self, index: int) -> Codes:
        return self.items[self.offsets[index] : self.offsets[index + 1]]

    def between(self, start: int, end: int) -> Rows:
        offsets = self.offsets[start : end + 1]
        return Rows(offsets - offsets[0], self.items[offsets[0] : offsets[-1]])

    def entries_of(self, chosen: Integers) -> Ints:
        """The positions in `items` of the chosen rows' entries."""
        starts = self.offsets[chosen]
        return spread(starts, self.offsets[chosen + 1] - starts)

    def take(self, chosen: Integers | slice) -> Rows:
        if isinstance(chosen, slice):
            return self.between(chosen.start, chosen.stop)
        starts = self.offsets[chosen]
        return self.spans(starts, self.offsets[chosen + 1] - starts)

    def spans(self, starts: Integers, lengths: Integers) -> Rows:
        return Rows.from_lengths(lengths, self.items[spread(starts, lengths)])

    def keep(self, entries: Mask) -> Rows:
        """The same rows with only the entries that a mask marks."""
        return Rows(offsets_of(entries)[self.offsets], self.items[entries])

    def sums(self, values: Integers | Mask) -> Ints:
        """Per row, the sum of one integer per entry."""
        return np.diff(offsets_of(values)[self.offsets])

    def holding(self, items: Integers) -> Mask:
        """A mask of the rows that hold all of some distinct items."""
        return self.sums(np.isin(self.items, items)) == len(items)

    def transposed(self, n_items: int) -> Rows:
        """The rows that hold each item."""
        return Rows.from_pairs(self.items, self.row_of_entry, n_items)

    def holds(self, other: Rows) -> Mask:
        """Per entry of `other`, whether the row of the same number here holds that item."""
        keys, wanted = np.append(self.keys(), -1), other.keys()
        return keys[np.searchsorted(keys[:-1], wanted)] == wanted

    def rename(self, codes: Integers) -> Rows:
        """The rows under new item codes. An item whose new code is negative is left out."""
        if np.array_equal(codes, np.arange(len(codes))):
            return self
        if codes[0] >= 0 and np.all(codes[1:] > codes[:-1]):
            return Rows(self.offsets, codes.astype(np.uint32)[self.items])
        return Rows.from_pairs(self.row_of_entry, codes[self.items], self.n_rows)


def _sort_pairs(row: Integers, item: Integers, n_rows: int) -> Rows:
    keys = pair_keys(row, item)
    if not np.all(keys[1:] > keys[:-1]):
        keys.sort()
        keys = keys[starts_of_runs(keys)]
    return Rows.from_keys(keys, n_rows)


def check_size(n_rows: int, n_entries: int) -> None:
    if max(n_rows, n_entries) > MAX_ENTRIES:
        raise InputError(
            f"the data have {n_rows:,} rows and {n_entries:,} entries, and one machine takes "
            f"{MAX_ENTRIES:,} of each; mine a part of them, or use frayed.spark"
        )


def offsets_of(lengths: Integers | Mask) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def spread(starts: Integers, lengths: Integers) -> Ints:
    """The ranges `start, ..., start + length - 1`, one after the other."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def starts_of_runs(values: Integers) -> Mask:
    """A mask of the values that differ from the one before."""
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def descending(counts: Integers) -> Ints:
    """The stable order from the highest count to the lowest."""
    if len(counts) == 0:
        return np.zeros(0, np.int64)
    # NumPy sorts 16-bit keys by radix, several times faster than it merges wider ones.
    keys = counts.max() - counts
    order = np.argsort(keys.astype(np.uint16), kind="stable")
    for shift in range(16, int(keys.max()).bit_length(), 16):
        order = order[np.argsort((keys[order] >> shift).astype(np.uint16), kind="stable")]
    return order


NO_ROWS = Rows(np.zeros(1, np.int64), np.zeros(0, np.uint32))
