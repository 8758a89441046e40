"""What `frayed.rules` returns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import pyarrow as pa

from frayed.convert.baskets import from_lists
from frayed.convert.frames import several
from frayed.engine.measures import MEASURES, Contingency
from frayed.errors import check_choice
from frayed.labels import spell
from frayed.model.result import Result
from frayed.model.spmf import Piece
from frayed.rows import Array, Rows

COUNTS = ("count", "antecedent_count", "consequent_count")
_ALWAYS = ("support", "confidence", "lift")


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

    _noun = "rule"
    _hidden = COUNTS[1:]
    _derived = tuple(MEASURES)

    @staticmethod
    def from_saved(table: pa.Table, **about: Any) -> "Rules":
        sides = pa.chunked_array(
            table["antecedent"].chunks + table["consequent"].chunks, table["antecedent"].type
        )
        rows, labels, *_ = from_lists(sides)
        names = [name for name in table.column_names[2:] if name not in _ALWAYS]
        return Rules(
            _antecedents=rows.between(0, len(table)),
            _consequents=rows.between(len(table), 2 * len(table)),
            _columns={name: table[name].to_numpy() for name in names},
            labels=labels,
            **about,
        )

    def coded(self) -> tuple[Rows, Rows]:
        """Both sides as the engine takes them: places in `labels`."""
        return self._antecedents, self._consequents

    def with_measures(self, *names: str) -> Self:
        """The rules with more columns; with all measures if none is named."""
        table = self._contingency()  # one for all, so that Fisher's test runs once
        wanted = (name for name in measure_names(names or "all") if name not in self._columns)
        added = {name: MEASURES[name](table) for name in wanted}
        return replace(self, _columns={**self._columns, **added})

    def column(self, name: str, default: float | None = None) -> Array:
        if name in self._columns or name not in MEASURES:
            return super().column(name, default)
        return MEASURES[name](self._contingency())

    def _contingency(self) -> Contingency:
        both, first, second = (self._columns[count] for count in COUNTS)
        return Contingency(both, first, second, self.n_rows, self._parameters["n_tests"])

    def to_arrow(self) -> pa.Table:
        columns = {
            "antecedent": spell(self._antecedents, self.labels),
            "consequent": spell(self._consequents, self.labels),
            "count": self._columns["count"],
        }
        return pa.table(
            {**columns, **{name: self.column(name) for name in _ALWAYS}, **self._columns}
        )

    def _spmf_line(self) -> list[Piece]:
        measures: list[Piece] = [
            " #SUP: ",
            self._columns["count"],
            " #CONF: ",
            self.column("confidence"),
        ]
        return [self._antecedents, " ==> ", self._consequents, *measures]

    def _select(self, chosen: Array | slice) -> Self:
        return replace(
            self,
            _antecedents=self._antecedents.take(chosen),
            _consequents=self._consequents.take(chosen),
            _columns={name: values[chosen] for name, values in self._columns.items()},
        )


def measure_names(wanted: str | Iterable[str] | None) -> list[str]:
    names = several(wanted)
    for name in names:
        check_choice("measures", name, [*MEASURES, "all"])
    return [name for name in (MEASURES if "all" in names else names) if name not in _ALWAYS]
