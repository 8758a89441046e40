"""The search for the model with the highest objective: log likelihood less description length.

A move changes many patterns at once, and is followed by a few steps of EM. It is kept only if it
has then raised the objective. Moves are proposed from a sample, and judged on all rows.
"""

import math
from dataclasses import replace

from frayed.core.parallel import Job
from frayed.summary.constants import LEAST_GAIN, MOVE_STEPS, TOLERANCE
from frayed.summary.em import Fit, background_model, improved
from frayed.summary.leaps import with_copies_joined, with_majority, with_parts_apart
from frayed.summary.model import Model
from frayed.summary.proposals import Proposer, Reach
from frayed.summary.source import LocalRows, Source
from frayed.summary.worth import pruned, redundant


class Search:
    def __init__(self, job: Job, source: Source, start: Model | None, proposer: Proposer) -> None:
        self.job, self.source, self.proposer = job, source, proposer
        run, self.turn = source.sums, 0
        null = improved(Fit(background_model(source.domain), run), run, 2 * MOVE_STEPS)
        self.baseline = null.objective
        self.fit = null if start is None else improved(Fit(start, run), run, 1)
        self.history = [self.fit.objective]

    def climb(self, reach: Reach, tolerance: float) -> None:
        """Makes moves until one adds less than a share of what the patterns have saved.

        One move may gain nothing first, since the next has other seeds.
        """
        may_fail = reach == Reach.NEW_PATTERNS
        while True:
            before = self.fit.objective
            self._move(reach)
            self.job.stage = f"{self.fit.model.n_patterns:,} patterns so far"
            gain = self.fit.objective - before
            if gain <= LEAST_GAIN and may_fail:
                may_fail = False
            elif gain <= LEAST_GAIN + tolerance * (self.fit.objective - self.baseline):
                return

    def leap(self, proposed: Model | None) -> bool:
        if proposed is None:
            return False
        run = self.source.sums
        fit = improved(Fit(proposed, run), run, 2 * MOVE_STEPS, scored=True)
        return self._accept(Fit(pruned(fit), run))

    def settle(self) -> None:
        """Drops entries that others nearly make up for, for as long as that helps."""
        run = self.source.sums
        while True:
            self.fit = self.fit if self.fit.is_scored else Fit(self.fit.model, run, scored=True)
            if not (entries := redundant(self.fit)).any():
                return
            fit = Fit(self.fit.model.keep(~entries), run)
            if not self._accept(improved(fit, run, 3 * MOVE_STEPS, scored=True)):
                return

    def _move(self, reach: Reach) -> None:
        run, self.turn = self.source.sums, self.turn + 1
        proposed = self.proposer.propose(self.fit, self.source.sample(self.turn).observed, reach)
        fit = improved(Fit(proposed, run), run, MOVE_STEPS, scored=True)
        self._accept(Fit(pruned(fit), run))

    def _accept(self, fit: Fit) -> bool:
        """A move that falls short gets more steps of EM, while they halve its shortfall."""
        shortfall = math.inf
        while 0 < self.fit.objective - fit.objective < shortfall / 2:
            shortfall = self.fit.objective - fit.objective
            fit = improved(fit, self.source.sums, MOVE_STEPS)
        if is_better := fit.objective > self.fit.objective:
            self.fit = fit
            self.history.append(fit.objective)
        return is_better


def searched(job: Job, source: Source, seed: int) -> Search:
    """Large data are searched on a sample first, which leaves few moves for all the rows."""
    proposer, sample = Proposer(job, seed), LocalRows(job, source.space, source.sample(0))
    search = Search(job, sample, None, proposer)
    search.climb(Reach.NEW_PATTERNS, TOLERANCE)
    if source.sample_share < 1:
        search = Search(job, source, replace(search.fit.model, domain=source.domain), proposer)
        search.climb(Reach.NEW_PATTERNS, TOLERANCE)
    search.leap(with_majority(search.fit))
    if search.leap(with_parts_apart(search.fit)):
        search.climb(Reach.NEW_ENTRIES, TOLERANCE)
    search.climb(Reach.MERGES, TOLERANCE / 10)
    search.leap(with_copies_joined(search.fit))
    search.settle()
    return search
