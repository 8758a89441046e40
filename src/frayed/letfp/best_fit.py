"""The k patterns with the best fit: a facility location problem, solved by local search."""

import numpy as np

from frayed.core.arrays import Codes, Floats
from frayed.core.limits import Limit, LimitPassed
from frayed.core.parallel import Job
from frayed.core.rows import Rows, descending
from frayed.core.weighted_rows import WeightedRows, distinct
from frayed.exact.bounded_search import ExactSearch
from frayed.exact.search import Goal
from frayed.exact.search_state import CLOSED
from frayed.letfp import fit_kernels as kernels
from frayed.letfp.similarity import Similarity
from frayed.overlaps.inverted_index import InvertedIndex

SAMPLE_ENTRIES = 400_000  # candidates compete on a sample this large; items are edited on all
_ITEMSETS, _COMMONEST_ROWS, _SINGLE_ITEMS = 3000, 1000, 300
_SHORTLIST = 64
_ROUNDS = 8
_EDIT_WORK = 500_000_000  # entries to look at; rows of hundreds of items invite endless small edits
_NOTHING = 1e-9


def best_fit(job: Job, rows: Rows, n_items: int, k: int, seed: int) -> Rows:
    """At most `k` patterns; fewer if those already fit every row."""
    rng = np.random.default_rng(seed)
    size = max(k, rows.n_rows * SAMPLE_ENTRIES // max(1, len(rows.items)))
    sample = (
        rows if size >= rows.n_rows else rows.take(np.sort(rng.choice(rows.n_rows, size, False)))
    )
    search = _Selection(job, WeightedRows(sample, n_items), [])
    pool = _candidates(job, sample, search.data, k, rng)
    job.stage, job.done = "choosing", 0
    search.fill(pool, k)
    search.edit()
    for finished in range(_ROUNDS):
        job.done = (finished + 1) / (_ROUNDS + 1)
        if not search.exchange(pool):
            break
    if sample is not rows:
        search = _Selection(job, WeightedRows(rows, n_items), search.chosen)
        search.edit()
    if len(search.chosen) < k:
        search.fill(search.data.rows.take(np.argsort(search.best)[: 4 * k]), k)
    return search.patterns


def _candidates(job: Job, rows: Rows, data: WeightedRows, k: int, rng: np.random.Generator) -> Rows:
    nothing = np.zeros(0, np.int64)
    search = ExactSearch.of(job, rows, data.n_items, nothing, nothing)
    singles = descending(search.item_counts)[: _SINGLE_ITEMS + k]
    shuffled = rng.permutation(data.n_rows)
    commonest = shuffled[descending(data.weights[shuffled].astype(np.int64))]
    parts = [Rows.from_lengths(np.ones(len(singles), int), singles)]
    parts.append(data.rows.take(commonest[: _COMMONEST_ROWS + 2 * k]))
    try:
        itemsets, counts = search.top(
            Goal(CLOSED, 2, Limit.of(100 * _ITEMSETS), min_length=2), 5 * _ITEMSETS
        )
        parts.append(itemsets.take(descending(counts * itemsets.lengths**2)[:_ITEMSETS]))
    except LimitPassed:
        pass  # so many ties mean that no itemset is a better start than a row
    return distinct(Rows.stack(parts), data.n_items)


class _Selection:
    def __init__(self, job: Job, data: WeightedRows, chosen: list[Codes]) -> None:
        self.job, self.data = job, data
        self.weights, self.index = data.weights.astype(float), InvertedIndex.of_merged(data)
        self.chosen = chosen
        self._edits_left = _EDIT_WORK // max(1, len(data.rows.items))
        self._rank()

    @property
    def patterns(self) -> Rows:
        items = np.concatenate([np.zeros(0, np.uint32), *self.chosen])
        return Rows.from_lengths(np.array([len(pattern) for pattern in self.chosen], int), items)

    @property
    def total(self) -> float:
        return float(np.sum(self.weights * self.best))

    def fill(self, pool: Rows, k: int) -> None:
        """Adds the best candidate until there are `k`. Gains only fall, so most need no recount."""
        bounds, _ = self._gains(pool)
        while len(self.chosen) < k and bounds.max(initial=0) > _NOTHING:
            leaders = np.argsort(-bounds, kind="stable")[:_SHORTLIST]
            bounds[leaders], _ = self._gains(pool.take(leaders))
            if (winner := int(np.argmax(bounds))) in leaders and bounds[winner] > _NOTHING:
                self.chosen.append(pool.row(winner))
                self._admit(len(self.chosen) - 1)

    def exchange(self, pool: Rows) -> bool:
        """Tries the most promising exchanges, each with its edits, and says if any helped."""
        start = self.total
        for candidate in np.argsort(-self._gains(pool)[1].max(axis=1), kind="stable")[:_SHORTLIST]:
            place = int(np.argmax(self._gains(pool.between(candidate, candidate + 1))[1]))
            pattern, total = self._edited(pool.row(candidate), place)
            if total > self.total + _NOTHING:
                self._replace(place, pattern)
        self.edit()
        return self.total > start + _NOTHING

    def edit(self) -> None:
        start = -1.0
        while self.total > start + _NOTHING:
            start = self.total
            for place in range(len(self.chosen)):
                pattern, total = self._edited(self.chosen[place], place)
                if total > self.total + _NOTHING:
                    self._replace(place, pattern)

    def _edited(self, pattern: Codes, place: int) -> tuple[Codes, float]:
        """The pattern after every helpful add, drop and swap of an item, and the total with it."""
        others = np.where(self.assignment == place, self.second, self.best)
        total = float(np.sum(self.weights * np.maximum(others, self._scores(pattern))))
        while self._edits_left > 0:
            self._edits_left -= 1
            longer = self._step(pattern, 1, others)
            options = [longer, self._step(pattern, -1, others), self._step(longer[0], -1, others)]
            edited, edited_total = max(options, key=lambda option: option[1])
            if edited_total <= total * (1 + _NOTHING):
                break
            pattern, total = edited, edited_total
        return pattern, total

    def _step(self, pattern: Codes, step: int, others: Floats) -> tuple[Codes, float]:
        if not 1 <= len(pattern) + step <= self.data.n_items:
            return pattern, -1.0
        gains, shared = np.zeros(self.data.n_items), self.index.overlaps(pattern)
        total = kernels.edit_gains(
            self.data.rows, self.weights, shared, len(pattern), step, others, gains
        )
        if step > 0:
            gains[pattern] = -np.inf
        item = np.argmax(gains) if step > 0 else pattern[np.argmax(gains[pattern])]
        return np.setxor1d(pattern, np.array([item], np.uint32), True), total + gains[item]

    def _gains(self, candidates: Rows) -> tuple[Floats, Floats]:
        """What each candidate adds, and what it adds in place of each chosen pattern."""
        gains = np.zeros(candidates.n_rows)
        regained = np.zeros((candidates.n_rows, max(1, len(self.chosen))))
        top = kernels.TopTwo(self.best, self.second, self.assignment)

        def count(start: int, end: int) -> None:
            index, part = self.index.for_thread(), candidates.between(start, end)
            kernels.exchange_gains(
                index, self.weights, part, top, gains[start:end], regained[start:end]
            )

        self.job.ranges(count, candidates.n_rows, _SHORTLIST // 2)
        losses = np.bincount(
            self.assignment, self.weights * (self.best - self.second), regained.shape[1]
        )
        return gains, gains[:, None] + regained - losses

    def _scores(self, pattern: Codes) -> Floats:
        alone = Rows(np.array([0, len(pattern)]), pattern)
        return Similarity().nearest(self.index, alone).scores

    def _replace(self, place: int, pattern: Codes) -> None:
        self.chosen[place] = pattern
        self._rank()

    def _rank(self) -> None:
        self.best, self.second = np.zeros(self.data.n_rows), np.zeros(self.data.n_rows)
        self.assignment = np.zeros(self.data.n_rows, np.int64)
        for place in range(len(self.chosen)):
            self._admit(place)

    def _admit(self, place: int) -> None:
        scores = self._scores(self.chosen[place])
        np.maximum(self.second, np.minimum(scores, self.best), out=self.second)
        self.assignment[scores > self.best] = place
        np.maximum(self.best, scores, out=self.best)
