"""Chooses the pairs of items that get a weight: those furthest from independence."""

import math
from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Codes, Floats, Ints, sums_by
from frayed.core.compiler import helper, kernel, signed, unsigned
from frayed.core.parallel import Job
from frayed.core.rows import Rows

MAX_NEIGHBOURS = 256
LEAST_DEVIANCE = 0.7  # in nats; a pair below it is as common as chance would have it
_FEW_ROWS = 1000  # with fewer the bar is lower in proportion, or hardly a pair would pass it
_ITEMS_PER_TASK = 512


class Neighbours(NamedTuple):
    items: Rows  # of each item
    observed: Floats  # per entry, the weighted count of the rows that hold both
    expected: Floats  # the same if items were independent


class _Data(NamedTuple):
    rows: Rows
    columns: Rows
    row_weights: Floats
    masses: Floats  # per item, the weighted count of its pairs
    total: float
    heaviest: Ints  # the items by falling mass


class _Heaps(NamedTuple):
    """A line per item, with its least deviance first. A free place has the item -1."""

    deviances: Floats
    items: Ints
    observed: Floats


@helper
def _offer(heaps: _Heaps, line: int, other: int, observed: float, expected: float) -> None:
    """The deviance is the log likelihood ratio of a Poisson count."""
    deviance = expected - observed + (observed * math.log(observed / expected) if observed else 0)
    deviances, items, counts = heaps.deviances[line], heaps.items[line], heaps.observed[line]
    if deviance <= deviances[0]:
        return
    place = 0
    while 2 * place + 1 < len(items):
        child = 2 * place + 1
        if child + 1 < len(items) and deviances[child + 1] < deviances[child]:
            child += 1
        if deviances[child] >= deviance:
            break
        deviances[place], items[place] = deviances[child], items[child]
        counts[place] = counts[child]
        place = child
    deviances[place], items[place], counts[place] = deviance, other, observed


@kernel
def _choose(data: _Data, first: int, counts: Floats, touched: Codes, heaps: _Heaps) -> None:
    rows, columns = data.rows, data.columns
    for line in range(len(heaps.items)):
        item, n_touched = first + line, unsigned(0)
        for row in columns.items[columns.offsets[item] : columns.offsets[item + 1]]:
            weight = data.row_weights[row]
            for other in rows.items[rows.offsets[row] : rows.offsets[row + 1]]:
                touched[n_touched] = other
                n_touched += unsigned(counts[other] == 0)
                counts[other] += weight
        share = data.masses[item] / data.total
        # Of the items that it never meets, the commonest are the most surprising.
        for absent in data.heaviest:
            if share * data.masses[absent] <= heaps.deviances[line, 0]:
                break
            if counts[absent] == 0:
                _offer(heaps, line, absent, 0.0, share * data.masses[absent])
        for other in touched[:n_touched]:
            if other != item:
                _offer(heaps, line, signed(other), counts[other], share * data.masses[other])
            counts[other] = 0.0


def find_neighbours(job: Job, rows: Rows, n_items: int) -> Neighbours:
    """`rows` each have two items or more. Long ones, which hold many pairs, count for less."""
    lengths = rows.lengths
    row_weights = 1 / (lengths - 1)
    row_weights *= lengths.sum() / max(1.0, (row_weights * lengths).sum())
    masses = sums_by(rows.items, np.repeat(row_weights * (lengths - 1), lengths), n_items)
    total, heaviest = max(1.0, float(masses.sum())), np.argsort(-masses, kind="stable")
    data = _Data(rows, rows.transposed(n_items), row_weights, masses, total, heaviest)
    least = LEAST_DEVIANCE * min(1, max(1, rows.n_rows) / _FEW_ROWS)

    def choose(start: int, end: int) -> tuple[Rows, Floats]:
        shape = end - start, min(MAX_NEIGHBOURS, n_items)
        heaps = _Heaps(np.full(shape, least), np.full(shape, -1), np.zeros(shape))
        _choose(data, start, np.zeros(n_items), np.empty(n_items + 1, np.uint32), heaps)
        order = np.argsort(heaps.items, axis=1)
        items = np.take_along_axis(heaps.items, order, 1)
        observed = np.take_along_axis(heaps.observed, order, 1)
        is_taken = items >= 0
        return Rows.from_lengths(is_taken.sum(axis=1), items[is_taken]), observed[is_taken]

    parts, counts = zip(*job.ranges(choose, n_items, _ITEMS_PER_TASK), strict=True)
    items = Rows.stack(parts)
    expected = np.repeat(masses / total, items.lengths) * masses[items.items]
    return Neighbours(items, np.concatenate(counts), expected)
