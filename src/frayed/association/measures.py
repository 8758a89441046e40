"""The measures of a rule, from its three counts and the number of rows."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from frayed.core.arrays import Floats, Ints
from frayed.core.parallel import Job
lazy from frayed.association.fisher import fisher_tails


class Contingency:
    def __init__(self, both: Ints, first: Ints, second: Ints, n_rows: int) -> None:
        self.both, self.first, self.second, self.n = both, first, second, n_rows

    @cached_property
    def excess(self) -> Ints:
        """The leverage times the square of `n`, which is an integer."""
        return self.both * self.n - self.first * self.second

    @cached_property
    def p_values(self) -> Floats:
        both, first, second = np.array([self.both, self.first, self.second])
        tails = np.empty(len(self.both))

        def test(start: int, end: int) -> None:
            own = slice(start, end)
            fisher_tails(self.n, both[own], first[own], second[own], tails[own])

        with Job("testing") as job:
            job.ranges(test, len(tails), 1 << 14)
        return tails


def _ratio(top: Ints, bottom: Ints, by_zero: float) -> Floats:
    return np.divide(top, bottom, out=np.full(len(top), by_zero), where=bottom != 0)


MEASURES: dict[str, Callable[[Contingency], Floats]] = {
    "support": lambda t: t.both / t.n,
    "confidence": lambda t: t.both / t.first,
    "lift": lambda t: t.both * t.n / (t.first * t.second),
    "antecedent_support": lambda t: t.first / t.n,
    "consequent_support": lambda t: t.second / t.n,
    "leverage": lambda t: t.excess / t.n**2,
    "conviction": lambda t: _ratio(t.first * (t.n - t.second), t.n * (t.first - t.both), np.inf),
    "zhangs_metric": lambda t: _ratio(
        t.excess, np.maximum(t.both * (t.n - t.first), t.first * (t.second - t.both)), 0.0
    ),
    "jaccard": lambda t: t.both / (t.first + t.second - t.both),
    "certainty": lambda t: _ratio(t.excess, t.first * (t.n - t.second), 0.0),
    "kulczynski": lambda t: (t.both / t.first + t.both / t.second) / 2,
    "representativity": lambda t: np.ones(len(t.both)),  # no cell of the data is unknown
    "p_value": lambda t: t.p_values.copy(),
}
