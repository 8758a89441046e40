"""Finds the antecedents that contain an earlier one."""

from typing import NamedTuple

from frayed.core.arrays import Ints, Mask, Places
from frayed.core.compiler import kernel
from frayed.core.rows import Rows
from frayed.overlaps.row_pair_kernels import count_shared, mark_row


class Chains(NamedTuple):
    """The kept rows, each filed under one of its items."""

    keys: Ints  # per row, that item
    latest: Ints  # per item, the last row under it; starts at -1
    earlier: Ints  # per row, the one before it under the same item


@kernel
def keep_minimal(rows: Rows, groups: Ints, chains: Chains, marks: Places, is_kept: Mask) -> None:
    """Keeps each row that contains no earlier row of its group. Groups stand together."""
    keys, latest, earlier = chains
    for row in range(len(keys)):
        items = rows.items[rows.offsets[row] : rows.offsets[row + 1]]
        mark_row(marks, row, items)
        is_kept[row] = True
        for item in items:
            other = latest[item]
            while is_kept[row] and other >= 0 and groups[other] == groups[row]:
                size = rows.offsets[other + 1] - rows.offsets[other]
                is_kept[row] = size > len(items) or count_shared(marks, row, rows, other) < size
                other = earlier[other]
        if is_kept[row]:
            earlier[row], latest[keys[row]] = latest[keys[row]], row
