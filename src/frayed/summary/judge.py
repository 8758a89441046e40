"""The one test that a pattern must pass: it saves more than it costs to write down."""

from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Array
from frayed.core.rows import Rows, descending
from frayed.summary.chance import Chance, least_present, levels_at, surprises
from frayed.summary.cover import Evidence, Model

# In large data nearly everything is significant. A pattern must also explain this share of them.
LEAST_SHARE_EXPLAINED = 1e-4
_COMMON = 30


class Verdict(NamedTuple):
    strengths: Array  # in nats, against chance in the whole data
    margins: Array  # what each pattern saves beyond its cost
    min_present: Array
    left: Chance  # in the entries that no pattern explains


class Judge:
    def __init__(self, chance: Chance) -> None:
        self.chance = chance
        self.n_rows = int(chance.sizes.sum())
        self.n_items = max(2, int(np.count_nonzero(chance.counts)))
        self.floor = LEAST_SHARE_EXPLAINED * chance.information()
        order = descending(chance.counts)
        ranks = np.arange(1, len(order) + 1)
        self._names = np.empty(len(order))
        self._names[order] = np.log(ranks * np.sum(1 / ranks[: self.n_items]))
        # What a seed must show: the cost of a pair of fairly common items.
        pair = order[: min(_COMMON, self.n_items)][-2:]
        self.least_gain = (
            float(self.costs(Rows.from_lengths(np.array([len(pair)]), pair))[0])
            if len(pair)
            else 0.0
        )

    def costs(self, patterns: Rows) -> Array:
        """The nats that name a pattern's items and its number of rows.

        The items are named among all sets of their size or, if that is shorter, by their ranks.
        """
        taken, last = np.arange(patterns.lengths.max(initial=0)), patterns.lengths - 1
        choices = np.cumsum(np.log(np.maximum(self.n_items - taken, 1) / (taken + 1)))
        by_rank = np.bincount(patterns.row_of_entry, self._names[patterns.items], patterns.n_rows)
        by_rank = by_rank + np.log(2) - np.cumsum(np.log(taken + 1))[last]
        items = np.minimum(np.maximum.accumulate(choices)[last], by_rank)
        return items + np.log(max(1, self.n_rows)) / 2

    def weigh(self, model: Model, evidence: Evidence) -> Verdict:
        patterns, starts = model.patterns, levels_at(model.patterns)[:-1]
        least = np.maximum(model.min_present, 2)
        whole, own = evidence.levels
        strengths = surprises(patterns, whole, self.chance.levels(patterns), least)
        # Other patterns can make items seem linked, so it must also stand out in what they leave.
        left = Chance.fit(self.chance.classes, evidence.left_sizes, evidence.left_counts)
        expected = left.levels(patterns, evidence.held, evidence.moved)
        gains = surprises(patterns, own, expected, least)
        # Where it is most of what they leave, the lengths alone would give it away.
        is_most = patterns.sums(evidence.held) >= evidence.left_counts.sum()
        gains = np.where(is_most, strengths, np.minimum(gains, strengths))
        margins = gains - np.maximum(self.costs(patterns), self.floor)
        seen = own.sum(axis=0)
        seen[starts] = 0
        seen[starts] = self.n_rows - np.add.reduceat(seen, starts)
        return Verdict(
            strengths, margins, least_present(patterns, seen, expected.sum(axis=0)), left
        )
