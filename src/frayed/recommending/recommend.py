"""The items that baskets most likely lack."""

from typing import Any

import numpy as np
import pyarrow as pa
lazy import polars as pl

from frayed.association.rule_table import Rules
from frayed.core.arrays import Mask
from frayed.core.options import whole_number
from frayed.core.parallel import Job, limits_threads
from frayed.core.rows import Rows
from frayed.overlaps.row_pairs import Pairs, intersections
from frayed.recommending.candidate_kernels import Candidates
from frayed.recommending.candidates import Ranking, rank_candidates
from frayed.recommending.forecast_ranking import rank_forecast
from frayed.recommending.lines import allowed_items, as_lines, lines_per_basket
from frayed.recommending.recommender import Recommender, offers_table
from frayed.tables.display import to_polars
from frayed.tables.matcher import Forecast
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Data, as_transactions


def recommend(
    source: Recommender | Rules | Patterns | Data,
    baskets: Data,
    *,
    k: int = 5,
    exclude: Any = None,
    threads: int | None = None,
) -> pl.DataFrame:
    """Up to `k` lines a basket: `row_id`, `rank`, `item`, `score`, `because`, `source`.

    From past baskets it fits a `Recommender` first; to learn only once, pass a fitted one. From
    `Rules`, an item scores the highest confidence among the rules that apply. From a summary, it
    scores its probability under the model, given the rest of the basket. From other `Patterns`,
    it scores the share of a pattern that the basket holds, times its presence in that pattern.
    Only rules and patterns give `source`, the position of the one behind the item, and `because`
    is then the basket's items in it. `exclude` names items never to offer.

    >>> from frayed import rules
    >>> past = [["tea", "jam"]] * 3 + [["tea"], ["egg"]]
    >>> recommend(rules(past, min_count=2), {"ann": ["tea"]}).rows()
    [('ann', 1, 'jam', 0.75, ['tea'], 0)]
    """
    return to_polars(recommend_table(source, baskets, k=k, exclude=exclude, threads=threads))


@limits_threads
def recommend_table(
    source: Recommender | Rules | Patterns | Data,
    baskets: Data,
    *,
    k: int = 5,
    exclude: Any = None,
    threads: int | None = None,
) -> pa.Table:
    k, tx = whole_number("k", k), as_transactions(baskets)
    if not isinstance(source, Rules | Patterns):
        model = source if isinstance(source, Recommender) else Recommender().fit(source)
        return offers_table(model, tx, k=k, exclude=exclude)
    labels = source.labels
    k, is_allowed = lines_per_basket(k, tx, labels), allowed_items(exclude, labels)
    rows = tx.aligned(source).coded(labels)
    with Job("recommend") as job:
        matcher = source.matcher if isinstance(source, Patterns) else None
        forecast = None if matcher is None else matcher.forecast(job, rows, len(labels))
        if forecast is not None:
            found, because = _from_forecast(job, source, forecast, rows, is_allowed, k)
        else:
            found, because = _from_candidates(job, _candidates_of(source), rows, is_allowed, k)
    sources = pa.array(found.sources, mask=found.sources < 0)
    return as_lines(found, because, tx, labels).append_column("source", sources)


def _from_forecast(
    job: Job, patterns: Any, forecast: Forecast, rows: Rows, is_allowed: Mask, k: int
) -> tuple[Ranking, Rows]:
    """Only the patterns of this slice speak, and a basket that none of them suits gets no line."""
    places = np.full(patterns.matcher.itemsets.n_rows + 1, -1)
    places[patterns.column("priority")] = np.arange(len(patterns))
    places = np.append(places[forecast.patterns], -1)
    is_heard = ((places[:-1] >= 0) | (forecast.patterns < 0))[forecast.sources.items]
    sources = forecast.sources.keep(is_heard)
    scales = forecast.scales * (sources.lengths > 0)
    forecast = forecast._replace(sources=sources, weights=forecast.weights[is_heard], scales=scales)
    popular = np.argsort(-forecast.base, kind="stable")
    found = rank_forecast(job, forecast, rows, is_allowed, k, popular)
    items = forecast.items.with_empty_row()
    because = intersections(rows, items, Pairs(found.rows, found.sources % items.n_rows))
    return found._replace(
        scores=found.scores / (1 + found.scores), sources=places[found.sources]
    ), because


def _from_candidates(
    job: Job, candidates: Candidates, rows: Rows, is_allowed: Mask, k: int
) -> tuple[Ranking, Rows]:
    candidates = candidates._replace(
        weights=candidates.weights * is_allowed[candidates.items.items]
    )
    found = rank_candidates(job, candidates, rows, len(is_allowed), k)
    if not candidates.needs_all:
        return found, intersections(rows, candidates.conditions, Pairs(found.rows, found.sources))
    return found, candidates.conditions.take(found.sources)


def _candidates_of(source: Rules | Patterns) -> Candidates:
    if isinstance(source, Patterns):
        presence = (
            np.ones(len(source.coded().items)) if source.presence is None else source.presence
        )
        return Candidates(source.coded(), False, source.shown(), presence)
    antecedents, consequents = source.coded()
    weights = np.repeat(source.column("confidence"), consequents.lengths)
    return Candidates(antecedents, True, consequents, weights)
