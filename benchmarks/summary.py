"""`summarize` on planted and public data, beside k-means and NMF."""

import collections
import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF

import frayed
from benchmarks.common import isolated, mean_ratio, public, ratio, say, table, timed
from frayed.synthetic import planted, shuffled

SEEDS = range(1000, 1010)
SHAPES = {
    **{shape: (shape, {}) for shape in frayed.synthetic.SHAPES},
    "10-40 of 2,000 items": ("base", {"lengths": (10, 40), "n_items": 2000}),
    "hard unions": ("hard", {"per_row": 3}),
    "only 100 items": ("base", {"n_items": 100}),
}
PUBLIC = ["groceries", "msweb", "bms1", "retail", "mushroom"]


def as_patterns(tx, is_kept):
    itemsets = [tx.labels.filter(line).to_pylist() for line in is_kept if line.any()]
    return frayed.Patterns.from_itemsets(itemsets)


def k_means(tx):
    centres = (
        KMeans(20, n_init=3, random_state=0).fit(tx.to_sparse().astype(float)).cluster_centers_
    )
    return as_patterns(tx, centres >= np.minimum(0.5, centres.max(axis=1, keepdims=True)))


def factorize(matrix):
    with warnings.catch_warnings(action="ignore"):
        return NMF(20, init="nndsvda", random_state=0).fit(matrix).components_


def nmf(tx):
    parts = factorize(tx.to_sparse().astype(float))
    return as_patterns(tx, parts > parts.max(axis=1, keepdims=True) / 2)


def commonest_rows(tx):
    rows = collections.Counter(tuple(row) for row in tx if row).most_common(20)
    return frayed.Patterns.from_itemsets(row for row, _ in rows)


def recovery():
    row = table(
        "Planted patterns: exact of 20 / extra",
        *("Shape", "summarize", "let_fp", "k-means, told 20", "NMF, told 20", "Error of miss_rate"),
    )
    for name, (shape, options) in SHAPES.items():
        scores, errors = [], []
        for seed in SEEDS:
            tx, truth = planted(shape, seed=seed, **options)
            found = [miner(tx) for miner in (frayed.summarize, frayed.let_fp, k_means, nmf)]
            scores.append([(c.exact, c.extra) for c in (frayed.compare(f, truth) for f in found)])
            rates = {tuple(p.items): p.miss_rate for p in truth}
            errors += [
                abs(p.miss_rate - rates[x]) for p in found[0] if (x := tuple(p.items)) in rates
            ]
        cells = [f"{exact:.1f} / {extra:.1f}" for exact, extra in np.mean(scores, axis=0)]
        row(name, *cells, f"{np.mean(errors):.3f}")


def public_data():
    row = table("Default call", "Data", "Patterns", "Once shuffled", "Seconds", "NMF", "Ratio")
    ratios = []
    for name in PUBLIC:
        tx, matrix = public(name), public(name).to_sparse().astype(float)
        found, ours = timed(lambda tx=tx: frayed.summarize(tx), budget=20)
        _, theirs = timed(lambda matrix=matrix: factorize(matrix))
        by_chance = max(len(frayed.summarize(shuffled(tx, seed=seed))) for seed in SEEDS[:3])
        ratios.append(theirs / ours)
        row(name, len(found), by_chance, ours, theirs, ratio(ratios[-1]))
    say(f"\n{mean_ratio(ratios)}")
    row = table("Fit with 20 patterns", "Data", "summarize", "k-means", "Commonest rows", "Seconds")
    for name in PUBLIC:
        tx = public(name)
        found, seconds = timed(lambda tx=tx: frayed.summarize(tx, n_patterns=20), 2, 60)
        fits = [frayed.validate(p, tx).fit for p in (found, k_means(tx), commonest_rows(tx))]
        row(name, *(f"{fit:.3f}" for fit in fits), seconds)


def at_size(n_rows):
    shares = np.geomspace(0.3, 0.005, 19)
    tx, truth = planted(n_rows=n_rows, shares=[*(0.899 * shares / shares.sum()), 0.001], seed=1000)
    found, seconds = timed(lambda: frayed.summarize(tx), budget=20)
    return seconds, frayed.compare(found, truth).exact, frayed.compare(found, truth[-1:]).exact


def main():
    recovery()
    public_data()
    row = table("Growth", "Planted rows", "Seconds", "Peak MB", "Exact of 20", "The one in 0.1%")
    for n_rows in (100_000, 1_000_000):
        (seconds, exact, rare), megabytes = isolated(at_size, n_rows)
        row(n_rows, seconds, megabytes, exact, "found" if rare else "missed")
