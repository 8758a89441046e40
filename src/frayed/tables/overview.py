"""What a data set looks like, before any mining."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from frayed.core.arrays import Ints
from frayed.core.errors import printable
from frayed.core.rows import descending
from frayed.tables.display import cell_text
from frayed.tables.transactions import Data, non_empty

_LISTED = 10


@dataclass(frozen=True, repr=False)
class Overview:
    source: str
    n_rows: int
    n_items: int
    n_entries: int
    n_empty_rows: int
    lengths: dict[str, int]  # shortest, median, 99% and longest
    top_items: list[tuple[Any, int]]  # with their counts
    n_long_rows: int
    long_rows: list[tuple[Any, int]]  # the ids and lengths of the longest
    min_count: int  # a threshold to start from

    def __repr__(self) -> str:
        lengths = ", ".join(f"{name} {length:,}" for name, length in self.lengths.items())
        empty = f" ({self.n_empty_rows:,} empty)" if self.n_empty_rows else ""
        lines = [
            *([f"Data     {self.source}"] if self.source else []),
            f"Rows     {self.n_rows:,}{empty}",
            f"Items    {self.n_items:,}, in {self.n_entries:,} entries",
            f"Lengths  mean {self.n_entries / self.n_rows:.1f}, {lengths}",
            "Commonest items",
            *(f"  {n / self.n_rows:6.1%} {n:>11,}  {item}" for item, n in self.top_items),
        ]
        if self.n_long_rows:
            lines.append(f"Unusually long rows, which slow low thresholds: {self.n_long_rows:,}")
            lines += [f"  {n:>12,} items  row {cell_text(i, False)}" for i, n in self.long_rows]
        return "\n".join(map(printable, lines))


def inspect(data: Data) -> Overview:
    """The size of the data, their commonest items and their unusually long rows.

    >>> inspect([["a", "b"], ["a"]]).top_items
    [('a', 2), ('b', 1)]
    """
    tx = non_empty(data)
    lengths, counts = tx.lengths, tx.item_counts
    order, unusual = descending(counts), long_rows(lengths)
    top, longest = order[: min(_LISTED, np.count_nonzero(counts))], unusual[: _LISTED // 2]
    marks = np.quantile(lengths, [0, 0.5, 0.99, 1], method="inverted_cdf").tolist()
    # With 20 items above it, no threshold gives more than a million itemsets.
    safe_count = int(counts[order[20]]) + 1 if len(order) > 20 else len(tx) // 100
    return Overview(
        source=tx.source,
        n_rows=len(tx),
        n_items=tx.n_items,
        n_entries=tx.n_entries,
        n_empty_rows=int(np.sum(lengths == 0)),
        lengths=dict(zip(("shortest", "median", "99% within", "longest"), marks, strict=True)),
        top_items=list(zip(tx.labels.take(top).to_pylist(), counts[top].tolist(), strict=True)),
        n_long_rows=len(unusual),
        long_rows=list(
            zip(tx.row_ids.take(longest).to_pylist(), lengths[longest].tolist(), strict=True)
        ),
        min_count=min(len(tx), max(2, safe_count)),
    )


_LONG_ROW = 25  # so many items alone have more subsets than anyone can use


def long_rows(lengths: Ints) -> Ints:
    """The positions of the few rows that are far longer than the rest, longest first."""
    if len(lengths) == 0:
        return lengths
    unusual = np.flatnonzero(lengths >= max(_LONG_ROW, 8 * np.median(lengths)))
    return unusual[np.argsort(-lengths[unusual], kind="stable")]
