"""The one test that a pattern must pass: it saves more than it costs to write down."""

from typing import NamedTuple

import numpy as np

from frayed.engine.summary.chance import Chance, least_present, levels_at, surprises
from frayed.engine.summary.cover import Evidence, Model
from frayed.rows import Array

# In large data nearly everything is significant. A pattern must also explain this share of them.
LEAST_SHARE_EXPLAINED = 1e-4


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

    def costs(self, sizes: Array) -> Array:
        """The nats that name a pattern's items among all such sets, and its number of rows."""
        taken = np.arange(sizes.max(initial=0))
        choices = np.cumsum(np.log(np.maximum(self.n_items - taken, 1) / (taken + 1)))
        return np.maximum.accumulate(choices)[sizes - 1] + np.log(max(1, self.n_rows)) / 2

    def weigh(self, model: Model, evidence: Evidence) -> Verdict:
        patterns, starts = model.patterns, levels_at(model.patterns)[:-1]
        least = np.maximum(model.min_present, 2)
        whole, own = evidence.levels.copy()
        own[starts] = 0
        own[starts] = self.n_rows - np.add.reduceat(own, starts)
        strengths = surprises(patterns, whole, self.chance.levels(patterns), self.n_rows, least)
        # Other patterns can make items seem linked, so it must also stand out in what they leave.
        left = Chance.fit(self.chance.classes, evidence.left_sizes, evidence.left_counts)
        expected = left.levels(patterns, evidence.held, evidence.moved)
        gains = surprises(patterns, own, expected, self.n_rows, least)
        # Where it is most of what they leave, the lengths alone would give it away.
        is_most = patterns.sums(evidence.held) >= evidence.left_counts.sum()
        gains = np.where(is_most, strengths, np.minimum(gains, strengths))
        margins = gains - np.maximum(self.costs(patterns.lengths), self.floor)
        return Verdict(strengths, margins, least_present(patterns, own, expected), left)
