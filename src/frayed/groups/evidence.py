"""How sure it is that a pattern is commoner in a group than in the other rows."""

from typing import NamedTuple

import numpy as np

from frayed.association.fisher import fisher_tails
from frayed.core.arrays import Floats, Ints, pair_keys, split_keys, sums_by

LEVEL = 0.05  # of the false discovery rate
_CELLS_AT_ONCE = 1 << 20
_NEWTON_STEPS = 12


class Cells(NamedTuple):
    """So many rows of a group and a length match a pattern. A cell may be listed several times."""

    patterns: Ints
    groups: Ints
    lengths: Ints
    counts: Ints
    values: Floats


class Strata(NamedTuple):
    """The rows by their group and their length."""

    lengths: Ints  # that occur
    n_rows: Ints  # groups by lengths

    @staticmethod
    def of(rows: Cells, n_groups: int) -> Strata:
        lengths = np.unique(rows.lengths)
        return Strata(lengths, _by_length(rows, rows.groups, n_groups, lengths))


class Evidence(NamedTuple):
    """For each pair of a pattern and a group that could pass."""

    patterns: Ints
    groups: Ints
    counts: Ints
    rest_counts: Ints
    values: Floats
    log_p: Floats


def evidence_of(cells: Cells, n_patterns: int, strata: Strata) -> Evidence:
    """A pair must pass among all rows, and also among rows of equal length."""
    keys, places = np.unique(pair_keys(cells.patterns, cells.groups), return_inverse=True)
    counts = sums_by(places, cells.counts, len(keys)).astype(np.int64)
    patterns, groups = (part.astype(np.int64) for part in split_keys(keys))
    matching = _by_length(cells, cells.patterns, n_patterns, strata.lengths)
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
    values = sums_by(places, cells.values, len(keys))[kept]
    return Evidence(patterns, groups, counts, totals[patterns] - counts, values, log_p)


def _by_length(cells: Cells, lines: Ints, n_lines: int, lengths: Ints) -> Ints:
    places = lines.astype(np.int64) * len(lengths) + np.searchsorted(lengths, cells.lengths)
    counts = sums_by(places, cells.counts, n_lines * len(lengths))
    return counts.astype(np.int64).reshape(n_lines, len(lengths))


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
