"""Codes many baskets of plain texts or integers, without a Python loop over their items."""

from typing import Any

import numpy as np

from frayed.core import labels
from frayed.core.arrays import Codes, Ints, Places
from frayed.core.parallel import Job
from frayed.core.rows import Rows, check_size
from frayed.layouts import python_basket_kernels as kernels
from frayed.layouts.coded import Coded
from frayed.layouts.python_basket_kernels import UNFIT, Objects, Slots

_FIRST_VALUES = 1 << 13
_BASKETS_AT_ONCE = 1 << 16  # between two chances to hear Ctrl-C
_ENTRIES_PER_TASK = 1 << 18
_LONG_ROW = 500  # ranking takes a time that grows with the square of a row's length


def from_python_baskets(baskets: list[Any]) -> Coded | None:
    """None unless the baskets are lists or tuples, of texts alone or of integers alone."""
    offsets, distinct = np.zeros(len(baskets) + 1, np.int64), list[Any]()
    objects = Objects(id(baskets), id(distinct), id(None), id(list), id(tuple), 0)
    if not kernels.measure(objects, offsets):
        return None
    check_size(len(baskets), offsets[-1])
    first = next((value for basket in baskets for value in basket if value is not None), None)
    numbers = _numbered(
        objects._replace(int_type=id(int) * (type(first) is int)), offsets, distinct
    )
    if numbers is None:
        return None
    codes, names = labels.encode(labels.from_python([None, *distinct]))
    return Coded(_sorted(Rows(offsets, numbers), codes), names)


def _numbered(objects: Objects, offsets: Ints, distinct: list[Any]) -> Codes | None:
    numbers, n_rows = np.empty(offsets[-1], np.uint32), len(offsets) - 1
    row, slots = 0, _slots(objects, distinct, _FIRST_VALUES)
    while row < n_rows:
        last = min(n_rows, row + _BASKETS_AT_ONCE)
        if (row := kernels.number_values(objects, row, last, offsets, slots, numbers)) == UNFIT:
            return None
        if row < last:
            slots = _slots(objects, distinct, 4 * len(slots.texts))
    return numbers


def _slots(objects: Objects, distinct: list[Any], n_values: int) -> Slots:
    """A table with room for so many values, into which the known ones go as one basket."""
    slots = Slots(*(np.zeros(size, np.int64) for size in (4 * n_values, n_values, 1)))
    known, offsets = [distinct.copy()], np.array([0, len(distinct)])
    distinct.clear()
    objects, numbers = objects._replace(baskets=id(known)), np.empty(offsets[1], np.uint32)
    kernels.number_values(objects, 0, 1, offsets, slots, numbers)
    return slots


def _sorted(numbered: Rows, codes: Places) -> Rows:
    (offsets, items), lengths = numbered, numbered.lengths
    if lengths @ lengths > _LONG_ROW * len(items):
        return Rows.from_pairs(numbered.row_of_entry, codes[items], numbered.n_rows)

    def sort(start: int, end: int) -> int:
        work = np.empty(lengths[start:end].max() + 16, np.int32)
        return kernels.sort_codes(offsets[start : end + 1], items, codes, work)

    with Job("sorting") as job:
        grain = numbered.n_rows * _ENTRIES_PER_TASK // max(1, len(items))
        n_gaps = sum(job.ranges(sort, numbered.n_rows, grain))
    return numbered.keep(items.view(np.int32) >= 0) if n_gaps else numbered
