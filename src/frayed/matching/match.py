"""A table of which rows match which patterns."""

import numpy as np
import pyarrow as pa
lazy import polars as pl

from frayed.core.labels import decode, encode
from frayed.core.parallel import Job, limits_threads
from frayed.matching.max_missing import MAX_MATCHES, too_many_matches
from frayed.matching.membership import membership
from frayed.overlaps.row_pairs import Pairs, differences
from frayed.tables.display import to_polars
from frayed.tables.patterns import Patterns, check_patterns
from frayed.tables.transactions import Data, as_transactions


def match(
    patterns: Patterns, data: Data, *, max_missing: int | None = None, threads: int | None = None
) -> pl.DataFrame:
    """A line per row and pattern that match: `row_id`, `pattern`, `score`, `missing`, `extra`.

    `pattern` is a position in `patterns`, and null for a row that matches none. Each miner's own
    rule decides, so on the mined data a pattern gets `count` lines; `max_missing` puts a plain
    rule in its place. `score` is the share of the pattern that the row holds (for `let_fp`,
    its similarity). A summary adds the `probability` that the pattern is active in the row, and
    a row's first line is then its main pattern: the one that explains most of it. Carried
    columns come last.

    >>> pair = Patterns.from_itemsets([["a", "b"]])
    >>> match(pair, {"o1": ["a", "b", "c"], "o2": ["a"]}).rows()
    [('o1', 0, 1.0, [], ['c']), ('o2', None, None, [], ['a'])]
    """
    return to_polars(match_table(patterns, data, max_missing=max_missing, threads=threads))


@limits_threads
def match_table(
    patterns: Patterns, data: Data, *, max_missing: int | None = None, threads: int | None = None
) -> pa.Table:
    check_patterns(patterns)
    tx = as_transactions(data).aligned(patterns)
    with Job("match") as job:
        found = membership(job, patterns, tx, max_missing)
        n_matches = np.bincount(found.rows, minlength=len(tx))
        if np.dot(n_matches, tx.lengths) > 5 * MAX_MATCHES:
            raise too_many_matches()
        # A row without a pattern is set against an empty one, which comes last.
        rows = np.repeat(np.arange(len(tx)), np.maximum(n_matches, 1))
        is_alone = (n_matches == 0)[rows]
        assignment = np.full(len(rows), len(patterns))
        assignment[~is_alone] = found.patterns
        itemsets, labels = patterns.recoded_for(tx)
        itemsets = itemsets.with_empty_row()
        missing, extra = differences(job, tx.coded(), itemsets, Pairs(rows, assignment))
    sizes = np.maximum(itemsets.lengths, 1)[assignment]
    scores = (sizes - missing.lengths) / sizes
    if found.similarities is not None:
        scores[~is_alone] = found.similarities
    ranks, in_order = encode(labels)  # items that no row holds have the last codes
    table = pa.table(
        {
            "row_id": tx.row_ids.take(rows),
            "pattern": pa.array(assignment, mask=is_alone),
            "score": pa.array(scores, mask=is_alone),
            "missing": decode(missing.rename(ranks), in_order),
            "extra": decode(extra, labels),
        }
    )
    if found.probabilities is not None:
        probabilities = np.zeros(len(rows))
        probabilities[~is_alone] = found.probabilities
        table = table.append_column("probability", pa.array(probabilities, mask=is_alone))
    for name in () if tx.carried is None else tx.carried.column_names:
        own = f"{name}_carried" if name in table.column_names else name
        table = table.append_column(own, tx.carried[name].take(rows))  # type: ignore[index]
    return table
