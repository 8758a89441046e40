"""Tells which of a table's values are categories, numbers or missing.

Columns of one type are judged together, since a call to Arrow for each would take seconds in a
wide table.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Floats, Ints, Mask
from frayed.core.errors import InputError
from frayed.core.rows import offsets_of, spread
from frayed.layouts import numbers

_MANY = 20  # distinct values


class Meanings(NamedTuple):
    """Of the distinct values of each column in turn."""

    texts: pa.Array  # null where missing, or in a numeric column
    amounts: Floats  # in numeric columns; NaN where missing
    is_numeric: Mask  # for each column


class _Columns(NamedTuple):
    names: list[Any]
    sizes: Ints
    of_value: Ints

    def tally(self, is_counted: Mask | pa.Array) -> Ints:
        return np.bincount(self.of_value[np.asarray(is_counted)], minlength=len(self.names))

    def only(self, is_chosen: Mask, texts: pa.Array) -> pa.Array:
        """With nulls in the other columns."""
        return pc.if_else(is_chosen[self.of_value], texts, None)


def meanings_of(
    names: Sequence[Any],
    distinct: Sequence[pa.Array],
    missing: Collection[str],
    categories: Collection[str] | None,
) -> Meanings:
    marks = labels.as_text(pa.array(map(str, missing), pa.string()))
    sizes, of_type = np.array(list(map(len, distinct))), defaultdict(list)
    for place, values in enumerate(distinct):
        of_type[values.type].append(place)
    parts = []
    for own in of_type.values():
        of_value = np.repeat(np.arange(len(own)), sizes[own])
        columns = _Columns([names[place] for place in own], sizes[own], of_value)
        values = pa.concat_arrays([distinct[place] for place in own])
        parts.append(_of_one_type(columns, values, marks, categories))
    texts, amounts, is_numeric = zip(*parts, strict=True)
    placed = np.concatenate(list(of_type.values()))
    back = np.argsort(placed)  # from the order by type to the table's own
    order = spread(offsets_of(sizes[placed])[back], sizes)
    return Meanings(
        pa.concat_arrays(texts).take(order),
        np.concatenate(amounts)[order],
        np.concatenate(is_numeric)[back],
    )


def _of_one_type(
    columns: _Columns, values: pa.Array, marks: pa.Array, categories: Collection[str] | None
) -> Meanings:
    texts = labels.as_text(values) if categories is None else labels.trimmed(labels.as_text(values))
    is_absent = labels.is_missing(values) | labels.is_missing(texts)
    is_absent |= labels.recode(texts, marks) >= 0
    texts = pc.if_else(is_absent, None, texts)
    if categories is None and numbers.is_numeric(values.type):
        amounts = np.where(is_absent, np.nan, numbers.parse(values).values)
        is_numeric = np.ones(len(columns.names), bool)
    elif categories is None:
        # A mark or an odd cell among numbers makes a frame's whole column text.
        is_long = (columns.sizes > _MANY) & labels.is_text(values.type)
        no_money = np.zeros_like(is_long)
        found = numbers.parse_columns(columns.only(is_long, texts), columns.of_value, no_money)
        has_marks = columns.tally(is_absent) > columns.tally(values.is_null())
        amounts, is_numeric = _spelled(
            columns, texts, is_long & (has_marks | (found.n_invalid > 0))
        )
    else:
        named = set(categories)
        is_open = np.array([name not in named for name in columns.names])
        amounts, is_numeric = _spelled(columns, texts, is_open)
    return Meanings(columns.only(~is_numeric, texts), amounts, is_numeric)


def _spelled(columns: _Columns, texts: pa.Array, may_be: Mask) -> tuple[Floats, Mask]:
    """The numbers that texts spell, and the columns that hold only those. 007 is a code."""
    texts, is_long = columns.only(may_be, texts), columns.sizes > _MANY
    found = numbers.parse_columns(texts, columns.of_value, takes_money=is_long)
    n_codes = columns.tally(pc.match_substring_regex(texts, r"^0\d").fill_null(False))
    is_numeric = may_be & (found.n_invalid == 0) & (n_codes == 0)
    has_odd_cells = is_long & (found.n_invalid > 0) & (found.n_invalid <= columns.sizes // 10)
    if (is_refused := has_odd_cells | (is_numeric & found.is_ambiguous)).any():
        place = int(is_refused.argmax())
        _refuse(columns.names[place], texts.filter(columns.of_value == place))
    return found.values, is_numeric


def _refuse(name: object, texts: pa.Array) -> None:
    numbers.parse(texts, money=True).checked(
        name,
        "a number like the rest",
        "mend such cells, list them in `missing`, or name the column in `ignore`",
    )
    example = texts.filter(pc.match_substring(texts, ","))[0].as_py()
    raise InputError(
        f"in column {name!r}, the comma of {example} may mark thousands or decimals; "
        "save the numbers with a decimal point and no grouping"
    )
