"""How much of the data the patterns describe."""

from typing import NamedTuple

import numpy as np

from frayed.core.parallel import Job
from frayed.matching.membership import held_entries, membership_in_parts
from frayed.scoring.validate import Validation, validate
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Transactions

_MOST_WORK = 50_000_000  # in entries of matching rows
_SCAN_WORK = 0.01  # of testing a row, against that of listing a match


class Reach(NamedTuple):
    n_patterns: int  # the first so many were measured
    skips_singles: bool
    n_rows: int
    n_matched: int
    share_of_entries: float
    validation: Validation


def reach_of(patterns: Patterns, tx: Transactions) -> Reach | None:
    """Single items are left out: they would describe all the data, and say nothing."""
    groups = patterns if np.all(patterns.lengths > 1) else patterns.take(patterns.lengths > 1)
    if len(groups) == 0:
        return None
    skips_singles = len(groups) < len(patterns)
    if groups.matcher is None:
        work = groups.lengths * (groups.column("support") + _SCAN_WORK) * len(tx)
        groups = groups.head(max(1, int(np.searchsorted(np.cumsum(work), _MOST_WORK))))
    keys, is_described = tx.coded().keys(), np.zeros(tx.n_entries, bool)
    is_matched = np.zeros(len(tx), bool)
    with Job("describing") as job:
        for part, found in membership_in_parts(job, groups, tx):
            held = held_entries(part, tx, found)[1]
            is_described[np.searchsorted(keys, held)] = is_matched[found.rows] = True
    share = float(is_described.sum() / max(1, len(keys)))
    n_matched = int(is_matched.sum())
    return Reach(len(groups), skips_singles, len(tx), n_matched, share, validate(groups, tx))
