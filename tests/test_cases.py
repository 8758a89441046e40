"""Small files in shapes that people really save, each with its right rows."""

import json

import pytest
from advice import read_as_advised
from support import SHARED, needs_shared

import frayed

pytestmark = needs_shared
LIST = SHARED / "cases" / "cases.jsonl"
CASES = list(map(json.loads, LIST.read_text("utf-8").splitlines())) if LIST.exists() else []
each_case = pytest.mark.parametrize("case", CASES, ids=[case["file"] for case in CASES])


def check(tx, case):
    assert case["rows"] is not None, "a broken file was read"
    # Matrix Market counts from 1, and frayed from 0.
    rows = [[x + 1 for x in row] for row in tx] if case["file"].endswith(".mtx") else tx
    assert sorted(sorted(map(str, row)) for row in rows) == sorted(map(sorted, case["rows"]))


@each_case
def test_with_its_options(case):
    try:
        tx = frayed.read(LIST.with_name(case["file"]), **case["options"] or {})
    except frayed.InputError:
        assert case["options"] is None
    else:
        check(tx, case)


@each_case
def test_with_no_options_or_those_advised(case):
    if case["options"] is not None and not case.get("ambiguous"):
        check(read_as_advised(LIST.with_name(case["file"])), case)
