"""From the input that users hold to the output that they use, beside each job's peers."""

import functools
import warnings

import pandas as pd

import frayed
from benchmarks.common import isolated, mean_ratio, public, ratio, say, table, timed

CASES = [
    *[("retail", 9), ("T10I4D100K", 10), ("bms1", 36), ("chess", 1598), ("mushroom", 813)],
    *[("retail", 88), ("cooking", 20), ("mtg_pauper", 500), ("retail_year", 60)],
]
FRAME_CASES = [
    ("groceries", 10),
    ("msweb", 30),
    ("chess", 2200),
    ("mushroom", 1625),
    ("cooking", 40),
    ("retail_year", 150),
]
CONFIDENCE, PEER_SECONDS = 0.5, 30


def lists_of(name):
    """Each text is an object of its own, as when lines are split."""
    return ["\t".join(map(str, row)).split("\t") if row else [] for row in public(name)]


def one_hot(name):
    tx = public(name)
    return pd.DataFrame(tx.to_sparse().toarray(), columns=list(map(str, tx.labels.to_pylist())))


def long_frame(name):
    lines = pd.Series(lists_of(name)).explode().dropna().astype(str)
    return pd.DataFrame({"order": lines.index, "item": lines.to_numpy()})


def from_lists(name, count, collects):
    import fim

    rows = lists_of(name)
    mine = functools.partial(frayed.frequent, rows, min_count=count)
    n_itemsets = len(mine())
    outputs = [lambda: mine().to_arrow(), lambda: mine().to_pandas(), lambda: list(mine())]
    peers = [functools.partial(miner, rows, supp=-count) for miner in (fim.fpgrowth, fim.eclat)]
    seconds = [timed(call, collects=collects)[1] for call in (*peers, *outputs)]
    return n_itemsets, min(seconds[: len(peers)]), seconds[len(peers) :]


def mine_one_hot(tool, name, count):
    warnings.simplefilter("ignore")
    frame = one_hot(name)
    options = {"min_support": (count - 0.5) / len(frame), "use_colnames": True}
    if tool == "frayed":
        found, seconds = timed(lambda: frayed.frequent(frame, min_count=count).to_pandas())
    else:
        miners = __import__({"mlxtend": "mlxtend.frequent_patterns"}.get(tool, tool), fromlist="*")
        found, seconds = timed(lambda: miners.fpgrowth(frame, **options))
    return seconds, len(found)


def mine_long(tool, name, count):
    frame = long_frame(name)

    def ours():
        tx = frayed.Transactions.from_long(frame, transaction="order", item="item")
        return frayed.rules(tx, min_count=count, min_confidence=CONFIDENCE).to_pandas()

    def pyfim():
        import fim

        baskets = frame.groupby("order", sort=False)["item"].agg(list).tolist()
        options = {"supp": -count, "conf": 100 * CONFIDENCE - 1e-9, "zmin": 2, "mode": "o"}
        return pd.DataFrame(fim.arules(baskets, report="scl", **options))

    def rusket():
        import rusket

        cells = rusket.from_transactions(frame, transaction_col="order", item_col="item")
        found = rusket.fpgrowth(cells, min_support=(count - 0.5) / len(cells), use_colnames=True)
        return rusket.association_rules(
            found, len(cells), metric="confidence", min_threshold=CONFIDENCE - 1e-9,
            return_metrics=["support", "confidence", "lift"],
        )  # fmt: skip

    found, seconds = timed({"frayed": ours, "pyfim": pyfim, "rusket": rusket}[tool])
    return seconds, len(found)


def frames(title, noun, mine, peers):
    row, ratios = table(title, "Data", "Count", noun, "frayed", *peers, "Ratio"), []
    for name, count in FRAME_CASES:
        ours, n_found = mine("frayed", name, count)
        runs = [isolated(mine, peer, name, count, timeout=PEER_SECONDS) for peer in peers]
        ratios.append(min(run[0][0] for run in runs if run) / ours)
        row(
            name,
            count,
            n_found,
            ours,
            *(run[0][0] if run else "too slow" for run in runs),
            ratio(ratios[-1]),
        )
    say(f"\n{mean_ratio(ratios)}")


def lists(title, collects):
    outputs, ratios = ("Arrow", "pandas", "Iterating"), []
    row = table(
        title,
        "Data",
        "Count",
        "Itemsets",
        "pyfim's seconds",
        *outputs,
    )
    for name, count in CASES:
        n_itemsets, theirs, ours = from_lists(name, count, collects)
        ratios.append([theirs / own for own in ours])
        row(name, count, n_itemsets, theirs, *map(ratio, ratios[-1]))
    say("")
    for output, own in zip(outputs, zip(*ratios, strict=True), strict=True):
        say(f"- {output}: {mean_ratio(own).lower()}")


def main():
    lists("Lists of strings in: times as fast as pyfim", collects=True)
    lists("The same with Python's garbage collector off", collects=False)
    frames("A one-hot pandas frame in, pandas out", "Itemsets", mine_one_hot, ["rusket", "mlxtend"])
    frames("A long pandas frame in, rules in pandas out", "Rules", mine_long, ["pyfim", "rusket"])
