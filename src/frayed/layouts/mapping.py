"""Gives items new labels, such as their categories."""

from collections.abc import Callable, Mapping
from typing import Any

import pyarrow as pa

from frayed.core import labels
from frayed.core.errors import InputError
from frayed.layouts.coded import Coded, summed

ItemMap = Mapping[Any, Any] | Callable[[Any], Any]


def mapped(coded: Coded, mapping: ItemMap) -> Coded:
    """Items that get the same label merge, and their values add up."""
    codes, names = labels.encode(_new_labels(coded.labels, mapping))
    rows, values = coded.rows.rename(codes), coded.values
    if values is not None:
        values = summed(rows, coded.rows.row_of_entry, codes[coded.rows.items], values)
    return coded._replace(rows=rows, labels=names, values=values, attributes=None)


def _new_labels(old: pa.Array, mapping: Any) -> pa.Array:
    new = old.to_pylist()
    if hasattr(mapping, "items"):
        pairs = list(mapping.items())
        places = labels.recode(old, labels.from_python([key for key, _ in pairs])).tolist()
        new = [own if at < 0 else pairs[at][1] for own, at in zip(new, places, strict=True)]
    elif callable(mapping):
        new = list(map(mapping, new))
    else:
        raise InputError(
            f"`map_items` takes a dict, a function or the path of a file; got {mapping!r:.60}"
        )
    return labels.from_python(new)
