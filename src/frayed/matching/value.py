"""What patterns are worth, where the data give each item of a row a value."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

import numpy as np

from frayed.core.arrays import Floats, sums_by
from frayed.core.parallel import Job
from frayed.matching.membership import held_entries, membership_in_parts
from frayed.tables.matcher import Matches
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Transactions


def values_of_matches(patterns: Patterns, tx: Transactions, found: Matches) -> Floats:
    """For each match, the value of the pattern's items in the row."""
    assert tx.values is not None
    matches, keys = held_entries(patterns, tx, found)
    return sums_by(matches, tx.values[np.searchsorted(tx.coded().keys(), keys)], len(found.rows))


def with_value[Miner: Callable[..., Patterns]](miner: Miner) -> Miner:
    """Adds the column `value` to a miner's result, if its data have values."""

    @functools.wraps(miner)
    def valued(data: Any, *arguments: Any, **options: Any) -> Patterns:
        patterns = miner(data, *arguments, **options)
        if not isinstance(data, Transactions) or data.values is None:
            return patterns
        with Job("valuing") as job:
            values = [
                sums_by(found.patterns, values_of_matches(part, data, found), len(part))
                for part, found in membership_in_parts(job, patterns, data)
            ]
        return replace(patterns, _columns={**patterns._columns, "value": np.concatenate(values)})

    return cast(Miner, valued)
