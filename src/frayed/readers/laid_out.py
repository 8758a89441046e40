"""Reads cells that a person or a program laid out in lines: delimited text, or a sheet."""

from dataclasses import replace

import pyarrow.compute as pc

from frayed.layouts.advice import check_not_result, unused_returns
from frayed.layouts.flags import are_flags
from frayed.readers import basket_lines, columns, extras
from frayed.readers.frames import Piece, from_frame
from frayed.readers.grid import Cells, Grid
from frayed.readers.options import ReadOptions
from frayed.readers.plan import Plan
from frayed.readers.planning import margins
from frayed.readers.planning.planner import plan_cells
from frayed.readers.sample import Sample, filled
from frayed.readers.source import EmptyFile, Partition


def read_cells(cells: Cells, sample: Sample, options: ReadOptions, partition: Partition) -> Piece:
    check_not_result(sample.rows[0])
    plan, grid = plan_cells(cells, sample, options)
    return _read_columns(cells, plan, sample, partition) if grid is None else _baskets(grid, plan)


def read_planned(cells: Cells, plan: Plan) -> Piece:
    """More lines of a file whose plan is settled."""
    if plan.by_lines:
        grid = extras.bare_baskets(Grid.of(cells, plan.start), plan.names, plan.options)
        return _baskets(grid, plan)
    if plan.options.layout != "long" and plan.options.id_column is None:
        plan = plan._replace(options=replace(plan.options, id_column=False))
    return _read_columns(cells, plan, None, ())


def _read_columns(cells: Cells, plan: Plan, sample: Sample | None, partition: Partition) -> Piece:
    options, header = plan.options, plan.names
    places = list(range(len(header)))
    if is_named := options.transaction is not None and options.item is not None:
        options = options.by_name([*header, *(name for name, _ in partition)])
        places = sorted({header.index(name) for _, name in options.columns if name in header})
    frame = columns.read_columns(cells, plan, places or [0])
    frame, note = extras.bare_columns(frame, plan.has_header)
    if not any(isinstance(name, int) for _, name in options.columns):
        frame = columns.without_blank_columns(frame)
    if not is_named and len(kept := columns.without_blank_rows(frame).columns[0]) < frame.n_rows:
        # Where absence is a blank cell, a line of blank cells is a row that holds nothing.
        zeros = (pc.match_substring_regex(c[:1000], r"(?i)^\s*(0|false|no)") for c in frame.columns)
        if not (len(kept) and are_flags(frame.columns)) or any(pc.any(z).as_py() for z in zeros):
            frame = columns.without_blank_rows(frame)
    if frame.n_rows == 0:
        raise EmptyFile("it has a header but no rows")
    if sample is not None:
        margins.check_columns(frame, options)
    piece = from_frame(frame, options, partition, [], sample, has_header=plan.has_header)
    notes = [note, piece.note]
    if sample is not None and piece.options.layout == "long" and options.quantity is None:
        notes.append(unused_returns(sample.from_line(plan.start).as_frame(header)))
    note = "; ".join(filled(notes))
    how = piece.how + " with no header" * (not plan.has_header)
    return piece._replace(how=how, note=note, plan=plan._replace(options=piece.options))


def _baskets(grid: Grid, plan: Plan) -> Piece:
    found = ["a header"] * plan.has_header + [f"a leading {plan.lead}"] * bool(plan.lead)
    found += [f"{word} as padding" for word in plan.padding]
    how = "baskets" + (f" with {' and '.join(found)}" if found else "")
    return Piece(plan.options, basket_lines.read_baskets(grid, plan), how, [], plan, grid.note)
