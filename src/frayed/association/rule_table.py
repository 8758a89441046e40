"""What `frayed.rules` returns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
lazy import pandas as pd

from frayed.association.corrections import CORRECTIONS, RuleFamily, RuleSpace
from frayed.association.measures import MEASURES, Contingency
from frayed.core.arrays import Array, Ints
from frayed.core.errors import check_choice
from frayed.core.labels import decode
from frayed.core.options import several
from frayed.core.parallel import thread_limit
from frayed.core.rows import Rows
from frayed.tables.result import Result

COUNTS: tuple[str, ...] = ("count", "antecedent_count", "consequent_count")
ALWAYS = ("support", "confidence", "lift")
_MEASURE_NAMES = (*MEASURES, *CORRECTIONS)
_SIDES = ("antecedent", "consequent")
_MLXTEND_MEASURES = (
    *(*ALWAYS, "representativity", "leverage", "conviction"),
    *("zhangs_metric", "jaccard", "certainty", "kulczynski"),
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Rules(Result):
    """`antecedent`, `consequent`, `count`, `support`, `confidence`, `lift`, and measures on demand.

    >>> import frayed
    >>> found = frayed.rules([["a", "b"], ["a", "b"], ["a"], ["z"]], min_count=2)
    >>> found.sort("confidence")[0][:6]
    (['b'], ['a'], 2, 0.5, 1.0, 1.3333333333333333)
    >>> found.with_measures("p_value")["p_value"].round(3).to_list()
    [0.5, 0.5]
    """

    _antecedents: Rows
    _consequents: Rows
    _family: RuleFamily
    _places: Ints | None = None  # in the family, once the rules are sorted or sliced

    _noun = "rule"
    _hidden = COUNTS[1:]
    _derived = _MEASURE_NAMES

    @staticmethod
    def of(
        sides: tuple[Rows, Rows], columns: dict[str, Array], space: RuleSpace, **about: Any
    ) -> Rules:
        family = RuleFamily(space, _contingency(columns, about["n_rows"]), sides)
        return Rules(
            _antecedents=sides[0], _consequents=sides[1], _columns=columns, _family=family, **about
        )

    def coded(self) -> tuple[Rows, Rows]:
        """Both sides as the engine takes them: places in `labels`."""
        return self._antecedents, self._consequents

    def with_measures(self, *names: str) -> Self:
        """The rules with more columns; with all measures if none is named."""
        added = {name: self.column(name) for name in measure_names(names or "all")}
        return replace(self, _columns={**self._columns, **added})

    def containing(self, *items: Any, antecedent: Any = None, consequent: Any = None) -> Self:
        """The rules that hold all these items on either side, and those named for each side."""
        first, second = self.coded()
        is_kept = self._holding(antecedent, [first]) & self._holding(consequent, [second])
        return self.take(is_kept & self._holding(items, [first, second]))

    def to_mlxtend(self) -> pd.DataFrame:
        """The frame that mlxtend's `association_rules` gives, with frozensets for the sides."""
        frame = self.with_measures(*_MLXTEND_MEASURES).to_pandas()
        columns = {f"{side}s": frame[side].map(frozenset) for side in _SIDES}
        columns |= {f"{side} support": frame[f"{side}_count"] / self.n_rows for side in _SIDES}
        columns |= {name: frame[name] for name in _MLXTEND_MEASURES}
        return frame[[]].assign(**columns)

    def column(self, name: str, default: float | None = None) -> Array:
        if name in self._columns or name not in _MEASURE_NAMES:
            return super().column(name, default)
        with thread_limit(self._threads):
            if name in CORRECTIONS:
                values = self._family.corrections[name]
                return values.copy() if self._places is None else values[self._places]
            has_all = self._places is None  # then Fisher's test serves the corrections too
            table = self._family.table if has_all else _contingency(self._columns, self.n_rows)
            return MEASURES[name](table)

    def to_arrow(self) -> pa.Table:
        with thread_limit(self._threads):
            sides = [decode(side, self.labels) for side in self.coded()]
        columns = {"antecedent": sides[0], "consequent": sides[1], "count": self._columns["count"]}
        return pa.table(
            columns | {name: self.column(name) for name in ALWAYS} | dict(self._columns)
        )

    def _itemsets(self) -> list[Rows]:
        return list(self.coded())

    def _select(self, chosen: Ints | slice) -> Self:
        if self._places is not None:
            places = self._places[chosen]
        else:
            places = np.arange(chosen.start, chosen.stop) if isinstance(chosen, slice) else chosen
        return replace(
            self,
            _places=places,
            _antecedents=self._antecedents.take(chosen),
            _consequents=self._consequents.take(chosen),
            _columns={name: values[chosen] for name, values in self._columns.items()},
        )


def _contingency(columns: Mapping[str, Array], n_rows: int) -> Contingency:
    both, first, second = (columns[count] for count in COUNTS)
    return Contingency(both, first, second, n_rows)


def measure_names(wanted: str | Iterable[str] | None) -> list[str]:
    names = several(wanted)
    for name in names:
        check_choice("measures", name, [*_MEASURE_NAMES, "all"])
    return [name for name in (_MEASURE_NAMES if "all" in names else names) if name not in ALWAYS]
