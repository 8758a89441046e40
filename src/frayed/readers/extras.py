"""Leaves out the lines that are surely no data: rules, a total, and copies of the header."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from frayed.core.errors import counted
from frayed.core.options import several
from frayed.layouts import names
from frayed.layouts.flags import are_flags
from frayed.layouts.frame import Frame
from frayed.readers.closing import is_closing, is_rule
from frayed.readers.columns import is_new, without_copies
from frayed.readers.grid import Grid
from frayed.readers.options import ReadOptions
from frayed.readers.sample import WIDEST, filled


def bare_columns(frame: Frame, has_header: bool) -> tuple[Frame, str]:
    """Also a note on what was left out."""

    def row(n: int) -> list[str]:
        return [column[n].as_py().strip() for column in frame.columns[:WIDEST]]

    def starts_anew(n: int) -> bool:
        return is_new(frame.columns[row(n).index(filled(row(n))[0])], n)

    start, end, notes = _span(frame.n_rows, row, starts_anew)
    if end - start < frame.n_rows:
        frame = frame._replace(columns=[c[start:end] for c in frame.columns], n_rows=end - start)
    n_copies = 0
    if has_header and len(frame.names) > 1 and not are_flags([pa.array(frame.names)]):
        frame, n_copies = without_copies(frame, frame.names)
    return frame, _note(notes, n_copies)


def bare_baskets(grid: Grid, header: list[str], options: ReadOptions) -> Grid:
    start, end, notes = _span(len(grid), grid.row, lambda n: grid.uses[grid.firsts[n]] == 1)
    is_copy, slots = np.zeros(len(grid), bool), filled(header)
    # Under a header of plain words, a line of the same words may be a basket.
    is_numbered = any(names.stem(own) is not None for own in (slots, slots[1:]))
    if is_numbered or any(names.fits(names.KNOWN, name) for name in slots):
        n_names = grid.count(grid.among(slots))
        is_copy = (n_names == len(slots)) & (grid.n_filled == len(slots))
        is_copy &= not n_names[~is_copy].any()
    rows = np.arange(len(grid))
    grid = grid.keep(~is_copy & (rows >= start) & (rows < end))
    grid = grid.blanked(list(map(int, several(options.ignore))))
    grid.note = _note(notes, int(is_copy.sum()))
    return grid


def _span(
    n_rows: int, row: Callable[[int], list[str]], starts_anew: Callable[[int], bool]
) -> tuple[int, int, list[str]]:
    """The rows between a first rule and the closing lines."""
    start, end, n_totals = int(n_rows > 1 and is_rule(row(0))), n_rows, 0
    while end - start > 1 and is_closing(last := row(end - 1)):
        if not is_rule(last) and (n_totals or not starts_anew(end - 1)):
            break
        end, n_totals = end - 1, n_totals + (not is_rule(last))
    n_rules = n_rows - (end - start) - n_totals
    return (
        start,
        end,
        ["a total line"] * n_totals + [counted(n_rules, "ruled line")] * bool(n_rules),
    )


def _note(parts: list[str], n_copies: int) -> str:
    parts = parts + [counted(n_copies, "repeated header")] * bool(n_copies)
    return "; ".join(f"left out {part}" for part in parts)
