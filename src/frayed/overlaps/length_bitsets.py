"""Counts rows by their length and their overlap with a pattern, without visiting any row."""

from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Codes, Ints
from frayed.core.compiler import helper, inlined, kernel, signed, unsigned
from frayed.core.intrinsics import popcount
from frayed.core.rows import Rows, offsets_of
from frayed.core.weighted_rows import WeightedRows

_SMALL = 1 << 18  # words, which any data may take


class LengthBitsets(NamedTuple):
    """A bit for each copy of a row. Rows of one length have words of their own, the shortest first.

    It has a work array, so each thread needs its own: see `for_thread`.
    """

    lengths: Ints  # those that occur
    starts: Ints  # the first word for each of them
    lines: Ints  # for each item, its line in `bits`; the first line is empty
    bits: Ints
    levels: Ints  # line `n` marks the rows that hold more than `n` of a pattern's items

    @staticmethod
    def of(data: WeightedRows) -> LengthBitsets:
        """`NO_BITSETS` if the rows are so sparse that bitsets would outgrow them."""
        copies = np.bincount(data.rows.lengths, data.weights).astype(np.int64)
        starts, is_used = offsets_of(-(-copies // 64)), data.columns.lengths > 0
        lines, shape = (
            np.where(is_used, np.cumsum(is_used), 0),
            (int(is_used.sum()) + 1, int(starts[-1])),
        )
        if shape[0] * shape[1] > max(_SMALL, 4 * len(data.rows.items)):
            return NO_BITSETS
        lengths, bits = np.flatnonzero(copies), np.zeros(shape, np.int64)
        _set_bits(data.rows, data.weights, lines, 64 * starts, bits)
        levels = np.empty((data.longest, shape[1]), np.int64)
        return LengthBitsets(lengths, np.append(starts[lengths], starts[-1]), lines, bits, levels)

    def for_thread(self) -> LengthBitsets:
        return self._replace(levels=np.empty_like(self.levels))


NO_BITSETS = LengthBitsets._make(np.zeros((0,) * n, np.int64) for n in (1, 1, 1, 2, 2))


@kernel
def _set_bits(rows: Rows, weights: Codes, lines: Ints, cursors: Ints, bits: Ints) -> None:
    for row in range(len(rows.offsets) - 1):
        items = rows.items[rows.offsets[row] : rows.offsets[row + 1]]
        first = cursors[len(items)]
        last = cursors[len(items)] = first + signed(weights[row])
        while first < last:
            n_bits = min(last - first, 64 - (first & 63))
            mask = signed(unsigned(-1) >> unsigned(64 - n_bits)) << (first & 63)
            for item in items:
                bits[unsigned(lines[item]), unsigned(first >> 6)] |= mask
            first += n_bits


@helper
def mark_levels(bitsets: LengthBitsets, pattern: Codes) -> int:
    """Fills `levels` for a pattern, and returns how many of them there are."""
    _, _, lines, bits, levels = bitsets
    n_levels = 0
    for item in pattern:
        if lines[item] == 0:
            continue
        own = bits[lines[item]]
        if n_levels < len(levels):
            top = levels[n_levels]
            for word in range(len(own)):
                top[word] = 0
            n_levels += 1
        for level in range(n_levels - 1, 0, -1):
            upper, lower = levels[level], levels[level - 1]
            for word in range(len(own)):
                upper[word] |= lower[word] & own[word]
        lowest = levels[0]
        for word in range(len(own)):
            lowest[word] |= own[word]
    return n_levels


@inlined
def n_marked(bitsets: LengthBitsets, level: int, first: int, last: int) -> int:
    """The rows at a level, among those with the lengths at `first..last`."""
    words, total = bitsets.levels[level, bitsets.starts[first] : bitsets.starts[last]], 0
    for word in range(len(words)):
        total += popcount(words[word])
    return total
