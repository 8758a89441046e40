"""Reads Weka's ARFF files."""

import re

import numpy as np
import pyarrow as pa

from frayed.convert.frames import Frame
from frayed.errors import InputError
from frayed.io.sample import csv_reader

_WORD = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|"""
_ATTRIBUTE = re.compile(
    rf"^\s*@attribute\s+({_WORD}[^\s{{]+)\s*(\S.*)", re.IGNORECASE | re.MULTILINE
)
_DATA = re.compile(r"^\s*@data\b.*", re.IGNORECASE | re.MULTILINE)
_SPARSE_CELL = re.compile(rf"(\d+)\s+({_WORD}[^\s,}}]+)")
_NUMERIC = ("numeric", "real", "integer")


def is_arff(lines: list[str]) -> bool:
    starts = (line.strip().lower() for line in lines)
    return next((line for line in starts if line[:1] not in "%"), "").startswith("@relation")


def read_arff(text: str) -> tuple[Frame, list[str]]:
    """The columns, and the names of those that are not numeric."""
    head, *rest = _DATA.split(text, maxsplit=1)
    attributes = [(_unquoted(name), kind.lower()) for name, kind in _ATTRIBUTE.findall(head)]
    lines = [line for line in map(str.strip, "".join(rest).split("\n")) if line[:1] not in "%"]
    if not attributes or not lines:
        raise InputError("an ARFF file needs @attribute lines, then @data and its rows")
    read = _sparse_columns if lines[0].startswith("{") else _dense_columns
    frame = Frame([name for name, _ in attributes], read(lines, len(attributes)), len(lines))
    return frame, [name for name, kind in attributes if not kind.startswith(_NUMERIC)]


def _dense_columns(lines: list[str], width: int) -> list[pa.Array]:
    quote = max("'\"", key="".join(lines).count)
    rows = list(csv_reader(lines, ",", quotechar=quote, escapechar="\\"))
    if set(map(len, rows)) != {width}:
        misfit = next(row for row in rows if len(row) != width)
        raise InputError(f"the row {','.join(misfit):.60} has {len(misfit)} cells, not {width}")
    cells = pa.array(rows, pa.large_list(pa.large_string())).flatten()
    return [cells.take(np.arange(place, len(cells), width)) for place in range(width)]


def _sparse_columns(lines: list[str], width: int) -> list[pa.Array]:
    """The cells that a row leaves out are absent."""
    found = list(map(_SPARSE_CELL.findall, lines))
    row = np.repeat(np.arange(len(lines)), list(map(len, found)))
    places = np.array([int(place) for cells in found for place, _ in cells], np.int64)
    values = pa.array(
        [_unquoted(value) for cells in found for _, value in cells] + [None], pa.string()
    )
    if np.any(places >= width):
        raise InputError(f"a row names attribute {places.max()}, but there are only {width}")
    cell_at = np.full((width, len(lines)), len(row), np.int32)
    cell_at[places, row] = np.arange(len(row))
    return [values.take(cells) for cells in cell_at]


def _unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if word[0] in "'\"" else word
