"""The nearest other row for each row of a sparse matrix."""

import numpy as np

from frayed.core.arrays import Floats, Ints, Mask
from frayed.core.compiler import kernel
from frayed.core.rows import Rows


@kernel
def _nearest_rows(
    rows: tuple[Rows, Floats],
    columns: tuple[Rows, Floats],
    ranks: Floats,
    sums: Floats,
    nearest: Ints,
    best: Floats,
) -> None:
    (own, values), (holders, others) = rows, columns
    for row in range(len(nearest)):
        for at in range(own.offsets[row], own.offsets[row + 1]):
            for entry in range(holders.offsets[own.items[at]], holders.offsets[own.items[at] + 1]):
                sums[holders.items[entry]] += values[at] * others[entry]
        for other in range(len(sums)):
            is_allowed = (ranks[other], row) > (ranks[row], other) if len(ranks) else other != row
            if is_allowed and sums[other] > best[row]:
                nearest[row], best[row] = other, sums[other]
            sums[other] = 0.0


def nearest_rows(
    rows: Rows, values: Floats, others: Floats, n_columns: int, ranks: Floats | None = None
) -> tuple[Ints, Floats]:
    """The row whose `others` have the largest product with each row's `values`, and that product.

    It is -1 if there is none. With `ranks`, only rows of a higher rank count.
    """
    nearest, (best, sums) = np.full(rows.n_rows, -1), np.zeros((2, rows.n_rows))
    columns = rows.transposed(n_columns), others[np.argsort(rows.items, kind="stable")]
    _nearest_rows(
        (rows, values), columns, np.zeros(0) if ranks is None else ranks, sums, nearest, best
    )
    return nearest, best


def roots_of(nearest: Ints, is_linked: Mask) -> Ints:
    """For each row, where its chain of links to rows of higher rank ends."""
    roots = np.where(is_linked, nearest, np.arange(len(nearest)))
    while not np.array_equal(roots[roots], roots):
        roots = roots[roots]
    return roots
