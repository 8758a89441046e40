"""Corrects rules' p-values for every rule that the search could have found.

Rules with more items are far more numerous, so each length is a layer with its own share of the
error rate, as in Webb's layered critical values.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from frayed.association.measures import Contingency
from frayed.core.arrays import Floats
from frayed.core.rows import Rows

CORRECTIONS = ("p_holm", "p_bh")


class RuleSpace(NamedTuple):
    """The rules that some items could form."""

    n_items: int
    max_length: int
    max_consequent: int

    def log_weight(self, length: int) -> float:
        """Of one rule. Layers share the error rate as 1/2, 1/6, 1/12, ..., scaled to sum to 1."""
        sides = range(1, min(self.max_consequent, length - 1) + 1)
        n_rules = math.comb(self.n_items, length) * sum(math.comb(length, side) for side in sides)
        longest = min(self.max_length, self.n_items)
        return -math.log(length * (length - 1) * n_rules) - math.log(1 - 1 / longest)


def corrected(p_values: Floats, log_weights: Floats) -> dict[str, Floats]:
    """Weighted Holm and Benjamini-Hochberg values. The tests left out count as having p = 1."""
    with np.errstate(divide="ignore", over="ignore"):
        scaled = np.exp(np.log(p_values) - log_weights)
    order = np.argsort(scaled, kind="stable")
    rising, weights = scaled[order], np.exp(log_weights[order])
    untested = np.maximum(1 - np.cumsum(weights) + weights, weights)
    holm, bh = np.empty((2, len(order)))
    holm[order] = np.maximum.accumulate(rising * untested)
    bh[order] = np.minimum.accumulate((rising / np.arange(1, len(order) + 1))[::-1])[::-1]
    return {"p_holm": np.clip(holm, p_values, 1), "p_bh": np.clip(bh, p_values, 1)}


@dataclass(eq=False)
class RuleFamily:
    """All the rules of one result. Its slices share it, and so keep their corrected values."""

    space: RuleSpace
    table: Contingency
    sides: tuple[Rows, Rows]

    @cached_property
    def corrections(self) -> dict[str, Floats]:
        lengths, layer = np.unique(sum(side.lengths for side in self.sides), return_inverse=True)
        log_weights = np.array([self.space.log_weight(length) for length in lengths.tolist()])
        return corrected(self.table.p_values, log_weights[layer])
