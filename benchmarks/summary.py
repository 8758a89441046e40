"""`summarize` on planted and public data, beside k-means and NMF."""

import collections
import warnings
from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF
from sklearn.metrics import adjusted_mutual_info_score

import frayed
from benchmarks import generators
from benchmarks.common import isolated, labels_of, public, ratio, say, table, timed
from benchmarks.held_out import N_OFFERS, best_ease, split
from frayed.synthetic import planted, shuffled

SEEDS = range(1000, 1010)
SHAPES = {
    **{shape: (shape, {}) for shape in frayed.synthetic.SHAPES},
    "10-40 of 2,000 items": ("base", {"lengths": (10, 40), "n_items": 2000}),
    "hard unions": ("hard", {"per_row": 3}),
    "only 100 items": ("base", {"n_items": 100}),
}
OTHERS = {
    "Faint": generators.faint,
    "BinaPs, no flips": partial(generators.binaps, flips=0),
    "BinaPs, 5% flipped": partial(generators.binaps, flips=0.05),
    **{f"DiffNaps, {n:,} items": partial(generators.diffnaps, n_items=n) for n in (100, 500, 1000)},
    "PRIMP, density 0.1": generators.primp,
}
TIMED = ["groceries", "msweb", "bms1", "cooking", "mtg_pauper", "retail_year", "pbmc"]


def as_patterns(tx, is_kept):
    itemsets = [tx.labels.filter(line).to_pylist() for line in is_kept if line.any()]
    return frayed.Patterns.from_itemsets(itemsets)


def clusters(tx, k):
    return KMeans(k, n_init=3, random_state=0).fit(tx.to_sparse().astype(float))


def k_means(tx, k=20):
    centres = clusters(tx, k).cluster_centers_
    return as_patterns(tx, centres >= np.minimum(0.5, centres.max(axis=1, keepdims=True)))


def factorize(matrix, k):
    with warnings.catch_warnings(action="ignore"):
        model = NMF(k, init="nndsvda", random_state=0)
        return model.fit_transform(matrix), model.components_


def nmf(tx, k=20):
    parts = factorize(tx.to_sparse().astype(float), k)[1]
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
        scores, errors = collections.defaultdict(list), []
        for seed in SEEDS:
            tx, truth = planted(shape, seed=seed, **options)
            peers = (frayed.let_fp, k_means, nmf) if seed in SEEDS[:2] else ()
            found = [miner(tx) for miner in (frayed.summarize, *peers)]
            for place, score in enumerate(frayed.compare(own, truth) for own in found):
                scores[place].append((score.exact, score.extra))
            rates = {tuple(p.items): p.miss_rate for p in truth}
            errors += [
                abs(p.miss_rate - rates[x])
                for p in found[0]
                if (x := tuple(sorted(p.items))) in rates
            ]
        cells = ["{:.1f} / {:.1f}".format(*np.mean(own, axis=0)) for own in scores.values()]
        row(name, *cells, f"{np.mean(errors):.3f}")


def other_generators():
    row = table(
        "Other authors' generators: F1 of exact matches",
        "Generator",
        "summarize",
        "Exact",
        "Extra",
        "k-means",
        "NMF",
    )
    for name, make in OTHERS.items():
        data = [make(seed) for seed in SEEDS]
        ours = [frayed.compare(frayed.summarize(tx), truth) for tx, truth in data]
        peers = (
            np.mean([frayed.compare(peer(tx, len(truth)), truth).f1 for tx, truth in data[:2]])
            for peer in (k_means, nmf)
        )
        f1, exact, extra = np.mean([(own.f1, own.exact, own.extra) for own in ours], axis=0)
        row(
            name,
            f"{f1:.2f}",
            f"{exact:.1f} of {ours[0].n_true}",
            f"{extra:.1f}",
            *(f"{x:.2f}" for x in peers),
        )


def agreement():
    row = table(
        "Agreement with labels (AMI)",
        "Data",
        "Labels",
        "Patterns",
        "Rows matched",
        "summarize",
        "Lowest of 3 seeds",
        "k-means",
        "NMF",
    )
    for name in ("cooking", "pbmc", "disease", "mtg_pauper"):
        tx, labels = public(name), labels_of(name)
        found, k = [frayed.summarize(tx, seed=seed) for seed in range(3)], labels.n_unique()
        mains = [
            frayed.match(own, tx).unique("row_id", keep="first", maintain_order=True)["pattern"]
            for own in found
        ]
        ours = [adjusted_mutual_info_score(labels, main.fill_null(-1)) for main in mains]
        peers = (
            clusters(tx, k).labels_,
            factorize(tx.to_sparse().astype(float), k)[0].argmax(axis=1),
        )
        scores = ours[0], min(ours), *(adjusted_mutual_info_score(labels, own) for own in peers)
        row(
            name,
            k,
            len(found[0]),
            f"{mains[0].count() / len(tx):.0%}",
            *(f"{x:.3f}" for x in scores),
        )


