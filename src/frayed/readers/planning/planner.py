"""Asks the questions in their order, and settles a `Plan` or says what is in doubt."""

from dataclasses import replace

from frayed.core.errors import InputError
from frayed.core.options import several
from frayed.layouts import names
from frayed.layouts.advice import advice, spelled
from frayed.layouts.column_names import find_column
from frayed.layouts.infer import infer
from frayed.layouts.numbers import MISSING_WORDS
from frayed.readers import extras
from frayed.readers.grid import Cells, Grid
from frayed.readers.options import ReadOptions
from frayed.readers.plan import Plan
from frayed.readers.planning import baskets, margins
from frayed.readers.planning.header import find_basket_header, find_header, is_header
from frayed.readers.planning.looks import are_numbers
from frayed.readers.sample import Sample, filled
from frayed.readers.source import EmptyFile

Planned = tuple[Plan, Grid | None]  # baskets are planned on the whole file, so it comes along


def plan_cells(cells: Cells, sample: Sample, options: ReadOptions) -> Planned:
    table, body = _plan_columns(cells, sample, options)
    has_names = any(option != "id_column" for option, _ in options.columns)
    if options.layouts == ["baskets"] and len(set(map(len, body.whole_rows))) > 1:
        has_names = any(
            option != "id_column" and (option != "ignore" or not str(name).isdecimal())
            for option, name in options.columns
        )
    if "baskets" not in options.layouts or has_names or options.item_separator:
        return table, None
    if options.layouts == ["baskets"]:
        return _plan_lines(cells, sample, None, table)
    head, _ = extras.bare_columns(body.as_frame(table.names), table.has_header)
    is_even = abs(body.usual_width - len(table.names)) <= table.names.count("") + 1
    if is_even and head.n_rows and options.id_column in (None, False, 0, *head.names):
        found = infer(head, options.given)
        if found and (found["layout"] != "baskets" or found["item"] is not None):
            return table, None
    has_header = table.has_header
    if len(head.names) == 1 and options.header is None:
        has_header = bool(is_header(sample))
    cure = advice(head, options.given, has_header=has_header)
    top = sample.rows[0]
    if filled(top) == top[:1] and sample.usual_width > 1 and table.start <= sample.ends[0]:
        cure += "; `skip_rows` passes over a title"
    doubt = sample.doubt("its layout is not clear", cure)
    try:
        return _plan_lines(cells, sample, doubt, table)
    except InputError as failure:
        if failure is not doubt or options.missing is None or not is_even:
            raise
    return plan_cells(cells, sample, replace(options, layout="table"))


def _plan_columns(cells: Cells, sample: Sample, options: ReadOptions) -> tuple[Plan, Sample]:
    n_title, has_header = find_header(sample, options)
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
    if is_one_short and (
        not names.fits(names.ID, header[0])
        or options.transaction is not None
        or are_numbers(body.column(1)) > are_numbers(body.column(len(header)))
    ):
        ids = body.column(0)
        if len(set(ids)) == len(ids) and any(row[-1].strip() for row in body.whole_rows):
            header = ["", *header]  # R writes no name above its row names
    return Plan(options, cells.separator, body.start, header, True), body


def _plan_lines(cells: Cells, sample: Sample, doubt: InputError | None, table: Plan) -> Planned:
    """`doubt` is what to say if the lines may be something else; None if they are baskets."""
    options = table.options
    at = find_basket_header(sample, options)
    header, body = ([], sample) if at is None else (sample.after(at).header, sample.after(at + 1))
    has_id = options.id_column is not None and options.id_column is not False
    if has_id and find_column("id_column", options.id_column, header or table.names):  # type: ignore[arg-type]
        return table, None
    grid = extras.bare_baskets(Grid.of(cells, body.start), header, options)
    if not len(grid):
        raise doubt or EmptyFile("it has a header but no rows")
    padding = tuple(map(str, several(options.missing)))
    if options.missing is None:
        padding = tuple(filled([baskets.find_padding(grid, bool(header))]))
    lead = baskets.find_lead(grid, header, padding) if options.id_column is None else "id" * has_id
    is_sure = options.missing is not None or set(padding) <= {"None", *MISSING_WORDS}
    if doubt:
        baskets.check_cells(body)
        if baskets.has_columns(body, header, lead, padding, options):
            raise doubt
    margins.check_baskets(grid, body, options, has_header=bool(header))
    if lead == "id?" or (doubt and lead == "size?"):
        seen = f"its first cells may be {lead[:-1]}s or items"
        raise body.doubt(seen, "set `id_column` 0 if they are no items, or else `id_column` False")
    if doubt and not is_sure:
        cure = f"set {spelled({'missing': padding})}, or `layout` to baskets if it is an item"
        raise body.doubt(f"{padding[0]!r} seems to fill up its short rows", cure)
    plan = table._replace(
        options=replace(options, layout="baskets"), start=body.start, names=header
    )
    lead = "" if "?" in lead else lead
    return plan._replace(
        has_header=bool(header), by_lines=True, lead=lead, padding=padding * is_sure
    ), grid
