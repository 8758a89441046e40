"""What to tell a user whose search found too much, or nothing."""

import math

import numpy as np

from frayed.core.errors import TooManyPatterns
from frayed.core.rows import Array
from frayed.exact.scope import Scope

_LONG_ROW = 25  # so many items alone have more subsets than anyone can use


def long_rows(lengths: Array) -> Array:
    """The positions of the few rows that are far longer than the rest, longest first."""
    if len(lengths) == 0:
        return lengths
    unusual = np.flatnonzero(lengths >= max(_LONG_ROW, 8 * np.median(lengths)))
    return unusual[np.argsort(-lengths[unusual], kind="stable")]


def too_many(scope: Scope, min_count: int, lengths: Array, *cures: str) -> TooManyPatterns:
    """`cures` are the miner's own, and come after those that suit every miner."""
    cause = ""
    unusual = long_rows(lengths)
    if len(unusual) >= min_count and len(unusual) <= max(10, len(lengths) // 20):
        cause = (
            f" The likely cause is {len(unusual):,} very long rows, of {lengths[unusual[-1]]:,} "
            f"to {lengths[unusual[0]]:,} items; closed itemsets cope with them."
        )
    shorter = "set" if scope.max_length >= 2**31 else "lower"
    steps = [f"raise `min_count` above {min_count:,}", *cures, f"{shorter} `max_length`"]
    return TooManyPatterns(
        f"the search passed its limit of {scope.limit.n_patterns:,} itemsets or "
        f"{scope.limit.n_bytes / 1e9:.3g} GB.{cause} To narrow it, {', '.join(steps)}, "
        "or run summarize, which needs no threshold. With enough memory, raise `max_patterns`"
    )


def nothing_found(best_count: int, n_rows: int) -> str:
    if best_count == 0:
        return "no itemset meets the options at any threshold"
    # Rounded down, so that the printed share still gives the count.
    digits = 2 - math.floor(math.log10(best_count / n_rows))
    support = (best_count * 10**digits // n_rows) / 10**digits
    return (
        f"the best support is {support:g}, so try `min_support` {support:g} "
        f"or `min_count` {best_count}"
    )
