"""Words the options that would read some columns, when their layout is in doubt."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.errors import InputError
from frayed.core.options import several
from frayed.layouts import names, numbers
from frayed.layouts.frame import Frame
from frayed.layouts.infer import Options, find_id, n_blank, named
from frayed.layouts.list_cells import holds_lists, joined_by

_MOST_COLUMNS = 200
_OTHERWISE = "otherwise set `layout` to baskets or onehot"


def spelled(options: Options) -> str:
    """As messages name options; the command line turns these words into flags."""
    pairs = ((name, value) for name in options for value in several(options[name]))
    return " ".join(f'`{k}` "{v}"' if isinstance(v, str) else f"`{k}` {v}" for k, v in pairs)


def check_not_result(header: list[Any]) -> None:
    if header[:3] in (["items", "count", "support"], ["antecedent", "consequent", "count"]):
        raise InputError(
            "it is an exported result, not data; to use one again, save it as .parquet"
        )


def advice(frame: Frame, given: Options, *, has_header: bool = True) -> str:
    frame = frame._replace(names=frame.names[:_MOST_COLUMNS], columns=frame.columns[:_MOST_COLUMNS])
    header = {} if has_header else {"header": False}
    lists = [name for name, own in zip(frame.names, frame.columns, strict=True) if holds_lists(own)]
    long = _long(frame, given)
    if "transaction" not in given and len(lists) > 1:
        return f"several columns hold lists; choose one, as {spelled({'item': lists[0]} | header)}"
    if "transaction" not in given and (slots := _slots(frame)):
        return f"for an item in each of the last columns set {spelled(slots)}; {_OTHERWISE}"
    cures = [f"for a line per order and item set {spelled(long | header)}"]
    if "time" in long:
        cures = [f"for a visitor's events in sessions set {spelled(long | header)}"]
    if joined := "transaction" not in given and joined_column(frame):
        cell = {"item": joined[0] if has_header else frame.names.index(joined[0])}
        cell["item_separator"] = joined[1]
        cure = f"for a list of items in a cell set {spelled(cell | header)}"
        cures = [cure] if any(x in ("COLUMN", joined[0]) for x in long.values()) else [*cures, cure]
    if len(cures) == 1 and long["transaction"] == long["item"] == "COLUMN" and not joined:
        return f"for a table set {spelled({'layout': 'table'} | header)}; {cures[0]}; {_OTHERWISE}"
    return "; ".join([*cures, f"{_OTHERWISE}, or to table"])


def unused_returns(frame: Frame) -> str:
    """A note if a column of quantities has negative ones, for long data that do not name it."""
    for name in named(frame, names.QUANTITY):
        if np.any(numbers.parse(frame.column(frame.names.index(name))).values < 0):
            return f"returns count as sales, as {name} is not named as the quantity"
    return ""


def joined_column(frame: Frame) -> tuple[Any, str] | None:
    """A column whose texts are whole baskets, such as "tea,jam", and what parts their items."""
    marks = ((name, joined_by(own)) for name, own in zip(frame.names, frame.columns, strict=True))
    found = [(name, mark) for name, mark in marks if mark]
    return max(found, key=lambda pair: names.fits(names.ITEM, pair[0]), default=None)


def _long(frame: Frame, given: Options) -> dict[str, Any]:
    keys, times = named(frame, names.KEY), named(frame, names.TIME)
    visitors = [] if keys else named(frame, names.WHO)
    key = given.get("transaction", next(iter(keys or visitors or _grouped(frame)), "COLUMN"))
    others = [name for name in frame.names if name != key]
    # A name says more than a code.
    items = sorted(named(frame, names.ITEM), key=lambda name: names.fits(".*(id|code|sku)", name))
    item = given.get("item", next(iter(items or others * (len(others) == 1)), "COLUMN"))
    found = {"transaction": key, "item": item}
    if visitors and times and _holds_days(frame.column(frame.names.index(times[0]))):
        found["transaction"] = [key, times[0]]
    elif visitors and times:
        found["time"] = times[0]
    if quantities := named(frame, names.QUANTITY):
        found["quantity"] = quantities[0]
    if key in keys and 10 * n_blank(frame.column(frame.names.index(key))) > frame.n_rows:
        found["fill_down"] = True
    return found


def _holds_days(column: Any) -> bool:
    """Dates with no time of day, which may be spelled in any order."""
    if not labels.is_text(column.type):
        return False
    cells = labels.plain_array(column[:1000])
    return not pc.match_substring_regex(cells, r"^\w+[-./]\w+[-./]\w+$").false_count


def _slots(frame: Frame) -> dict[str, Any] | None:
    """For columns such as Order, Date, Item 1, Item 2: the options that leave only the items."""
    stems = (names.stem(frame.names[start:]) for start in range(min(20, len(frame.names))))
    start = next((n for n, stem in enumerate(stems) if names.fits(names.ITEM, stem)), 0)
    ids = find_id(frame._replace(names=frame.names[:start]))
    others = [name for name in frame.names[:start] if name != ids]
    return {"layout": "baskets", "id_column": ids, "ignore": others} if others else None


def _grouped(frame: Frame) -> list[Any]:
    """The full columns whose equal cells stand together, as an order's id does."""
    found = []
    for place, name in enumerate(frame.names):
        column = frame.column(place)[:2000]
        if not pa.types.is_nested(column.type) and not n_blank(column):
            places, distinct = labels.distinct_values(column)
            if 1 < len(distinct) < len(column) and np.all(np.diff(places) >= 0):
                found.append(name)
    return found
