"""Hides one item in each of some rows, and counts how often a model offers it."""

import functools
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from benchmarks.common import public

N_OFFERS = 10
PENALTIES = (30, 300, 2000)


class Split(NamedTuple):
    past: csr_matrix
    baskets: np.ndarray
    hidden: np.ndarray

    @property
    def popularity(self):
        """Below every score of a model, so that popular items fill a short list."""
        counts = self.past.sum(axis=0).A1 + np.linspace(0.5, 0, self.past.shape[1])
        return np.tile(counts / (1 + counts.max()), (len(self.baskets), 1))

    def hit_rate(self, scores):
        scores = np.where(self.baskets, -np.inf, scores)
        own = scores[np.arange(len(scores)), self.hidden]
        return float(np.mean((scores >= own[:, None]).sum(axis=1) <= N_OFFERS))

    def hit_rate_of(self, lines):
        scores = self.popularity
        scores[lines["row_id"].to_numpy(), lines["item"].to_numpy()] = 99 - lines["rank"].to_numpy()
        return self.hit_rate(scores)


@functools.cache
def split(name, seed):
    """The 2,500 commonest items and at most 30,000 rows; four fifths are the past."""
    rng, tx = np.random.default_rng(seed), public(name)
    rows, items = rng.permutation(len(tx))[:30_000], np.argsort(-tx.item_counts)[:2500]
    cells = tx.to_sparse()[rows][:, items]
    past, rest = cells[: len(rows) * 4 // 5], cells[len(rows) * 4 // 5 :]
    baskets = rest[rest.sum(axis=1).A1 >= 2][:3000].toarray()
    hidden = (baskets * rng.random(baskets.shape)).argmax(axis=1)
    baskets[np.arange(len(baskets)), hidden] = False
    return Split(past, baskets, hidden)


def gram_matrix(cells):
    return (cells.T.astype(float) @ cells).toarray()


def ease(gram, penalty):
    """Steck's item-to-item weights (2019). The diagonal is left, as held items are not offered."""
    inverse = np.linalg.inv(gram + penalty * np.eye(len(gram)))
    return inverse / -np.diag(inverse)


@functools.cache
def best_ease(name, seed):
    own = split(name, seed)
    gram = gram_matrix(own.past)
    return max(own.hit_rate(own.baskets @ ease(gram, penalty)) for penalty in PENALTIES)
