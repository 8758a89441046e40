"""Exact and approximate itemsets beside pyfim, rusket and mlxtend. Each runs in its own process."""

import functools
import math
import warnings

import numpy as np

import frayed
from benchmarks.common import isolated, mean_ratio, public, ratio, say, table, timed
from frayed.synthetic import planted

MLXTEND_SECONDS = 15
GENERATED = {
    "planted unions": lambda: planted("unions", n_rows=50_000, lengths=(4, 9), seed=7)[0],
    "planted, 20,000 items": lambda: planted(
        "hard", n_rows=200_000, n_items=20_000, n_patterns=500, lengths=(3, 8), seed=7
    )[0],
    "coin flips": lambda: frayed.Transactions.from_baskets(
        map(np.flatnonzero, np.random.default_rng(7).random((20_000, 60)) < 0.3)
    ),
}
CASES = [
    *[("retail", 9), ("T10I4D100K", 10), ("bms1", 36), ("chess", 1598), ("mushroom", 407)],
    *[("connect", 54046), ("retail", 88), ("T10I4D100K", 200), ("chess", 2200), ("connect", 60000)],
    *[("planted unions", 100), ("planted, 20,000 items", 20), ("coin flips", 120)],
    *[("cooking", 20), ("mtg_pauper", 500), ("retail_year", 60)],
]
CORE_CASES = [  # the count, both errors, and the core factor
    *[("retail", 30, 0.25, 0.5), ("T10I4D100K", 50, 0.2, 0.5), ("bms1", 50, 0.2, 0.8)],
    *[("chess", 2557, 0.2, 0.8), ("mushroom", 1625, 0.2, 0.5), ("connect", 64180, 0.1, 0.9)],
    *[("retail", 18, 0.2, 0.5), ("T10I4D100K", 20, 0.2, 0.5), ("bms1", 72, 0.2, 0.5)],
    *[("chess", 1998, 0.2, 0.8), ("mushroom", 814, 0.2, 0.5), ("connect", 60051, 0.2, 0.9)],
    *[("planted unions", 200, 0.2, 0.5), ("coin flips", 240, 0.2, 0.5)],
]


def data(name):
    return GENERATED[name]() if name in GENERATED else public(name)


def run_frayed(name, miner, options):
    tx = data(name)
    found, seconds = timed(lambda: getattr(frayed, miner)(tx, **options).to_arrow())
    return seconds, (len(found), int(found["count"].to_numpy().sum()))


def run_pyfim(name, count, kind):
    import fim

    rows, times = list(data(name)), []
    for miner in (fim.fpgrowth, fim.eclat):
        found = None
        found, seconds = timed(
            lambda m=miner: m(rows, target=kind[0].replace("a", "s"), supp=-count)
        )
        times.append(seconds)
    # pyfim leaves out the itemsets that are in every row.
    everywhere = len(set(rows[0]).intersection(*rows))
    lost = {"all": 2**everywhere - 1, "closed": everywhere > 0, "maximal": 0}[kind]
    lost *= all(support < len(rows) for _, support in found)
    total = sum(support for _, support in found) + lost * len(rows)
    return min(times), (len(found) + lost, total)


def _frame_answer(frame, n_rows):
    return len(frame), int(np.rint(frame["support"].to_numpy() * n_rows).sum())


def run_rusket(name, count, miner, is_dense):
    import rusket

    tx = data(name)
    matrix = tx.to_sparse().astype(np.uint8)
    matrix = matrix.toarray() if is_dense else matrix
    mine, support = getattr(rusket, miner), (count - 0.5) / len(tx)
    found, seconds = timed(lambda: mine(matrix, min_support=support))
    return seconds, _frame_answer(found, len(tx))


def run_mlxtend(name, count):
    import pandas as pd
    from mlxtend.frequent_patterns import fpgrowth

    warnings.simplefilter("ignore")
    tx = data(name)
    frame = pd.DataFrame(tx.to_sparse()[:, tx.item_counts >= count].toarray())
    found, seconds = timed(lambda: fpgrowth(frame, min_support=(count - 0.5) / len(tx)))
    return seconds, _frame_answer(found, len(tx))


@functools.cache
def best_rusket(name, count):
    """Its Eclat and its dense input are many times slower on many items, so are left out there."""
    layouts = [False, True] if data(name).n_items < 200 else [False]
    runs = [
        isolated(run_rusket, name, count, miner, is_dense, timeout=12)
        for miner in ("fpgrowth", "eclat")[: 1 + (data(name).n_items < 1000)]
        for is_dense in layouts
    ]
    return min(filter(None, runs), default=None)


def seconds_of(run):
    return "too slow" if run is None else run[0][0]


def all_itemsets():
    row = table(
        "All frequent itemsets",
        *("Data", "Count", "Itemsets", "frayed", "pyfim", "rusket", "mlxtend", "Ratio"),
        *("Peak MB", "pyfim's", "Agree"),
    )
    ratios = []
    for name, count in CASES:
        (ours, answer), megabytes = isolated(run_frayed, name, "frequent", {"min_count": count})
        peers = [
            isolated(run_pyfim, name, count, "all"),
            best_rusket(name, count),
            isolated(run_mlxtend, name, count, timeout=MLXTEND_SECONDS),
        ]
        ended = [run[0] for run in peers if run]
        ratios.append(min(ended)[0] / ours)
        agree = "yes" if all(theirs == answer for _, theirs in ended) else "NO"
        times = map(seconds_of, peers)
        row(name, count, answer[0], ours, *times, ratio(ratios[-1]), megabytes, peers[0][1], agree)
    say(f"\n{mean_ratio(ratios)}")


def condensed(kind):
    title = f"{kind.capitalize()} itemsets"
    row, ratios = table(title, "Data", "Count", "Itemsets", "frayed", "pyfim", "Ratio", "Agree"), []
    for name, count in CASES:
        ours, answer = run_frayed(name, "frequent", {"min_count": count, "kind": kind})
        (theirs, their_answer), _ = isolated(run_pyfim, name, count, kind)
        ratios.append(theirs / ours)
        agree = "yes" if answer == their_answer else "NO"
        row(name, count, answer[0], ours, theirs, ratio(ratios[-1]), agree)
    say(f"\n{mean_ratio(ratios)}")


def approximate():
    row = table(
        "All of ac_close, against only listing its cores",
        *("Data", "Count", "Cores", "frayed", "pyfim", "rusket", "Ratio"),
    )
    ratios = []
    for name, count, error, factor in CORE_CASES:
        options = {"min_count": count, "row_error": error, "column_error": error}
        ours, _ = run_frayed(name, "ac_close", options | {"core_factor": factor})
        core = math.ceil(count * factor)
        peers = [isolated(run_pyfim, name, core, "all"), best_rusket(name, core)]
        ratios.append(min(run[0][0] for run in peers if run) / ours)
        row(name, count, peers[0][0][1][0], ours, *map(seconds_of, peers), ratio(ratios[-1]))
    say(f"\n{mean_ratio(ratios)}")


def growth():
    row = table("Ten times the rows", "Miner", "200,000 rows", "2,000,000 rows", "Ratio")
    sizes = [planted("hard", n_rows=n, lengths=(4, 10), seed=7)[0] for n in (200_000, 2_000_000)]
    for miner in (frayed.frequent, frayed.ac_close):
        small, large = (
            timed(lambda m=miner, tx=tx: m(tx, min_support=0.0005).to_arrow())[1] for tx in sizes
        )
        row(miner.__name__, small, large, ratio(large / small))


def main():
    all_itemsets()
    condensed("closed")
    condensed("maximal")
    approximate()
    growth()
