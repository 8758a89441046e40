"""Reads files into `Transactions`."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from frayed.core import labels
from frayed.core.errors import InputError, listed
from frayed.core.options import FilePath, several
from frayed.layouts import long, numbers, table
from frayed.layouts.carried import stacked, typed
from frayed.layouts.coded import Coded, joined, stack
from frayed.layouts.column_names import Column, Columns, folded
from frayed.layouts.frame import Frame
from frayed.layouts.mapping import ItemMap
from frayed.readers import weblog
from frayed.readers.options import ReadOptions
from frayed.readers.pieces import Piece, read_piece
from frayed.readers.source import sources_of
from frayed.tables.transactions import Transactions


def read(
    path: FilePath | Sequence[FilePath],
    *,
    layout: str | None = None,
    transaction: Columns = None,
    item: Column | None = None,
    quantity: Column | None = None,
    id_column: Column | None = None,
    ignore: Columns = None,
    item_separator: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: Column | None = None,
    bins: int | None = None,
    missing: str | Sequence[str] | None = None,
    gap: float | None = None,
    keep: str | Sequence[str] | None = None,
    carry: Columns = None,
    value: Columns = None,
    map_items: ItemMap | FilePath | None = None,
) -> Transactions:
    """The rows of a file, several files, a folder, or standard input ("-").

    `layout` is "baskets", "long", "onehot", "table" or "weblog". It and the other options are
    inferred where the file leaves no doubt; otherwise the error says what to set. Columns go by
    name, or by position from 0. The result's `source` says how the data were read.
    """
    options = ReadOptions(**{name: value for name, value in locals().items() if name != "path"})
    sources, pieces = sources_of(path, encoding), list[Piece]()
    for source in sources:
        with source.error_context():
            pieces.append(piece := read_piece(source, options))
            options.check_use(str(piece.options.layout))
            if piece.options.layout != pieces[0].options.layout:
                raise InputError(
                    f"it looks like {piece.how}, and {sources[0].name} like {pieces[0].how}; "
                    "set `layout`, or read them apart"
                )
    coded = combine(pieces)
    name = sources[0].name if len(sources) == 1 else f"{len(sources)} files"
    if coded.rows.n_rows == 0:
        raise InputError(f"{name} has no rows{'; ' * bool(coded.note)}{coded.note}")
    how = pieces[0].how + (f" ({coded.note})" if coded.note else "")
    carried = typed(coded.carried, from_text=pieces[0].plan is not None)
    tx = Transactions(*coded._replace(note=how, carried=carried), _path=name)
    return tx if map_items is None else tx.map_items(map_items)


def combine(pieces: list[Piece]) -> Coded:
    options, categories = pieces[0].options, pieces[0].categories
    contents: list[Any] = [piece.content for piece in pieces]
    if options.layout == "weblog":
        return weblog.sessions(pa.concat_tables(contents), options.gap, options.keep)
    if options.layout == "long":
        return long.from_long(
            _stack_frames(contents),
            options.transaction,
            str(options.item),
            options.quantity,
            carry=options.carry,
            value=options.value,
            trim=categories is not None,
        )
    if options.layout == "table":
        missing = numbers.MISSING_WORDS if options.missing is None else several(options.missing)
        bins = table.BINS if options.bins is None else options.bins
        return table.from_table(_stack_frames(contents), bins, missing, categories=categories)
    return stack(contents)


def _stack_frames(parts: list[Frame]) -> Frame:
    first = parts[0]
    if len(parts) == 1:
        return first
    for part in parts:
        if sorted(map(folded, part.names)) != sorted(map(folded, first.names)):
            raise InputError(
                f"one file has the columns {listed(first.names)}, and another "
                f"{listed(part.names)}; make them agree"
            )
    columns = []
    for name in first.names:
        own = [part.column(part.place("column", name)) for part in parts]
        own = own if len({column.type for column in own}) == 1 else list(map(labels.as_text, own))
        columns.append(
            pa.chunked_array([c for column in own for c in getattr(column, "chunks", [column])])
        )
    ids = [part.row_ids for part in parts if part.row_ids is not None]
    n_rows = sum(part.n_rows for part in parts)
    return Frame(
        first.names,
        columns,
        n_rows,
        joined(ids) if len(ids) == len(parts) else None,
        stacked([part.carried for part in parts]),
    )
