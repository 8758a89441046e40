"""Reads cells that a person or a program laid out in lines: delimited text, or a sheet."""

import re
from dataclasses import replace

import pyarrow.compute as pc

from frayed.core.errors import InputError
from frayed.core.options import several
from frayed.layouts import names
from frayed.layouts.advice import advice, check_not_result, joined_column, spelled
from frayed.layouts.column_names import find_column
from frayed.layouts.flags import are_flags
from frayed.layouts.infer import infer
from frayed.layouts.numbers import MISSING_WORDS
from frayed.readers import basket_lines, columns, infer_text
from frayed.readers.frames import Piece, from_frame
from frayed.readers.grid import Cells, Grid
from frayed.readers.options import ReadOptions
from frayed.readers.plan import Plan
from frayed.readers.sample import Sample, filled
from frayed.readers.source import EmptyFile, Partition

_TITLE_CURE = "set `skip_rows` to the number of title and header lines, or to 0 if there are none"


def read_cells(cells: Cells, sample: Sample, options: ReadOptions, partition: Partition) -> Piece:
    check_not_result(sample.rows[0])
    table, body = _plan_columns(cells, sample, options)
    has_names = any(option != "id_column" for option, _ in options.columns)
    if "baskets" not in options.layouts or has_names or options.item_separator:
        return _read_columns(cells, table, sample, partition)
    if options.layouts == ["baskets"]:
        return _read_lines(cells, sample, options, None, table)
    head, _ = columns.without_extras(body.as_frame(table.names), table.has_header)
    if abs(body.usual_width - len(table.names)) <= table.names.count("") + 1 and head.n_rows:
        found = (
            infer(head, options.given)
            if options.id_column in (None, False, 0, *head.names)
            else None
        )
        if found and (found["layout"] != "baskets" or found["item"] is not None):
            return _read_columns(cells, table, sample, partition)
    has_header = table.has_header
    if len(head.names) == 1 and options.header is None:
        has_header = bool(infer_text.is_header(sample))
    cure = advice(head, options.given, has_header=has_header)
    if len(filled(sample.rows[0])) == 1 < sample.usual_width and table.start <= sample.ends[0]:
        cure += "; `skip_rows` passes over a title"
    doubt = sample.doubt("its layout is not clear", cure)
    try:
        return _read_lines(cells, sample, options, doubt, table)
    except InputError as failure:
        if failure is not doubt or options.missing is None:
            raise
    return read_cells(cells, sample, replace(options, layout="table"), partition)


def read_planned(cells: Cells, plan: Plan) -> Piece:
    """More lines of a file whose plan is settled."""
    if plan.by_lines:
        return _baskets(*basket_lines.without_extras(Grid.of(cells, plan.start), plan.names), plan)
    if plan.options.layout != "long" and plan.options.id_column is None:
        plan = plan._replace(options=replace(plan.options, id_column=False))
    return _read_columns(cells, plan, None, ())


def _plan_columns(cells: Cells, sample: Sample, options: ReadOptions) -> tuple[Plan, Sample]:
    n_title, has_header = infer_text.find_header(sample, options)
    by_position = [str(name).isdecimal() for _, name in options.columns]
    if has_header is None and options.item is not None and all(by_position):
        raise sample.doubt(
            "its first line may be a header or data", "set `header` True or `header` False"
        )
    if has_header is False:
        numbered = [f"column_{n}" for n in range(sample.usual_width)]
        return Plan(options, cells.separator, sample.start, numbered, False), sample
    header, body = sample.after(n_title).header, sample.after(n_title + 1)
    is_one_short = {len(row) for row in body.whole_rows} == {len(header) + 1}
    if is_one_short and not names.fits(names.ID, header[0]):
        ids = body.column(0)
        if len(set(ids)) == len(ids) and any(row[-1].strip() for row in body.whole_rows):
            header = ["", *header]  # R writes no name above its row names
    return Plan(options, cells.separator, body.start, header, True), body


def _read_columns(cells: Cells, plan: Plan, sample: Sample | None, partition: Partition) -> Piece:
    options, header = plan.options, plan.names
    places = list(range(len(header)))
    if is_named := options.transaction is not None and options.item is not None:
        options = options.by_name([*header, *(name for name, _ in partition)])
        places = sorted({header.index(name) for _, name in options.columns if name in header})
    frame = columns.read_columns(cells, plan, places or [0])
    frame, note = columns.without_extras(frame, plan.has_header)
    if not any(isinstance(name, int) for _, name in options.columns):
        frame = columns.without_blank_columns(frame)
    if not is_named and len(kept := columns.without_blank_rows(frame).columns[0]) < frame.n_rows:
        # Where absence is a blank cell, a line of blank cells is a row that holds nothing.
        zeros = (pc.match_substring_regex(c[:1000], r"(?i)^\s*(0|false|no)") for c in frame.columns)
        if not (len(kept) and are_flags(frame.columns)) or any(pc.any(z).as_py() for z in zeros):
            frame = columns.without_blank_rows(frame)
    if frame.n_rows == 0:
        raise EmptyFile("it has a header but no rows")
    piece = from_frame(frame, options, partition, [], sample, has_header=plan.has_header)
    how = piece.how + " with no header" * (not plan.has_header)
    return piece._replace(how=how, note=note, plan=plan._replace(options=piece.options))


