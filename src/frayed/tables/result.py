"""What patterns and rules share: they remember how they were made, and can be saved."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import Any, ClassVar, Self

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Array
from frayed.core.errors import InputError, counted
from frayed.core.options import FilePath, several
from frayed.core.parallel import THREAD_LIMIT
from frayed.layouts.bins import Bins
from frayed.tables import display
from frayed.tables.itemset_table import ITEMSET_COLUMNS, ItemsetTable
lazy from frayed.report.page import write_report

_OTHER_COLUMNS = (*ITEMSET_COLUMNS, "group", "presence")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(ItemsetTable):
    _noun: ClassVar[str]
    _derived: ClassVar[tuple[str, ...]]  # the numeric columns that are worked out on demand
    _columns: Mapping[str, Array]
    labels: pa.Array
    n_rows: int  # of the data that were mined
    miner: str
    _parameters: Mapping[str, Any] = field(default_factory=dict)
    hint: str = ""  # what to try, if nothing was found
    bins: Mapping[str, Bins] = field(default_factory=dict)  # of a table that was mined
    made_from: str = ""  # the title of the patterns that the miner was given
    _threads: int | None = field(default_factory=THREAD_LIMIT.get)  # for the work left till later

    @property
    def parameters(self) -> Mapping[str, Any]:
        return MappingProxyType(self._parameters)

    @property
    def options(self) -> dict[str, Any]:
        """The parameters that would make this result again, without those derived from them."""
        shares = {name for name in self._parameters if name.endswith("support")}
        derived = {"n_tests", *(name.replace("support", "count") for name in shares)}
        return {name: value for name, value in self._parameters.items() if name not in derived}

    @property
    def call(self) -> str:
        """The Python that makes this result, before any sorting or slicing."""
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        if self.made_from:
            return f"# patterns: {self.made_from}\nfrayed.{self.miner}(patterns, data{options})"
        return f"frayed.{self.miner}(data{options})" if self._parameters else self.miner

    def __len__(self) -> int:
        return len(self._columns["count"])

    @property
    def title(self) -> str:
        title = counted(len(self), self._noun) + f" from {self.miner}" * (self.miner != "rules")
        if self.n_rows:
            title += f" in {counted(self.n_rows, 'row')}"
        return f"{title}: {self.hint}" if self.hint else title

    def column(self, name: str, default: float | None = None) -> Array:
        """A copy of one numeric column. `default` stands in where the miner gives none."""
        if name not in self._columns and default is not None:
            return np.full(len(self), default)
        if name not in self._columns:
            known = ", ".join(dict.fromkeys([*self._columns, *self._derived]))
            raise InputError(f"{name!r} is not a numeric column; those are {known}")
        return self._columns[name].copy()

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, str) and index not in _OTHER_COLUMNS:
            return display.to_polars(pa.table({index: self.column(index)}))[index]
        return super().__getitem__(index)

    def sort(
        self,
        column: str | Sequence[str],
        *more: str,
        descending: bool | Sequence[bool] | None = None,
    ) -> Self:
        """In the order of one or more numeric columns: highest first, but p-values lowest first."""
        names = [*several(column), *more]
        falling = several(descending) or [not name.startswith("p_") for name in names]
        if not names or len(falling) not in (1, len(names)):
            raise InputError("name a column to sort by, and give `descending` once or for each")
        signs = np.broadcast_to(np.where(falling, -1, 1), len(names))
        keys = [sign * self.column(name) for sign, name in zip(signs, names, strict=True)]
        return self.take(np.lexsort(keys[::-1]))

    def report(self, path: FilePath, data: Any = None, *, command: str | None = None) -> None:
        """Writes one web page that works offline. With the data it also has their pictures."""
        write_report(self, path, data, command)

    def save(self, path: FilePath) -> None:
        """Writes a Parquet file from which `frayed.load` restores everything."""
        if Path(path).suffix.lower() != ".parquet":
            raise InputError(f"end {path} in .parquet, or call export for another format")
        self.export(path)


def plain_parameters(**parameters: Any) -> dict[str, Any]:
    """The options that were given, as the values that saving and loading give back."""

    def plain(value: Any) -> Any:
        if hasattr(value, "tolist"):
            return value.tolist()
        return float(value) if hasattr(value, "denominator") else str(value)

    given = {name: value for name, value in parameters.items() if value is not None}
    return json.loads(json.dumps(given, default=plain))
