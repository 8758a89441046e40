"""Takes data in memory as a miner gets them, where their form leaves no doubt."""

from collections.abc import Mapping, Sized
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.errors import InputError, listed
from frayed.layouts import baskets, numbers, onehot
from frayed.layouts.coded import Coded
from frayed.layouts.frame import as_frame, is_arrow, is_frame

_CURE = (
    "say how with Transactions.from_long(data, transaction=, item=), from_onehot(data), "
    "from_table(data) or from_baskets(data)"
)


def from_memory(data: Any) -> Coded:
    if hasattr(data, "tocoo"):
        return onehot.from_matrix(data, None)
    data = onehot.typed_matrix(data)
    if isinstance(data, np.ndarray) and data.ndim == 2 and data.dtype.kind in "biuf":
        if _is_binary(data):
            return onehot.from_matrix(data, None)
        raise InputError(f"a matrix of numbers can be read in several ways; {_CURE}")
    if not is_frame(data):
        coded = baskets.from_any(data)
        if len(coded.labels) <= 2 and isinstance(data, list | tuple | Mapping):
            _check_not_flags(list(data.values()) if isinstance(data, Mapping) else data, coded)
        return coded
    frame = as_frame(data)
    if {"support", "itemsets"} <= set(frame.names) or frame.names[:3] == [
        "items",
        "count",
        "support",
    ]:
        raise InputError(
            "this frame holds mined itemsets, not baskets; frayed mines rules from the data "
            "themselves, as in frayed.rules(data, min_support=...)"
        )
    if baskets.list_columns(frame):
        return baskets.from_frame(frame, None)
    if all(map(_is_binary_column, frame.columns)):
        return onehot.from_columns(frame)
    baskets.check_not_joined(frame)
    names = listed(frame.names)
    raise InputError(f"a frame with the columns {names} can be read in several ways; {_CURE}")


def _check_not_flags(lists: Any, coded: Coded) -> None:
    widths = {len(own) if isinstance(own, Sized) else 0 for own in lists}
    is_binary = len(coded.labels) and set(coded.labels.to_pylist()) <= {0, 1}
    if is_binary and len(widths) == 1 and min(widths) > 2:
        raise InputError(f"equally long lists of 0 and 1 can be read in several ways; {_CURE}")


def _is_binary(values: Any) -> bool:
    return values.dtype == bool or not np.any((values != 0) & (values != 1) & (values == values))


def _is_binary_column(column: Any) -> bool:
    if not is_arrow(column) or pa.types.is_boolean(column.type):
        return True
    is_numeric = numbers.is_numeric(column.type) or pa.types.is_null(column.type)
    return is_numeric and _is_binary(numbers.parse(column).values)
