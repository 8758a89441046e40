"""Reads files into `Transactions`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from frayed.core import labels
from frayed.core.errors import BadCell, InputError, counted, listed
from frayed.core.options import FilePath, several
from frayed.layouts import long, numbers, table
from frayed.layouts.advice import spelled
from frayed.layouts.carried import stacked, typed
from frayed.layouts.coded import Coded, joined, stack
from frayed.layouts.column_names import Column, Columns, folded
from frayed.layouts.frame import Frame
from frayed.layouts.infer import is_unique
from frayed.layouts.mapping import ItemMap, mapped
from frayed.readers import weblog
from frayed.readers.clicks import with_starts
from frayed.readers.frames import Piece
from frayed.readers.item_map import read_item_map
from frayed.readers.options import ReadOptions
from frayed.readers.pieces import located, read_piece
from frayed.readers.source import EmptyFile, Partition, Source, sources_of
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
    skip_footer: int | None = None,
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
    time: Column | None = None,
    fill_down: bool = False,
    transpose: bool = False,
    depth: int | None = None,
) -> Transactions:
    """The rows of a file, several files, a folder, or standard input ("-").

    `layout` is "baskets", "long", "onehot", "table" or "weblog". It and the other options are
    inferred where the file leaves no doubt; otherwise the error says what to set. Columns go by
    name, or by position from 0. The result's `source` says how the data were read.
    """
    options = ReadOptions(**{name: value for name, value in locals().items() if name != "path"})
    sources = sources_of(path, encoding)
    try:
        pieces = _read_pieces(sources, options)
        coded = combine(pieces)
    except BadCell as bad:
        raise located(bad, sources, options) from None
    name = sources[0].name if len(sources) == 1 else f"{len(sources)} files"
    notes = [*dict.fromkeys(piece.note for piece in pieces), coded.note]
    if len(sources) > 1 and (folder := _folder_of(path)):
        name, notes = folder, [name, *notes]
    if n_empty := len(sources) - len(pieces):
        notes.append(f"passed over {counted(n_empty, 'empty file')}")
    note = "; ".join(filter(None, notes))
    if coded.rows.n_rows == 0:
        raise InputError(f"{name} has no rows{'; ' * bool(note)}{note}")
    how = pieces[0].how + (f" ({note})" if note else "")
    carried = typed(coded.carried, from_text=pieces[0].categories is not None)
    settled = pieces[0].options
    layout, keys = str(settled.layout), several(settled.transaction) * (settled.time is None)
    coded = coded._replace(note=how, carried=carried)
    tx = Transactions(*coded, _path=name, _layout=layout, _row_keys=tuple(map(str, keys)))
    if isinstance(map_items, str | os.PathLike):
        map_items = read_item_map(map_items, encoding)
    return tx if map_items is None else tx.map_items(map_items)


def _folder_of(path: FilePath | Sequence[FilePath]) -> str | None:
    """The folder or zip file that stood for all the files, if one did."""
    first, *others = [path] if isinstance(path, str | os.PathLike) else path
    if others or not os.path.exists(first := os.path.expanduser(first)):
        return None
    name = os.path.normpath(first)
    return os.path.abspath(name) if os.path.basename(name) in (".", "..") else name


def _read_pieces(sources: list[Source], given: ReadOptions) -> list[Piece]:
    pieces, used, options = list[Piece](), list[Source](), given
    for source in sources:
        try:
            with source.error_context():
                piece = read_piece(source, options)
                given.check_use(str(piece.options.layout))
                if pieces:
                    _check_alike(piece, pieces[0], used[0].name)
        except EmptyFile:
            if source is sources[-1] and not pieces:
                raise
            continue
        pieces.append(piece)
        used.append(source)
        if piece.options.layout == "long" and given.transaction is given.item is None:
            # A later file may be too short to show that an order has several lines.
            options = replace(given, transaction=piece.options.transaction, item=piece.options.item)
    if pieces[0].options.layout == "long" and given.transaction is None:
        _check_partitions(pieces, used)
    return pieces


def _check_alike(piece: Piece, first: Piece, name: str) -> None:
    leads = {own.plan.lead for own in (piece, first) if own.plan is not None}
    if piece.options.layout != first.options.layout or len(leads) > 1:
        option = "id_column" if piece.options.layout == first.options.layout else "layout"
        raise InputError(
            f"it looks like {piece.how}, and {name} like {first.how}; "
            f"set `{option}`, or read them apart"
        )


def _check_partitions(pieces: list[Piece], sources: list[Source]) -> None:
    """An id that two partitions hold may be one order, or a number that each day uses anew."""
    if len({source.partition for source in sources}) < 2:
        return
    options, keys = pieces[0].options, dict[Partition, list[Any]]()
    for piece, source in zip(pieces, sources, strict=True):
        keys.setdefault(source.partition, []).append(piece.content.columns[0])  # type: ignore[union-attr]
    own = [labels.distinct_values(labels.chained(parts))[1] for parts in keys.values()]
    if not is_unique(labels.chained(own)):
        plain = {"transaction": options.transaction, "item": options.item}
        apart = [*(name for name, _ in sources[0].partition), *several(options.transaction)]
        raise InputError(
            f"the same {apart[-1]} is in several folders; if those are different orders set "
            f"{spelled(plain | {'transaction': apart})}; otherwise set {spelled(plain)}"
        )


def combine(pieces: list[Piece]) -> Coded:
    options, categories = pieces[0].options, pieces[0].categories
    contents: list[Any] = [piece.content for piece in pieces]
    if options.layout == "weblog":
        return weblog.sessions(pa.concat_tables(contents), options.gap, options.keep, options.depth)
    if options.layout == "long":
        return _long(_stack_frames(contents), options, trim=categories is not None)
    if options.layout == "table":
        missing = numbers.MISSING_WORDS if options.missing is None else several(options.missing)
        bins = table.BINS if options.bins is None else options.bins
        frame, find_ids = _stack_frames(contents), options.id_column is None
        return table.from_table(frame, bins, missing, categories=categories, find_ids=find_ids)
    return stack(contents)


def _long(frame: Frame, options: ReadOptions, *, trim: bool) -> Coded:
    keys = several(options.transaction)
    if options.time is not None:
        frame = with_starts(frame, keys, str(options.time), options.gap)
        keys = [*keys, frame.names[-1]]
    item, carry, value = str(options.item), options.carry, options.value
    coded = long.from_long(frame, keys, item, options.quantity, carry=carry, value=value, trim=trim)
    if options.missing is None:
        return coded
    return mapped(coded, dict.fromkeys(several(options.missing)))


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
    places = [{name: place for place, name in enumerate(part.names)} for part in parts]
    columns = [
        labels.chained(
            [
                part.column(own[name] if name in own else part.place("column", name))
                for part, own in zip(parts, places, strict=True)
            ]
        )
        for name in first.names
    ]
    ids = [part.row_ids for part in parts if part.row_ids is not None]
    n_rows = sum(part.n_rows for part in parts)
    return Frame(
        first.names,
        columns,
        n_rows,
        joined(ids) if len(ids) == len(parts) else None,
        stacked([part.carried for part in parts]),
    )
