"""LET-FP's genetic search. Individuals are sparse bit strings, and crowding keeps them apart."""

from collections.abc import Callable

import numpy as np

from frayed.core.arrays import Floats, Ints, pair_keys, split_keys
from frayed.core.rows import Rows
from frayed.core.weighted_rows import WeightedRows

POPULATION, GENERATIONS, CROSSOVER_RATE, MUTATION_RATE = 100, 30, 0.9, 0.001

_PARTNER = np.arange(POPULATION) ^ 1


def evolve(
    data: WeightedRows, fitness_of: Callable[[Rows], Floats], rng: np.random.Generator
) -> Rows:
    """The last generation, fittest first. The first is a sample of the rows."""
    parents = data.rows.take(rng.choice(data.n_rows, POPULATION, p=data.weights / data.total))
    fitness = fitness_of(parents)
    genes = np.flatnonzero(data.columns.lengths)
    for _ in range(GENERATIONS):
        order = rng.permutation(POPULATION)
        parents, fitness = parents.take(order), fitness[order]
        children = _breed(parents, genes, rng)
        # Deterministic crowding: a child challenges the parent that it resembles more.
        straight = _distances(parents, children)
        crossed = _distances(parents, children.take(_PARTNER))
        is_crossed = crossed + crossed[_PARTNER] < straight + straight[_PARTNER]
        children = children.take(np.where(is_crossed, _PARTNER, np.arange(POPULATION)))
        is_new = np.where(is_crossed, crossed, straight) > 0
        challengers = np.flatnonzero(is_new & (children.lengths > 0))
        challenge = fitness_of(children.take(challengers))
        wins = challenge > fitness[challengers]
        survivors = np.arange(POPULATION)
        survivors[challengers[wins]] += POPULATION
        fitness[challengers[wins]] = challenge[wins]
        parents = Rows.stack([parents, children]).take(survivors)
    return parents.take(np.argsort(-fitness, kind="stable"))


def _breed(parents: Rows, genes: Ints, rng: np.random.Generator) -> Rows:
    """Uniform crossover between neighbours, then mutation."""
    individuals = parents.row_of_entry
    keys, swapped = (pair_keys(own, parents.items) for own in (individuals, _PARTNER[individuals]))
    mates = rng.random(POPULATION // 2) < CROSSOVER_RATE
    differs = ~np.isin(keys, swapped, assume_unique=True, kind="sort")
    is_swapped = differs & mates[individuals // 2] & (rng.random(len(keys)) < 0.5)
    keys = np.where(is_swapped, swapped, keys)
    n_bits = POPULATION * len(genes)
    flipped = rng.choice(n_bits, rng.binomial(n_bits, MUTATION_RATE), replace=False)
    flips = pair_keys(flipped // len(genes), genes[flipped % len(genes)])
    return Rows.from_keys(np.setxor1d(keys, flips, assume_unique=True), POPULATION)


def _distances(first: Rows, second: Rows) -> Ints:
    individuals, _ = split_keys(np.setxor1d(first.keys(), second.keys(), assume_unique=True))
    return np.bincount(individuals, minlength=POPULATION)
