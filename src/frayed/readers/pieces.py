"""Reads one file as far as it can be read without the others."""

from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from frayed.core import labels
from frayed.core.labels import trimmed
from frayed.core.options import several
from frayed.layouts import baskets, names, onehot
from frayed.layouts.coded import Coded
from frayed.layouts.column_names import Column, find_column
from frayed.layouts.frame import Frame
from frayed.readers import arff, columns, containers, numbered, weblog
from frayed.readers.basket_lines import read_baskets
from frayed.readers.infer import check_not_result, plan_reading
from frayed.readers.options import ReadOptions
from frayed.readers.plan import Plan
from frayed.readers.sample import Sample
from frayed.readers.source import Source

_SAMPLE_ROWS = 2000


class Piece(NamedTuple):
    """Orders, sessions and bins can span files, so those layouts are still columns here."""

    options: ReadOptions  # as inferred
    content: Coded | Frame | pa.Table
    how: str
    categories: list[str] | None = None  # None if the columns have types of their own
    plan: Plan | None = None  # for delimited text


def read_piece(source: Source, options: ReadOptions) -> Piece:
    layout = options.implied_layout
    if source.ending in containers.PARQUET:
        return from_frame(containers.read_parquet(source, _long_columns(options)), options)
    if source.ending in containers.WORKBOOKS:
        source = containers.sheet_as_text(source, options.sheet)
        options = replace(options, separator=",")
    lines = source.first_lines()
    is_plain = options.separator is None
    if source.ending in containers.JSON or (is_plain and containers.is_json(lines)):
        return from_frame(containers.read_json(source.text()), options)
    if layout == "weblog" or (layout is None and is_plain and weblog.is_weblog(lines)):
        requests = weblog.read_requests(source.text())
        return Piece(replace(options, layout="weblog"), requests, "web sessions")
    if arff.is_arff(lines):
        frame, categories, usual = arff.read_arff(source.text())
        return _by_layout(frame, replace(options, layout=layout or usual), categories)
    if is_plain and layout != "baskets" and numbered.is_matrix(lines):
        options, is_plain = replace(options, separator=" "), False
    is_bare = is_plain and layout in (None, "baskets") and not options.header
    is_bare &= options.id_column is None or options.id_column is False
    if is_bare and numbered.is_numbered(lines[options.skip_rows or 0 :], source.ending):
        coded = numbered.read_numbered(source.text(), options.skip_rows)
        return Piece(replace(options, layout="baskets"), coded, "numbered baskets")
    plan = plan_reading(Sample.of(lines, options.separator, options.skip_rows), options)
    return read_planned(source, plan)._replace(plan=plan)


def read_planned(source: Source, plan: Plan) -> Piece:
    options = plan.options
    if options.layout == "baskets" and options.item is None:
        extras = ["a header"] * plan.has_header + [f"a leading {plan.lead}"] * bool(plan.lead)
        extras += [f"{plan.padding} as padding"] * bool(plan.padding)
        how = "baskets" + (f" with {' and '.join(extras)}" if extras else "")
        return Piece(options, read_baskets(source.text(), plan), how)
    if (wanted := _long_columns(options)) is not None:
        options = _by_name(options, plan.names)
        return _by_layout(
            columns.read_columns(source, plan, containers.places_of(wanted, plan.names)),
            options,
            [],
        )
    frame = columns.read_columns(source, plan)
    # Where absence is a blank cell, a line of blank cells is a row that holds nothing.
    spells_absence = any(
        cell.lower() in ("0", "false", "0.0") for r in plan.body.rows for cell in r
    )
    if options.layout != "onehot" or spells_absence or options.id_column is not None:
        frame = columns.without_blank_rows(frame)
    piece = _by_layout(frame, options, [])
    return piece if plan.has_header else piece._replace(how=f"{piece.how} with no header")


def from_frame(frame: Frame, options: ReadOptions) -> Piece:
    """For columns with names and types of their own."""
    check_not_result(frame.names)
    layout, lists = options.implied_layout, baskets.list_columns(frame)
    if lists and layout in (None, "baskets"):
        ids = [
            name for name in frame.names if names.is_id(name) or name.endswith("index_level_0__")
        ]
        id_column = ids[0] if ids and options.id_column is None else options.id_column
        return _by_layout(frame, replace(options, layout="baskets", id_column=id_column), None)
    if layout not in ("baskets", "table") and _long_columns(options) is None:
        heads = [column[:_SAMPLE_ROWS] for column in frame.columns]
        texts = [
            ["..."] * len(head)
            if pa.types.is_nested(head.type)
            else labels.as_text(head).fill_null("").to_pylist()
            for head in heads
        ]
        rows = [frame.names, *map(list, zip(*texts, strict=True))]
        sample = Sample(",", rows, list(range(1, len(rows) + 1)))
        plan = plan_reading(sample, replace(options, header=True, skip_rows=0))
        options = replace(plan.options, header=options.header, skip_rows=options.skip_rows)
        if plan.lead:
            options = replace(options, id_column=0)
    return _by_layout(frame, replace(options, layout=options.implied_layout), None)


def _by_layout(frame: Frame, options: ReadOptions, categories: list[str] | None) -> Piece:
    if options.layout == "long":
        options = _by_name(options, frame.names)
        wanted = _long_columns(options) or {}
        places = containers.places_of(wanted, frame.names)
        frame = Frame(
            [frame.names[p] for p in places], [frame.column(p) for p in places], frame.n_rows
        )
        keys = " and ".join(several(options.transaction))
        return Piece(options, frame, f"long data, {options.item} by {keys}", categories)
    item = None if options.item is None else frame.names[frame.place("item", options.item)]
    with_ids = ""
    if options.id_column is not None and options.id_column is not False:
        with_ids = (
            f", ids in {frame.names[frame.place('id_column', options.id_column)] or 'column 0'}"
        )
    frame = frame.without(options.id_column, options.ignore, options.carry)
    if categories is not None and frame.row_ids is not None:
        frame = frame._replace(row_ids=trimmed(frame.row_ids))
    if options.layout == "table":
        return Piece(options, frame, f"a table{with_ids}", categories)
    if options.layout == "onehot":
        return Piece(options, onehot.from_columns(frame), f"one-hot data{with_ids}")
    if item is not None and labels.is_text((cells := frame.column(frame.place("item", item))).type):
        coded = columns.from_list_cells(cells, options.item_separator)
        return Piece(
            options,
            coded._replace(row_ids=frame.row_ids, carried=frame.carried),
            f"baskets in {item}{with_ids}",
        )
    return Piece(options, baskets.from_frame(frame, item), f"baskets{with_ids}")


def _long_columns(options: ReadOptions) -> dict[str, list[Column]] | None:
    if options.transaction is None or options.item is None:
        return None
    return {
        name: several(getattr(options, name))
        for name in ("transaction", "item", "quantity", "carry", "value")
    }


def _by_name(options: ReadOptions, header: list[str]) -> ReadOptions:
    """The options with the long layout's columns spelled as in the header."""
    found = {
        option: [header[find_column(option, name, header)] for name in wanted]
        for option, wanted in (_long_columns(options) or {}).items()
    }
    quantity = next(iter(found["quantity"]), None)
    return replace(
        options,
        transaction=found["transaction"],
        item=found["item"][0],
        quantity=quantity,
        carry=found["carry"] or None,
        value=found["value"] or None,
    )
