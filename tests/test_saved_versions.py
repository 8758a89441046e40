"""What a release saved opens whole. `saved/N` holds files of format N, and what they gave then."""

import json
import random

import pytest
from oracles import cover
from support import ROOT

import frayed

FOLDER = ROOT / "tests" / "saved" / "1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
NAMES = sorted(path.stem for path in FOLDER.glob("*.parquet"))


def check(result, name):
    expected = EXPECTED[name]
    assert result.title == expected["title"]
    assert expected["parameters"].items() <= result.parameters.items()
    lines = result.to_arrow().select(list(expected["lines"][0])).to_pylist()
    assert lines == expected["lines"]
    if "matches" in expected:
        rows = EXPECTED["rows"]
        if name == "binned_table":
            rows = frayed.Transactions.from_table(EXPECTED["table"], bins=3)
        matches = frayed.match(result, rows).select("row_id", "pattern").rows()
        assert list(map(list, matches)) == expected["matches"]


@pytest.mark.parametrize("name", NAMES)
def test_version_1_opens_whole_and_can_be_saved_again(name, tmp_path):
    check(result := frayed.load(FOLDER / f"{name}.parquet"), name)
    result.save(tmp_path / "again.parquet")
    check(frayed.load(tmp_path / "again.parquet"), name)


@pytest.mark.oracle
@pytest.mark.parametrize("name", [name for name in NAMES if name.startswith("summarize")])
def test_version_1_summaries_match_new_rows_by_their_min_present(name):
    found, rng = frayed.load(FOLDER / f"{name}.parquet"), random.Random(0)
    rows = [set(rng.sample(found.labels.to_pylist(), rng.randint(0, 9))) for _ in range(300)]
    rules = [(set(p.items), p.min_present, p.priority) for p in found]
    own = [cover.patterns_of(row, rules, found.parameters["overlap"]) for row in rows]
    expected = [(row, place) for row, places in enumerate(own) for place in places or [None]]
    assert frayed.match(found, rows).select("row_id", "pattern").rows() == expected
