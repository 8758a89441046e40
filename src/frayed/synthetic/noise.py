"""Ways to spoil data on purpose."""

import numpy as np

from frayed.kernels.trade import trade_items
from frayed.model.transactions import Data, Transactions, as_transactions
from frayed.rows import Rows
from frayed.thresholds import whole_number

_TRADES_PER_ROW = 100  # long rows need about 70 to mix


def shuffled(data: Data, *, seed: int = 0) -> Transactions:
    """Random data with the same row lengths and item counts, and so without any pattern.

    >>> tx = shuffled([["a", "b"], ["c"], ["a", "d", "e"]])
    >>> tx.lengths.tolist(), tx.item_counts.tolist()
    ([2, 1, 3], [2, 1, 1, 1, 1])
    """
    tx = as_transactions(data)
    rng = np.random.default_rng(whole_number("seed", seed, least=0))
    rows = tx.coded()
    items, marks = rows.items.copy(), np.zeros(tx.n_items, np.uint8)
    places = np.empty(2 * rows.lengths.max(initial=0) + 1, np.int64)
    for _ in range(_TRADES_PER_ROW):
        order, draws = rng.permutation(len(tx)), rng.random(len(items))
        trade_items(rows.offsets, items, order, draws, marks, places)
    return tx.with_rows(Rows.from_pairs(rows.row_of_entry, items, len(tx)))
