"""Turns a saved table back into a result, and checks it, since any Parquet tool can edit it."""

import importlib
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.association.corrections import CORRECTIONS, RuleSpace
from frayed.association.rule_table import ALWAYS, COUNTS, Rules
from frayed.core import labels
from frayed.core.arrays import Array, Floats
from frayed.core.labels import plain_array
from frayed.core.rows import Rows
from frayed.groups.contrast_table import ITEM_SHARES, Contrast
from frayed.layouts.bins import Bins
from frayed.layouts.list_cells import is_list
from frayed.storage.packing import unpacked
from frayed.tables.patterns import Patterns

# Named and not imported, so that opening a file loads only the miner that made it.
_MATCHERS = {
    "nearest pattern": "frayed.letfp.nearest_pattern.NearestPattern",
    "greedy cover": "frayed.storage.greedy_cover.GreedyCover",
    "noisy-OR": "frayed.summary.matcher.NoisyOr",
}
_WHOLE_NUMBERS = (*COUNTS, "exact_count", "max_missing", "min_present", "priority")


class Damaged(Exception):
    """A saved table contradicts itself."""


def require(condition: Any, fault: str) -> None:
    if not np.all(condition):
        raise Damaged(fault)


def matcher_type(kind: str) -> Any:
    module, _, name = _MATCHERS[kind].rpartition(".")
    return getattr(importlib.import_module(module), name)


def bins_of(about: dict[str, Any]) -> dict[str, Bins]:
    return {name: Bins(*own) for name, own in about["bins"].items()}


def restored(table: pa.Table, about: dict[str, Any]) -> Any:
    known = {name: about[name] for name in ("n_rows", "miner", "hint", "made_from")}
    known["_parameters"] = dict(about["parameters"])
    known["bins"] = bins_of(about)
    require(type(known["n_rows"]) is int and known["n_rows"] >= 0, "it has no number of rows")
    for name in about["columns"]:
        require(name in table.column_names, f"it lacks the column `{name}`")
    restorers = {"Patterns": _patterns, "Rules": _rules, "Contrast": _contrast}
    return restorers[about["type"]](table, about, known)


def _patterns(table: pa.Table, about: dict[str, Any], known: dict[str, Any]) -> Patterns:
    columns = number_columns(table, ("items", "support", "presence"), known["n_rows"])
    lists = list_column(table, "items")
    matcher, names = None, None
    if "matcher" in about:
        fields, names = unpacked(about["matcher"]["arrow"])
        matcher = matcher_type(about["matcher"]["kind"])(**fields)
    rows, names, places = _itemsets(lists, names)
    has_presence = "presence" in table.column_names
    presence = _item_shares(table, "presence", rows)[places] if has_presence else None
    for name in {"max_missing", "min_present"} & set(columns):
        require(columns[name] <= rows.lengths, f"a `{name}` is above its number of items")
    if matcher is not None:
        require("priority" in columns, "it lacks the column `priority`")
        require(columns["priority"] < matcher.itemsets.n_rows, "a `priority` names no pattern")
        mined = matcher.itemsets.take(columns["priority"])
        require(mined.equals(rows), "its `items` are not those that were mined")
    return Patterns(
        _rows=rows,
        _columns=columns,
        _presence=presence,
        _by_presence=bool(about.get("by_presence")),
        labels=names,
        matcher=matcher,
        **known,
    )


def _contrast(table: pa.Table, about: dict[str, Any], known: dict[str, Any]) -> Contrast:
    columns = number_columns(table, ("items", "group", *ITEM_SHARES), known["n_rows"])
    require("group" in table.column_names, "it lacks the column `group`")
    rows, names, places = _itemsets(list_column(table, "items"), None)
    shown = Rows(rows.offsets, rows.items[np.argsort(places)])
    groups = plain_array(table["group"])
    has_shares = set(ITEM_SHARES) <= set(table.column_names)
    shares = {name: _item_shares(table, name, rows) for name in ITEM_SHARES if has_shares}
    return Contrast(
        _rows=shown, groups=groups, _columns=columns, _shares=shares, labels=names, **known
    )


