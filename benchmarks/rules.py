"""Rules beside pyfim and rusket."""

import numpy as np

import frayed
from benchmarks.common import isolated, public, ratio, table, timed

CONFIDENCE = 0.8


def digest(rules):
    return len(rules), hash(
        frozenset((frozenset(map(int, left)), int(right)) for left, right in rules)
    )


def run_frayed(name, count):
    tx = public(name)
    found, seconds = timed(
        lambda: frayed.rules(tx, min_count=count, min_confidence=CONFIDENCE).to_arrow(), 3
    )
    sides = zip(found["antecedent"].to_pylist(), found["consequent"].to_pylist(), strict=True)
    return seconds, digest([(left, right) for left, (right,) in sides])


def run_pyfim(name, count):
    import fim

    rows = list(public(name))
    # Mode "o" puts the threshold on both sides together, as the others do.
    options = {"supp": -count, "conf": 100 * CONFIDENCE - 1e-9, "zmin": 2, "mode": "o"}
    found, seconds = timed(lambda: fim.arules(rows, report="scl", **options), 3)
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

    found, seconds = timed(mine, 3)
    sides = zip(found["antecedents"], found["consequents"], strict=True)
    singles = ((list(map(int, left)), int(*right)) for left, right in sides if len(right) == 1)
    return seconds, digest([(labels[left], labels[right]) for left, right in singles])


def main():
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
