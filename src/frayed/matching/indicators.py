"""Which rows match which patterns, as a pandas frame that joins back to the data."""

import numpy as np
lazy import pandas as pd

from frayed.core.errors import InputError, require_extra
from frayed.core.parallel import Job, limits_threads
from frayed.matching.membership import membership
from frayed.tables.patterns import Patterns, check_patterns
from frayed.tables.transactions import Data, as_transactions

MOST_CELLS = 2_000_000_000


@limits_threads
def indicators(
    patterns: Patterns, data: Data, *, max_missing: int | None = None, threads: int | None = None
) -> pd.DataFrame:
    """A line per row under its id, and a column of booleans per pattern, named by its position.

    >>> pair = Patterns.from_itemsets([["a", "b"]])
    >>> indicators(pair, {"o1": ["a", "b", "c"], "o2": ["a"]}).to_dict()
    {0: {'o1': True, 'o2': False}}
    """
    require_extra("pandas", "indicators", "pandas")
    tx = as_transactions(data).aligned(check_patterns(patterns))
    if len(tx) * len(patterns) > MOST_CELLS:
        raise InputError(
            f"{len(tx):,} rows by {len(patterns):,} patterns are over {MOST_CELLS:,} cells; "
            "take fewer patterns, or call match"
        )
    with Job("match") as job:
        found = membership(job, patterns, tx, max_missing)
    cells = np.zeros((len(tx), len(patterns)), bool)
    cells[found.rows, found.patterns] = True
    ids = tx.row_ids.to_pandas()
    if hasattr(tx.row_ids, "field"):  # an id of several columns
        index = pd.MultiIndex.from_frame(pd.DataFrame(ids.tolist()))
    else:
        index = pd.Index(ids, name="row_id")
    return pd.DataFrame(cells, index=index, copy=False)
