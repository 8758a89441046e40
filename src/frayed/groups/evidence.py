"""How sure it is that a pattern is commoner in a group than in the other rows."""

from typing import NamedTuple

import numpy as np

from frayed.association.fisher import fisher_tails
from frayed.core.arrays import Floats, Ints, pair_keys, split_keys
from frayed.tables.matcher import Matches

LEVEL = 0.05  # of the false discovery rate
_CELLS_AT_ONCE = 1 << 20
_NEWTON_STEPS = 12


class Strata(NamedTuple):
    """The rows by their group and their length."""

    group_of_row: Ints
    length_of_row: Ints  # as a place among the lengths that occur
    n_rows: Ints  # groups by lengths

    @staticmethod
    def of(groups: Ints, n_groups: int, lengths: Ints) -> "Strata":
        places = np.unique(lengths, return_inverse=True)[1]
        return Strata(groups, places, _crossed(groups, places, n_groups, places.max() + 1))


class Evidence(NamedTuple):
    """For each pair of a pattern and a group that could pass."""

    patterns: Ints
    groups: Ints
    counts: Ints
    rest_counts: Ints
    log_p: Floats


def evidence_of(found: Matches, n_patterns: int, strata: Strata) -> Evidence:
    """A pair must pass among all rows, and also among rows of equal length."""
    keys = pair_keys(found.patterns, strata.group_of_row[found.rows])
    keys, counts = np.unique(keys, return_counts=True)
    patterns, groups = (part.astype(np.int64) for part in split_keys(keys))
    lengths = strata.length_of_row[found.rows]
    matching = _crossed(found.patterns, lengths, n_patterns, strata.n_rows.shape[1])
    totals, sizes, plain = matching.sum(axis=1), strata.n_rows.sum(axis=1), np.empty(len(keys))
    fisher_tails(int(sizes.sum()), counts, totals[patterns], sizes[groups], plain)
    kept = np.flatnonzero(plain <= LEVEL)
    patterns, groups, counts = patterns[kept], groups[kept], counts[kept]
    log_p, n_rows = np.empty(len(kept)), strata.n_rows.sum(axis=0)
    for start in range(0, len(kept), step := 1 + _CELLS_AT_ONCE // len(n_rows)):
        own = slice(start, start + step)
        log_p[own] = _log_tails(
            counts[own], matching[patterns[own]], strata.n_rows[groups[own]], n_rows
        )
    # Where Fisher's value is too small for a float, the other still orders the lines.
    log_p = np.maximum(log_p, np.log(plain[kept], out=log_p.copy(), where=plain[kept] > 0))
    return Evidence(patterns, groups, counts, totals[patterns] - counts, log_p)


def _crossed(firsts: Ints, seconds: Ints, n_firsts: int, n_seconds: int) -> Ints:
    cells = np.bincount(firsts * n_seconds + seconds, minlength=n_firsts * n_seconds)
    return cells.reshape(n_firsts, n_seconds)


def _log_tails(counts: Ints, matching: Ints, members: Ints, n_rows: Ints) -> Floats:
    """Chernoff's bound on a sum of hypergeometric counts, one for each length.

    Drawing with replacement only widens such a count (Hoeffding, 1963), and any tilt gives a bound.
    """
    draws, chances = np.minimum(matching, members), np.maximum(matching, members) / n_rows
    tilts = np.zeros((len(counts), 1))
    for _ in range(_NEWTON_STEPS):
        tilted = chances * np.exp(tilts) / (1 + chances * np.expm1(tilts))
        mean, variance = (draws * tilted).sum(axis=1), (draws * tilted * (1 - tilted)).sum(axis=1)
        steps = np.clip((counts - mean) / (variance + 1e-12), -1.5, 1.5)
        tilts = np.maximum(tilts + steps[:, None], 0)
    moments = (draws * np.log1p(chances * np.expm1(tilts))).sum(axis=1)
    return np.minimum(moments - tilts[:, 0] * counts, 0)