def prediction():
    row, shares = (
        table(
            "A hidden item among ten offers",
            "Data",
            "Popular",
            "Patterns",
            "EASE",
            "Share of the way",
        ),
        [],
    )
    for name in ("msweb", "bms1", "cooking", "mtg_pauper", "retail_year"):
        rates = []
        for seed in SEEDS[:3]:
            own = split(name, seed)
            lines = frayed.recommend(frayed.summarize(own.past), own.baskets, k=N_OFFERS)
            rates.append(
                [own.hit_rate(own.popularity), own.hit_rate_of(lines), best_ease(name, seed)]
            )
        popular, ours, best = np.mean(rates, axis=0)
        shares.append((ours - popular) / (best - popular))
        row(name, *(f"{x:.3f}" for x in (popular, ours, best)), f"{shares[-1]:.2f}")
    say(f"\nThe mean share is {np.mean(shares):.2f}.")


def stability():
    row, means = (
        table("The ten commonest patterns of one half, in the other", "Data", "Mean best Jaccard"),
        [],
    )
    for name in ("cooking", "msweb", "retail_year", "mtg_pauper"):
        tx, scores = public(name), []
        for seed in SEEDS[:3]:
            order = np.random.default_rng(seed).permutation(len(tx))
            halves = [frayed.summarize(tx.take(order[start::2])) for start in (0, 1)]
            scores += [
                frayed.compare(one, other[:10]).mean_jaccard
                for one, other in (halves, halves[::-1])
            ]
        means.append(np.mean(scores))
        row(name, f"{means[-1]:.2f}")
    say(f"\nThe mean is {np.mean(means):.2f}.")


def no_patterns():
    row = table("Data without patterns", "Data", "Runs", "Runs that list any", "Most listed")
    kinds = {
        "The seven public sets, shuffled": (
            shuffled(public(name), seed=seed) for name in TIMED for seed in SEEDS[:2]
        ),
        "Independent tables of 2 to 15 columns": (
            generators.independent_table(seed, n) for n in range(2, 16) for seed in SEEDS[:2]
        ),
        "Independent dense flags": map(generators.dense_flags, SEEDS),
        "Random rows that each occur twice": map(generators.doubled_rows, SEEDS),
    }
    for name, data in kinds.items():
        counts = [len(frayed.summarize(tx)) for tx in data]
        row(name, len(counts), sum(map(bool, counts)), max(counts))


def speed():
    row = table(
        "Seconds, beside NMF with as many components",
        "Data",
        "Patterns",
        "summarize",
        "NMF",
        "Ratio",
    )
    for name in TIMED:
        tx, matrix = public(name), public(name).to_sparse().astype(float)
        found, ours = timed(partial(frayed.summarize, tx), 3)
        _, theirs = timed(partial(factorize, matrix, min(100, len(found))), 3)
        row(name, len(found), ours, theirs, ratio(theirs / ours))


def profiles():
    row = table("Fit with 20 profiles", "Data", "profiles", "k-means", "Commonest rows", "Seconds")
    for name in ("groceries", "msweb", "bms1", "retail", "mushroom"):
        tx = public(name)
        found, seconds = timed(partial(frayed.profiles, tx), 2)
        fits = [frayed.validate(p, tx).fit for p in (found, k_means(tx), commonest_rows(tx))]
        row(name, *(f"{fit:.3f}" for fit in fits), seconds)


def at_size(n_rows):
    shares = np.geomspace(0.3, 0.005, 19)
    tx, truth = planted(n_rows=n_rows, shares=[*(0.899 * shares / shares.sum()), 0.001], seed=1000)
    found, seconds = timed(lambda: frayed.summarize(tx), 2)
    return seconds, frayed.compare(found, truth).exact, frayed.compare(found, truth[-1:]).exact


def main():
    for suite in (
        recovery,
        other_generators,
        agreement,
        prediction,
        stability,
        no_patterns,
        speed,
        profiles,
    ):
        suite()
    row = table("Growth", "Planted rows", "Seconds", "Peak MB", "Exact of 20", "The one in 0.1%")
    for n_rows in (100_000, 1_000_000):
        (seconds, exact, rare), megabytes = isolated(at_size, n_rows)
        row(n_rows, seconds, megabytes, exact, "found" if rare else "missed")
