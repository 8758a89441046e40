"""Makes rows of a file with a basket on each line."""

import numpy as np
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.rows import Rows
from frayed.layouts.coded import Coded
from frayed.readers.grid import Grid
from frayed.readers.plan import Plan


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
