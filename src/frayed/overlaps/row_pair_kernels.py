"""Sets a row against a pattern by walking the sorted items of both.

Where one row meets many patterns in turn, its items are marked once instead. Walking them for
each pattern makes pruning and recommending take up to twice as long.
"""

from typing import NamedTuple

from frayed.core.arrays import Codes, Ints, Places
from frayed.core.compiler import helper, kernel
from frayed.core.rows import Rows


class Pairs(NamedTuple):
    """Row `rows[i]` goes with pattern `patterns[i]`."""

    rows: Ints
    patterns: Ints


@helper
def mark_row(marks: Places, row: int, items: Codes) -> None:
    """Writes the row's number at each of its items. `marks` starts at -1."""
    for item in items:
        marks[item] = row


@helper
def count_shared(marks: Places, row: int, patterns: Rows, pattern: int) -> int:
    """How many of a pattern's items the row that was marked last holds."""
    shared = 0
    for entry in range(patterns.offsets[pattern], patterns.offsets[pattern + 1]):
        shared += marks[patterns.items[entry]] == row
    return shared


@kernel
def add_item_counts(data: Rows, weights: Codes, patterns: Rows, pairs: Pairs, counts: Ints) -> None:
    """Adds each row's weight to the entries of its pattern that it holds."""
    for pair in range(len(pairs.rows)):
        row, pattern = pairs.rows[pair], pairs.patterns[pair]
        at, end = data.offsets[row], data.offsets[row + 1]
        for entry in range(patterns.offsets[pattern], patterns.offsets[pattern + 1]):
            while at < end and data.items[at] < patterns.items[entry]:
                at += 1
            if at < end and data.items[at] == patterns.items[entry]:
                counts[entry] += weights[row]


@kernel
def list_differences(data: Rows, patterns: Rows, pairs: Pairs, missing: Rows, extra: Rows) -> None:
    """Per pair, the pattern's items that the row lacks and the row's that the pattern lacks."""
    n_missing = n_extra = 0
    for pair in range(len(pairs.rows)):
        row, pattern = pairs.rows[pair], pairs.patterns[pair]
        at, end = data.offsets[row], data.offsets[row + 1]
        entry, last = patterns.offsets[pattern], patterns.offsets[pattern + 1]
        while at < end or entry < last:
            if entry == last or (at < end and data.items[at] < patterns.items[entry]):
                extra.items[n_extra] = data.items[at]
                n_extra, at = n_extra + 1, at + 1
            elif at == end or patterns.items[entry] < data.items[at]:
                missing.items[n_missing] = patterns.items[entry]
                n_missing, entry = n_missing + 1, entry + 1
            else:
                at, entry = at + 1, entry + 1
        missing.offsets[pair + 1], extra.offsets[pair + 1] = n_missing, n_extra
