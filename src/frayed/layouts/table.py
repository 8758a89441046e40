"""Tables: each cell becomes the item `column=value`, and numbers are binned."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Floats
from frayed.core.errors import InputError, counted, listed
from frayed.core.options import whole_number
from frayed.core.rows import Rows, offsets_of
from frayed.layouts.bins import Attributes, Bins, binned
from frayed.layouts.coded import Coded
from frayed.layouts.frame import Frame
from frayed.layouts.infer import without_ids
from frayed.layouts.table_values import meanings_of

BINS = 4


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
    columns = map(frame.column, range(len(frame.names)))
    places, distinct = zip(*map(labels.distinct_values, columns), strict=True)
    meanings = meanings_of(frame.names, distinct, missing, categories)
    names, sizes = list(map(str, frame.names)), np.array(list(map(len, distinct)))
    starts, column = offsets_of(sizes)[:-1], np.repeat(np.arange(len(names)), sizes)
    prefixes = pa.array([f"{name}=" for name in names], pa.large_string()).take(column)
    texts = pc.binary_join_element_wise(prefixes, meanings.texts, pa.scalar("", pa.large_string()))
    cuts: dict[str, Bins] = {}
    numbers: dict[str, Floats] = {}
    text_of_value = np.arange(len(texts))
    if numeric := np.flatnonzero(meanings.is_numeric).tolist():
        is_number = meanings.is_numeric[column]
        counts = np.concatenate([np.bincount(places[own], minlength=sizes[own]) for own in numeric])
        found = binned(
            [names[own] for own in numeric],
            sizes[numeric],
            meanings.amounts[is_number],
            counts,
            bins,
        )
        cuts = {names[own]: its for own, its in zip(numeric, found.bins, strict=True)}
        numbers = {names[own]: meanings.amounts[starts[own] :][places[own]] for own in numeric}
        text_of_value[is_number] = np.where(found.places < 0, -1, len(texts) + found.places)
        of_bins = pa.array([*own.labels for own in found.bins], pa.large_string())
        texts = pa.concat_arrays([texts, of_bins])
        notes += [f"binned {counted(found.n_cut, 'numeric column')}"] * (found.n_cut > 0)
    codes, item_labels = labels.encode(texts)
    item_of_value = np.append(codes, np.int32(-1))[text_of_value]
    cells = [item_of_value[start:][own] for start, own in zip(starts.tolist(), places, strict=True)]
    items = np.stack(cells, axis=1).ravel()
    rows = Rows.from_pairs(np.repeat(np.arange(frame.n_rows), len(cells)), items, frame.n_rows)
    if n_skipped := len(items) - len(rows.items):
        notes.append(f"skipped {counted(n_skipped, 'missing cell')}")
    of_item = np.empty(len(item_labels), np.int32)
    of_item[item_of_value[item_of_value >= 0]] = column[item_of_value >= 0]
    attributes = Attributes(of_item, cuts, numbers)
    return Coded(rows, item_labels, frame.row_ids, "; ".join(notes), attributes, frame.carried)
