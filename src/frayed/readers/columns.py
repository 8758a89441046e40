"""Reads the columns of a delimited file, as text."""

import ast
import json
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from frayed.core import labels
from frayed.core.errors import InputError
from frayed.core.labels import plain_array, trimmed
from frayed.layouts.baskets import from_any, from_lists
from frayed.layouts.coded import Coded
from frayed.layouts.frame import Frame
from frayed.readers.infer import is_list
from frayed.readers.plan import Plan
from frayed.readers.source import Source

_BLOCK_BYTES = 1 << 22


def read_columns(source: Source, plan: Plan, places: list[int] | None = None) -> Frame:
    """Only the columns at `places` are parsed, if those are given."""
    wanted = list(range(len(plan.names))) if places is None else places
    if not plan.body.rows:
        raise InputError("it has a header but no rows")
    bad_rows: list[Any] = []

    def judge(row: Any) -> str:
        if not row.text.strip(plan.body.separator + ' \t"'):
            return "skip"
        bad_rows.append(row)
        return "error"

    # Spreadsheets may leave a separator after the last column, in the header or in the rows.
    width = plan.body.usual_width
    if any(plan.names[width:]) or any(any(row[len(plan.names) :]) for row in plan.body.rows[:1]):
        width = len(plan.names)
    wanted = [place for place in wanted if place < width]
    keys = [str(place) for place in range(width)]
    longest = max(sum(map(len, row)) + len(row) for row in [plan.names, *plan.body.rows])
    try:
        table = csv.read_csv(
            source.open(),
            csv.ReadOptions(
                column_names=keys,
                skip_rows=plan.body.start,
                encoding=source.encoding or "utf8",
                block_size=min(1 << 30, max(_BLOCK_BYTES, 512 * longest)),
            ),
            csv.ParseOptions(
                delimiter=plan.body.separator, newlines_in_values=True, invalid_row_handler=judge
            ),
            csv.ConvertOptions(
                column_types=dict.fromkeys(keys, pa.string()),
                include_columns=[keys[place] for place in wanted],
            ),
        )
    except pa.ArrowInvalid:
        if not bad_rows:
            raise
        raise InputError(
            f"the line {bad_rows[0].text!r:.80} has {bad_rows[0].actual_columns} cells, "
            f"not {width}; mend it, or put quotes around a cell that holds the separator"
        ) from None
    return Frame([plan.names[place] for place in wanted], table.columns, len(table))


def without_blank_rows(frame: Frame) -> Frame:
    """Drops the rows of bare separators that spreadsheets leave, and the nameless empty columns."""
    blank = np.arange(frame.n_rows)
    for column in frame.columns:
        if len(blank):
            blank = blank[labels.is_missing(trimmed(plain_array(column.take(blank))))]
    is_kept = np.ones(frame.n_rows, bool)
    is_kept[blank] = False
    places = [
        place
        for place, name in enumerate(frame.names)
        if name != "" or not labels.is_missing(trimmed(plain_array(frame.columns[place]))).all()
    ]
    columns = [frame.columns[p].filter(is_kept) if len(blank) else frame.columns[p] for p in places]
    return Frame([frame.names[place] for place in places], columns, frame.n_rows - len(blank))


def from_list_cells(column: pa.ChunkedArray, separator: str | None) -> Coded:
    """From cells such as `milk,bread` or `["milk", "bread"]`."""
    cells = trimmed(plain_array(column))
    if separator is not None:
        return from_lists(pc.split_pattern(cells, separator), trim=True)
    places, distinct = labels.distinct_values(cells)
    coded = from_any(map(_parse_list, distinct.to_pylist()))
    return Coded(coded.rows.take(places.astype(np.int64)), coded.labels)


def _parse_list(cell: str | None) -> Any:
    """JSON, as frayed writes a list, or Python, as pandas does."""
    if not cell:
        return []
    try:
        if is_list(cell):
            return ast.literal_eval(cell) if cell.startswith("['") else json.loads(cell)
    except (ValueError, SyntaxError, RecursionError):
        pass
    raise InputError(f"the cell {cell!r:.60} is not a list; set `item_separator`, or `transaction`")
