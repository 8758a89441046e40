"""The items that a model knows: the data's own, and a value for "missing" in each table column."""

from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Integers, Ints, Mask
from frayed.core.rows import Rows


class ItemSpace(NamedTuple):
    codes: Ints  # the label of each item but the missing values, which come last
    columns: Ints  # of each item. Those with several values come first

    @staticmethod
    def of(is_used: Mask, table_columns: Integers | None) -> ItemSpace:
        """A column with one value is a free item, as in a basket."""
        codes = np.flatnonzero(is_used)
        columns = np.arange(len(codes)) if table_columns is None else table_columns[codes]
        has_rivals = np.bincount(columns)[columns] > 1
        columns = np.unique(columns.astype(np.int64) - has_rivals * 2**31, return_inverse=True)[1]
        return ItemSpace(codes, np.append(columns, np.unique(columns[has_rivals])))

    @property
    def n_items(self) -> int:
        return len(self.columns)

    @property
    def is_free(self) -> Mask:
        return np.bincount(self.columns)[self.columns] == 1

    def known(self, rows: Rows, places: Integers, n_labels: int) -> Rows:
        """`places` are the codes that the model's labels have in `rows`. Other items go."""
        own = np.full(n_labels, -1)
        own[places[self.codes]] = np.arange(len(self.codes))
        return rows.rename(own)

    def completed(self, rows: Rows) -> Rows:
        """Known rows, with the missing value of each column that they have no value for."""
        if (n_missing := self.n_items - len(self.codes)) == 0:
            return rows
        is_lacking = np.ones((rows.n_rows, n_missing + 1), bool)
        is_lacking[rows.row_of_entry, np.minimum(self.columns[rows.items], n_missing)] = False
        row, column = np.nonzero(is_lacking[:, :-1])
        if len(row) == 0:
            return rows
        items = np.concatenate([rows.items.astype(np.int64), len(self.codes) + column])
        return Rows.from_pairs(np.append(rows.row_of_entry, row), items, rows.n_rows)
