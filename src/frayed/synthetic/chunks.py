"""Makes random rows a chunk at a time: on threads, and inside the processor's cache."""

from collections.abc import Callable

import numpy as np

from frayed.core.arrays import Floats, Ints
from frayed.core.parallel import Job
from frayed.core.rows import Rows

_CHUNK_ENTRIES = 1 << 19


def in_chunks(
    make: Callable[[np.random.Generator, int, int], Rows],
    rng: np.random.Generator,
    n_rows: int,
    mean_length: float,
) -> Rows:
    """Each chunk has a generator of its own, so the threads do not change the result."""
    seed = int(rng.integers(2**62))
    with Job("generating") as job:
        parts = job.ranges(
            lambda start, end: make(np.random.default_rng([seed, start]), start, end),
            n_rows,
            int(_CHUNK_ENTRIES / (1 + mean_length)),
        )
    return Rows.stack(parts)


def draw(rng: np.random.Generator, weights: Floats, size: int) -> Ints:
    """Counts are drawn and then shuffled, which is quicker than a search per draw."""
    counts = rng.multinomial(size, weights / weights.sum())
    return rng.permutation(np.repeat(np.arange(len(weights)), counts))
