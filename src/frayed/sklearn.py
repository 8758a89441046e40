"""Patterns as features for scikit-learn."""

import json
from collections import Counter
from collections.abc import Mapping
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

import frayed
from frayed.core.errors import InputError, check_choice, listed, missing_extra
from frayed.core.labels import from_python, is_text
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.layouts.baskets import list_columns
from frayed.layouts.frame import as_frame, is_frame
from frayed.layouts.memory import AmbiguousData
from frayed.matching.membership import membership
from frayed.overlaps.inverted_index import InvertedIndex
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Data, Transactions, as_transactions

try:
    from scipy.sparse import csr_matrix
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted
except ImportError:
    raise missing_extra("frayed.sklearn", "sklearn") from None


class PatternFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Mines patterns in `fit`, and gives a column per pattern in `transform`.

    `miner` names a miner, which gets `min_support`, `n_patterns` and `options` as keywords. A
    cell is 1 if `frayed.match` gives the row to the pattern; with `values="share"` it is the
    share of the pattern that the row holds. Items that `fit` never saw match nothing.

    After a fit on one-hot data, a frame must hold every fitted column, and others are ignored.
    Where either side has no names, columns go by position, and their number must agree.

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
        self._fit(X)
        return self

    def fit_transform(self, X: Data, y: object = None) -> Any:
        return self._features(self._fit(X))  # a generator can be read only once

    def transform(self, X: Data) -> Any:
        check_is_fitted(self)
        return self._features(self._as_fitted(X))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Each pattern's items, joined by " & ". `input_features` names a matrix's columns."""
        check_is_fitted(self)
        renamed = {}
        if input_features is not None and self._columns is not None:
            if len(given := list(input_features)) != self.n_features_in_:
                raise InputError(
                    "input_features should have length equal to number of features "
                    f"({self.n_features_in_}), got {len(given)}; leave it out"
                )
            if hasattr(self, "feature_names_in_") and given != self._columns:
                raise InputError("input_features is not equal to feature_names_in_; leave it out")
            renamed = dict(zip(self._columns, given, strict=True))
        names, seen = [], Counter[str]()
        for pattern in self.patterns_:
            name = " & ".join(_quoted(str(renamed.get(item, item))) for item in pattern.items)
            seen[name] += 1  # one itemset may come with several tolerances
            names.append(name if seen[name] == 1 else f'{name} "{seen[name]}"')
        return np.array(names, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _fit(self, X: Any) -> Transactions:
        check_choice("miner", self.miner, frayed._MINERS)
        check_choice("values", self.values, ("match", "share"))
        X, columns = _with_columns(X)
        tx = _filled(_unambiguous(X))
        named = {"min_support": self.min_support, "n_patterns": self.n_patterns}
        given = {name: value for name, value in named.items() if value is not None}
        self.patterns_: Patterns = getattr(frayed, self.miner)(tx, **given, **(self.options or {}))
        self._columns, self._has_names = columns, is_frame(X)
        for stale in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(stale, None)
        if columns is not None:
            self.n_features_in_ = len(columns)
            if all(isinstance(name, str) for name in columns):
                self.feature_names_in_ = np.array(columns, object)
        return tx

    def _as_fitted(self, X: Any) -> Transactions:
        """New rows, with one-hot columns under the labels that they had in `fit`."""
        fitted = self._columns
        if fitted is not None and _are_lists_of_width(X, len(fitted)):
            X = _as_numbers(X)
        X, columns = _with_columns(X)
        if columns is None or fitted is None:
            if columns is not None and not is_frame(X) and is_text(self.patterns_.labels.type):
                raise InputError(
                    "`fit` saw named items, and a matrix has no names; "
                    "pass baskets, or a frame with a column per item"
                )
            return _filled(as_transactions(X))
        if is_frame(X) and (self._has_names or set(columns) == set(fitted)):
            known = set(columns)
            if lacking := [name for name in fitted if name not in known]:
                raise InputError(f"X lacks columns that `fit` saw: {listed(lacking)}; add them")
            wanted = set(fitted)
            places = [place for place, name in enumerate(columns) if name in wanted]
            X = X._replace(
                names=[columns[p] for p in places], columns=[X.columns[p] for p in places]
            )
        elif len(columns) != len(fitted):
            raise InputError(
                f"X has {len(columns)} features, but {type(self).__name__} is expecting "
                f"{len(fitted)} features as input; give the columns that `fit` saw"
            )
        elif is_frame(X):
            X = X._replace(names=fitted)
        elif self._has_names:
            X = Transactions.from_onehot(as_transactions(X).to_sparse(), labels=fitted)
        return _filled(as_transactions(X))

    def _features(self, tx: Transactions) -> Any:
        tx, patterns = tx.aligned(self.patterns_), self.patterns_
        if len(patterns) == 0:
            matrix = csr_matrix((len(tx), 0))
        elif self.values == "share":
            # Overlap is symmetric, and an index of the patterns gives a line for each row.
            index = InvertedIndex.of(patterns.coded(), len(patterns.labels))
            overlaps, columns, offsets = index.sparse_overlaps(tx.coded(patterns.labels))
            shares = overlaps / index.lengths[columns]
            matrix = csr_matrix((shares, columns, offsets), shape=(len(tx), len(patterns)))
        else:
            with Job("transform") as job:
                found = membership(job, patterns, tx)
            matched = Rows.from_pairs(found.rows, found.patterns, len(tx))
            matrix = Transactions(matched, np.arange(len(patterns))).to_sparse().astype(float)
        return matrix if self.sparse_output else matrix.toarray()


def _with_columns(X: Any) -> tuple[Any, list[Any] | None]:
    """The data, and their columns' names or positions if they are one-hot."""
    if is_frame(X):
        frame = as_frame(X)
        return frame, None if list_columns(frame) else frame.names
    if isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype == object:
        X = _as_numbers(X)
    is_matrix = hasattr(X, "tocoo") or (isinstance(X, np.ndarray) and X.dtype.kind in "biuf")
    return X, list(range(X.shape[1])) if is_matrix and X.ndim == 2 else None


def _are_lists_of_width(X: Any, width: int) -> bool:
    return isinstance(X, list) and all(isinstance(row, list) and len(row) == width for row in X)


def _as_numbers(cells: Any) -> Any:
    """A matrix of numbers if the cells are all 0, 1 or missing; otherwise they are baskets."""
    try:
        values = from_python(list(chain.from_iterable(cells)))
    except InputError:
        return cells
    if len(values) and set(values.unique().to_pylist()) <= {0, 1, None}:
        return values.cast("int8").fill_null(0).to_numpy().reshape(len(cells), -1)
    return cells


def _unambiguous(X: Any) -> Transactions:
    """A pipeline hands its data on, so the cure for doubt is another step."""
    try:
        return as_transactions(X)
    except AmbiguousData as failure:
        raise AmbiguousData(
            failure.seen,
            "put a step before PatternFeatures that says how: "
            "FunctionTransformer(frayed.Transactions.from_table) for categories and numbers, "
            "or Binarizer() for amounts of items",
        ) from None


def _filled(tx: Transactions) -> Transactions:
    if len(tx) == 0:
        raise InputError("X has no rows; if it is a generator that was used up, pass a list")
    return tx


def _quoted(label: str) -> str:
    """So that the label "a & b" and the pair of a and b get different names."""
    is_plain = "&" not in label.split(" ") and '"' not in label
    return label if is_plain else json.dumps(label, ensure_ascii=False)
