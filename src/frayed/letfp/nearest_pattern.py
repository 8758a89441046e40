"""The rule by which LET-FP assigns rows to patterns."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Floats, Integers
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.letfp.similarity import in_core, similarity_of
from frayed.overlaps.inverted_index import InvertedIndex
from frayed.tables.matcher import Matcher, Matches
from frayed.tables.transactions import Transactions


@dataclass(frozen=True, eq=False)
class NearestPattern(Matcher):
    """A row matches its most similar pattern, the first of equals, if it is in that one's core."""

    kind = "nearest pattern"

    tolerances: Floats
    similarity: str
    max_missing: int
    path_separator: str

    def take(self, chosen: Integers) -> Self:
        itemsets, tolerances = self.itemsets.take(chosen), self.tolerances[chosen]
        return replace(self, itemsets=itemsets, tolerances=tolerances)

    def match(self, job: Job, tx: Transactions, codes: Integers, labels: pa.Array) -> Matches:
        index = InvertedIndex.of(tx.coded(), len(labels))
        return self.core_rows(index, self.itemsets.rename(codes), labels)

    def core_rows(self, index: InvertedIndex, itemsets: Rows, labels: pa.Array) -> Matches:
        nearest = similarity_of(vars(self), labels).nearest(index, itemsets)
        inside = np.flatnonzero(in_core(nearest, self.tolerances))
        return Matches(inside, nearest.assignment[inside], nearest.scores[inside])