def _read_lines(
    cells: Cells, sample: Sample, options: ReadOptions, doubt: InputError | None, table: Plan
) -> Piece:
    """`doubt` is what to say if the lines may be something else; None if they are baskets."""
    at = infer_text.find_basket_header(sample, options)
    header, body = ([], sample) if at is None else (sample.after(at).header, sample.after(at + 1))
    has_id = options.id_column is not None and options.id_column is not False
    if has_id and find_column("id_column", options.id_column, header or table.names):  # type: ignore[arg-type]
        return _read_columns(cells, table, sample, ())
    grid, note = basket_lines.without_extras(Grid.of(cells, body.start), header)
    if not len(grid):
        raise doubt or EmptyFile("it has a header but no rows")
    padding = tuple(map(str, several(options.missing)))
    if options.missing is None:
        padding = tuple(filled([infer_text.find_padding(grid, bool(header))]))
    lead = "id" * has_id
    if options.id_column is None:
        lead = infer_text.find_lead(grid, header, padding)
    is_sure = options.missing is not None or set(padding) <= {"None", *MISSING_WORDS}
    if doubt:
        _check_cells(body)
    if doubt and _has_columns(body, header, lead, padding, options):
        raise doubt
    is_top_open = at is None and options.header is None and options.skip_rows is None
    if is_top_open and infer_text.starts_with_title(grid, sample):
        raise sample.doubt("it seems to start with a title", _TITLE_CURE)
    if lead == "id?" or (doubt and lead == "size?"):
        seen = f"its first cells may be {lead[:-1]}s or items"
        raise body.doubt(seen, "set `id_column` 0 if they are no items, or else `id_column` False")
    if doubt and not is_sure:
        cure = f"set {spelled({'missing': padding})}, or `layout` to baskets if it is an item"
        raise body.doubt(f"{padding[0]!r} seems to fill up its short rows", cure)
    plan = Plan(
        replace(options, layout="baskets"),
        cells.separator,
        body.start,
        header,
        bool(header),
        by_lines=True,
        lead="" if "?" in lead else lead,
        padding=padding * is_sure,
    )
    return _baskets(grid, note, plan)


def _has_columns(
    body: Sample, header: list[str], lead: str, padding: tuple[str, ...], options: ReadOptions
) -> bool:
    rows = [
        [cell * (cell not in padding) for cell in row[bool(lead) :]] or [""] for row in body.rows
    ]
    slots, longest = filled(header[bool(lead) :]), max(map(len, map(filled, rows)))
    if longest < 2 and (lead or joined_column(body.as_frame(["item"]))):
        return True
    if slots and options.header is None:
        stem = slots[0] if len(slots) == 1 else names.stem(slots)
        if stem is None or (len(slots) == 1 and not names.fits(names.ITEM, stem)):
            return True
        if names.fits(names.ITEM, stem) and longest > 1:
            return False
    is_even = len(set(map(len, body.rows))) == 1 < len(body.rows) - 1
    if not header and options.header is None and is_even and infer_text.is_header(body):
        return True
    return infer_text.has_columns(rows)


def _check_cells(body: Sample) -> None:
    """Refuses lines whose cells, though they look like a basket's, are not its items."""
    rows = list(map(filled, body.rows))
    is_wrapped = all(row[0][0] + row[-1][-1] in ("[]", "{}", "()") for row in rows)
    if is_wrapped and any(row[0][-1] not in "]})" for row in rows):
        raise body.doubt("its lines are in brackets", "remove those, or save it as JSON Lines")
    starts = [re.fullmatch(r"(\S*\d)(?::\s*|\s+)(\S.*)", row[0][:200]) for row in rows]
    if len(rows) > 1 and len({start[1] for start in starts if start}) == len(rows):
        rests = [start[2] for start in starts if start]
        if len(set(rests)) < len(rests) or set(rests) & {c for row in rows for c in row[1:]}:
            seen = "an id and an item share the first cell"
            raise body.doubt(seen, "put the separator after each id")


def _baskets(grid: Grid, note: str, plan: Plan) -> Piece:
    extras = ["a header"] * plan.has_header + [f"a leading {plan.lead}"] * bool(plan.lead)
    extras += [f"{word} as padding" for word in plan.padding]
    how = "baskets" + (f" with {' and '.join(extras)}" if extras else "")
    return Piece(plan.options, basket_lines.read_baskets(grid, plan), how, [], plan, note)
