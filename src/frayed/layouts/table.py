"""Tables: each cell becomes the item `column=value`, and numbers are binned."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Floats, Places
from frayed.core.errors import InputError, counted, listed
from frayed.core.labels import trimmed
from frayed.core.options import whole_number
from frayed.core.rows import Rows
from frayed.layouts import numbers
from frayed.layouts.bins import Attributes, Bins
from frayed.layouts.coded import Coded
from frayed.layouts.frame import Frame
from frayed.layouts.infer import without_ids

BINS = 4
_MANY = 20  # distinct values


def from_table(
    frame: Frame,
    bins: int,
    missing: Collection[str],
    *,
    categories: Collection[str] | None = None,
    find_ids: bool = False,
) -> Coded:
    """`categories` is given for text from files: any other column may spell numbers."""
    bins, notes = whole_number("bins", bins, least=2), []
    if find_ids:
        frame, ids = without_ids(frame)
        notes += [f"took {listed([name or 'column 0' for name in ids])} for ids"] * bool(ids)
    if not frame.names or len(set(map(str, frame.names))) < len(frame.names):
        raise InputError("a table needs at least one column, and no two of the same name")
    cells, names, n_names, n_binned = [], [], 0, 0
    numeric: dict[str, Floats] = {}
    cuts: dict[str, Bins] = {}
    reader = _ValueReader(missing, categories)
    for place, name in enumerate(frame.names):
        places, values = labels.distinct_values(frame.column(place))
        amounts, codes, own = reader.meanings(name, values)
        if amounts is not None:
            numeric[str(name)] = amounts[places]
            n_binned += len(np.unique(amounts[~np.isnan(amounts)])) > bins
            counts = np.bincount(places, minlength=len(values))
            cuts[str(name)] = own_bins = Bins.of(str(name), amounts, counts, bins)
            codes, own = own_bins.places(amounts), pa.array(own_bins.labels, pa.large_string())
        else:
            own = pc.utf8_replace_slice(own, 0, 0, f"{name}=")
        cells.append(np.where(codes < 0, -1, codes + n_names).astype(np.int32)[places])
        names.append(own)
        n_names += len(own)
    codes, item_labels = labels.encode(pa.concat_arrays(names))
    items = np.append(codes, -1)[np.stack(cells, axis=1).ravel()]
    rows = Rows.from_pairs(np.repeat(np.arange(frame.n_rows), len(cells)), items, frame.n_rows)
    notes += [f"binned {counted(n_binned, 'numeric column')}"] * (n_binned > 0)
    if n_skipped := len(items) - len(rows.items):
        notes.append(f"skipped {counted(n_skipped, 'missing cell')}")
    of_item = np.empty(len(item_labels), np.int32)
    of_item[codes] = np.repeat(np.arange(len(names)), list(map(len, names)))
    attributes = Attributes(of_item, cuts, numeric)
    return Coded(rows, item_labels, frame.row_ids, "; ".join(notes), attributes, frame.carried)


class _Meanings(NamedTuple):
    """Of a column's distinct values: numbers, or else codes of categories."""

    amounts: Floats | None
    codes: Places
    categories: pa.Array


class _ValueReader:
    """Reads each small set of values once, as the columns of a wide table tend to share one."""

    def __init__(self, missing: Collection[str], categories: Collection[str] | None) -> None:
        self._marks = labels.as_text(pa.array(map(str, missing), pa.string()))
        self._categories = None if categories is None else set(categories)
        self._known: dict[object, tuple[dict[object, int], _Meanings]] = {}

    def meanings(self, name: object, values: pa.Array) -> _Meanings:
        if len(values) > _MANY or not labels.is_text(values.type):
            return self._read(name, values)
        texts = values.to_pylist()
        key = frozenset(texts), name in (self._categories or ())
        if key not in self._known:
            self._known[key] = {text: at for at, text in enumerate(texts)}, self._read(name, values)
        places, (amounts, codes, own) = self._known[key]
        order = [places[text] for text in texts]
        return _Meanings(None if amounts is None else amounts[order], codes[order], own)

    def _read(self, name: object, values: pa.Array) -> _Meanings:
        categories = self._categories
        texts = labels.as_text(values) if categories is None else trimmed(labels.as_text(values))
        is_absent = labels.is_missing(values) | labels.is_missing(texts)
        is_absent |= labels.recode(texts, self._marks) >= 0
        texts = pc.if_else(is_absent, None, texts)
        amounts: Floats | None
        if categories is None and numbers.is_numeric(values.type):
            amounts = np.where(is_absent, np.nan, numbers.parse(values).values)
        elif categories is None:
            # A mark or an odd cell among numbers makes a frame's whole column text.
            is_spoiled = len(texts) > _MANY and labels.is_text(values.type)
            is_spoiled = is_spoiled and (
                is_absent.sum() > values.null_count or numbers.parse(texts).n_invalid > 0
            )
            amounts = _amounts(name, texts) if is_spoiled else None
        else:
            amounts = None if name in categories else _amounts(name, texts)
        if amounts is not None:
            return _Meanings(amounts, np.zeros(len(values), np.int32), texts[:0])
        return _Meanings(None, *labels.encode(texts))


def _amounts(name: object, texts: pa.Array) -> Floats | None:
    """The numbers that a column spells. Codes such as 007 are not numbers."""
    found = numbers.parse(texts, money=len(texts) > _MANY)
    if len(texts) > _MANY and found.n_invalid <= len(texts) // 10:
        found.checked(
            name,
            "a number like the rest",
            "mend such cells, list them in `missing`, or name the column in `ignore`",
        )
    if found.invalid is not None or pc.match_substring_regex(texts, r"^0\d").true_count:
        return None
    if found.is_ambiguous:
        example = texts.filter(pc.match_substring(texts, ","))[0].as_py()
        raise InputError(
            f"in column {name!r}, the comma of {example} may mark thousands or decimals; "
            "save the numbers with a decimal point and no grouping"
        )
    return found.values
