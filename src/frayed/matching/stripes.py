"""A sample of each pattern's rows, as the stripes that plots and reports draw."""

import numpy as np
from numpy.typing import NDArray

from frayed.core.parallel import Job
from frayed.core.rows import Rows, descending
from frayed.matching.membership import membership
from frayed.overlaps.inverted_index import InvertedIndex
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Transactions

ROWS_A_BLOCK = 30
_BLOCK_WIDTH = 60
_ROWS_MATCHED = 200_000


def sample_of(tx: Transactions) -> Transactions:
    """As many rows as are quick to match, and the same on every run."""
    if len(tx) <= _ROWS_MATCHED:
        return tx
    return tx.take(np.sort(np.random.default_rng(0).choice(len(tx), _ROWS_MATCHED, replace=False)))


def block_cells(shown: Patterns, tx: Transactions, drawn: Rows) -> NDArray[np.uint8]:
    """By item, block and stripe: 1 if the row holds the item, plus 2 in the pattern's own block.

    `drawn` has the items to draw of each pattern. The last block is of rows that match none.
    """
    rng, tx = np.random.default_rng(0), sample_of(tx)
    with Job("plotting") as job:
        found = membership(job, shown, tx)
    groups = [found.rows[found.patterns == place] for place in range(len(shown))]
    groups.append(np.setdiff1d(np.arange(len(tx)), found.rows))
    items = drawn.items
    cells = np.zeros((len(items), len(groups), _BLOCK_WIDTH + 2), np.uint8)
    for number, group in enumerate(groups):
        sample = rng.choice(group, min(len(group), ROWS_A_BLOCK), replace=False)
        if len(sample) == 0:
            continue
        index = InvertedIndex.of(tx.take(sample).coded(shown.labels), len(shown.labels))
        is_present = np.array([index.overlaps(item) for item in items.reshape(-1, 1)])
        is_own = drawn.row_of_entry == number
        order = descending(index.overlaps(items[is_own]))
        stripes = order[np.arange(_BLOCK_WIDTH) * len(sample) // _BLOCK_WIDTH]
        cells[:, number, 1:-1] = (is_present + 2 * is_own[:, None])[:, stripes]
    return cells
