"""How good and how quick recommendations are, beside EASE, item cosine and the popular items."""

import statistics
import warnings

import numpy as np

import frayed
from benchmarks.common import isolated, public, ratio, say, table, timed
from benchmarks.held_out import N_OFFERS, best_ease, ease, gram_matrix, split

NAMES = ("groceries", "msweb", "bms1", "cooking", "mtg_pauper", "retail_year")
SEEDS = range(1000, 1003)
EASE_ITEMS = 6000  # dense EASE on all of retail takes minutes and over 6 GB


def cosine(own):
    gram = gram_matrix(own.past)
    norms = np.sqrt(np.maximum(np.diag(gram), 1))
    return own.hit_rate(own.baskets @ (gram / np.outer(norms, norms)) + 1e-9 * own.popularity)


def rates(name, seed):
    own = split(name, seed)
    with warnings.catch_warnings(action="ignore"):  # of items that the past lacks
        lines = frayed.recommend(own.past, own.baskets, k=N_OFFERS)
    return own.hit_rate(own.popularity), cosine(own), best_ease(name, seed), own.hit_rate_of(lines)


def hit_rates():
    headings = "Data", "Popular", "Item cosine", "EASE", "Recommender", "Against EASE"
    row, ratios = table("A hidden item among ten offers", *headings), []
    for name in NAMES:
        means = np.mean([rates(name, seed) for seed in SEEDS], axis=0)
        ratios.append(means[3] / means[2])
        row(name, *(f"{mean:.3f}" for mean in means), f"{ratios[-1]:.3f}x")
    say(f"\nLowest {min(ratios):.3f}x, geometric mean {statistics.geometric_mean(ratios):.3f}x.")


def fit_and_answer(name):
    past = public(name)
    frayed.recommend(past[:100], past[:1])  # loads the kernels
    tenth = past.take(np.random.default_rng(0).permutation(len(past))[::10])
    _, tenth_fit = timed(lambda: frayed.Recommender().fit(tenth), 2)
    model, fit = timed(lambda: frayed.Recommender().fit(past), 2)
    singles = [timed(lambda b=b: model.recommend([b]), 3)[1] for b in past[:100]]
    baskets = past.take(np.arange(100_000) % len(past))
    _, many = timed(lambda: model.recommend(baskets), 3)
    return fit, fit / tenth_fit, 1000 * statistics.median(singles), many


def speed():
    row, fits = table(
        "Speed of Recommender", "Data", "Items", "Fit, s", "Against a tenth of the rows",
        "One basket, ms", "100,000 baskets, s", "Peak MB",
    ), {}  # fmt: skip
    for name in ("groceries", "retail_year", "retail"):
        (fits[name], growth, one, many), peak = isolated(fit_and_answer, name)
        row(name, public(name).n_items, fits[name], ratio(growth), one, many, round(peak))
    tx = public("retail")
    gram = gram_matrix(tx.to_sparse()[:, np.argsort(-tx.item_counts)[:EASE_ITEMS]])
    _, seconds = timed(lambda: ease(gram, 300), 1)
    whole = seconds * (tx.n_items / EASE_ITEMS) ** 3
    say(
        f"\nDense EASE takes {seconds:.1f} s on retail's {EASE_ITEMS:,} commonest items. Its time"
        f" grows with their cube, so all would take about {whole:.0f} s, which is"
        f" {ratio(whole / fits['retail'])} that of Recommender."
    )


def main():
    hit_rates()
    speed()
