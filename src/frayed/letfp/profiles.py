"""A given number of typical rows."""

from dataclasses import replace
from typing import Any

import numpy as np

from frayed.core.errors import InputError
from frayed.core.labels import codes_of
from frayed.core.options import whole_number
from frayed.core.parallel import Job, limits_threads
from frayed.core.weighted_rows import WeightedRows
from frayed.letfp.best_fit import best_fit
from frayed.letfp.nearest_pattern import NearestPattern
from frayed.letfp.results import nearest_patterns
from frayed.matching.value import with_value
from frayed.tables.patterns import Patterns
from frayed.tables.result import plain_parameters
from frayed.tables.transactions import Data, non_empty

MAX_PROFILES = 1000


@limits_threads
@with_value
def profiles(
    data: Data,
    *,
    n_patterns: int = 20,
    exclude: Any = None,
    seed: int = 0,
    threads: int | None = None,
) -> Patterns:
    """At most `n_patterns` typical rows: the itemsets with the best fit (see `validate`).

    They may be single items. Each row counts for the one that it is most like, unless it shares
    no item with any.

    >>> baskets = [["tea"]] * 5 + [["jam", "scones"]] * 3 + [["jam", "scones", "cream"]]
    >>> [(p.items, p.count) for p in profiles(baskets, n_patterns=2)]
    [(['tea'], 5), (['jam', 'scones'], 4)]
    """
    tx = non_empty(data)
    if (wanted := whole_number("n_patterns", n_patterns)) > MAX_PROFILES:
        raise InputError(f"`n_patterns` can be at most {MAX_PROFILES:,}; for more, run frequent")
    excluded = codes_of("exclude", exclude, tx.labels)
    parameters = plain_parameters(
        n_patterns=wanted,
        exclude=tx.labels.take(excluded).to_pylist() or None,
        seed=whole_number("seed", seed, least=0),
    )
    rows = tx.coded()
    with Job("profiles") as job:
        found = best_fit(job, rows.keep(~np.isin(rows.items, excluded)), tx.n_items, wanted, seed)
        ones = np.ones(found.n_rows)  # a tolerance that takes in every row
        matcher, merged = (
            NearestPattern(found, ones, "minpc", 0, "/"),
            WeightedRows(rows, tx.n_items),
        )
        result = nearest_patterns(
            job, tx, merged, matcher, ones, {}, miner="profiles", _parameters=parameters
        )
    return replace(result, hint="no more would improve the fit" * (len(result) < wanted))
