"""The item-to-item model: which one item does a basket lack?

Item `j` has the activation `bias[j] + length ** -DAMPING * sum(weight[i, j] for i in basket)`.
Its probability is its `strength` over that of all the items that the basket lacks.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from frayed.core.arrays import Floats, Ints
from frayed.core.compiler import inlined
from frayed.core.rows import Rows
from frayed.tables.matcher import Forecast

DAMPING = 0.25  # the items of a long basket partly repeat each other's evidence


@inlined
def strength(activation: Any) -> Any:
    """`exp(2 * asinh(activation))`. It grows as a square, so many weak hints do not multiply.

    Kernels give it a number, and Python an array.
    """
    root = activation + np.sqrt(activation * activation + 1)
    return root * root


@dataclass(frozen=True, eq=False)
class ItemModel:
    neighbours: Rows  # of each item: those to which it has a weight
    weights: Floats  # per entry of `neighbours`
    biases: Floats

    @cached_property
    def by_bias(self) -> Ints:
        return np.argsort(-self.biases, kind="stable")

    @cached_property
    def resting(self) -> Floats:
        """The strength of each item before a basket moves it."""
        return strength(self.biases)

    @cached_property
    def _own_columns(self) -> Ints:
        return np.arange(len(self.biases))

    def forecast(self, baskets: Rows) -> Forecast:
        """The activations. Each item of a basket is a source."""
        lengths = baskets.lengths
        shares = np.repeat(np.maximum(lengths, 1) ** -DAMPING, lengths)
        scales, items = np.ones(baskets.n_rows), self._own_columns
        return Forecast(
            baskets, shares, self.neighbours, self.weights, scales, self.biases, items, items
        )
