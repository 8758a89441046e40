"""Patterns as features for scikit-learn."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

import frayed
from frayed.errors import check_choice, missing_extra
from frayed.evaluate.membership import membership
from frayed.mine import MINERS
from frayed.model.patterns import Patterns
from frayed.model.transactions import Data, Transactions, as_transactions
from frayed.parallel import Job
from frayed.rows import Array, Rows

try:
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted
except ImportError:
    raise missing_extra("frayed.sklearn", "sklearn") from None


class PatternFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Mines patterns in `fit`, and gives a column per pattern in `transform`.

    `miner` names a miner, which gets `min_support`, `n_patterns` and `options` as keywords. A
    cell is 1 if `frayed.match` gives the row to the pattern; with `values="share"` it is the
    share of the pattern that the row holds. Items that `fit` never saw match nothing.

    >>> features = PatternFeatures("frequent", min_support=0.6, options={"kind": "maximal"})
    >>> features = features.fit([["a", "b"], ["a", "b"], ["c"]])
    >>> features.transform([["a", "b", "new"], ["a"]]).toarray()
    array([[1.],
           [0.]])
    """

    def __init__(
        self,
        miner: str = "summarize",
        *,
        min_support: float | None = None,
        n_patterns: int | None = None,
        options: Mapping[str, Any] | None = None,
        values: str = "match",
        sparse_output: bool = True,
    ) -> None:
        self.miner = miner
        self.min_support = min_support
        self.n_patterns = n_patterns
        self.options = options
        self.values = values
        self.sparse_output = sparse_output

    def fit(self, X: Data, y: object = None) -> Self:
        check_choice("miner", self.miner, MINERS)
        check_choice("values", self.values, ("match", "share"))
        named = {"min_support": self.min_support, "n_patterns": self.n_patterns}
        given = {name: value for name, value in named.items() if value is not None}
        self.patterns_: Patterns = getattr(frayed, self.miner)(X, **given, **(self.options or {}))
        return self

    def transform(self, X: Data) -> Any:
        check_is_fitted(self)
        tx, patterns = as_transactions(X).aligned(self.patterns_.labels), self.patterns_
        if self.values == "share":
            known = Transactions(tx.coded(patterns.labels), patterns.labels).to_sparse()
            itemsets = Transactions(patterns.coded(), patterns.labels).to_sparse()
            matrix = (known.astype(float) @ itemsets.T).tocsr()
            matrix.data /= patterns.lengths[matrix.indices]
        else:
            with Job("transform") as job:
                found = membership(job, patterns, tx)
            matched = Rows.from_pairs(found.rows, found.patterns, len(tx))
            matrix = Transactions(matched, np.arange(len(patterns))).to_sparse().astype(float)
        return matrix if self.sparse_output else matrix.toarray()

    def get_feature_names_out(self, input_features: object = None) -> Array:
        check_is_fitted(self)
        return np.array([" & ".join(map(str, p.items)) for p in self.patterns_], object)
