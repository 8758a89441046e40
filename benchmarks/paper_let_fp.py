"""The experiments of the LET-FP paper: its Tables 2 and 3, and the curves of its section 2.6."""

import functools

import numpy as np

import frayed
from benchmarks.common import public, show, table, timed
from frayed.letfp.similarity import SIMILARITIES

VARIANTS = {
    f"{search}{code}": {"zoom": search == "z", "postprocess": postprocess}
    for search in "sz"
    for code, postprocess in [("o", "original"), ("pa", "aggregate"), ("pr", "robustified")]
}
DATA = {"msweb": "msweb", "NASA": "nasa_access"}
PAPER = {
    "coverage": {
        "Exact, 1%": "9.2 / 3.9 (531)",
        "so": "88.1 / 84.6 (19, coverage)",
        "spa": "92.1 / 88.3 (24, hierarchy)",
        "spr": "89.9 / 87.7 (31, precision)",
        "zo": "90.3 / 88.8 (22, coverage)",
        "zpa": "88.0 / 86.0 (26, precision)",
        "zpr": "89.3 / 87.5 (26, precision)",
    },
    "precision": {
        "Exact, 1%": "- / 32.5 (531)",
        "so": "90.1 / 89.3 (19, coverage)",
        "spa": "100 / 100 (19, coverage)",
        "spr": "86.9 / 86.9 (31, cosine)",
        "zo": "82.6 / 82.6 (31, cosine)",
        "zpa": "100 / 100 (22, coverage)",
        "zpr": "88.5 / 88.5 (26, precision)",
    },
}


def clasd(tx, n_clusters=20, n_seeds=200, least_share=0.002, item_cut=0.5, seed=0):
    """Aggarwal, Procopiuc and Yu's metatransactions, as LET-FP's section 1.1.3 describes them.

    Random rows seed the clusters. Each round gives every row to its most similar cluster, sums
    the rows into frequency vectors, drops small clusters and merges the closest ones. The section
    leaves the rest open: here it is the cosine, and a round merges a quarter of the clusters.
    """
    rows = tx.to_sparse().tocsr().astype(float)[tx.lengths > 0]
    n_rows = rows.shape[0]
    seeds = np.random.default_rng(seed).choice(n_rows, min(n_seeds, n_rows), replace=False)
    sums = rows[seeds].toarray()
    while True:
        nearest = (rows @ unit(sums).T).argmax(axis=1)
        sizes, sums = np.bincount(nearest, minlength=len(sums)), np.zeros_like(sums)
        np.add.at(sums, (np.repeat(nearest, np.diff(rows.indptr)), rows.indices), 1)
        is_kept = sizes >= least_share * n_rows
        sizes, sums = sizes[is_kept], sums[is_kept]
        if len(sums) <= n_clusters:
            break
        for _ in range(min(len(sums) - n_clusters, max(1, len(sums) // 4))):
            cosines = np.triu(1 + unit(sums) @ unit(sums).T, 1)
            first, second = np.unravel_index(cosines.argmax(), cosines.shape)
            sums[first] += sums[second]
            sums = np.delete(sums, second, axis=0)
    # The measures take itemsets, so a frequency vector stands for its common items.
    common = np.unique(sums > item_cut * sizes[:, None], axis=0)
    return frayed.Patterns.from_itemsets(
        [tx.labels.filter(x).to_pylist() for x in common if x.any()]
    )


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


OTHERS = {
    "Exact, 1%": functools.partial(frayed.frequent, min_support=0.01),
    "CLASD": clasd,
    "`summarize`": frayed.summarize,
    "`profiles`": frayed.profiles,
}


def miner_of(name, similarity="minpc"):
    return OTHERS.get(name) or functools.partial(
        frayed.let_fp, similarity=similarity, **VARIANTS[name]
    )


@functools.cache
def outcome(data, name, similarity):
    found = miner_of(name, similarity)(public(data))
    return found, frayed.validate(found, public(data))


def best_of(data, name, measure):
    """As in the paper, each variant is shown with the similarity that does best."""
    choices = [""] if name in OTHERS else SIMILARITIES
    similarity = max(choices, key=lambda s: outcome(data, name, s)[1].curves[measure][5])
    found, validation = outcome(data, name, similarity)
    half, most = (100 * validation.curves[measure][place] for place in (5, 9))
    return f"{half:.1f} / {most:.1f} ({len(found)}{', ' * bool(similarity)}{similarity})"


def main():
    for number, measure in enumerate(PAPER, 2):
        title = f"Table {number}: % of rows with {measure} of 0.5 / 0.9 (patterns, best similarity)"
        row = table(title, "Variant", "Paper", *DATA)
        for name in [*VARIANTS, *OTHERS]:
            row(
                name,
                PAPER[measure].get(name, ""),
                *(best_of(d, name, measure) for d in DATA.values()),
            )
    for label, data in DATA.items():
        row = table(f"{label}: fit (patterns)", "Similarity", *VARIANTS)
        for similarity in SIMILARITIES:
            runs = (outcome(data, name, similarity) for name in VARIANTS)
            row(similarity, *(f"{check.fit:.3f} ({len(found)})" for found, check in runs))
        row = table(f"{label}: beside other miners", "Miner", "Patterns", "Fit", "Seconds")
        for name in ["so", "zpr", *OTHERS]:
            found, seconds = timed(functools.partial(miner_of(name), public(data)), 3)
            row(name, len(found), f"{frayed.validate(found, public(data)).fit:.3f}", seconds)
        results = {name: outcome(data, name, "minpc")[0] for name in [*VARIANTS, *OTHERS]}
        picture = frayed.plot.curves({n.strip("`"): r for n, r in results.items()}, public(data))
        show(picture, f"let_fp_{label.lower()}.png", f"Coverage and precision on {label}")
