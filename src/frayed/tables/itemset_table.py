"""A table whose lines hold sets of items: data, patterns or rules."""

from abc import abstractmethod
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.labels import from_python, recode
from frayed.core.rows import Rows
from frayed.tables.table import Table


class ItemsetTable(Table):
    labels: pa.Array

    @abstractmethod
    def _itemsets(self) -> list[Rows]:
        """Each column of itemsets."""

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
