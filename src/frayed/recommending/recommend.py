"""The items that baskets most likely lack."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from frayed.association.rule_table import Rules
from frayed.association.rules import rules
from frayed.core.arrays import Mask
from frayed.core.errors import InputError, TooManyPatterns
from frayed.core.labels import decode, from_python, named_labels, recode
from frayed.core.options import whole_number
from frayed.core.parallel import Job, limits_threads
from frayed.core.rows import Rows, descending, offsets_of
from frayed.overlaps.row_pairs import Pairs, intersections
from frayed.recommending.candidate_kernels import Candidates
from frayed.recommending.candidates import Ranking, rank_candidates
from frayed.recommending.forecast_ranking import rank_forecast
from frayed.tables.display import to_polars
from frayed.tables.matcher import Forecast
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Data, Transactions, as_transactions, non_empty

if TYPE_CHECKING:
    import polars as pl

MAX_RECOMMENDATIONS = 200_000_000
# Learning from past baskets: a confidence from fewer rows is mostly luck.
_LEAST_COUNT, _MOST_RULES, _LONGEST = 20, 600_000, 3


def recommend(
    source: Rules | Patterns | Data,
    baskets: Data,
    *,
    k: int = 5,
    exclude: Any = None,
    threads: int | None = None,
) -> "pl.DataFrame":
    """Up to `k` lines a basket: `row_id`, `rank`, `item`, `score`, `because`, `source`.

    From `Rules`, an item scores the highest confidence among the rules that apply. From a
    summary, it scores its probability under the model, given the rest of the basket. From other
    `Patterns`, it scores the share of a pattern that the basket holds, times its presence in
    that pattern. `source` is the position of that rule or pattern, and `because` the basket's
    items in it. From past baskets, short rules are learnt first, and popular items compete
    with them at their support. `exclude` names items never to offer.

    >>> past = [["tea", "jam"]] * 3 + [["tea"], ["egg"]]
    >>> recommend(rules(past, min_count=2), {"ann": ["tea"]}).rows()
    [('ann', 1, 'jam', 0.75, ['tea'], 0)]
    """
    return to_polars(recommend_table(source, baskets, k=k, exclude=exclude, threads=threads))


@limits_threads
def recommend_table(
    source: Rules | Patterns | Data,
    baskets: Data,
    *,
    k: int = 5,
    exclude: Any = None,
    threads: int | None = None,
) -> pa.Table:
    k, tx = whole_number("k", k), as_transactions(baskets)
    known = source if isinstance(source, Rules | Patterns) else non_empty(source)
    n_items = len(known.labels)
    k = max(1, min(k, n_items))
    if k * len(tx) > MAX_RECOMMENDATIONS:
        raise InputError(
            f"that may give over {MAX_RECOMMENDATIONS:,} lines; lower `k`, or split the baskets"
        )
    rows, is_allowed = tx.aligned(known).coded(known.labels), np.ones(n_items + 1, bool)
    # A saved result knows only its own items, so an unknown one is no error here.
    is_allowed[recode(from_python(named_labels(exclude)), known.labels)] = False
    with Job("recommend") as job:
        matcher = known.matcher if isinstance(known, Patterns) else None
        if matcher is not None and (forecast := matcher.forecast(job, rows, n_items)) is not None:
            found, because = _from_forecast(job, known, forecast, rows, is_allowed[:-1], k)
        else:
            found, because = _from_candidates(job, known, rows, is_allowed[:-1], k)
    sources = pa.array(found.sources, mask=found.sources < 0)
    return pa.table(
        {
            "row_id": tx.row_ids.take(found.rows),
            "rank": found.ranks,
            "item": known.labels.take(found.items),
            "score": found.scores,
            "because": decode(because, known.labels),
            **({} if isinstance(known, Transactions) else {"source": sources}),
        }
    )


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
    found = rank_forecast(job, forecast, rows, is_allowed, k)
    items = forecast.items.with_empty_row()
    because = intersections(rows, items, Pairs(found.rows, found.sources % items.n_rows))
    return found._replace(
        scores=found.scores / (1 + found.scores), sources=places[found.sources]
    ), because


def _from_candidates(
    job: Job, known: Rules | Patterns | Transactions, rows: Rows, is_allowed: Mask, k: int
) -> tuple[Ranking, Rows]:
    n_items = len(known.labels)
    if isinstance(known, Transactions):
        # A popular item's condition is one more item, which every basket holds.
        candidates = _learnt_candidates(known)
        rows = Rows(offsets_of(rows.lengths + 1), np.insert(rows.items, rows.offsets[1:], n_items))
    else:
        candidates = _candidates_of(known)
    candidates = candidates._replace(
        weights=candidates.weights * is_allowed[candidates.items.items]
    )
    found = rank_candidates(job, candidates, rows, n_items + 1, k)
    if not candidates.needs_all:
        return found, intersections(rows, candidates.conditions, Pairs(found.rows, found.sources))
    because = candidates.conditions.take(found.sources)
    return found, because.keep(because.items < n_items)


def _candidates_of(source: Rules | Patterns) -> Candidates:
    if isinstance(source, Patterns):
        presence = (
            np.ones(len(source.coded().items)) if source.presence is None else source.presence
        )
        return Candidates(source.coded(), False, source.shown(), presence)
    antecedents, consequents = source.coded()
    weights = np.repeat(source.column("confidence"), consequents.lengths)
    return Candidates(antecedents, True, consequents, weights)


def _learnt_candidates(past: Transactions) -> Candidates:
    learnt = _candidates_of(_short_rules(past))
    counts = past.item_counts
    popular = descending(counts)[: np.count_nonzero(counts)]
    ones = np.ones(len(popular), np.int64)
    return Candidates(
        Rows.stack([Rows.from_lengths(ones, ones * past.n_items), learnt.conditions]),
        True,
        Rows.stack([Rows.from_lengths(ones, popular), learnt.items]),
        np.append(counts[popular] / len(past), learnt.weights),
    )


def _short_rules(past: Transactions) -> Rules:
    count = min(_LEAST_COUNT, 1 + len(past) // 100)
    while True:
        try:
            # The rules that lift and pruning drop could never give an item its best score.
            return rules(
                past,
                min_count=count,
                min_confidence=0,
                min_lift=1,
                prune=True,
                max_length=_LONGEST,
                max_patterns=_MOST_RULES,
            )
        except TooManyPatterns:
            count *= 2
