"""Which rows belong to which patterns, by the rule of the miner that made them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Array
from frayed.core.errors import TooManyPatterns
from frayed.core.labels import joint_labels
from frayed.core.limits import LimitPassed
from frayed.core.options import whole_number
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.overlaps.bitset_scan import BitsetScan
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Transactions

MAX_MATCHES = 100_000_000


class Membership(NamedTuple):
    rows: Array  # rising
    patterns: Array
    itemsets: Rows  # the patterns, in the codes of `labels`
    labels: pa.Array  # those of the data, then those that only the patterns have
    similarities: Array | None = None


def membership(
    job: Job, patterns: Patterns, tx: Transactions, max_missing: int | None = None
) -> Membership:
    """With `max_missing`, every row that lacks no more belongs, whatever the miner."""
    codes, labels = joint_labels(patterns.labels, tx.labels)
    itemsets, data = patterns.coded().rename(codes), tx.coded()
    if max_missing is None and (matcher := patterns.matcher) is not None:
        found = matcher.match(job, tx, codes, labels)
        listed = np.arange(len(patterns))
        places = Rows.from_pairs(patterns.column("priority"), listed, matcher.itemsets.n_rows)
        places = places.take(found.patterns)
        rows, _, scores = found.take(places.row_of_entry)
        return Membership(rows, places.items.astype(np.int64), itemsets, labels, scores)
    misses = patterns.column("max_missing", default=0)
    if max_missing is not None:
        misses[:] = min(whole_number("max_missing", max_missing, least=0), 2**31)
    try:
        rows, owners = BitsetScan(job, data, itemsets, len(labels)).pairs_within(
            misses, MAX_MATCHES
        )
    except LimitPassed:
        raise too_many_matches() from None
    return Membership(rows, owners, itemsets, labels)


def too_many_matches() -> TooManyPatterns:
    return TooManyPatterns(
        "these patterns match too many rows to list; take fewer patterns (closed or maximal "
        "ones, the first few, or those of summarize), or a part of the rows"
    )
