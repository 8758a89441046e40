"""Makes rows of a matrix of booleans that is stored by columns, as pandas stores a frame."""

import numpy as np

from frayed.core.arrays import Codes, Ints, Mask, Places
from frayed.core.compiler import kernel, unsigned
from frayed.core.intrinsics import lowest_bit
from frayed.core.parallel import Job
from frayed.core.rows import Rows, check_size, offsets_of

_CELLS_PER_TASK = 1 << 23


def rows_of_flags(columns: Mask, codes: Places) -> Rows:
    """`columns` has a line for each of `codes`. Taken in their order, rows need no sorting."""
    n_columns, n_rows = columns.shape
    bits = np.zeros((n_columns, -(-n_rows // 64)), np.int64)
    order = np.argsort(codes)

    def pack(first: int, last: int) -> Ints:
        packed = np.packbits(columns[first:last], axis=1, bitorder="little")
        bits[first:last].view(np.uint8)[:, : packed.shape[1]] = packed
        lengths = np.zeros(n_rows, np.int64)
        _place_items(bits, np.arange(first, last), codes, lengths, np.zeros(0, np.uint32))
        return lengths

    with Job("reading") as job:
        grain = max(64, _CELLS_PER_TASK // n_rows)
        offsets = offsets_of(np.sum(job.ranges(pack, n_columns, grain), axis=0))
    check_size(n_rows, offsets[-1])
    items = np.empty(offsets[-1], np.uint32)
    _place_items(bits, order, codes, offsets[:-1].copy(), items)
    return Rows(offsets, items)


@kernel
def _place_items(bits: Ints, columns: Ints, codes: Places, cursors: Ints, items: Codes) -> None:
    """Moves a row's cursor for each of its bits and, given room, writes the item there."""
    for column in columns:
        words = bits[column]
        for at in range(len(words)):
            word = words[at]
            while word:
                row = unsigned(64 * at + lowest_bit(word))
                if len(items):
                    items[unsigned(cursors[row])] = codes[column]
                cursors[row] += 1
                word &= word - 1
