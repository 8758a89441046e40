"""LET-FP's genetic search. Individuals are sparse bit strings, and crowding keeps them apart."""

from collections.abc import Callable

import numpy as np

from frayed.core.arrays import Floats
from frayed.core.rows import Rows
from frayed.core.weighted_rows import WeightedRows
from frayed.letfp.genetic_kernels import EMPTY, Archive, Chance, breed, enrol

POPULATION, GENERATIONS, MUTATION_RATE = 100, 30, 0.001

_MOST_INDIVIDUALS = 1 + POPULATION * (1 + GENERATIONS)
_SLOTS = 2 << _MOST_INDIVIDUALS.bit_length()


def evolve(
    data: WeightedRows, fitness_of: Callable[[Rows], Floats], rng: np.random.Generator
) -> Rows:
    """The last generation, fittest first. The first is a sample of the rows.

    No individual is scored twice.
    """
    sample = data.rows.take(rng.choice(data.n_rows, POPULATION, p=data.weights / data.total))
    offsets, fitness = np.zeros(_MOST_INDIVIDUALS + 1, np.int64), np.empty(_MOST_INDIVIDUALS)
    archive = Archive(offsets, np.empty_like(sample.items), np.zeros(_SLOTS, np.int64))
    parents, children = np.empty((2, POPULATION), np.int64)
    size = enrol(archive, *sample, parents)
    fitness[EMPTY], fitness[1:size] = (
        -np.inf,
        fitness_of(Rows(offsets[1 : size + 1], archive.items)),
    )
    genes = np.flatnonzero(data.columns.lengths)
    n_bits = POPULATION * len(genes)
    for _ in range(GENERATIONS):
        rng.shuffle(parents)
        n_entries = int((offsets[1:][parents] - offsets[parents]).sum())
        draws = rng.random(POPULATION // 2 + n_entries)
        flips = rng.choice(n_bits, rng.binomial(n_bits, MUTATION_RATE), replace=False)
        flips.sort()
        if (room := offsets[size] + n_entries + len(flips)) > len(archive.items):
            archive = archive._replace(items=np.resize(archive.items, 4 * room))
        known, size = size, breed(archive, size, parents, Chance(draws, flips, genes), children)
        fitness[known:size] = fitness_of(Rows(offsets[known : size + 1], archive.items))
        parents = np.where(fitness[children] > fitness[parents], children, parents)
    return Rows(offsets, archive.items).take(parents[np.argsort(-fitness[parents], kind="stable")])
