"""Result sizes on public data, from other miners."""

import csv

import pytest
from support import SHARED, needs_shared, shared

import frayed


def expected_rows():
    if not SHARED.is_dir():
        return [{}]
    return list(csv.DictReader((SHARED / "expected.tsv").read_text().splitlines(), delimiter="\t"))


@needs_shared
@pytest.mark.parametrize("row", expected_rows(), ids=lambda row: "-".join(list(row.values())[:4]))
def test_sizes_match(row):
    options = {"min_count": int(row["min_count"]), "kind": row["kind"]}
    if row["miner"] == "ac_close":
        options |= {name: float(row[name]) for name in ("row_error", "column_error", "core_factor")}
        options["keep_exact"] = row["keep_exact"] == "true"
    found = getattr(frayed, row["miner"])(shared(row["file"]), **options)
    assert len(found) == int(row["itemsets"])
    assert found.column("count").sum() == int(row["sum_of_counts"])
    assert found.lengths.max() == int(row["longest"])
