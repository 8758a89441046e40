"""Ranks the items that a model expects each basket to lack."""

from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Codes, Floats, Ints, Mask
from frayed.core.compiler import inlined, kernel, signed, unsigned
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.recommending.candidates import Ranking
from frayed.recommending.item_model import strength
from frayed.tables.matcher import Forecast


class _Work(NamedTuple):
    sums: Floats  # per item: its score, and the largest part of it
    best_sources: Ints
    touched: Codes
    held_in: Ints  # per column, the last basket with one of its items
    resting: Floats  # per item, the strength of its base


class _Lines(NamedTuple):
    """Per basket, from the best down."""

    scores: Floats
    items: Ints
    sources: Ints
    totals: Floats  # the strength of the items that it lacks; empty if that is not wanted


@inlined
def _add_sources(forecast: Forecast, row: int, work: _Work) -> int:
    n_touched, items = unsigned(0), forecast.items
    for at in range(forecast.sources.offsets[row], forecast.sources.offsets[row + 1]):
        source, weight = forecast.sources.items[at], forecast.weights[at]
        for entry in range(unsigned(items.offsets[source]), unsigned(items.offsets[source + 1])):
            item, part = items.items[entry], weight * forecast.values[entry]
            work.touched[n_touched] = item
            largest, best = work.sums[item, 1], work.best_sources[item]
            n_touched += unsigned(best < 0)
            work.sums[item, 0] += part
            # Written so that it compiles without a branch, which could not be predicted.
            work.best_sources[item] = best + (signed(source) - best) * (part > largest)
            work.sums[item, 1] = max(largest, part)
    return signed(n_touched)


@inlined
def _enter(lines: _Lines, line: int, score: float, item: int, source: int) -> None:
    scores, place = lines.scores[line], lines.scores.shape[1] - 1
    if score > scores[place]:
        items, sources = lines.items[line], lines.sources[line]
        while place and score > scores[place - 1]:
            scores[place], items[place], sources[place] = (
                scores[place - 1],
                items[place - 1],
                sources[place - 1],
            )
            place -= 1
        scores[place], items[place], sources[place] = score, item, source


@inlined
def _strength_moved(forecast: Forecast, basket: Codes, touched: Codes, work: _Work) -> float:
    """What the sources add to the total strength, less that of the basket's own items."""
    change = 0.0
    for item in touched:
        change += strength(forecast.base[item] + work.sums[item, 0]) - work.resting[item]
    for item in basket:
        change -= strength(forecast.base[item] + work.sums[item, 0])
    return change


@kernel
def _rank(
    forecast: Forecast,
    baskets: Rows,
    first: int,
    popular: Ints,
    is_allowed: Mask,
    work: _Work,
    lines: _Lines,
) -> None:
    for line in range(len(lines.scores)):
        row, scale = first + line, forecast.scales[first + line]
        basket = baskets.items[baskets.offsets[row] : baskets.offsets[row + 1]]
        for item in basket:
            work.held_in[forecast.columns[item]] = row
        n_touched = _add_sources(forecast, row, work)
        for item in work.touched[:n_touched]:
            score = work.sums[item, 0] + scale * forecast.base[item]
            if score <= lines.scores[line, -1]:
                continue
            if is_allowed[item] and work.held_in[forecast.columns[item]] != row:
                source = work.best_sources[item] if work.sums[item, 1] >= 0 else -1
                _enter(lines, line, score, item, source)
        for other in popular:
            if scale * forecast.base[other] <= lines.scores[line, -1]:
                break
            is_new = is_allowed[other] and work.best_sources[other] < 0
            if is_new and work.held_in[forecast.columns[other]] != row:
                _enter(lines, line, scale * forecast.base[other], other, -1)
        if len(lines.totals):
            lines.totals[line] += _strength_moved(forecast, basket, work.touched[:n_touched], work)
        for item in work.touched[:n_touched]:
            work.sums[item, 0], work.sums[item, 1], work.best_sources[item] = 0.0, -np.inf, -1


def rank_forecast(
    job: Job,
    forecast: Forecast,
    baskets: Rows,
    is_allowed: Mask,
    k: int,
    popular: Ints,
    resting: Floats | None = None,
) -> Ranking:
    """Each basket's `k` best items, each with the source that adds most to its score, or -1.

    `popular` has the items by falling base. With `resting`, the bases' strengths, the forecast
    is an item model's: its sums may be negative, and they are turned into probabilities.
    """
    n_items, floor = len(forecast.base), 0.0 if resting is None else -np.inf
    strengths = np.zeros(0) if resting is None else resting

    def rank(start: int, end: int) -> Ranking:
        held_in = np.full(forecast.columns.max(initial=0) + 1, -1)
        sums, touched = np.zeros((n_items, 2)), np.empty(n_items + 1, np.uint32)
        sums[:, 1] = -np.inf
        work = _Work(sums, np.full(n_items, -1), touched, held_in, strengths)
        totals = np.full(0 if resting is None else end - start, strengths.sum())
        items, sources = np.empty((2, end - start, k), np.int64)
        lines = _Lines(np.full((end - start, k), floor), items, sources, totals)
        _rank(forecast, baskets, start, popular, is_allowed, work, lines)
        rows, ranks = found = np.nonzero(lines.scores > floor)
        scores = lines.scores[found]
        if resting is not None:
            scores = strength(scores)
            scores /= np.maximum(totals[rows], scores)  # rounding must not take one above 1
        return Ranking(
            rows + start, ranks + 1, items[found].astype(np.uint32), scores, sources[found]
        )

    parts = job.ranges(rank, baskets.n_rows, 1 << 12)
    return Ranking(*map(np.concatenate, zip(*parts, strict=True)))
