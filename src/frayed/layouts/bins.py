"""Cuts a table's numbers into bins, and puts other numbers into the same ones."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from frayed.core import labels
from frayed.core.arrays import Floats, Ints, Mask, Places
from frayed.core.rows import Rows, offsets_of, starts_of_runs


class Bins(NamedTuple):
    """Bin `b` takes the numbers from `lows[b]` to `highs[b]`; a cut point goes to the lower bin."""

    labels: list[str]
    lows: list[float]
    highs: list[float]

    def places(self, numbers: Floats) -> Places:
        """The bin of each number, or -1 if it is missing or outside them all."""
        places = np.searchsorted(self.highs, numbers)
        return np.where(numbers >= np.append(self.lows, np.nan)[places], places, -1).astype(
            np.int32
        )


class Binned(NamedTuple):
    bins: list[Bins]  # of each column
    places: Places  # of each number, among the bins of all columns; -1 if it is missing
    n_cut: int  # the columns that had more values than bins


def binned(names: list[str], sizes: Ints, numbers: Floats, counts: Ints, n_bins: int) -> Binned:
    """Bins of about equally many rows that never split a value. Few values stay apart.

    `numbers` holds those of each column in turn, and `counts` says how many rows have each.
    """
    spans = pairwise(offsets_of(sizes).tolist())
    order = np.concatenate([start + numbers[start:end].argsort() for start, end in spans])
    column = np.repeat(np.arange(len(names)), sizes)[is_known := ~np.isnan(numbers[order])]
    order = order[is_known]
    is_new = starts_of_runs(numbers[order]) | starts_of_runs(column)
    steps, column, step_of = numbers[order[is_new]], column[is_new], np.cumsum(is_new) - 1
    n_steps = np.bincount(column, minlength=len(names))
    is_cut = n_steps > n_bins
    is_last = ~is_cut[column]  # in its bin
    if is_cut.any():
        weights = np.bincount(step_of, counts[order]).astype(np.int64)
        offsets = offsets_of(n_steps)
        first, last = offsets[:-1][is_cut], offsets[1:][is_cut] - 1
        is_last[_cuts(weights, first, last, n_bins)] = is_last[last] = True
    places = np.full(len(numbers), -1, np.int32)
    places[order] = (np.cumsum(is_last) - is_last)[step_of]
    lows, highs = steps[np.roll(is_last, 1)], steps[is_last]
    return Binned(_named(names, column[is_last], lows, highs, is_cut), places, int(is_cut.sum()))


def _cuts(weights: Ints, first: Ints, last: Ints, n_bins: int) -> Ints:
    """The step nearest to each quantile of each column, in integers so that ties are exact."""
    first, last, below = first[:, None], last[:, None], offsets_of(weights) * n_bins
    wanted = below[first] + (below[last + 1] - below[first]) // n_bins * np.arange(1, n_bins)
    step = np.clip(np.searchsorted(below, wanted, "right") - 2, first, last - 1)
    past_middle = 2 * wanted - below[step + 1] - below[step + 2]
    goes_up = (past_middle > 0) | (past_middle == 0) & ((step - first) % 2 == 1)
    return np.minimum(step + goes_up, last - 1)


def _named(names: list[str], column: Ints, lows: Floats, highs: Floats, is_cut: Mask) -> list[Bins]:
    """The bins of each column. Those of a column that was cut are widened until they meet."""
    texts = [
        f"{names[own]}={_spelled(low)}" + (f"..{_spelled(high)}" if low < high else "")
        for own, low, high in zip(column.tolist(), lows.tolist(), highs.tolist(), strict=True)
    ]
    upper = np.flatnonzero(is_cut[column] & ~starts_of_runs(column))
    middles = highs[upper - 1] / 2 + lows[upper] / 2
    lows[upper] = highs[upper - 1] = np.where(middles < lows[upper], middles, highs[upper - 1])
    spans = pairwise(np.searchsorted(column, np.arange(len(names) + 1)).tolist())
    return [Bins(texts[a:b], lows[a:b].tolist(), highs[a:b].tolist()) for a, b in spans]


def _spelled(number: float) -> str:
    return f"{number:.0f}" if number.is_integer() and abs(number) < 2**63 else f"{number:.15g}"


class Attributes(NamedTuple):
    """What rows that came from a table remember of its columns."""

    of_item: Places  # the column of each label, counted from 0
    bins: Mapping[str, Bins]  # of the numeric columns
    numbers: Mapping[str, Floats]  # their cells, before binning

    def take(self, chosen: Ints | slice) -> Attributes:
        return self._replace(numbers={name: own[chosen] for name, own in self.numbers.items()})


def rebinned(
    rows: Rows, own: pa.Array, attributes: Attributes, bins: Mapping[str, Bins]
) -> tuple[Rows, pa.Array, Attributes]:
    """The rows under the bins of another table. A number outside those keeps its own label."""
    row, items = rows.row_of_entry, rows.items.astype(np.int64)
    names, columns = own.to_pylist(), attributes.of_item.tolist()
    column_of_entry = attributes.of_item[rows.items]
    for name, own_bins in attributes.bins.items():
        if name in bins and own_bins.labels:
            column = columns[names.index(own_bins.labels[0])]
            entries = np.flatnonzero(column_of_entry == column)
            places = bins[name].places(attributes.numbers[name][row[entries]])
            items[entries[places >= 0]] = len(names) + places[places >= 0]
            names += bins[name].labels
            columns += [column] * len(bins[name].labels)
    codes, merged = labels.encode(pa.array(names, pa.large_string()))
    of_item = np.empty(len(merged), np.int32)
    of_item[codes] = columns
    rebuilt = Rows.from_pairs(row, codes[items], rows.n_rows)
    return rebuilt, merged, attributes._replace(of_item=of_item)