def _item_shares(table: pa.Table, name: str, rows: Rows) -> Floats:
    lists = list_column(table, name)
    require(lists.value_lengths().to_numpy() == rows.lengths, f"`{name}` does not fit `items`")
    shares = lists.flatten().cast(pa.float64()).to_numpy(zero_copy_only=False)
    require((shares >= 0) & (shares <= 1), f"a `{name}` is not a share")
    return shares


def _rules(table: pa.Table, about: dict[str, Any], known: dict[str, Any]) -> Rules:
    columns = number_columns(table, ("antecedent", "consequent", *ALWAYS), known["n_rows"])
    require(set(COUNTS) <= set(columns), "it lacks a column of counts")
    both, first, second = (columns[name] for name in COUNTS)
    require(
        (both > 0)
        & (both <= np.minimum(first, second))
        & (first + second - both <= known["n_rows"]),
        "its counts do not fit each other",
    )
    antecedents, consequents = (list_column(table, side) for side in ("antecedent", "consequent"))
    lists = pa.concat_arrays([antecedents, consequents.cast(antecedents.type)])
    rows, names, _ = _itemsets(lists, None)
    sides = rows.between(0, len(table)), rows.between(len(table), 2 * len(table))
    space = RuleSpace(*map(int, about["space"]))
    require(~sides[0].holds(sides[1]), "a rule has an item on both sides")
    longest = min(space.max_length, space.n_items)
    require(sides[0].lengths + sides[1].lengths <= longest, "a rule has too many items")
    shown = {name: own for name, own in columns.items() if name in about["columns"]}
    rules = Rules.of(sides, shown, space, labels=names, **known)
    if not set(CORRECTIONS) <= set(columns):
        return rules
    rules._family.corrections = {name: columns[name] for name in CORRECTIONS}
    return replace(rules, _places=np.arange(len(table)))


def number_columns(table: pa.Table, others: tuple[str, ...], n_rows: int) -> dict[str, Array]:
    require("count" in table.column_names, "it lacks the column `count`")
    columns = {}
    for name in (name for name in table.column_names if name not in others):
        is_whole, kind = name in _WHOLE_NUMBERS, table[name].type
        is_number = pa.types.is_integer(kind) or (pa.types.is_floating(kind) and not is_whole)
        require(is_number and not table[name].null_count, f"`{name}` does not hold its numbers")
        columns[name] = np.array(table[name].to_numpy(), np.int64 if is_whole else float)
        require(not is_whole or columns[name] >= 0, f"a `{name}` is negative")
    require(n_rows == 0 or columns["count"] <= n_rows, "a `count` is above the number of rows")
    return columns


def list_column(table: pa.Table, name: str) -> pa.Array:
    require(name in table.column_names, f"it lacks the column `{name}`")
    require(is_list(table[name].type) and not table[name].null_count, f"`{name}` must hold lists")
    return table[name].cast(pa.large_list(table[name].type.value_type)).combine_chunks()


def _itemsets(lists: pa.Array, names: pa.Array | None) -> tuple[Rows, pa.Array, Array]:
    """The rows, their labels, and the place in `lists` of each entry."""
    values, lengths = plain_array(lists.flatten()), pc.list_value_length(lists).to_numpy()
    require(not pa.types.is_nested(values.type), "an item is not a plain label")
    codes, names = labels.encode(values) if names is None else (labels.recode(values, names), names)
    require(codes >= 0, "an item is blank, or was not in the data")
    keys = Rows.from_lengths(lengths, codes).keys()
    places = np.argsort(keys, kind="stable")
    require(
        np.all(lengths > 0) and np.diff(keys[places]) > 0, "an itemset is empty or repeats an item"
    )
    return Rows.from_lengths(lengths, codes[places]), names, places
