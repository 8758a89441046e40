"""Cuts a table's numbers into bins, and puts other numbers into the same ones."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from frayed.core import labels
from frayed.core.arrays import Floats, Ints, Places
from frayed.core.rows import Rows


class Bins(NamedTuple):
    """Bin `b` takes the numbers from `lows[b]` to `highs[b]`; a cut point goes to the lower bin."""

    labels: list[str]
    lows: list[float]
    highs: list[float]

    @staticmethod
    def of(column: str, numbers: Floats, counts: Ints, n_bins: int) -> Bins:
        """Bins of about equally many rows that never split a value. Few values stay apart."""
        is_known = ~np.isnan(numbers)
        steps, step_of = np.unique(numbers[is_known], return_inverse=True)
        ends = np.arange(len(steps))
        if is_cut := len(steps) > n_bins:
            below = np.cumsum(np.bincount(step_of, counts[is_known]))
            cuts = np.interp(below[-1] * np.arange(1, n_bins) / n_bins, below[:-1], ends[:-1])
            ends = np.unique(np.append(np.rint(cuts).astype(int), ends[-1]))
        lows, highs = steps[np.append(0, ends + 1)[:-1]], steps[ends]
        names = [
            f"{column}={_spelled(low)}" + f"..{_spelled(high)}" * bool(low < high)
            for low, high in zip(lows, highs, strict=True)
        ]
        if is_cut:
            middles = highs[:-1] / 2 + lows[1:] / 2
            lows[1:] = highs[:-1] = np.where(middles < lows[1:], middles, highs[:-1])
        return Bins(names, lows.tolist(), highs.tolist())

    def places(self, numbers: Floats) -> Places:
        """The bin of each number, or -1 if it is missing or outside them all."""
        places = np.searchsorted(self.highs, numbers)
        return np.where(numbers >= np.append(self.lows, np.nan)[places], places, -1).astype(
            np.int32
        )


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
