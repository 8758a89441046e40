"""Item bitsets over weighted rows.

A bit in word `w` stands for `1 << shifts[w]` rows. A light row takes one bit per copy; where
rows are heavy, each takes one bit per binary digit of its weight.
"""

import numpy as np

from frayed.core.arrays import Codes, Ints
from frayed.core.compiler import helper, kernel, signed, unsigned
from frayed.core.intrinsics import popcount
from frayed.core.row_table import DROPPED, Selection, row_span

N_DIGITS = 32


@kernel
def plan_words(weights: Codes, rows: Codes, total: int, cursors: Ints) -> int:
    """Sets `cursors[d]` to the first bit for digit `d`. Returns the number of words.

    `cursors[N_DIGITS]` tells whether the rows are light enough for one bit per copy.
    """
    cursors[N_DIGITS] = total <= 2 * len(rows) + 128
    if cursors[N_DIGITS]:
        cursors[0] = 0
        return (total + 63) >> 6
    for digit in range(N_DIGITS):
        cursors[digit] = 0
    for position in range(len(rows)):
        weight, digit = signed(weights[rows[position]]), 0
        while weight:
            cursors[digit] += weight & 1
            weight >>= 1
            digit += 1
    words = 0
    for digit in range(N_DIGITS):
        needed = (cursors[digit] + 63) >> 6
        cursors[digit] = words << 6
        words += needed
    return words


@kernel
def fill_bits(
    selection: Selection, renamed: Codes, n_items: int, cursors: Ints, words: int, bits: Ints
) -> None:
    """Writes the shifts, then a bitset per item, then a spare one that dropped items spoil."""
    for at in range((n_items + 2) * words):
        bits[at] = 0
    one_per_copy = cursors[N_DIGITS]
    spare = np.uint32(min(n_items, DROPPED))
    for position in range(len(selection.rows)):
        items = selection.entries[row_span(selection, position)]
        weight, digit = signed(selection.weights[selection.rows[position]]), 0
        while weight:
            if one_per_copy or weight & 1:
                bit = cursors[digit]
                cursors[digit] += 1
                bits[bit >> 6] = digit
                column, mask = bits[words + (bit >> 6) :], 1 << (bit & 63)
                for at in range(len(items)):
                    column[unsigned(min(renamed[items[at]], spare)) * unsigned(words)] |= mask
            if one_per_copy:
                weight -= 1
            else:
                weight >>= 1
                digit += 1


@helper
def intersect(first: Ints, second: Ints, shifts: Ints, both: Ints) -> int:
    """Stores the intersection of two bitsets and returns its weight."""
    if len(shifts) == 1:
        both[0] = first[0] & second[0]
        return popcount(both[0]) << shifts[0]
    weight = 0
    for word in range(len(shifts)):
        common = first[word] & second[word]
        both[word] = common
        weight += popcount(common) << shifts[word]
    return weight


@helper
def is_subset(first: Ints, second: Ints, words: int) -> bool:
    word = 0
    while word < words and not first[word] & ~second[word]:
        word += 1
    return word == words
