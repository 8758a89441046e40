"""Fisher's exact test, one-sided."""

import math

from frayed.core.arrays import Floats, Ints
from frayed.core.compiler import helper, kernel


@helper
def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1.0) - math.lgamma(k + 1.0) - math.lgamma(n - k + 1.0)


@kernel
def fisher_tails(n_rows: int, both: Ints, firsts: Ints, seconds: Ints, tails: Floats) -> None:
    """The chance of at least `both` shared rows, were two itemsets independent."""
    for index in range(len(both)):
        shared, first, second = both[index], firsts[index], seconds[index]
        # Sum the tail that leads away from the mean, where the terms soon vanish.
        is_low = shared * n_rows <= first * second
        if is_low:
            shared, second = first - shared + 1, n_rows - second
        total = 0.0
        if shared <= min(first, second):
            ways = _log_choose(first, shared) + _log_choose(n_rows - first, second - shared)
            term = math.exp(ways - _log_choose(n_rows, second))
            while term > 1e-17 * total:
                total += term
                term *= (first - shared) / (shared + 1)
                shared += 1
                term *= (second - shared + 1) / (n_rows - first - second + shared)
        tails[index] = 1 - total if is_low else total
