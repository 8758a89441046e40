"""Counts over the rows that belong to patterns."""

from frayed.core.arrays import Array
from frayed.core.compiler import kernel
from frayed.core.rows import Rows
from frayed.letfp.similarity_kernels import tally_shared


@kernel
def count_held(
    data: Rows, weights: Array, patterns: Rows, rows: Array, owners: Array, held: Array
) -> None:
    """Adds each row's weight to the entries of its pattern that it holds."""
    for pair in range(len(rows)):
        row, owner = rows[pair], owners[pair]
        at, end = data.offsets[row], data.offsets[row + 1]
        for entry in range(patterns.offsets[owner], patterns.offsets[owner + 1]):
            while at < end and data.items[at] < patterns.items[entry]:
                at += 1
            if at < end and data.items[at] == patterns.items[entry]:
                held[entry] += weights[row]


@kernel
def count_whole(
    columns: Rows, weights: Array, patterns: Rows, counts: Array, shared: Array, touched: Array
) -> None:
    for index in range(len(counts)):
        pattern = patterns.items[patterns.offsets[index] : patterns.offsets[index + 1]]
        for at in range(tally_shared(columns, pattern, shared, touched)):
            row = touched[at]
            if shared[row] == len(pattern):
                counts[index] += weights[row]
            shared[row] = 0


@kernel
def list_differences(
    data: Rows, patterns: Rows, rows: Array, owners: Array, missing: Rows, extra: Rows
) -> None:
    """Per pair, the pattern's items that the row lacks and the row's that the pattern lacks."""
    n_missing = n_extra = 0
    for pair in range(len(rows)):
        at, end = data.offsets[rows[pair]], data.offsets[rows[pair] + 1]
        entry, last = patterns.offsets[owners[pair]], patterns.offsets[owners[pair] + 1]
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
