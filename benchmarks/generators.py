"""Planted patterns as other authors make them, with the true itemsets; and data with none."""

import numpy as np

import frayed
from frayed.synthetic import planted


def _result(cells, itemsets):
    truth = frayed.Patterns.from_itemsets(np.sort(items).tolist() for items in itemsets)
    return frayed.Transactions.from_onehot(cells), truth


def faint(seed):
    """Each item is in about a quarter of its pattern's rows."""
    shape = {"lengths": (8, 16), "drop_rates": (0.65, 0.8), "strays": 2, "zipf": True, "per_row": 2}
    return planted(n_rows=30_000, shares=np.geomspace(0.15, 0.01, 20), seed=seed, **shape)


def binaps(seed, flips=0.02, n_rows=10_000, n_patterns=50):
    """After Fischer and Vreeken (2021)."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 11, n_patterns)
    itemsets = [rng.choice(sizes.sum(), size, replace=False) for size in sizes]
    cells = np.zeros((n_rows, sizes.sum()), bool)
    for items in itemsets:
        cells[np.ix_(rng.random(n_rows) < 0.05, items)] = True
    return _result(cells ^ (rng.random(cells.shape) < flips), itemsets)


def labelled_diffnaps(seed, n_items, drop=0.025, n_rows=10_000):
    """After Walter, Fischer and Vreeken (2024): the cells, labels, classes' and shared itemsets."""
    rng, is_wide = np.random.default_rng(seed), n_items >= 1000

    def draw(count, shortest, longest):
        return [rng.choice(n_items, n, False) for n in rng.integers(shortest, longest + 1, count)]

    own = [draw(10 if is_wide else 5, 5, 14) for _ in range(2)]
    shared = draw(20 * is_wide, n_items // 100, n_items // 40)
    classes, cells = rng.integers(2, size=n_rows), np.zeros((n_rows, n_items), bool)
    for row, label in zip(cells, classes, strict=True):
        for items in (own[label][at] for at in rng.choice(len(own[label]), 3, False)):
            row[items[rng.random(len(items)) >= drop]] = True
        for at in rng.choice(len(shared), 2 * is_wide, False):
            row[shared[at]] = True
        row[rng.choice(n_items, 10, False)] = True
    return cells, classes ^ (rng.random(n_rows) < 0.1), own, shared


def diffnaps(seed, n_items, drop=0.025):
    cells, _, own, shared = labelled_diffnaps(seed, n_items, drop)
    return _result(cells, [*own[0], *own[1], *shared])


def primp(seed, density=0.1, shape=(1000, 800), n_tiles=25):
    """After Hess, Morik and Piatkowski (2017)."""
    rng, sides = np.random.default_rng(seed), []
    for size in shape:
        side = rng.random((n_tiles, size)) < density
        side[:, : n_tiles * size // 100] = np.repeat(np.eye(n_tiles, dtype=bool), size // 100, 1)
        sides.append(side)
    cells = sides[0].T @ sides[1]
    return _result(cells ^ (rng.random(shape) < 0.1), map(np.flatnonzero, sides[1]))


def independent_table(seed, n_columns, n_rows=5000):
    rng = np.random.default_rng(seed)
    shares = (rng.dirichlet(np.ones(rng.integers(2, 30))) for _ in range(n_columns))
    cells = (rng.choice(len(own), n_rows, p=own).astype(str) for own in shares)
    return frayed.Transactions.from_table({f"c{n}": column for n, column in enumerate(cells)})


def dense_flags(seed):
    rng = np.random.default_rng(seed)
    chances = rng.uniform(0.2, 0.95, rng.integers(5, 60))
    return rng.random((5000, len(chances))) < chances


def doubled_rows(seed):
    rng = np.random.default_rng(seed)
    n_items = rng.choice([20, 300, 3000])
    return [rng.choice(n_items, rng.integers(2, 15), False) for _ in range(2000)] * 2
