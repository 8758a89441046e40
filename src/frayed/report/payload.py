"""Packs the lines for the page's script, as compressed arrays."""

import base64
import zlib
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow.compute as pc

from frayed.core.arrays import Array
from frayed.core.labels import encode
from frayed.core.rows import Rows
from frayed.groups.contrast_table import Contrast
from frayed.matching.presence import known_presence, presence_of
from frayed.matching.stripes import block_cells
from frayed.report.lines import Lines
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Transactions

_MOST_COUNTED = 2_000  # patterns whose presence is counted in the data, if the miner kept none


def payload_of(lines: Lines, leading: list[int], tx: Transactions | None) -> dict[str, Any]:
    """Only the labels that the lines use go into the page."""
    result, patterns = lines.result, lines.patterns
    sides, extras, stripes = dict(lines.sides), dict[str, Array](), []
    if isinstance(result, Contrast):
        extras["group"], groups = encode(result.groups)
        extras |= result._shares
    if patterns is not None and len(patterns) and "exact_count" in lines.numbers:
        extras["presence"] = _presence(patterns, leading, tx)
        if tx is not None and leading and np.any(extras["presence"] < 1):
            stripes = _stripes(patterns.take(leading), tx)
        if patterns.matcher is not None and patterns.matcher.all_items() is not None:
            sides["faint"] = _faint(patterns)
    is_used = np.zeros(len(result.labels), bool)
    for side in sides.values():
        is_used[side.items] = True
    places = np.cumsum(is_used) - 1
    return {
        "labels": list(map(str, result.labels.filter(is_used).to_pylist())),
        "groups": list(map(str, groups.to_pylist())) if "group" in extras else [],
        "sides": {
            name: [_packed(side.lengths, "<i4"), _packed(places[side.items], "<i4")]
            for name, side in sides.items()
        },
        "numbers": {name: _packed(own, "<f8") for name, own in (lines.numbers | extras).items()},
        "leading": leading,
        "stripes": stripes,
        "lacksPresence": bool(np.isnan(extras.get("presence", 0)).any()),
    }


def _packed(values: Array, kind: str) -> str:
    return base64.b64encode(zlib.compress(np.asarray(values, kind).tobytes(), 3)).decode()


def _presence(patterns: Patterns, leading: list[int], tx: Transactions | None) -> Array:
    """A share per item of each pattern; NaN where it is not known."""
    if (known := known_presence(patterns)) is not None:
        return known
    shares = np.full(len(patterns.coded().items), np.nan)
    if tx is not None:
        chosen = np.union1d(np.arange(min(len(patterns), _MOST_COUNTED)), np.array(leading, int))
        shares[patterns.coded().entries_of(chosen)] = presence_of(patterns.take(chosen), tx)
    return shares


def _faint(patterns: Patterns) -> Rows:
    table = patterns.all_items_table()
    table = table.filter(pc.invert(table["is_defining"]))
    lengths = np.bincount(table["pattern"].to_numpy(), minlength=len(patterns))
    return Rows.from_lengths(lengths, pc.index_in(table["item"], patterns.labels).to_numpy())


def _stripes(patterns: Patterns, tx: Transactions) -> list[list[str]]:
    """For each pattern and item, a 1 or a 0 for each stripe of its sampled rows."""
    items = patterns.shown()
    cells = block_cells(patterns, tx, items)[np.arange(len(items.items)), items.row_of_entry, 1:-1]
    texts = ["".join(map(str, line % 2)) if line.any() else "" for line in cells]
    return [texts[start:end] for start, end in pairwise(items.offsets)]
