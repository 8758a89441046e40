"""How well one set of patterns recovers another."""

from functools import cached_property

import numpy as np

from frayed.core.arrays import Floats
from frayed.core.rows import Rows
from frayed.core.weighted_rows import WeightedRows, distinct
from frayed.letfp.similarity import Similarity
from frayed.letfp.similarity_kernels import JACCARD
from frayed.overlaps.inverted_index import InvertedIndex
from frayed.tables.patterns import Patterns, check_patterns
from frayed.tables.transactions import Transactions


class Comparison:
    """`exact` counts the true itemsets that were found item for item."""

    def __init__(self, found: Rows, truth: Rows, n_items: int) -> None:
        self._found, self._truth = distinct(found, n_items), distinct(truth, n_items)
        self._n_items = n_items
        self.n_found, self.n_true = self._found.n_rows, self._truth.n_rows
        both = WeightedRows(Rows.stack([self._truth, self._found]), n_items)
        self._is_exact = both.weights[: self.n_true] > 1
        self.exact = int(self._is_exact.sum())

    @property
    def precision(self) -> float:
        return self.exact / self.n_found if self.n_found else 1.0

    @property
    def recall(self) -> float:
        return self.exact / self.n_true if self.n_true else 1.0

    @property
    def f1(self) -> float:
        total = self.n_found + self.n_true
        return 2 * self.exact / total if total else 1.0

    @property
    def extra(self) -> int:
        """The patterns found, less the true ones that they match at a Jaccard of 0.5 or more."""
        return max(0, self.n_found - int(np.sum(self._jaccards >= 0.5)))

    @property
    def mean_jaccard(self) -> float:
        """The mean, over the true patterns, of the best Jaccard similarity to one found."""
        return float(self._jaccards.mean()) if self.n_true else 1.0

    @cached_property
    def _jaccards(self) -> Floats:
        missed = self._truth.take(np.flatnonzero(~self._is_exact))
        nearest = Similarity(JACCARD).nearest(InvertedIndex.of(missed, self._n_items), self._found)
        return np.append(np.ones(self.exact), nearest.scores)

    def __repr__(self) -> str:
        return (
            f"{self.exact:,} of {self.n_true:,} exact, {self.extra:,} extra, "
            f"mean best Jaccard {self.mean_jaccard:.3f}; precision {self.precision:.3f}, "
            f"recall {self.recall:.3f}, F1 {self.f1:.3f}"
        )


def compare(found: Patterns, truth: Patterns) -> Comparison:
    """`exact`, `extra`, `mean_jaccard`, `precision`, `recall` and `f1` of `found` against `truth`.

    >>> truth = Patterns.from_itemsets([["a", "b"], ["c", "d", "e"]])
    >>> compare(Patterns.from_itemsets([["a", "b"], ["c", "d"], ["z"]]), truth)
    1 of 2 exact, 1 extra, mean best Jaccard 0.833; precision 0.333, recall 0.500, F1 0.400
    """
    true_rows = Transactions(check_patterns(truth).coded(), truth.labels)
    itemsets, labels = check_patterns(found).recoded_for(true_rows)
    return Comparison(itemsets, truth.coded(), len(labels))
