"""Opens results of earlier formats."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Array
from frayed.core.labels import is_text
from frayed.layouts.bins import Bins
from frayed.storage.restoring import matcher_type, require, restored
from frayed.tables.patterns import Patterns

_NUMBER = r"-?\d+(?:\.\d+)?(?:e[+-]\d+)?"
_BIN = re.compile(rf"(.*)=({_NUMBER})(?:\.\.({_NUMBER}))?", re.DOTALL)


def from_version_1(table: pa.Table, about: dict[str, Any]) -> Any:
    """Version 1 kept no cut points, no rule for matching, and no size of a search for rules."""
    about = about | {"bins": {}, "made_from": "", "columns": table.column_names}
    if about["type"] == "Rules":
        about["space"] = _least_rule_space(table, about["parameters"])
    result = restored(table, about)
    result = replace(result, bins=_bins_in(result.labels))
    upgrade = {"let_fp": _with_nearest_pattern, "summarize": _with_greedy_cover}
    return upgrade[result.miner](result) if result.miner in upgrade else result


def _least_rule_space(table: pa.Table, parameters: dict[str, Any]) -> list[int]:
    """The items in the rules were frequent, and there were enough for the rules that were tried."""
    sides = (table[side].combine_chunks().flatten() for side in ("antecedent", "consequent"))
    n_named = len(pa.concat_arrays(list(sides)).unique())
    n_items = max(n_named, math.isqrt(parameters["n_tests"]) + 1)
    return [n_items, parameters.get("max_length", n_items), parameters["max_consequent"]]


def _bins_in(labels: pa.Array) -> dict[str, Bins]:
    ranges = defaultdict(list)
    for found in filter(None, map(_BIN.fullmatch, labels.to_pylist() * is_text(labels.type))):
        low, high = float(found[2]), float(found[3] or found[2])
        # A label has 15 digits.
        ranges[found[1]].append((low - abs(low) * 1e-14, high + abs(high) * 1e-14, found.string))
    columns = {column: list(zip(*sorted(own), strict=True)) for column, own in ranges.items()}
    return {name: Bins(list(own[2]), list(own[0]), list(own[1])) for name, own in columns.items()}


def _with_nearest_pattern(patterns: Patterns) -> Patterns:
    # They were mined in this order, whatever the order in which they were saved.
    priorities = np.argsort(np.argsort(-_column(patterns, "soft_count"), kind="stable"))
    options = (
        patterns.parameters[name] for name in ("similarity", "max_missing", "path_separator")
    )
    return _with_matcher(patterns, priorities, "nearest pattern", "tolerance", *options)


def _with_greedy_cover(patterns: Patterns) -> Patterns:
    priorities, overlap = _column(patterns, "priority"), bool(patterns.parameters["overlap"])
    require(priorities < 10**7, "a `priority` names no pattern")
    return _with_matcher(patterns, priorities, "greedy cover", "min_present", overlap)


def _with_matcher(
    patterns: Patterns, priorities: Array, kind: str, column: str, *options: Any
) -> Patterns:
    """The gaps that a slice has in its priorities become patterns without items."""
    places = np.full(priorities.max(initial=-1) + 1, len(patterns))
    places[priorities] = np.arange(len(patterns))
    itemsets, values = patterns.coded().with_empty_row(), np.append(_column(patterns, column), 1)
    require(values > 0, f"a `{column}` is zero")
    matcher = matcher_type(kind)(itemsets.take(places), values[places], *options)
    return replace(
        patterns, matcher=matcher, _columns={**patterns._columns, "priority": priorities}
    )


def _column(patterns: Patterns, name: str) -> Array:
    require(name in patterns._columns, f"it lacks the column `{name}`")
    return patterns.column(name)
