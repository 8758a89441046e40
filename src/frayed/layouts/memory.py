"""Takes data in memory as a miner gets them, where their form leaves no doubt."""

from collections.abc import Mapping, Sized
from typing import Any

import numpy as np

from frayed.core.errors import InputError, listed
from frayed.layouts import baskets, flags, onehot
from frayed.layouts.coded import Coded
from frayed.layouts.frame import Frame, as_frame, index_of, is_frame, is_from
from frayed.layouts.infer import infer

_RESULT = ["items", "count", "support"]
_CURE = (
    "say how with Transactions.from_long(data, transaction=, item=), from_onehot(data), "
    "from_table(data) or from_baskets(data)"
)


class AmbiguousData(InputError):
    def __init__(self, seen: str, cure: str = _CURE) -> None:
        super().__init__(f"{seen} can be read in several ways; {cure}")
        self.seen, self.cure = seen, cure

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return AmbiguousData, (self.seen, self.cure)


def from_memory(data: Any) -> Coded:
    if hasattr(data, "tocoo"):
        return onehot.from_matrix(data, None)
    data = onehot.typed_matrix(data)
    if isinstance(data, np.ndarray) and data.ndim == 2 and data.dtype.kind in "biuf":
        if flags.is_binary(data):
            return onehot.from_matrix(data, None)
        raise AmbiguousData("a matrix of numbers")
    if is_from(data, "pandas") and is_frame(data) and _is_matrix(data):
        coded = onehot.from_matrix(data.to_numpy(), data.columns.tolist())
        return coded._replace(row_ids=index_of(data))
    if is_frame(data):
        return _from_frame(as_frame(data))
    coded = baskets.from_any(data)
    if 0 < len(coded.labels) <= 2 and isinstance(data, list | tuple | Mapping):
        lists = data.values() if isinstance(data, Mapping) else data
        widths = {len(own) if isinstance(own, Sized) else 0 for own in lists}
        if set(coded.labels.to_pylist()) <= {0, 1} and len(widths) == 1 and min(widths) > 2:
            raise AmbiguousData("equally long lists of 0 and 1")
    return coded


def _is_matrix(frame: Any) -> bool:
    """Whether a pandas frame holds only 0 and 1, in one of NumPy's types."""
    kind, *others = set(frame.dtypes.tolist()) or [None]
    is_plain = not others and isinstance(kind, np.dtype) and kind.kind in "biuf"
    return is_plain and flags.is_binary(frame.to_numpy())


def _from_frame(frame: Frame) -> Coded:
    if {"support", "itemsets"} <= set(frame.names) or frame.names[:3] == _RESULT:
        raise InputError(
            "this frame holds mined itemsets, not baskets; frayed mines rules from the data "
            "themselves, as in frayed.rules(data, min_support=...)"
        )
    # A miner has no way to say that it took a column for ids, so it takes none.
    if flags.are_flags(frame.columns):
        return onehot.from_columns(frame)
    found = infer(frame, {"layouts": ["long", "baskets"], "id_column": False}) or {}
    if baskets.list_columns(frame) or (found.get("layout") == "baskets" and found["item"]):
        return baskets.from_frame(
            frame, found["item"] if found.get("layout") == "baskets" else None
        )
    baskets.check_not_joined(frame)
    raise AmbiguousData(f"a frame with the columns {listed(frame.names)}")
