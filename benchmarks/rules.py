"""Rules beside pyfim and rusket, and how quick and how good recommendations are."""

import numpy as np
import polars as pl

import frayed
from benchmarks.common import isolated, public, ratio, table, timed

CONFIDENCE = 0.8
SOURCES = {
    "Past baskets (default)": lambda past: past,
    "Rules (0.1%, confidence 0.05)": lambda past: frayed.rules(
        past, min_support=0.001, min_confidence=0.05
    ),
    "summarize": frayed.summarize,
}


def digest(rules):
    return len(rules), hash(
        frozenset((frozenset(map(int, left)), int(right)) for left, right in rules)
    )


def run_frayed(name, count):
    tx = public(name)
    found, seconds = timed(
        lambda: frayed.rules(tx, min_count=count, min_confidence=CONFIDENCE).to_arrow(), 7, 60
    )
    sides = zip(found["antecedent"].to_pylist(), found["consequent"].to_pylist(), strict=True)
    return seconds, digest([(left, right) for left, (right,) in sides])


def run_pyfim(name, count):
    import fim

    rows = list(public(name))
    # Mode "o" puts the threshold on both sides together, as the others do.
    options = {"supp": -count, "conf": 100 * CONFIDENCE - 1e-9, "zmin": 2, "mode": "o"}
    found, seconds = timed(lambda: fim.arules(rows, report="scl", **options))
    return seconds, digest([(left, right) for right, left, *_ in found])


def run_rusket(name, count):
    import rusket

    tx = public(name)
    matrix, labels = tx.to_sparse().astype(np.uint8), tx.labels.to_numpy()

    def mine():
        itemsets = rusket.fpgrowth(matrix, min_support=(count - 0.5) / len(tx))
        return rusket.association_rules(
            itemsets, len(tx), metric="confidence", min_threshold=CONFIDENCE - 1e-9,
            return_metrics=["support", "confidence", "lift"],
        )  # fmt: skip

    found, seconds = timed(mine)
    sides = zip(found["antecedents"], found["consequents"], strict=True)
    singles = ((list(map(int, left)), int(*right)) for left, right in sides if len(right) == 1)
    return seconds, digest([(labels[left], labels[right]) for left, right in singles])


def speed():
    row = table(
        "Data to rules", "Data", "Count", "Rules", "frayed", "pyfim", "rusket", "Ratio", "Agree"
    )
    for name, count in [("retail", 18), ("mushroom", 1625), ("bms1", 45), ("chess", 2700)]:
        ours, answer = run_frayed(name, count)
        runs = [isolated(run, name, count, timeout=40) for run in (run_pyfim, run_rusket)]
        ended = [run[0] for run in runs if run]
        agree = "yes" if all(theirs == answer for _, theirs in ended) else "NO"
        times = (run[0][0] if run else "too slow" for run in runs)
        row(name, count, answer[0], ours, *times, ratio(min(ended)[0] / ours), agree)
    row = table("Seconds to recommend for 100,000 baskets", "Data", *SOURCES)
    for name in ("groceries", "retail", "T10I4D100K"):
        past = public(name)
        baskets = past.take(np.arange(100_000) % len(past))
        sources = (make(past) for make in SOURCES.values())
        row(name, *(timed(lambda s=s, b=baskets: frayed.recommend(s, b))[1] for s in sources))


def held_out(tx, seed):
    """Four fifths of the rows, the other rows of two or more items less one, and those items."""
    rng = np.random.default_rng(seed)
    is_past = rng.random(len(tx)) < 0.8
    baskets = list(tx.take(~is_past & (tx.lengths > 1)))
    hidden = [basket.pop(rng.integers(len(basket))) for basket in baskets]
    return tx.take(is_past), baskets, hidden


def hit_rates():
    row = table("Hit rate at 5", "Data", *SOURCES, "Most popular")
    for name in ("msweb", "groceries"):
        rates = []
        for seed in range(100, 105):
            past, baskets, hidden = held_out(public(name), seed)
            answers = pl.DataFrame({"item": hidden}).with_row_index("row_id")
            hits = [
                len(frayed.recommend(make(past), baskets).join(answers, ["row_id", "item"]))
                for make in SOURCES.values()
            ]
            popular = past.labels.take(np.argsort(-past.item_counts)).to_pylist()
            pairs = zip(baskets, hidden, strict=True)
            hits.append(sum(item in [p for p in popular if p not in b][:5] for b, item in pairs))
            rates.append(np.array(hits) / len(hidden))
        row(name, *(f"{rate:.3f}" for rate in np.mean(rates, axis=0)))


def main():
    speed()
    hit_rates()
