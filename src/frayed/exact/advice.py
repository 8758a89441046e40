"""What to tell a user whose search found too much, or nothing."""

import math

from frayed.core.arrays import Ints
from frayed.core.errors import TooManyPatterns
from frayed.exact.scope import NO_MAX_LENGTH, Scope
from frayed.tables.overview import long_rows


def too_many(scope: Scope, min_count: int, lengths: Ints, *cures: str) -> TooManyPatterns:
    """`cures` are the miner's own, and come after those that suit every miner."""
    cause = ""
    unusual = long_rows(lengths)
    if len(unusual) >= min_count and len(unusual) <= max(10, len(lengths) // 20):
        cause = (
            f" The likely cause is {len(unusual):,} very long rows, of {lengths[unusual[-1]]:,} "
            f"to {lengths[unusual[0]]:,} items; closed itemsets cope with them."
        )
    shorter = "set" if scope.max_length >= NO_MAX_LENGTH else "lower"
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
