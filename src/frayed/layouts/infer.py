"""The one place that infers a layout from named columns, those of files and frames alike."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core import labels
from frayed.layouts import names, numbers
from frayed.layouts.flags import are_flags
from frayed.layouts.frame import Frame
from frayed.layouts.list_cells import holds_lists, holds_mark

ENOUGH_ROWS = 20  # to judge a column by its values alone
Options = Mapping[str, Any]


def infer(frame: Frame, given: Options) -> dict[str, Any] | None:
    """The options that complete the given ones, or None if the whole columns leave a doubt."""
    free = frame.without(given.get("id_column"), given.get("ignore"), given.get("carry"))
    for layout, find in (("onehot", _onehot), ("long", _long), ("baskets", _baskets)):
        if layout in given["layouts"] and (found := find(free, given)) is not None:
            return {"layout": layout} | {k: v for k, v in found.items() if k not in given}
    return None


def _onehot(frame: Frame, given: Options) -> Options | None:
    ids = None if "id_column" in given else find_id(frame, or_first=True)
    cells = frame.without(ids).columns
    is_sure = given["layouts"] == ["onehot"] or (len(cells) > 1 and are_flags(cells))
    return {"id_column": ids} if is_sure else None


def _long(frame: Frame, given: Options) -> Options | None:
    keys = [given["transaction"]] if "transaction" in given else named(frame, names.KEY)
    items = [given["item"]] if "item" in given else named(frame, names.ITEM)
    if len(keys) != 1 or len(items) != 1:
        return None
    if given["layouts"] != ["long"]:
        key, item = (frame.column(frame.place("item", own[0])) for own in (keys, items))
        is_plain = not (pa.types.is_nested(key.type) or holds_lists(item))
        # Returns would count as sales, and lines with no key would be lost.
        if not is_plain or named(frame, names.QUANTITY) or n_blank(key) or is_unique(key):
            return None
    return {"transaction": keys[0], "item": items[0]}


def _baskets(frame: Frame, given: Options) -> Options | None:
    mark = given.get("item_separator")
    columns = list(zip(frame.names, frame.columns, strict=True))
    lists = [name for name, c in columns if (holds_mark(c, mark) if mark else holds_lists(c))]
    if "item" in given:
        item = frame.names[frame.place("item", given["item"])]
        is_sure = item in lists or given["layouts"] == ["baskets"]
    elif lists or mark:
        lists = [name for name in lists if names.fits(names.ITEM, name)] or lists
        item, is_sure = next(iter(lists or frame.names), None), len(lists or frame.names) == 1
    else:
        slots = names.stem(frame.without(find_id(frame)).names)
        item, is_sure = None, given["layouts"] == ["baskets"] or names.fits(names.ITEM, slots)
    if not is_sure:
        return None
    return {"item": item, "id_column": find_id(frame.without(item), or_first=item is not None)}


def find_id(frame: Frame, *, or_first: bool = False) -> Any:
    """The column that its name and cells show to hold ids, or a first one that never repeats."""
    for place, name in enumerate(frame.names):
        is_named = names.fits(names.ID, name)
        if not (is_named or (or_first and place == 0)):
            continue
        if pa.types.is_nested((column := frame.column(place)).type):
            if is_named:
                return name
        elif are_flags([column]):
            if names.fits(f"{names.SURELY_ID}|", name) and is_unique(column):
                return name
        elif names.fits(names.SURELY_ID, name):
            return name
        elif is_unique(column):
            found = numbers.parse(labels.plain_array(column[:1000]))
            is_whole = frame.n_rows >= ENOUGH_ROWS and np.all(found.values % 1 == 0)
            if is_named or is_whole or (found.invalid is not None and frame.n_rows > 2):
                return name
    return None


def without_ids(table: Frame) -> tuple[Frame, list[Any]]:
    """A table less its ids: columns that never repeat and are named as ids, or count the rows."""
    found = []
    for place, name in enumerate(table.names if len(table.names) > 1 else ()):
        if names.fits(names.ID, name) or re.search(r"[a-z]I[dD]$|[\W_](?i:id)$", str(name)):
            found += [name] * (table.n_rows > 2 and is_unique(table.column(place)))
        elif place == 0 and table.n_rows >= ENOUGH_ROWS:
            counter = numbers.parse(labels.distinct_values(table.column(0))[1]).values
            found += [name] * any(
                np.array_equal(counter, np.arange(table.n_rows) + n) for n in (0, 1)
            )
    return table.without(found[0] if found and table.row_ids is None else None, found), found


def named(frame: Frame, pattern: str) -> list[Any]:
    """The columns with such a name, but for the blank ones."""
    fitting = ((x, frame.column(p)) for p, x in enumerate(frame.names) if names.fits(pattern, x))
    return [name for name, own in fitting if any(n_blank(c) < len(c) for c in (own[:1000], own))]


def n_blank(column: Any) -> int:
    return int(labels.is_missing(labels.trimmed(column)).sum())


def is_unique(column: Any) -> bool:
    return labels.are_distinct(column[:1000]) and labels.are_distinct(column)
