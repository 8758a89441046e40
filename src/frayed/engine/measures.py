"""The measures of a rule, from its three counts and the number of rows."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from frayed.parallel import Job
from frayed.rows import Array


class Contingency:
    """`n_tests` is the number of rules that were looked at, these among them."""

    def __init__(self, both: Array, first: Array, second: Array, n_rows: int, n_tests: int) -> None:
        self.both, self.first, self.second = both, first, second
        self.n, self.n_tests = n_rows, n_tests

    @cached_property
    def excess(self) -> Array:
        """The leverage times the square of `n`, which is a whole number."""
        return self.both * self.n - self.first * self.second

    @cached_property
    def p_values(self) -> Array:
        from frayed.kernels.rules import fisher_tails

        both, first, second = np.array([self.both, self.first, self.second])
        tails = np.empty(len(self.both))
        with Job("testing") as job:
            job.ranges(
                lambda start, end: fisher_tails(
                    self.n, both[start:end], first[start:end], second[start:end], tails[start:end]
                ),
                len(tails), 1 << 14,
            )  # fmt: skip
        return tails

    def adjusted(self, is_holm: bool) -> Array:
        """Holm's or Benjamini and Hochberg's values. The rules left out count as having p = 1."""
        order = np.argsort(self.p_values, kind="stable")
        rising, before = self.p_values[order], np.arange(len(order))
        values = np.empty(len(order))
        if is_holm:
            values[order] = np.maximum.accumulate(rising * (self.n_tests - before))
        else:
            values[order] = np.minimum.accumulate((rising * self.n_tests / (before + 1))[::-1])[
                ::-1
            ]
        return np.minimum(values, 1)


def _ratio(top: Array, bottom: Array, by_zero: float) -> Array:
    return np.divide(top, bottom, out=np.full(len(top), by_zero), where=bottom != 0)


MEASURES: dict[str, Callable[[Contingency], Array]] = {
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
    "p_value": lambda t: t.p_values,
    "p_holm": lambda t: t.adjusted(is_holm=True),
    "p_bh": lambda t: t.adjusted(is_holm=False),
}
