"""Reads Weka's ARFF files."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core.errors import InputError
from frayed.layouts.flags import NO_WORDS
from frayed.layouts.frame import Frame
from frayed.readers.delimited import lines_of

_WORD = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|"""
_ATTRIBUTE = re.compile(
    rf"^\s*@attribute\s+({_WORD}[^\s{{]+)\s*(\S.*)", re.IGNORECASE | re.MULTILINE
)
_DATA = re.compile(r"^\s*@data\b.*", re.IGNORECASE | re.MULTILINE)
_SPARSE_CELL = re.compile(rf"(\d+)\s+({_WORD}[^\s,}}]+)")
_FIRST_VALUE = re.compile(rf"\{{\s*({_WORD}[^\s,}}]+)")
_CELL = r"""\s*(?:'((?:[^'\\]|\\.)*)'\s*|"((?:[^"\\]|\\.)*)"\s*|([^,'"\s][^,]*)?),"""
_NUMERIC = ("numeric", "real", "integer")


def is_arff(lines: list[str]) -> bool:
    starts = (line.strip().lower() for line in lines)
    return next((line for line in starts if line[:1] not in "%"), "").startswith("@relation")


def read_arff(text: str) -> tuple[Frame, list[str], str]:
    """The columns, the names of those that are not numeric, and the layout that suits them."""
    head, *rest = _DATA.split(text, maxsplit=1)
    attributes = [(_unquoted(name), kind) for name, kind in _ATTRIBUTE.findall(head)]
    lines = lines_of(data := "".join(rest))
    if "%" in data:  # a comment, unless it is within quotes
        lines = pc.replace_substring_regex(lines, f"({_WORD[:-1]})|%.*", r"\1")
    lines = pc.utf8_trim_whitespace(lines)
    lines = lines.filter(pc.not_equal(lines, ""))
    if not attributes or not len(lines):
        raise InputError("an ARFF file needs @attribute lines, then @data and its rows")
    if lines[0].as_py().startswith("{"):
        # A cell that a sparse row leaves out is 0, or the first of the attribute's values.
        firsts = (_FIRST_VALUE.match(kind) for _, kind in attributes)
        zeros = [_unquoted(first[1]) if first else "0" for first in firsts]
        columns = _sparse_columns(lines.to_pylist(), zeros)
        layout = "onehot" if {zero.lower() for zero in zeros} <= {"0", *NO_WORDS} else "table"
    else:
        columns, layout = _dense_columns(lines, len(attributes)), "table"
    categories = [name for name, kind in attributes if not kind.lower().startswith(_NUMERIC)]
    return Frame([name for name, _ in attributes], columns, len(lines)), categories, layout


def _dense_columns(lines: pa.Array, width: int) -> list[pa.Array]:
    rows = pc.split_pattern(lines, ",")
    if pc.match_substring_regex(lines, "['\"]").true_count:
        ended = pc.replace_substring_regex(lines, "$", ",", max_replacements=1)
        is_sound = pc.match_substring_regex(ended, f"^({_CELL})*$")
        if is_sound.false_count:
            bad_row = lines.filter(pc.invert(is_sound))[0].as_py()
            raise InputError(f"a quote in the row {bad_row:.60} is not closed; mend it")
        bare = pc.replace_substring_regex(ended, _CELL, "\\1\\2\\3\x1f")
        bare = pc.replace_substring_regex(bare, r"\\(.)", r"\1")
        rows = pc.split_pattern(pc.utf8_slice_codeunits(bare, 0, -1), "\x1f")
    widths = pc.list_value_length(rows).to_numpy()
    if len(bad := np.flatnonzero(widths != width)):
        bad_row = lines[bad[0]].as_py()
        raise InputError(f"the row {bad_row:.60} has {widths[bad[0]]} cells, not {width}")
    cells = rows.flatten()
    return [cells.take(np.arange(place, len(cells), width)) for place in range(width)]


def _sparse_columns(lines: list[str], zeros: list[str]) -> list[pa.Array]:
    width = len(zeros)
    found = list(map(_SPARSE_CELL.findall, lines))
    row = np.repeat(np.arange(len(lines)), list(map(len, found)))
    places = np.array([int(place) for cells in found for place, _ in cells], np.int64)
    values = pa.array(
        [_unquoted(value) for cells in found for _, value in cells] + zeros, pa.string()
    )
    if np.any(places >= width):
        raise InputError(f"a row names attribute {places.max()}, but there are only {width}")
    cell_at = np.repeat(len(row) + np.arange(width, dtype=np.int32)[:, None], len(lines), axis=1)
    cell_at[places, row] = np.arange(len(row))
    return [values.take(cells) for cells in cell_at]


def _unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if word[0] in "'\"" else word
