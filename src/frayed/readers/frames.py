"""Reads one file's named columns as far as they can be read without the other files."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from frayed.core import labels
from frayed.core.errors import InputError, listed
from frayed.core.labels import plain_array, trimmed
from frayed.core.options import several
from frayed.layouts import baskets, onehot
from frayed.layouts.advice import advice, check_not_result
from frayed.layouts.coded import Coded
from frayed.layouts.column_names import folded
from frayed.layouts.frame import Frame
from frayed.layouts.infer import infer
from frayed.layouts.mapping import mapped
from frayed.readers.options import ReadOptions
from frayed.readers.plan import Plan
from frayed.readers.sample import Sample
from frayed.readers.source import Partition


class Piece(NamedTuple):
    """Orders, sessions and bins can span files, so those layouts are still columns here."""

    options: ReadOptions  # as inferred
    content: Coded | Frame | pa.Table
    how: str
    categories: list[str] | None = None  # of text; None if the columns have types of their own
    plan: Plan | None = None  # for delimited text
    note: str = ""  # what was left out


def from_frame(
    frame: Frame,
    options: ReadOptions,
    partition: Partition = (),
    categories: list[str] | None = None,
    sample: Sample | None = None,
    *,
    has_header: bool = True,
) -> Piece:
    check_not_result(frame.names)
    frame = _with_partition(frame, options, partition)
    frame = baskets.with_fields(frame, [name for _, name in options.columns])
    options = _completed(frame, options, sample, has_header)
    if options.layout == "long":
        return _long(frame, options.by_name(frame.names), categories)
    with_ids, id_column = "", options.id_column
    if options.transpose and id_column is None:
        id_column = 0
    if id_column is not None and id_column is not False:
        with_ids = f", ids in {frame.names[frame.place('id_column', id_column)] or 'column 0'}"
    item = None if options.item is None else frame.names[frame.place("item", options.item)]
    frame = frame.without(id_column, options.ignore, options.carry)
    if categories is not None and frame.row_ids is not None:
        frame = frame._replace(row_ids=trimmed(frame.row_ids))
    if options.layout == "table":
        return Piece(options, frame, f"a table{with_ids}", categories)
    note = ""
    if options.layout == "onehot" and onehot.ends_in_totals(frame):
        frame, note = frame.without(None, frame.names[-1]), "left out a column of totals"
    if options.transpose:
        how = "one-hot data, an item on each line"
        return Piece(options, onehot.from_rows(frame), how, note=note)
    if options.layout == "onehot":
        how = f"one-hot data{with_ids}"
        return Piece(options, onehot.from_columns(frame), how, categories, note=note)
    coded = baskets.from_frame(frame, item, options.item_separator, trim=categories is not None)
    if options.missing is not None:
        coded = mapped(coded, dict.fromkeys(several(options.missing)))
    place = f" in {item}" * (item is not None)
    return Piece(options, coded, f"baskets{place}{with_ids}", categories)


def _completed(
    frame: Frame, options: ReadOptions, sample: Sample | None, has_header: bool
) -> ReadOptions:
    if options.layouts == ["table"]:
        return replace(options, layout="table")
    if (found := infer(frame, options.given)) is not None:
        return replace(options, **found)
    if options.missing is not None and "table" in options.layouts:
        return replace(options, layout="table")
    is_long = options.layouts == ["long"]
    seen = "long data need `transaction` and `item`" if is_long else "its layout is not clear"
    cure = advice(frame, options.given, has_header=has_header)
    if sample is not None:
        raise sample.doubt(seen, cure)
    raise InputError(f"{seen} (its columns are {listed(frame.names)}); {cure}")


def _with_partition(frame: Frame, options: ReadOptions, partition: Partition) -> Frame:
    """A folder such as day=3 is a column of a table, and elsewhere if an option names it."""
    wanted = {folded(name) for _, name in options.columns}
    for name, value in partition:
        if name not in frame.names and (folded(name) in wanted or options.layouts == ["table"]):
            column = pa.repeat(pa.scalar(value, pa.string()), frame.n_rows)
            frame = frame._replace(names=[*frame.names, name], columns=[*frame.columns, column])
    return frame


def _long(frame: Frame, options: ReadOptions, categories: list[str] | None) -> Piece:
    keys, used = several(options.transaction), dict.fromkeys(name for _, name in options.columns)
    columns = {name: frame.column(frame.names.index(name)) for name in used}
    for name in keys if options.fill_down else ():
        ids = trimmed(plain_array(columns[name]))
        lines = np.maximum.accumulate(np.where(labels.is_missing(ids), 0, np.arange(len(ids))))
        columns[name] = ids.take(lines)
    kind = "long data" if options.time is None else "sessions"
    how = f"{kind}, {options.item} by {' and '.join(keys)}"
    return Piece(
        options, Frame(list(columns), list(columns.values()), frame.n_rows), how, categories
    )
