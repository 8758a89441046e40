"""The cells of one-hot data: what counts as 0 and 1, and which cells are above zero."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Array, Integers, Mask
from frayed.layouts import numbers
from frayed.layouts.frame import is_arrow

# Only the first two of each say by themselves that a column is one-hot.
YES_WORDS = ("true", "yes", "t", "y", "x", "checked", "wahr", "vrai", "verdadero")
NO_WORDS = ("false", "no", "f", "n", "-", "unchecked", "falsch", "faux", "falso")
CELLS_AT_ONCE = 1 << 21


def is_binary(values: Array) -> bool:
    return values.dtype == bool or not np.any((values != 0) & (values != 1) & (values == values))


def are_flags(columns: Sequence[Any]) -> bool:
    """Whether every cell is 0 or 1, true or false, yes or no, or missing."""
    columns = [own if is_arrow(own) else pa.array(own.sp_values) for own in columns]
    return all(_are_flags(c[:100]) and _are_flags(c) for _, c in batches(columns))


@functools.lru_cache(64)
def spell_flags(texts: frozenset[str]) -> bool:
    return are_flags([pa.array(texts, pa.string())])


def _are_flags(cells: pa.ChunkedArray) -> bool:
    if pa.types.is_boolean(cells.type):
        return True
    if numbers.is_numeric(cells.type):
        return is_binary(numbers.parse(cells).values)
    if pa.types.is_dictionary(cells.type):
        return _are_flags(labels.plain_array(cells))
    if not (labels.is_text(cells.type) or cells.type == pa.null()):
        return False
    found = _amounts(_distinct(cells)[1], 2)
    return found.invalid is None and is_binary(found.values)


def batches(columns: Sequence[Any]) -> Iterator[tuple[int, Any]]:
    """Neighbours of one type, end to end, as a call for each of many columns would be slow."""
    start = 0
    for kind, alike in itertools.groupby(columns, lambda c: c.type if is_arrow(c) else None):
        run = list(alike)
        step = 1 if kind is None else max(1, CELLS_AT_ONCE // max(1, len(run[0])))
        for at in range(0, len(run), step):
            yield start + at, run[at] if kind is None else labels.chained(run[at : at + step])
        start += len(run)


def above_zero(cells: Any) -> Mask | numbers.Numbers:
    """A mask, or else what is wrong with the cells."""
    if pa.types.is_boolean(cells.type):
        return cells.fill_null(False).to_numpy(zero_copy_only=False)
    if numbers.is_numeric(cells.type):
        return numbers.parse(cells).values > 0
    if pa.types.is_nested(cells.type):
        return numbers.Numbers(np.zeros(0), invalid=str(cells.type))
    places, distinct = _distinct(cells)
    found = _amounts(distinct, None)
    return (found.values > 0)[places] if found.invalid is None else found


def _distinct(cells: Any) -> tuple[Integers, pa.Array]:
    if cells.type == pa.string() and len(cells) and not cells.null_count:
        sizes = pc.min_max(pc.binary_length(cells))
        if sizes["min"].as_py() == sizes["max"].as_py() == 1:  # as most are; no hashing is needed
            text = pa.concat_arrays(getattr(cells, "chunks", [cells])).buffers()[2]
            digits = np.frombuffer(text, np.uint8, len(cells)) - np.uint8(ord("0"))
            if digits.max() <= 1:
                return digits, pa.array(["0", "1"])
    return labels.distinct_values(cells)


def _amounts(distinct: pa.Array, n_spellings: int | None) -> numbers.Numbers:
    texts = labels.as_text(distinct)
    words = pc.utf8_lower(pc.utf8_trim_whitespace(texts))
    for spellings, digit in ((YES_WORDS, "1"), (NO_WORDS, "0")):
        texts = pc.if_else(pc.is_in(words, pa.array(spellings[:n_spellings])), digit, texts)
    return numbers.parse(texts)
