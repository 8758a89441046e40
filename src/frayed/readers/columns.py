"""Reads the columns of delimited text or a sheet, as text."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Mask
from frayed.core.errors import InputError, counted, listed
from frayed.core.labels import plain_array, trimmed
from frayed.core.rows import offsets_of
from frayed.layouts.frame import Frame
from frayed.readers.closing import is_closing, is_rule
from frayed.readers.grid import Cells
from frayed.readers.plan import Plan
from frayed.readers.sample import filled

_CLOSING_LINES = 3  # a total between two rules


def read_columns(cells: Cells, plan: Plan, places: list[int]) -> Frame:
    columns = cells.even_columns(plan.start, len(plan.names), places)
    if columns is None:
        columns = _uneven_columns(cells, plan, places)
    return Frame([plan.names[place] for place in places], columns, len(columns[0]))


def _uneven_columns(cells: Cells, plan: Plan, places: list[int]) -> list[pa.Array]:
    """But for baskets, lines may differ only in blank cells after the last named column."""
    rows = cells.cells(cells.rows(plan.start))
    widths, texts = pc.list_value_length(rows).to_numpy(), trimmed(rows.flatten())
    offsets, width = offsets_of(widths), len(plan.names)
    before = offsets_of(~labels.is_missing(texts))
    lines = np.flatnonzero(np.diff(before[offsets]))
    starts, ends = offsets[lines], offsets[lines + 1]
    least = max((place + 1 for place, name in enumerate(plan.names) if name), default=0)
    is_bad = before[ends] > before[np.minimum(ends, starts + width)]
    is_bad |= (ends - starts < least) & (plan.options.layout != "baskets")
    for n, is_extra in [(0, is_rule), *((n, is_closing) for n in range(-_CLOSING_LINES, 0))]:
        if -len(lines) <= n < len(lines) and is_extra(texts[starts[n] : ends[n]].to_pylist()):
            is_bad[n] = False
    if is_bad.any():
        bad = lines[is_bad][0]
        row, line = next(own for n, own in enumerate(cells.numbered_rows(plan.start)) if n == bad)
        cure = "mend it, or put quotes around a cell that holds the separator"
        if len(row) < width and is_bad[lines >= bad].all():
            cure = f"mend it, or if it is a note set `skip_footer` {np.sum(lines >= bad)}"
        raise InputError(
            f"line {line:,} ({listed(filled(row), 6)}) has {counted(len(row), 'cell')}, "
            f"not {width}; {cure}"
        )
    texts = pa.concat_arrays([texts, pa.array([""], texts.type)])
    return [texts.take(np.where(starts + p < ends, starts + p, len(texts) - 1)) for p in places]


def is_new(column: Any, row: int) -> bool:
    """Whether no other cell is like a row's."""
    return _equal(column, column[row].as_py().strip()).sum() == 1


def without_blank_rows(frame: Frame) -> Frame:
    """Drops the rows of bare separators that spreadsheets leave."""
    return without_copies(frame, [""] * len(frame.names))[0]


def without_blank_columns(frame: Frame) -> Frame:
    """Drops the columns that have neither a name nor a cell."""
    pairs = zip(frame.names, frame.columns, strict=True)
    kept = [(name, own) for name, own in pairs if name != "" or not _equal(own, "").all()]
    return frame._replace(names=[name for name, _ in kept], columns=[own for _, own in kept])


def without_copies(frame: Frame, row: list[str]) -> tuple[Frame, int]:
    """Less the rows that equal one, and their number."""
    lines = None
    for column, cell in zip(frame.columns, row, strict=True):
        # To trim a whole column would take longer than to read it.
        found = _equal(
            column if lines is None else column.take(lines),
            cell,
            trim=lines is not None or not cell,
        )
        lines = np.flatnonzero(found) if lines is None else lines[found]
        if not len(lines):
            return frame, 0
    is_kept = np.ones(frame.n_rows, bool)
    is_kept[lines] = False
    mask, n_kept = pa.array(is_kept), int(is_kept.sum())
    columns = [column.filter(mask) for column in frame.columns]
    return frame._replace(columns=columns, n_rows=n_kept), frame.n_rows - n_kept


def _equal(column: Any, cell: str, *, trim: bool = True) -> Mask:
    is_equal = pc.equal(trimmed(column) if trim else column, cell)
    return plain_array(is_equal).to_numpy(zero_copy_only=False)
