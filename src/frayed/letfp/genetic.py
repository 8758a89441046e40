"""LET-FP's genetic search. Individuals are sparse bit strings, and crowding keeps them apart."""

import numpy as np

from frayed.core.rows import Rows
from frayed.letfp.genetic_kernels import (
    EMPTY,
    Archive,
    Population,
    breed,
    enrol,
    select,
)
from frayed.letfp.similarity import Scorer
from frayed.letfp.similarity_kernels import Fitted

POPULATION, GENERATIONS = 100, 30

_MOST_INDIVIDUALS = 1 + POPULATION * (1 + GENERATIONS)
_SLOTS = 2 << _MOST_INDIVIDUALS.bit_length()


def evolve(scorer: Scorer, rng: np.random.Generator) -> Rows:
    """The last generation, fittest first. The first is a sample of the rows.

    No individual is scored twice.
    """
    data = scorer.data
    sample = data.rows.take(rng.choice(data.n_rows, POPULATION, p=data.weights / data.total))
    offsets, genes = np.zeros(_MOST_INDIVIDUALS + 1, np.int64), np.flatnonzero(data.columns.lengths)
    items = np.empty(GENERATIONS * len(sample.items), np.uint32)
    archive = Archive(offsets, items, np.zeros(_SLOTS, np.int64))
    fitted = Fitted(np.empty(_MOST_INDIVIDUALS), np.empty(_MOST_INDIVIDUALS))
    fitted.tolerances[EMPTY], fitted.supports[EMPTY] = 1, -np.inf
    parents = np.empty(POPULATION, np.int64)
    known, size = 1, enrol(archive, *sample, parents)
    population = Population(parents, parents.copy(), genes, rng.integers(1 << 62, size=1))
    for generation in range(GENERATIONS + 1):
        scorer.fit_between(Rows(offsets, archive.items), known, size, fitted)
        room = offsets[size] + select(archive, fitted, population)
        if generation < GENERATIONS:
            if room > len(archive.items):
                archive = archive._replace(items=np.resize(archive.items, 4 * room))
            known, size = size, breed(archive, size, population)
    fitness = fitted.supports[parents] / fitted.tolerances[parents]
    return Rows(offsets, archive.items).take(parents[np.argsort(-fitness, kind="stable")])
