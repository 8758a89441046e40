"""What data with the same item counts and row lengths would look like, and no more structure."""

from dataclasses import dataclass

import numpy as np

from frayed.core.arrays import Array
from frayed.core.rows import Rows
from frayed.summary import chance_kernels as kernels

_BAND_TOPS = (7, 23, 70, 200)
_BAND_COST = 2.0  # in nats: each band that is judged by itself has one more chance to be lucky


class LengthClasses:
    """Short rows have a class per length, and long ones share a class with those 8% longer.

    Classes form a few bands, each of rows about three times as long as the one before.
    """

    def __init__(self, longest: int) -> None:
        longest = max(1, longest)
        tops = np.concatenate([np.arange(24), 24 * 1.08 ** np.arange(240)]).astype(np.int64)
        self.tops = np.append(tops[tops < longest], longest)
        self.middles = (self.tops + np.append(0, self.tops[:-1] + 1)) / 2
        self.of_length = np.searchsorted(self.tops, np.arange(longest + 1))
        self.bands = np.searchsorted(_BAND_TOPS, self.tops)
        self.n_bands = int(self.bands[-1]) + 1

    def __len__(self) -> int:
        return len(self.tops)

    def sizes(self, lengths: Array, weights: Array | None) -> Array:
        return np.bincount(self.of_length[lengths], weights, len(self)).astype(float)


@dataclass(frozen=True)
class Chance:
    """The Rasch model, which is the distribution of most entropy for these margins."""

    classes: LengthClasses
    sizes: Array  # of the classes
    counts: Array  # of the items
    row_odds: Array
    item_odds: Array

    @staticmethod
    def fit(classes: LengthClasses, sizes: Array, counts: Array) -> "Chance":
        present = counts[counts > 0]
        if len(present) == 0:
            return Chance(classes, sizes, counts, classes.middles, np.zeros(len(counts)))
        # Items of nearly the same count are fitted as one.
        n_rows = sizes[1:].sum()
        log_odds = np.log(present / (n_rows + 0.5 - present))
        bins = ((log_odds - log_odds.min()) * 4).astype(np.int64)
        n_items = np.bincount(bins).astype(float)
        means = np.bincount(bins, present)[n_items > 0] / n_items[n_items > 0]
        lengths = classes.middles * present.sum() / (sizes * classes.middles).sum()
        lengths = np.minimum(lengths, len(present) - 0.01)
        row_odds, odds = np.empty(len(classes)), np.empty(len(means))
        kernels.fit_margins(lengths, sizes, means, n_items[n_items > 0], row_odds, odds)
        item_odds = np.zeros(len(counts))
        known = np.log(means / (n_rows + 0.5 - means))
        item_odds[counts > 0] = np.exp(log_odds + np.interp(log_odds, known, np.log(odds) - known))
        return Chance(classes, sizes, counts, row_odds, item_odds)

    def odds_at(self, lengths: Array) -> Array:
        return np.interp(lengths, self.classes.middles, self.row_odds)

    def levels(self, patterns: Rows, more: Array | int = 0, moved: Array | int = 0) -> Array:
        """Per band, the rows expected to hold 0, 1, ... items of each pattern (see `levels_at`).

        Each pattern may add `more` to its items' counts, and `moved` to the classes' sizes.
        """
        expected = np.zeros((self.classes.n_bands, len(patterns.items) + patterns.n_rows))
        kernels.expect_levels(
            patterns.offsets, (self.counts[patterns.items] + more).astype(float),
            np.tile(self.sizes, (patterns.n_rows, 1)) + moved, self.classes.tops,
            self.classes.bands, self.row_odds, _work(patterns), expected,
        )  # fmt: skip
        return expected

    def information(self) -> float:
        """About how many nats it takes to write the data down."""
        shares = self.counts[self.counts > 0] / self.sizes.sum()
        return float(self.sizes.sum() * entropy(shares).sum())


def levels_at(patterns: Rows) -> Array:
    return patterns.offsets + np.arange(patterns.n_rows + 1)


def surprises(patterns: Rows, seen: Array, expected: Array, least: Array) -> Array:
    """In all rows or band by band: long rows hold anything, and would drown out the short."""
    gains, starts = np.zeros((len(seen) + 1, patterns.n_rows)), levels_at(patterns)
    bands = zip([seen.sum(axis=0), *seen], [expected.sum(axis=0), *expected], gains, strict=True)
    for own_seen, own_expected, own_gains in bands:
        kernels.tail_surprises(starts, own_seen, own_expected, least, own_gains)
    return np.maximum(gains[0], np.maximum(gains[1:] - _BAND_COST, 0).sum(axis=0))


def least_present(patterns: Rows, seen: Array, expected: Array) -> Array:
    least = np.empty(patterns.n_rows, np.int64)
    kernels.split_levels(levels_at(patterns), seen, expected, _work(patterns), least)
    return least


def entropy(shares: Array) -> Array:
    shares = np.clip(shares, 1e-15, 1 - 1e-15)
    return -shares * np.log(shares) - (1 - shares) * np.log1p(-shares)


def _work(patterns: Rows) -> Array:
    return np.empty((2, patterns.lengths.max(initial=0) + 2))
