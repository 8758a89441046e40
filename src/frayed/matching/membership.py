"""Which rows belong to which patterns, by the rule that the result carries."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from frayed.core.arrays import Ints, pair_keys
from frayed.core.labels import joint_labels
from frayed.core.options import whole_number
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.matching.max_missing import MaxMissing
from frayed.overlaps.row_pairs import Pairs, intersections
from frayed.tables.matcher import Matcher, Matches
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Transactions

_ENTRIES_AT_ONCE, _ENTRIES_PER_PATTERN = 10_000_000, 100


def membership(
    job: Job, patterns: Patterns, tx: Transactions, max_missing: int | None = None
) -> Matches:
    """With `max_missing`, every row that lacks no more belongs, whatever the result's rule."""
    matcher, priorities = _matcher_of(patterns, max_missing)
    found = matcher.match(job, tx, *joint_labels(patterns.labels, tx.labels))
    if np.array_equal(priorities, np.arange(matcher.itemsets.n_rows)):
        return found
    # Sorting and slicing may have moved, dropped or repeated any of the matcher's patterns.
    places = Rows.from_pairs(priorities, np.arange(len(patterns)), matcher.itemsets.n_rows)
    places = places.take(found.patterns)
    return found.take(places.row_of_entry)._replace(patterns=places.items.astype(np.int64))


def membership_in_parts(
    job: Job, patterns: Patterns, tx: Transactions
) -> Iterator[tuple[Patterns, Matches]]:
    """For some patterns at a time, in order, so that their matches need little memory."""
    cuts: list[int] = []
    if patterns.matcher is None:  # otherwise they compete for rows, and have few matches
        entries = patterns.lengths * patterns.column("support") * len(tx) + _ENTRIES_PER_PATTERN
        cuts = (1 + np.flatnonzero(np.diff(np.cumsum(entries) // _ENTRIES_AT_ONCE))).tolist()
    for start, end in pairwise([0, *cuts, len(patterns)]):
        yield patterns[start:end], membership(job, patterns[start:end], tx)


def held_entries(patterns: Patterns, tx: Transactions, found: Matches) -> tuple[Ints, Ints]:
    """For each item that a match's row and pattern share: the match, and its key in the rows."""
    pairs = Pairs(found.rows, found.patterns)
    shared = intersections(tx.coded(), patterns.recoded_for(tx)[0], pairs)
    matches = shared.row_of_entry
    return matches, pair_keys(found.rows[matches], shared.items)


def _matcher_of(patterns: Patterns, max_missing: int | None) -> tuple[Matcher, Ints]:
    """The rule, and the place of each of the patterns in it."""
    if max_missing is None and patterns.matcher is not None:
        return patterns.matcher, patterns.column("priority")
    misses = patterns.column("max_missing", default=0)
    if max_missing is not None:
        misses[:] = min(whole_number("max_missing", max_missing, least=0), 2**31)
    return MaxMissing(patterns.coded(), misses), np.arange(len(patterns))
