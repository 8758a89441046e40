"""A table whose lines hold sets of items: data, patterns or rules."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Array, Mask
from frayed.core.labels import codes_of, from_python, named_labels, recode
from frayed.core.limits import WORTH_A_KERNEL
from frayed.core.options import several
from frayed.core.rows import Rows
from frayed.tables.python_lists import as_objects
from frayed.tables.table import Table

ITEMSET_COLUMNS: tuple[str, ...] = ("items", "antecedent", "consequent")


class ItemsetTable(Table):
    labels: pa.Array

    @abstractmethod
    def _itemsets(self) -> list[Rows]:
        """Each column of itemsets."""

    def _with_codes(self) -> tuple[pa.Table, dict[str, Array]]:
        n_entries = sum(len(rows.items) for rows in self._itemsets())
        if n_entries < max(len(self.labels), WORTH_A_KERNEL):
            return super()._with_codes()
        codes = pa.array(np.arange(len(self.labels), dtype=np.uint32))
        table = replace(self, labels=codes).to_arrow()  # type: ignore[type-var]
        names = [name for name in table.column_names if name in ITEMSET_COLUMNS]
        # Any later column of such a name is one that the user's rows carry.
        return table, dict.fromkeys(names[: len(self._itemsets())], as_objects(self.labels))

    def containing(self, *items: Any) -> Self:
        """The lines that hold all these items."""
        return self.take(self._holding(items, self._itemsets()))

    def _holding(self, items: Any, sides: list[Rows]) -> Mask:
        """Whether the sides of each line have all the items between them."""
        wanted = [label for item in several(items) for label in named_labels(item)]
        codes = np.unique(codes_of("containing", wanted, self.labels))
        counts = [side.sums(np.isin(side.items, codes)) for side in sides]
        return np.sum(counts, axis=0) == len(codes)

    def __contains__(self, wanted: Any) -> bool:
        """Whether some line holds a label, or has just these items, or is this very line."""
        if hasattr(wanted, "_fields"):
            return any(line == wanted for line in self)
        is_itemset = isinstance(wanted, list | tuple | set | frozenset)
        codes = np.unique(
            recode(from_python(list(wanted) if is_itemset else [wanted]), self.labels)
        )
        return any(
            np.any(rows.holding(codes) & ((rows.lengths == len(codes)) | (not is_itemset)))
            for rows in self._itemsets()
        )
