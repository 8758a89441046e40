"""The limits that a user sets on one side of a rule."""

from typing import Any

import numpy as np

from frayed.core.arrays import Mask
from frayed.core.errors import InputError
from frayed.core.labels import codes_of
from frayed.core.rows import Rows
from frayed.tables.transactions import Transactions


class Side:
    """What one side of a rule must contain, and what it may."""

    def __init__(self, name: str, tx: Transactions, contains: Any, only: Any) -> None:
        self.required = codes_of(f"{name}_contains", contains, tx.labels)
        allowed = codes_of(f"{name}_only", only, tx.labels)
        self.is_allowed = np.full(tx.n_items, only is None)
        self.is_allowed[allowed] = True
        if not self.is_allowed[self.required].all():
            raise InputError(f"`{name}_only` must allow the items of `{name}_contains`")
        self.parameters: dict[str, Any] = {
            f"{name}_contains": tx.labels.take(self.required).to_pylist() or None,
            f"{name}_only": None if only is None else tx.labels.take(allowed).to_pylist(),
        }

    def admits(self, rows: Rows) -> Mask:
        is_admitted = np.ones(rows.n_rows, bool)
        if len(self.required):
            is_admitted &= rows.holding(self.required)
        if not self.is_allowed.all():
            is_admitted &= rows.sums(~self.is_allowed[rows.items]) == 0
        return is_admitted
