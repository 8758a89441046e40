"""A model that learns from past baskets once, and then answers new ones."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
lazy import polars as pl

from frayed.core.arrays import Floats, Ints, Mask
from frayed.core.errors import InputError, counted, listed, printable
from frayed.core.labels import recode
from frayed.core.options import FilePath
from frayed.core.parallel import Job, limits_threads
from frayed.core.rows import Rows, descending
from frayed.layouts.bins import Bins
from frayed.recommending.candidates import Ranking
from frayed.recommending.forecast_ranking import rank_forecast
from frayed.recommending.item_model import ItemModel
from frayed.recommending.lines import allowed_items, as_lines, lines_per_basket
from frayed.recommending.training import fit_item_model
from frayed.tables.display import to_polars
from frayed.tables.transactions import Data, Transactions, as_transactions, non_empty
lazy from frayed.storage.recommenders import save_recommender


@dataclass(frozen=True, eq=False)
class Learnt:
    """All that `fit` finds, and `save` keeps."""

    model: ItemModel
    labels: pa.Array
    counts: Ints  # of each item
    n_rows: int
    bins: Mapping[str, Bins]

    @cached_property
    def popularity(self) -> tuple[Ints, Floats]:
        """The items from the commonest down, and each one's support."""
        return descending(self.counts), self.counts / self.n_rows


class Recommender:
    """Learns from past baskets which items go together, and offers what new baskets lack.

    It is a sparse item-to-item model, fitted to predict each item of a row from the others.

    >>> model = Recommender().fit([["tea", "jam"]] * 30 + [["egg", "ham"]] * 50)
    >>> model.recommend({"ann": ["tea"]}, k=1).drop("score").rows()
    [('ann', 1, 'jam', ['tea'])]
    """

    def __init__(self) -> None:
        self._learnt: Learnt | None = None

    @limits_threads
    def fit(self, data: Data, *, threads: int | None = None) -> Self:
        """Learns from these rows alone, and returns the same object."""
        tx = non_empty(data)
        counts = tx.item_counts
        if not counts.any():
            raise InputError("every past basket is empty; give baskets that hold items")
        # A slice of data keeps the labels of items that it lacks.
        labels = tx.labels.filter(counts > 0)
        with Job("recommend") as job:
            model = fit_item_model(job, tx.coded(labels), len(labels))
        self._learnt = Learnt(model, labels, counts[counts > 0], len(tx), tx.bins)
        return self

    def recommend(
        self, baskets: Data, *, k: int = 5, exclude: Any = None, threads: int | None = None
    ) -> pl.DataFrame:
        """Up to `k` lines a basket: `row_id`, `rank`, `item`, `score`, `because`.

        `score` is the chance that the item is the one that the basket lacks, and `because` holds
        the basket's item that speaks most for it. Unknown items are passed over with a warning.
        A basket with nothing to go by gets the popular items, which score their support.
        """
        return to_polars(offers_table(self, baskets, k=k, exclude=exclude, threads=threads))

    def unknown_items(self, baskets: Data) -> list[Any]:
        """The items of these baskets that were in no past one."""
        learnt = learnt_by(self)
        return _coded(as_transactions(baskets).aligned(learnt), learnt.labels)[1].to_pylist()

    def save(self, path: FilePath) -> None:
        """Writes a Parquet file that `frayed.load` opens, whole or not at all."""
        save_recommender(self, path)

    def __repr__(self) -> str:
        if (learnt := self._learnt) is None:
            return "Recommender, not fitted"
        items, rows = counted(len(learnt.labels), "item"), counted(learnt.n_rows, "row")
        return f"Recommender of {items}, fitted to {rows}"


def learnt_by(recommender: Recommender) -> Learnt:
    if recommender._learnt is None:
        raise InputError("this Recommender has learnt nothing; call fit(past_baskets) first")
    return recommender._learnt


@limits_threads
def offers_table(
    recommender: Recommender, baskets: Data, *, k: int, exclude: Any, threads: int | None = None
) -> pa.Table:
    learnt = learnt_by(recommender)
    tx, labels = as_transactions(baskets).aligned(learnt), learnt.labels
    k, is_allowed = lines_per_basket(k, tx, labels), allowed_items(exclude, labels)
    rows, unknown = _coded(tx, labels)
    if len(unknown):
        names = printable(listed(unknown[:6].to_pylist(), 5))
        warnings.warn(
            f"passed over {counted(len(unknown), 'item')} that no past basket holds: {names}",
            stacklevel=4,
        )
    with Job("recommend") as job:
        found = _rank(job, learnt, rows, is_allowed, k)
    has_source = found.sources >= 0
    because = Rows.from_lengths(has_source.astype(np.int64), found.sources[has_source])
    return as_lines(found, because, tx, labels)


def _coded(tx: Transactions, labels: pa.Array) -> tuple[Rows, pa.Array]:
    """The rows under the model's labels, and their items that it does not know."""
    # This way round, one basket does not pay for a hash table of all the model's labels.
    places, codes = recode(labels, tx.labels), np.full(tx.n_items, -1)
    found = np.flatnonzero(places >= 0)
    codes[places[found]] = found
    return tx.coded().rename(codes), tx.labels.filter((codes < 0) & (tx.item_counts > 0))


def _rank(job: Job, learnt: Learnt, rows: Rows, is_allowed: Mask, k: int) -> Ranking:
    model = learnt.model
    offsets = model.neighbours.offsets
    has_clue = rows.sums(offsets[rows.items + 1] > offsets[rows.items]) > 0

    def by_model(own: Rows) -> Ranking:
        forecast = model.forecast(own)
        return rank_forecast(job, forecast, own, is_allowed, k, model.by_bias, model.resting)

    def by_support(own: Rows) -> Ranking:
        # The biases are no stand-in: they are only what the weights leave unexplained.
        order, supports = learnt.popularity
        no_sources = Rows(np.zeros_like(own.offsets), own.items[:0])
        forecast = model.forecast(no_sources)._replace(base=supports)
        return rank_forecast(job, forecast, own, is_allowed, k, order)

    if has_clue.all():
        return by_model(rows)
    parts = []
    for rank, is_chosen in (by_model, has_clue), (by_support, ~has_clue):
        chosen = np.flatnonzero(is_chosen)
        part = rank(rows.take(chosen))
        parts.append(part._replace(rows=chosen[part.rows]))
    order = np.argsort(np.concatenate([part.rows for part in parts]), kind="stable")
    return Ranking(*(np.concatenate(column)[order] for column in zip(*parts, strict=True)))
