"""Makes rows of a file with a basket on each line."""

import numpy as np
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.errors import counted
from frayed.core.rows import Rows
from frayed.layouts.coded import Coded
from frayed.layouts.names import KNOWN, fits, stem
from frayed.readers.grid import Grid
from frayed.readers.plan import Plan
from frayed.readers.sample import filled
from frayed.readers.totals import is_total


def without_extras(grid: Grid, header: list[str]) -> tuple[Grid, str]:
    """Less a total line and the copies of a header that joined files have; and a note on those."""
    notes, names = [], filled(header)
    # Under a header of plain words, a line of the same words may be a basket.
    is_named = (
        stem(names[1:]) is not None
        or stem(names) is not None
        or any(fits(KNOWN, name) for name in names)
    )
    if names:
        n_names = grid.count(grid.among(names))
        is_copy = (n_names == len(names)) & (grid.n_filled == len(names))
        if is_copy.any() and not n_names[~is_copy].any() and is_named:
            grid = grid.keep(~is_copy)
            notes.append(f"left out {counted(int(is_copy.sum()), 'repeated header')}")
    if len(grid) > 1 and is_total(grid.row(len(grid) - 1)) and grid.uses[grid.firsts[-1]] == 1:
        grid = grid.keep(np.arange(len(grid)) < len(grid) - 1)
        notes.append("left out a total line")
    return grid, "; ".join(notes)


def read_baskets(grid: Grid, plan: Plan) -> Coded:
    is_item = (grid.is_later if plan.lead else grid.uses > 0) & ~grid.among(plan.padding)
    names = pc.if_else(is_item & grid.is_filled, grid.words, None)
    if pc.ends_with(names, ".0").true_count:
        # A frame with blanks writes 103 as 103.0, but only in the columns that have them.
        whole = pc.replace_substring_regex(names, r"^(\d+)\.0$", r"\1")
        if len(whole.unique()) < len(names.unique()) and not pc.utf8_is_decimal(whole).false_count:
            names = whole
    codes, item_labels = labels.encode(names)
    items = codes[grid.codes]
    if plan.lead:
        items[grid.offsets[:-1]] = labels.MISSING
    row = np.repeat(np.arange(len(grid), dtype=np.int32), grid.widths)
    ids = grid.words.take(grid.firsts) if plan.lead == "id" else None
    return Coded(Rows.from_pairs(row, items, len(grid)), item_labels, ids)
