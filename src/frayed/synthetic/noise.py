"""Ways to spoil data on purpose."""

import numpy as np

from frayed.core.options import share, whole_number
from frayed.core.rows import Rows, check_size
from frayed.synthetic.chunks import in_chunks
from frayed.synthetic.curveball import trade_items
from frayed.tables.transactions import Data, Transactions, as_transactions

_TRADES_PER_ROW = 100  # long rows need about 70 to mix


def add_noise(
    data: Data, *, drop_rate: float = 0.0, add_rate: float = 0.0, seed: int = 0
) -> Transactions:
    """Drops each item of a row with one chance, and adds each absent one with another.

    >>> list(add_noise([["a"], ["b", "c"]], drop_rate=1, add_rate=1))
    [['b', 'c'], ['a']]
    """
    tx = as_transactions(data)
    drop, add = float(share("drop_rate", drop_rate)), float(share("add_rate", add_rate))
    n_entries = tx.n_entries + int(add * (len(tx) * tx.n_items - tx.n_entries))
    check_size(len(tx), n_entries)

    def spoil(rng: np.random.Generator, start: int, end: int) -> Rows:
        rows = tx.coded().between(start, end)
        kept = rows.keep(rng.random(len(rows.items)) >= drop)
        if add == 0:
            return kept
        n_cells = rows.n_rows * tx.n_items
        cells = np.sort(
            rng.choice(n_cells, rng.binomial(n_cells, add), replace=False, shuffle=False)
        )
        hit = Rows.from_pairs(*np.divmod(cells, max(1, tx.n_items)), rows.n_rows)
        keys = np.append(kept.keys(), hit.keys()[~rows.holds(hit)])
        return Rows.from_keys(np.sort(keys), rows.n_rows)

    # Its own stream, so that data and their noise may share a seed.
    rng = np.random.default_rng([whole_number("seed", seed, least=0), 1])
    return tx.with_rows(in_chunks(spoil, rng, len(tx), n_entries / max(1, len(tx))))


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
