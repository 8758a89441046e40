"""Tables: each cell becomes the item `column=value`, and numbers are binned."""

from collections.abc import Collection, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed import labels
from frayed.convert import numbers
from frayed.convert.coded import Coded
from frayed.convert.frames import Frame, trimmed
from frayed.errors import InputError, counted
from frayed.rows import Array, Rows
from frayed.thresholds import whole_number

BINS = 4
Amounts = Mapping[str, Array]


def from_table(
    frame: Frame, bins: int, missing: Collection[str], *, categories: Collection[str] | None = None
) -> Coded:
    """`categories` is given for text from files: any other column may spell numbers."""
    bins = whole_number("bins", bins, least=2)
    if not frame.names or len(set(map(str, frame.names))) < len(frame.names):
        raise InputError("a table needs at least one column, and no two of the same name")
    cells, names, n_names, n_binned = [], [], 0, 0
    numeric: dict[str, Array] = {}
    for place, name in enumerate(frame.names):
        column = frame.column(place)
        places, values = labels.distinct_values(column)
        texts = labels.as_text(values) if categories is None else trimmed(labels.as_text(values))
        is_absent = labels.is_missing(values) | labels.is_missing(texts)
        is_absent |= (
            labels.recode(texts, labels.as_text(pa.array(map(str, missing), pa.string()))) >= 0
        )
        texts = pc.if_else(is_absent, None, texts)
        amounts: Array | None
        if categories is None and numbers.is_numeric(column.type):
            amounts = np.where(is_absent, np.nan, numbers.parse(values).values)
        else:
            amounts = None if categories is None or name in categories else _amounts(name, texts)
        if amounts is not None:
            numeric[str(name)] = amounts[places]
            n_binned += len(np.unique(amounts[~np.isnan(amounts)])) > bins
            texts = _binned(amounts, np.bincount(places, minlength=len(values)), bins)
        codes, own = labels.encode(texts)
        cells.append(np.where(codes < 0, -1, codes + n_names).astype(np.int32)[places])
        names.append(pc.utf8_replace_slice(own, 0, 0, f"{name}="))
        n_names += len(own)
    codes, item_labels = labels.encode(pa.concat_arrays(names))
    items = np.append(codes, -1)[np.stack(cells, axis=1).ravel()]
    rows = Rows.from_pairs(np.repeat(np.arange(frame.n_rows), len(cells)), items, frame.n_rows)
    notes = [f"binned {counted(n_binned, 'numeric column')}"] * (n_binned > 0)
    if n_skipped := len(items) - len(rows.items):
        notes.append(f"skipped {counted(n_skipped, 'missing cell')}")
    return Coded(rows, item_labels, frame.row_ids, "; ".join(notes), numeric)


def _amounts(name: object, texts: pa.Array) -> Array | None:
    """The numbers that a column spells. Codes such as 007 are not numbers."""
    found = numbers.parse(texts)
    if found.n_strangers <= 2 and len(texts) > 20:
        found.checked(name, "a number like the rest", "mend that cell, or list it in `missing`")
    if found.stranger is not None or pc.match_substring_regex(texts, r"^0\d").true_count:
        return None
    if found.is_ambiguous:
        example = texts.filter(pc.match_substring(texts, ","))[0].as_py()
        raise InputError(
            f"in column {name!r}, the comma of {example} may mark thousands or decimals; "
            "save the numbers with a decimal point and no grouping"
        )
    return found.values


def _binned(amounts: Array, counts: Array, bins: int) -> pa.Array:
    """The name of each amount's bin. Bins hold about equally many rows, and never split a value."""
    is_known = ~np.isnan(amounts)
    steps, step_of = np.unique(amounts[is_known], return_inverse=True)
    ends = np.arange(len(steps))
    if len(steps) > bins:
        below = np.cumsum(np.bincount(step_of, counts[is_known]))
        cuts = np.interp(below[-1] * np.arange(1, bins) / bins, below[:-1], ends[:-1])
        ends = np.unique(np.append(np.rint(cuts).astype(int), ends[-1]))
    lows, highs = steps[np.append(0, ends + 1)[:-1]], steps[ends]
    names = [
        f"{low:.15g}" if low == high else f"{low:.15g}..{high:.15g}"
        for low, high in zip(lows, highs, strict=True)
    ]
    bin_of = np.full(len(amounts), len(names))
    bin_of[is_known] = np.searchsorted(ends, step_of)
    return pa.array([*names, None], pa.large_string()).take(bin_of)
