"""The rule for matching rows where a result has no other."""

from dataclasses import dataclass

import pyarrow as pa

from frayed.core.arrays import Integers, Ints
from frayed.core.errors import TooManyPatterns
from frayed.core.limits import LimitPassed
from frayed.core.parallel import Job
from frayed.overlaps.bitset_scan import BitsetScan
from frayed.tables.matcher import Matcher, Matches
from frayed.tables.transactions import Transactions

MAX_MATCHES = 100_000_000


@dataclass(frozen=True, eq=False)
class MaxMissing(Matcher):
    """A row matches every pattern of which it lacks at most `max_missing` items.

    Patterns do not compete for rows, so a result's columns say it all, and it is never saved.
    """

    max_missing: Ints

    def match(self, job: Job, tx: Transactions, codes: Integers, labels: pa.Array) -> Matches:
        scan = BitsetScan(job, tx.coded(), self.itemsets.rename(codes), len(labels))
        try:
            return Matches(*scan.pairs_within(self.max_missing, MAX_MATCHES))
        except LimitPassed:
            raise too_many_matches() from None


def too_many_matches() -> TooManyPatterns:
    return TooManyPatterns(
        "these patterns match too many rows to list; take fewer patterns (closed or maximal "
        "ones, the first few, or those of summarize), or a part of the rows"
    )
