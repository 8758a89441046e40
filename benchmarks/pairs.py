"""Pairs beside SciPy's Fisher test, and how many it lists once the data are shuffled."""

import numpy as np

from benchmarks.common import isolated, public, ratio, say, table, timed
from frayed.association.pairs import pairs
from frayed.synthetic import shuffled

NAMES = ["groceries", "gbm", "retail"]
SAMPLE = 20_000
SHUFFLES = 20


def run_frayed(name):
    tx = public(name)
    found, seconds = timed(lambda: pairs(tx), 3)
    return seconds, len(found), found.parameters["n_tests"]


def scipy_seconds_per_pair(name):
    """Both of Fisher's tails in one call each, which is far quicker than `fisher_exact`."""
    from scipy.stats import hypergeom

    tx, rng = public(name), np.random.default_rng(0)
    firsts = rng.integers(tx.n_items, size=SAMPLE)
    seconds = (firsts + rng.integers(1, tx.n_items, size=SAMPLE)) % tx.n_items
    matrix = tx.to_sparse().astype(np.int32)
    counts = np.asarray((matrix.T @ matrix).tocsr()[firsts, seconds]).ravel()
    null = hypergeom(len(tx), tx.item_counts[firsts], tx.item_counts[seconds])
    return timed(lambda: np.minimum(null.cdf(counts), null.sf(counts - 1)), 1)[1] / SAMPLE


def main():
    row = table(
        "Pairs", "Data", "Pairs tested", "Listed", "frayed (s)", "Peak MB", "SciPy (s)", "Speed-up",
        f"Of {SHUFFLES} shuffles, those that list any",
    )  # fmt: skip
    for name in NAMES:
        (seconds, n_listed, n_tests), megabytes = isolated(run_frayed, name)
        peer = scipy_seconds_per_pair(name) * n_tests
        alarms = sum(len(pairs(shuffled(public(name), seed=seed))) > 0 for seed in range(SHUFFLES))
        row(name, n_tests, n_listed, seconds, megabytes, peer, ratio(peer / seconds), alarms)
    say(f"\nSciPy's time is scaled up from {SAMPLE:,} random pairs, and leaves out the counting.")
