"""How often each item of a pattern is present in the pattern's rows."""

import numpy as np

from frayed.core.arrays import Floats
from frayed.core.errors import InputError
from frayed.core.parallel import Job
from frayed.matching.membership import membership
from frayed.overlaps.row_pairs import Pairs, item_counts
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Transactions

_PAIRS_AT_ONCE = 1 << 23


def known_presence(patterns: Patterns) -> Floats | None:
    """What needs no data: the miner's own shares, or ones where no row may lack an item."""
    if (kept := patterns.presence) is not None or patterns.column("max_missing", default=0).any():
        return kept
    return np.ones(len(patterns.coded().items))


def presence_of(patterns: Patterns, tx: Transactions | None) -> Floats:
    """A share per item of each pattern, in a row. The data are needed only if it is not known."""
    if (known := known_presence(patterns)) is not None:
        return known
    if tx is None:
        raise InputError(f"pass the data too: {patterns.miner} does not keep each item's presence")
    itemsets = patterns.coded()
    present, counts = np.zeros(len(itemsets.items), np.int64), np.zeros(len(patterns))
    with Job("presence") as job:
        for part in tx.aligned(patterns).parts(max(1, _PAIRS_AT_ONCE // len(patterns))):
            found = membership(job, patterns, part)
            pairs = Pairs(found.rows, found.patterns)
            present += item_counts(part.coded(patterns.labels), itemsets, pairs)
            counts += np.bincount(found.patterns, minlength=len(patterns))
    return present / np.maximum(counts, 1)[itemsets.row_of_entry]
