"""Finds patterns by zooming: each round starts new ones in the entries still unexplained."""

import numpy as np

from frayed.core.arrays import Array
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.core.weighted_rows import WeightedRows
from frayed.summary import companion_kernels as kernels
from frayed.summary.chance import Chance, LengthClasses
from frayed.summary.companions import Companions, overlaps
from frayed.summary.cover import Cover, Evidence, Model, Summary, cover
from frayed.summary.cover_kernels import UNCOVERED
from frayed.summary.judge import Judge, Verdict

_FEWEST_SEEDS = 256
_REFITS = 3  # per round
_LAST_REFITS = 6
_RARE_OVERLAP = 0.05
_HUGE = 5  # times the mean length
_FEWEST_USUAL = 5


class SummarySearch:
    def __init__(self, job: Job, data: WeightedRows) -> None:
        self.job, self.data = job, data
        self.classes = LengthClasses(data.longest)
        self._set(Model(), first=True)
        self._tried = np.zeros(0, np.int64)
        # Huge rows join any two items, so where they weigh much, the other rows speak first.
        lengths = data.rows.lengths
        pairs = lengths.astype(float) ** 2 * data.weights
        usual = int(_HUGE * np.dot(lengths, data.weights) / max(1, data.total))
        self._usual = usual if pairs[lengths > usual].sum() > pairs.sum() / 2 else data.longest

    def run(self, overlap: bool | None) -> Model:
        """The patterns that pass the judge."""
        if self._usual < self.data.longest:
            self._zoom(self._usual)
        self._zoom(self.data.longest)
        if overlap is None:
            overlap = _rows_join_patterns(self.covered.evidence)
        if not overlap:
            self._set(self.model._replace(overlap=False))
        self._settle(_LAST_REFITS)
        return self.model

    def _zoom(self, longest: int) -> None:
        best = self.verdict.margins.sum()
        while self._add_seeds(longest):
            self._settle(_REFITS)
            left = self.covered.evidence.left_counts.sum() / self.judge.chance.counts.sum()
            self.job.stage, self.job.done = (
                f"{self.model.patterns.n_rows:,} patterns so far",
                1 - left,
            )
            before, best = best, self.verdict.margins.sum()
            if best <= before + self.judge.floor:
                break

    def summary_of(self, model: Model) -> Summary:
        if model is not self.model:
            self._set(model)
        return Summary(model, self.covered.evidence, self.verdict.strengths)

    def _set(self, model: Model, first: bool = False) -> None:
        data = self.data
        self.model = model
        self.covered: Cover = cover(
            self.job, data.rows, data.weights, data.n_items, model, self.classes
        )
        evidence = self.covered.evidence
        if first:
            self.judge = Judge(Chance.fit(self.classes, evidence.left_sizes, evidence.left_counts))
        self.verdict: Verdict = self.judge.weigh(model, evidence)

    def _settle(self, refits: int) -> None:
        """Lets rows choose patterns and patterns items, in turn, and then drops what fails."""
        for _ in range(refits):
            model = self._refit()
            if model.patterns.equals(self.model.patterns) and np.array_equal(
                model[1], self.model[1]
            ):
                break
            self._set(model)
        while np.any(self.verdict.margins <= 0):
            self._set(self.model.take(np.flatnonzero(self.verdict.margins > 0)))

    def _refit(self) -> Model:
        old, covered, n_patterns = self.model.patterns, self.covered, self.model.patterns.n_rows
        is_usual = self.data.rows.lengths[covered.rows] <= self._usual
        n_usual = np.bincount(covered.patterns, is_usual * self.data.weights[covered.rows])
        is_heard = is_usual | (n_usual < _FEWEST_USUAL)[covered.patterns]
        members = Rows.from_pairs(covered.patterns[is_heard], covered.rows[is_heard], n_patterns)
        seen = Companions(self.job, self.data, covered.owners, members, np.arange(n_patterns))
        new = seen.patterns(self.judge, self.verdict.left, old)
        is_same = (new.lengths == old.lengths) & (old.sums(new.holds(old)) == old.lengths)
        fails = (is_same & (self.verdict.margins <= 0)) | (new.lengths < 2)
        fails |= seen.redundant(self.judge, old)
        # A pattern with other items keeps its tolerance until its rows have been seen.
        least = np.rint(self.verdict.min_present * new.lengths / old.lengths).astype(np.int64)
        model = Model(new, np.maximum(least, 2), self.model.overlap)
        return model.take(np.flatnonzero(~fails))

    def _add_seeds(self, longest: int) -> bool:
        """Grows patterns from the most surprising pairs of unexplained entries."""
        data, left = self.data, self.verdict.left
        is_short = np.repeat(data.rows.lengths <= longest, data.rows.lengths)
        rows = data.rows.keep((self.covered.owners == UNCOVERED) & is_short)
        columns = rows.transposed(data.n_items)
        firsts, seconds = self._best_pairs(rows, columns, left)
        if (n_seeds := len(firsts)) == 0:
            return False
        members = Rows(
            np.zeros(n_seeds + 1, np.int64), np.empty(columns.lengths[firsts].sum(), np.uint32)
        )
        kernels.rows_of_pairs(columns, firsts, seconds, *members)
        seen = Companions(self.job, data, self.covered.owners, members, np.full(n_seeds, UNCOVERED))
        nothing = Rows.from_keys(np.zeros(0, np.int64), n_seeds)
        grown = seen.patterns(self.judge, left, nothing)
        # Many pairs lead to the same pattern. Those inside a better one wait for a later round.
        seeds = Rows.from_pairs(np.tile(np.arange(n_seeds), 2), np.append(firsts, seconds), n_seeds)
        seed, other, shared = overlaps(seeds, grown, data.n_items)
        is_used = np.ones(n_seeds, bool)
        is_used[seed[(shared == 2) & (other < seed)]] = False
        self._tried = np.union1d(self._tried, (firsts << 32 | seconds)[is_used])
        grown = grown.take(np.flatnonzero(is_used & (grown.lengths >= 2)))
        least = np.maximum(2, (grown.lengths + 1) // 2)
        patterns = Rows.stack([self.model.patterns, grown])
        self._set(Model(patterns, np.append(self.model.min_present, least)))
        return True

    def _best_pairs(self, rows: Rows, columns: Rows, left: Chance) -> tuple[Array, Array]:
        n_items, least_gain = self.data.n_items, self.judge.least_gain
        # An item in so few rows cannot be surprising enough with any partner.
        counts = np.maximum(left.counts, 1)
        items = np.flatnonzero((counts >= 3) & (counts * np.log1p(self.judge.n_rows) > least_gain))
        partners, gains = np.zeros(len(items), np.int64), np.zeros(len(items))
        odds, tried = (
            left.odds_at(np.arange(self.data.longest + 1)),
            Rows.from_keys(self._tried, n_items),
        )

        def pair_up(start: int, end: int) -> None:
            kernels.best_partners(
                rows, columns, self.data.weights, left.counts, odds, left.item_odds, tried,
                least_gain, items[start:end], np.zeros((2, n_items + 1), np.uint32),
                partners[start:end], gains[start:end],
            )  # fmt: skip

        self.job.ranges(
            pair_up, len(items), 1 + len(items) // min(32, 1 + len(rows.items) // 30_000)
        )
        as_partner = np.zeros(n_items)
        np.maximum.at(as_partner, partners, gains)
        chosen = np.flatnonzero((gains > 0) & (gains >= as_partner[items]))
        chosen = chosen[np.argsort(-gains[chosen], kind="stable")]
        chosen = chosen[: max(_FEWEST_SEEDS, 4 * self.model.patterns.n_rows)]
        return items[chosen], partners[chosen]


def _rows_join_patterns(evidence: Evidence) -> bool:
    """Whether second patterns in a row are more than a rare accident."""
    later, counts = evidence.later_counts, evidence.counts
    return bool(later.sum() > _RARE_OVERLAP * counts.sum() or np.any(2 * later > counts))
