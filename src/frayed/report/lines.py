"""The lines of any result in one form, which is all that the page needs to know of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from frayed.association.rule_table import Rules
from frayed.core.arrays import Array
from frayed.core.rows import Rows
from frayed.groups.contrast_table import ITEM_SHARES, Contrast
from frayed.tables.patterns import Patterns, check_patterns
from frayed.tables.result import Result

MOST_LINES = 200_000


class Lines(NamedTuple):
    result: Result  # its first `MOST_LINES`
    kind: str  # pattern, pair, rule or difference
    sides: dict[str, Rows]  # the columns of items
    numbers: dict[str, Array]

    @staticmethod
    def of(whole: Result, order: Sequence[str]) -> Lines:
        """`order` names measures to include, though the result works them out only on demand."""
        result = whole.head(MOST_LINES)
        if isinstance(result, Rules):
            kind, sides = (
                "rule",
                dict(zip(("antecedent", "consequent"), result.coded(), strict=True)),
            )
        elif isinstance(result, Contrast):
            kind, sides = "difference", {"items": result._itemsets()[0]}
        else:
            kind = "pair" if result.miner == "pairs" else "pattern"
            sides = {"items": check_patterns(result).shown()}
        names = [*result.head(0).to_arrow().column_names, *order]
        names = [name for name in names if name not in (*sides, "group", *ITEM_SHARES)]
        names += ["length"] * (kind == "pattern")
        return Lines(result, kind, sides, {name: result.column(name) for name in names})

    @property
    def patterns(self) -> Patterns | None:
        """The result, if its lines are patterns that describe rows."""
        return check_patterns(self.result) if self.kind == "pattern" else None

    @property
    def lengths(self) -> Array:
        return np.sum([side.lengths for side in self.sides.values()], axis=0)
