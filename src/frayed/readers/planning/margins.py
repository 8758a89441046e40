"""Notices a title or a note: lines at either end that share nothing with the data, and look odd."""

import re

import numpy as np

from frayed.core.arrays import Ints, Mask
from frayed.core.errors import InputError, listed
from frayed.core.rows import spread
from frayed.layouts.frame import Frame
from frayed.readers.columns import is_new
from frayed.readers.grid import Grid
from frayed.readers.options import ReadOptions
from frayed.readers.planning.looks import chance_of_looks
from frayed.readers.sample import Sample, filled

_SURPRISING = 0.003
_NEIGHBOURS = 500  # words or cells by which to judge a line's looks
_MOST_CELLS = 3  # in a line of a title or a note
_PROSE = re.compile(r"^[(#*]|:|\w \S+ \S")  # as notes are, and few items
_TITLE_CURE = "set `skip_rows` to the number of title and header lines, or to 0 if there are none"
_NOTE_CURE = "set `skip_footer` to the number of lines below the data, or to 0 if there are none"


def check_baskets(grid: Grid, sample: Sample, options: ReadOptions, *, has_header: bool) -> None:
    is_alone = grid.count((grid.uses > 1) & grid.is_filled) == 0
    rows, gaps = np.arange(len(grid)), np.flatnonzero(np.diff(sample.ends) > 1) + 1
    if is_alone[0] and not has_header and options.skip_rows is options.header is None:
        is_apart = len(gaps) == 1 and 3 * gaps[0] <= len(grid) and is_alone[: gaps[0]].all()
        is_remark = len(grid) > 2 and sample.rows[0][0].startswith(("# ", "```"))
        if is_apart or is_remark or _are_stray(grid, rows, is_alone):
            raise sample.doubt("it seems to start with a title", _TITLE_CURE)
    last = grid.row(len(grid) - 1)
    is_open = (
        is_alone[-1] and options.skip_footer is None and _PROSE.search("".join(filled(last)[:1]))
    )
    if is_open and _are_stray(grid, rows[::-1], is_alone[::-1]):
        raise _note(last)


def _are_stray(grid: Grid, rows: Ints, is_alone: Mask) -> bool:
    """Whether the first of some rows, whose words no other row holds, are unlikely baskets."""
    n = max(1, int(np.argmin(is_alone & (grid.n_filled[rows] <= _MOST_CELLS))))
    if len(rest := rows[n:]) < 2 or grid.n_filled[rows[0]] > _MOST_CELLS:
        return False
    cells = [cell for row in rows[:n][:10] for cell in filled(grid.row(row))]
    novelty = min(1, (np.sum(grid.uses == 1) - len(cells) + 1) / grid.n_filled[rest].sum())
    by_luck = novelty ** len(cells) * (np.sum(grid.n_filled[rest] <= _MOST_CELLS) + 1)
    near = grid.codes[spread(grid.offsets[rest[:_NEIGHBOURS]], grid.widths[rest[:_NEIGHBOURS]])]
    words = filled(grid.words.take(np.unique(near)[: 4 * _NEIGHBOURS]).to_pylist())
    return (is_alone[n:].sum() + by_luck) / len(rest) * chance_of_looks(cells, words) < _SURPRISING


def check_columns(frame: Frame, options: ReadOptions) -> None:
    if options.skip_rows is None and _is_stray(frame, 0):
        raise InputError(
            f"its first row ({listed(filled(_line(frame, 0)), 6)}) is unlike the rest; remove it, "
            "or if it is data set `skip_rows` to the number of title lines, which may be 0"
        )
    is_open = options.skip_footer is None and not any(
        c[-1].as_py().strip() for c in frame.columns[1:]
    )
    if is_open and _is_stray(frame, frame.n_rows - 1):
        raise _note(_line(frame, frame.n_rows - 1))


def _is_stray(frame: Frame, row: int) -> bool:
    """Whether a line starts with words, unlike its neighbours, and all its cells are new."""
    first = frame.columns[0][row].as_py().strip()
    if not first or re.fullmatch(r"\S*\d\S*", first):
        return False
    start = max(0, row - _NEIGHBOURS)
    near = [cell.strip() for cell in frame.columns[0][start : row + _NEIGHBOURS].to_pylist()]
    if chance_of_looks([near.pop(row - start)], filled(near)) >= _SURPRISING:
        return False
    return all(
        is_new(c, row) for c, cell in zip(frame.columns, _line(frame, row), strict=True) if cell
    )


def _line(frame: Frame, row: int) -> list[str]:
    return [column[row].as_py().strip() for column in frame.columns]


def _note(row: list[str]) -> InputError:
    return InputError(f"its last line ({listed(filled(row), 6)}) seems to be a note; {_NOTE_CURE}")
