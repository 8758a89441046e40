"""File to file, as whole processes, beside the scripts that the peers' users write."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import path_of, ratio, table, timed

READ = """
import gzip, sys
path, count, target = sys.argv[1], int(sys.argv[2]), sys.argv[3]
if path.endswith(".gz"):
    rows = [line.split() for line in gzip.open(path, "rt")]
else:
    rows = [line.strip().split(",") for line in open(path)]
"""
ENCODE = """
import pandas as pd
from mlxtend.preprocessing import TransactionEncoder
encoder = TransactionEncoder()
frame = pd.DataFrame(encoder.fit_transform(rows), columns=encoder.columns_)
"""
MINE = "fpgrowth(frame, min_support=(count - 0.5) / len(rows), use_colnames=True).to_csv(target)"
SCRIPTS = {
    "pyfim": f"{READ}import csv, fim\n"
    "csv.writer(open(target, 'w')).writerows(fim.fpgrowth(rows, supp=-count))",
    "rusket": f"{READ}from rusket import fpgrowth, from_transactions\n"
    f"frame = from_transactions(rows)\n{MINE}",
    "mlxtend": f"{READ}{ENCODE}from mlxtend.frequent_patterns import fpgrowth\n{MINE}",
}
CASES = [("groceries", 10), ("T10I4D100K", 10), ("chess", 1598), ("mushroom", 407)]


def seconds(*arguments, runs=3, **variables):
    command, environment = [sys.executable, *map(str, arguments)], os.environ | variables

    def run():
        subprocess.run(command, check=True, capture_output=True, env=environment, timeout=40)

    try:
        return timed(run, runs)[1]
    except subprocess.TimeoutExpired:
        return float("inf")


def main():
    with tempfile.TemporaryDirectory() as folder:
        target, groceries = Path(folder) / "found.csv", path_of("groceries")
        row = table("Starting", "Command", "First run ever", "Later runs")
        row("--help", "", seconds("-m", "frayed", "--help"))
        for name in ("summarize", "let-fp", "frequent", "ac-close", "rules"):
            flags = [] if name in ("summarize", "let-fp") else ["--min-count", 10]
            command, cache = ["-m", "frayed", name, groceries, *flags], f"{folder}/{name}"
            row(name, *(seconds(*command, runs=n, NUMBA_CACHE_DIR=cache) for n in (1, 3)))
        row = table("File to file", "Data", "Count", "frayed", *SCRIPTS, "Ratio to the fastest")
        for name, count in CASES:
            command = [
                "frequent",
                path_of(name),
                "--min-count",
                count,
                "--force",
                "--output",
                target,
            ]
            ours = seconds("-m", "frayed", *command, NUMBA_CACHE_DIR=f"{folder}/frequent")
            peers = [seconds("-c", code, path_of(name), count, target) for code in SCRIPTS.values()]
            shown = ["too slow" if time > 40 else time for time in peers]
            row(name, count, ours, *shown, ratio(min(peers) / ours))
