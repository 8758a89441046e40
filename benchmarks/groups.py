"""What `contrast` recovers, how often it lists something that is not there, and what it costs."""

import numpy as np

import frayed
from benchmarks.common import labels_of, public, ratio, table, timed
from benchmarks.generators import labelled_diffnaps

SEEDS = range(1000, 1005)
N_RUNS = 20


def soft_f1(found, truth):
    """The harmonic mean of the mean best Jaccard each way."""
    jaccards = np.array([[len(a & b) / len(a | b) for b in truth] for a in found or [set()]])
    precision, recall = jaccards.max(axis=1).mean(), jaccards.max(axis=0).mean()
    return 2 * precision * recall / max(precision + recall, 1e-9)


def recovery():
    row = table("Each class's patterns on the DiffNaps generator", "Items", "Soft F1", "Lowest")
    for n_items in (100, 500, 5000):
        scores = []
        for seed in SEEDS[: 2 if n_items > 1000 else None]:
            cells, labels, own, _ = labelled_diffnaps(seed, n_items)
            lines = list(frayed.contrast(frayed.Transactions.from_onehot(cells), by=labels))
            for group, truth in enumerate(own):
                found = [set(line.items) for line in lines if line.group == group]
                scores.append(soft_f1(found, [set(items.tolist()) for items in truth]))
        row(n_items, f"{np.mean(scores):.3f}", f"{min(scores):.3f}")


def cost():
    row = table("Seconds", "Data", "Groups", "Lines", "contrast", "summarize", "Time ratio")
    for name in ("cooking", "mtg_pauper"):
        tx, labels = public(name), labels_of(name)
        _, plain = timed(lambda tx=tx: frayed.summarize(tx), 2)
        found, seconds = timed(lambda tx=tx, by=labels: frayed.contrast(tx, by=by), 2)
        row(name, labels.n_unique(), len(found), seconds, plain, ratio(seconds / plain))


def false_alarms():
    row = table(
        "Labels that mean nothing, on 4,000 recipes", "Labels", "Runs", "Runs that list any"
    )
    rng = np.random.default_rng(SEEDS[0])
    chosen = rng.permutation(len(public("cooking")))[:4000]
    tx, cuisines = public("cooking").take(chosen), labels_of("cooking").to_numpy()[chosen]
    kinds = {
        "The cuisines, permuted": lambda: rng.permutation(cuisines),
        "Drawn by row length": lambda: rng.binomial(3, tx.lengths / (tx.lengths + 10)),
    }
    for name, draw in kinds.items():
        row(name, N_RUNS, sum(len(frayed.contrast(tx, by=draw())) > 0 for _ in range(N_RUNS)))


def main():
    recovery()
    false_alarms()
    cost()
