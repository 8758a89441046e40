"""The tolerant miners and `let_fp` beside their peers, and the generators at ten million rows."""

import contextlib
import io
import tempfile
from functools import partial

import frayed
from benchmarks.common import isolated, public, ratio, table, timed
from frayed.synthetic import add_noise, planted, quest

# PAMI asks only that each item be common in all the data. With a low item threshold after
# leaving out the rare items, the two definitions give the same patterns.
CASES = [("groceries", 300, 200), ("msweb", 1000, 600), ("chess", 3100, 2800)]
PYFIM_SECONDS = 8  # for its whole process


def run_frayed(name, count, item_count):
    tx = public(name)
    rare = tx.labels.filter(tx.item_counts < item_count).to_pylist()
    options = {"min_count": count, "min_item_count": 1, "exclude": rare}
    found, seconds = timed(lambda: frayed.fault_tolerant(tx, **options).to_arrow(), 3)
    return seconds, (len(found), int(found["count"].to_numpy().sum()))


def run_pami(name, count, item_count):
    from PAMI.faultTolerantFrequentPattern.basic.FTApriori import FTApriori

    with tempfile.NamedTemporaryFile("w") as file, contextlib.redirect_stdout(io.StringIO()):
        file.writelines("\t".join(map(str, row)) + "\n" for row in public(name))
        file.flush()
        miner = FTApriori(file.name, count, item_count, 2, 1, "\t")
        miner._creatingItemSets()
        rows = miner._Database  # kept, so that reading is not timed
        miner._creatingItemSets = lambda: setattr(miner, "_Database", rows)
        _, seconds = timed(miner.mine, 3)
    return seconds, (len(miner.getPatterns()), sum(miner.getPatterns().values()))


def long_patterns():
    """No peer mines approximate itemsets, so pyfim's exact maximal ones stand beside them."""
    row = table(
        "Three long patterns in 10,000 rows of `planted`, 3% dropped, maximal at 15%",
        *("Items", "ac_close", "Patterns", "Planted ones", "pyfim, exact", "Planted ones"),
    )
    for length in (15, 25, 40):
        tx, truth = long_data(length)
        found, ours = timed(partial(frayed.ac_close, tx, min_support=0.15, kind="maximal"), 3)
        run = isolated(run_pyfim, length, timeout=PYFIM_SECONDS)
        theirs = run[0] if run else (f"over {PYFIM_SECONDS}", "")
        row(length, ours, len(found), n_planted((p.items for p in found), truth), *theirs)


def long_data(length):
    shape = {"lengths": (length, length), "drop_rates": (0.03, 0.03), "shares": [1, 1, 1]}
    return planted(n_patterns=3, **shape)


def n_planted(itemsets, truth):
    return len(set(map(frozenset, itemsets)) & {frozenset(p.items) for p in truth})


def run_pyfim(length):
    import fim

    tx, truth = long_data(length)
    found, seconds = timed(partial(fim.fpgrowth, list(tx), target="m", supp=15), 3)
    return seconds, n_planted((items for items, _ in found), truth)


def let_fp_beside_apriori():
    import pandas as pd
    from mlxtend.frequent_patterns import apriori

    row = table(
        "`let_fp` beside mlxtend's Apriori at 1%",
        *("Data", "Patterns", "let_fp", "Apriori", "Ratio", "Without zoom", "Ratio"),
    )
    for name in ("msweb", "groceries"):
        tx = public(name)
        frame = pd.DataFrame(tx.to_sparse().toarray().astype(bool))
        found, ours = timed(partial(frayed.let_fp, tx))
        _, plain = timed(partial(frayed.let_fp, tx, zoom=False))
        _, theirs = timed(partial(apriori, frame, min_support=0.01))
        row(name, len(found), ours, theirs, ratio(theirs / ours), plain, ratio(theirs / plain))


def error_tolerant():
    row = table("`afi` on groceries at 0.5%, row error 0.2", "Itemsets", "Found", "Seconds")
    for name, options in [
        ("Approximate, column error 0.2", {}),
        ("Strong error-tolerant", {"column_error": 1}),
        ("Weak error-tolerant", {"column_error": 1, "weak": True}),
    ]:
        found, seconds = timed(
            partial(frayed.afi, public("groceries"), min_support=0.005, **options), 3
        )
        row(name, len(found), seconds)


def main():
    long_patterns()
    let_fp_beside_apriori()
    error_tolerant()
    row = table(
        "Fault-tolerant patterns",
        "Data",
        "Count",
        "Patterns",
        "frayed",
        "PAMI",
        "Ratio",
        "PAMI's patterns",
    )
    for name, *counts in CASES:
        ours, answer = run_frayed(name, *counts)
        (theirs, their_answer), _ = isolated(run_pami, name, *counts)
        row(name, counts[0], answer[0], ours, theirs, ratio(theirs / ours), their_answer[0])
    row = table("Seconds to generate", "Rows", "quest", "add_noise", "planted")
    for n_rows in (1_000_000, 10_000_000):
        tx, making = timed(lambda n=n_rows: quest(n_rows=n), 1)
        _, spoiling = timed(lambda tx=tx: add_noise(tx, drop_rate=0.05, add_rate=0.01), 1)
        row(n_rows, making, spoiling, timed(lambda n=n_rows: planted(n_rows=n), 1)[1])
