"""The table that every way of recommending gives, and the checks that they share."""

from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Mask
from frayed.core.errors import InputError
from frayed.core.labels import decode, from_python, named_labels, recode
from frayed.core.options import whole_number
from frayed.core.rows import Rows
from frayed.recommending.candidates import Ranking
from frayed.tables.transactions import Transactions

MAX_RECOMMENDATIONS = 200_000_000


def lines_per_basket(k: int, tx: Transactions, labels: pa.Array) -> int:
    k = max(1, min(whole_number("k", k), len(labels)))
    if k * len(tx) > MAX_RECOMMENDATIONS:
        raise InputError(
            f"that may give over {MAX_RECOMMENDATIONS:,} lines; lower `k`, or split the baskets"
        )
    return k


def allowed_items(exclude: Any, labels: pa.Array) -> Mask:
    """A saved result knows only its own items, so an unknown one is no error here."""
    is_allowed = np.ones(len(labels), bool)
    if named := named_labels(exclude):
        codes = recode(from_python(named), labels)
        is_allowed[codes[codes >= 0]] = False
    return is_allowed


def as_lines(found: Ranking, because: Rows, tx: Transactions, labels: pa.Array) -> pa.Table:
    return pa.table(
        {
            "row_id": tx.row_ids.take(found.rows),
            "rank": found.ranks,
            "item": labels.take(found.items),
            "score": found.scores,
            "because": decode(because, labels),
        }
    )
