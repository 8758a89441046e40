"""Algorithm LET-FP Mining (section 2.4 of the paper) and its post-processing (section 2.7)."""

import numpy as np

from frayed.core.arrays import Floats, Ints, pair_keys, split_keys
from frayed.core.parallel import Job
from frayed.core.rows import NO_ROWS, Rows
from frayed.core.weighted_rows import WeightedRows, distinct
from frayed.letfp.genetic import evolve
from frayed.letfp.similarity import Scorer, Similarity, in_core
from frayed.overlaps.inverted_index import InvertedIndex

# The paper leaves these open, and its steps 5 and 6 have no end.
SPLIT_TOLERANCE = 0.05
SPLIT_ROWS = 5  # times the least rows of a pattern
MAX_DEPTH = 2
ZOOM_ROUNDS = 5


class LocalSearch:
    def __init__(
        self, job: Job, data: WeightedRows, similarity: Similarity, zoom: bool, seed: int
    ) -> None:
        self.job, self.data, self.similarity, self.zoom = job, data, similarity, zoom
        self.rng = np.random.default_rng(seed)
        self.least_rows = max(5, data.total // 500)

    def run(self) -> tuple[Rows, Floats]:
        """The patterns and their tolerances."""
        self._found: list[tuple[Rows, Floats]] = [(NO_ROWS, np.zeros(0))]
        remaining = np.arange(self.data.n_rows)
        for zoomed in range(1 + ZOOM_ROUNDS * self.zoom):
            self.job.stage, self.job.done = f"search {zoomed + 1}", zoomed / (1 + ZOOM_ROUNDS)
            outside = self._search(remaining, depth=0)
            if outside is None:
                break
            remaining = outside
        patterns, tolerances = zip(*self._found, strict=True)
        return Rows.stack(patterns), np.concatenate(tolerances)

    def _search(self, chosen: Ints, depth: int) -> Ints | None:
        """Steps 1-5 on some rows. Returns those outside every core, or None if none was found."""
        if self.data.weights[chosen].sum() < self.least_rows:
            return None
        part = self.data.subset(chosen)
        scorer = Scorer(self.job, self.similarity, part)
        patterns, tolerances = self._extract(scorer, evolve(scorer, self.rng))
        if patterns.n_rows == 0:
            return None
        nearest = self.similarity.nearest(scorer.index, patterns)
        assignment = nearest.assignment
        if self.zoom:
            assignment[~in_core(nearest, tolerances)] = -1
        outside = [chosen[assignment < 0]]
        for index, tolerance in enumerate(tolerances):
            own = chosen[assignment == index]
            is_loose = (
                tolerance > SPLIT_TOLERANCE
                and self.data.weights[own].sum() > SPLIT_ROWS * self.least_rows
                and len(own) < len(chosen)
                and depth < MAX_DEPTH
            )
            if is_loose and (peeled := self._search(own, depth + 1)) is not None:
                outside.append(peeled)
            else:
                self._found.append((patterns.between(index, index + 1), np.array([tolerance])))
        return np.sort(np.concatenate(outside))

    def _extract(self, scorer: Scorer, population: Rows) -> tuple[Rows, Floats]:
        """The individuals, fittest first, whose cores are mostly rows that no fitter one has."""
        population = distinct(population, self.data.n_items)
        tolerances, _ = scorer.fit(population)
        is_kept = scorer.with_new_cores(population, tolerances, self.least_rows)
        return population.take(np.flatnonzero(is_kept)), tolerances[is_kept]

    def aggregate(self, patterns: Rows, tolerances: Floats, cut: float, robust: bool) -> Rows:
        """Each pattern replaced by the items in more than a share `cut` of its rows."""
        rows, weights = self.data.rows, self.data.weights
        nearest = self.similarity.nearest(InvertedIndex.of_merged(self.data), patterns)
        assignment = nearest.assignment
        members = np.flatnonzero(in_core(nearest, tolerances) if robust else assignment >= 0)
        sizes = np.bincount(assignment[members], weights[members], patterns.n_rows)
        own = rows.take(members)
        row = members[own.row_of_entry]
        keys, places = np.unique(pair_keys(assignment[row], own.items), return_inverse=True)
        is_common = np.bincount(places, weights[row]) / sizes[split_keys(keys)[0]] > cut
        return Rows.from_keys(keys[is_common], patterns.n_rows)
