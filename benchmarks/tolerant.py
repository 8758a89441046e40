"""Fault-tolerant patterns beside PAMI, and the generators at ten million rows."""

import contextlib
import io
import tempfile

import frayed
from benchmarks.common import isolated, public, ratio, table, timed
from frayed.synthetic import add_noise, planted, quest

# PAMI asks only that each item be common in all the data. With a low item threshold after
# leaving out the rare items, the two definitions give the same patterns.
CASES = [("groceries", 300, 200), ("msweb", 1000, 600), ("chess", 3100, 2800)]


def run_frayed(name, count, item_count):
    tx = public(name)
    rare = tx.labels.filter(tx.item_counts < item_count).to_pylist()
    options = {"min_count": count, "min_item_count": 1, "exclude": rare}
    found, seconds = timed(lambda: frayed.fault_tolerant(tx, **options).to_arrow(), 7, 60)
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


def main():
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
