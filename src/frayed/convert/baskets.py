"""Baskets: each row lists its items."""

import itertools
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed import labels
from frayed.convert.coded import Coded
from frayed.errors import InputError
from frayed.rows import Array, Rows

_PLAIN = (list, tuple, set, frozenset)


def from_values(lengths: Array, values: pa.Array | pa.ChunkedArray, *, trim: bool = False) -> Coded:
    codes, names = labels.encode(values, trim=trim)
    row = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    return Coded(Rows.from_pairs(row, codes, len(lengths)), names)


def is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def from_lists(lists: pa.Array | pa.ChunkedArray, *, trim: bool = False) -> Coded:
    """From an Arrow list column. A null basket is an empty row."""
    if not is_list(lists.type):
        raise InputError(
            f"each basket must be a list of items, not a single {lists.type} value; "
            "split text into lists first"
        )
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    return from_values(lengths, pc.list_flatten(lists), trim=trim)


def from_iterable(baskets: Iterable[Any]) -> Coded:
    """From Python collections. The keys of a mapping of baskets become the row ids."""
    if isinstance(baskets, str | bytes) or not isinstance(baskets, Iterable):
        raise InputError(
            f"expected a list of baskets, such as [['milk', 'bread'], ['milk']], "
            f"and got {baskets!r:.60}; for a file, call frayed.read"
        )
    if isinstance(baskets, Mapping):
        coded = from_iterable(baskets.values())
        return coded._replace(row_ids=labels.from_python(list(baskets)))
    listed = list(baskets)
    if not set(map(type, listed)) <= set(_PLAIN):
        listed = list(itertools.starmap(_as_collection, enumerate(listed)))
    lengths = np.fromiter(map(len, listed), np.int64, len(listed))
    return from_values(lengths, labels.from_python(list(itertools.chain.from_iterable(listed))))


def _as_collection(position: int, basket: Any) -> Collection[Any]:
    if isinstance(basket, _PLAIN):
        return basket
    if basket is None or (isinstance(basket, float) and np.isnan(basket)):
        return ()
    if isinstance(basket, np.ndarray) and basket.ndim == 1:
        return basket.tolist()
    if isinstance(basket, str | bytes | Mapping) or not isinstance(basket, Iterable):
        kind = "string" if isinstance(basket, str) else type(basket).__name__
        raise InputError(
            f"basket {position} is the {kind} {basket!r:.60}; "
            "give each basket as a list of items, such as ['milk']"
        )
    return list(basket)
