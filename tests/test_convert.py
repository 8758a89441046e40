import decimal
import random

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from support import spelled

import frayed
from frayed import Transactions

FRAMES = [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table, dict]
QUANTITIES = pd.DataFrame({10: [2, 0], 20: [1, 1]})


@pytest.mark.parametrize(
    "data", [QUANTITIES, QUANTITIES.astype(pd.SparseDtype(int, 0)), QUANTITIES.astype("Int64")]
)
def test_quantities_under_number_labels(data):
    found = frayed.frequent(Transactions.from_onehot(data), min_count=1)
    assert {tuple(p.items): p.count for p in found} == {(10,): 1, (20,): 2, (10, 20): 1}


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
def test_matrices_keep_their_empty_rows(form):
    matrix = form(np.array([[1, 0], [0, 0], [1, 1]]))
    assert list(Transactions.from_onehot(matrix, labels=["y", "x"])) == [["y"], [], ["x", "y"]]
    assert spelled(frayed.frequent(matrix, min_count=2)) == {"0": 2}


@pytest.mark.parametrize("frame", FRAMES)
def test_long_frames_keep_types_and_ids(frame):
    lines = frame({"o": ["007", "8", "007", None], "i": [5, 5, 3, 4]})
    tx = Transactions.from_long(lines, transaction="o", item="i")
    assert (list(tx), tx.row_ids.to_pylist()) == ([[3, 5], [5]], ["007", "8"])
    assert "1 line with no o" in tx.source


@pytest.mark.parametrize("frame", FRAMES[:-1])
def test_list_columns(frame):
    tx = Transactions.from_baskets(frame({"id": [7, 9], "l": [["b", "a"], None]}), id_column="id")
    assert (list(tx), tx.row_ids.to_pylist()) == ([["a", "b"], []], [7, 9])


def test_a_pandas_index_gives_the_row_ids():
    grouped = pd.DataFrame({"o": ["x", "x", "y"], "i": ["a", "b", "a"]}).groupby("o")["i"].agg(list)
    assert Transactions.from_baskets(grouped).row_ids.to_pylist() == ["x", "y"]


def test_a_miner_does_not_guess_at_a_frame():
    with pytest.raises(frayed.InputError, match="from_long"):
        frayed.frequent(pd.DataFrame({"order": [1, 1], "item": ["a", "b"]}), min_count=1)


@pytest.mark.parametrize("seed", range(20))
def test_a_column_means_the_same_alone_and_among_others(seed, tmp_path):
    rng = random.Random(seed)
    makers = [
        lambda: rng.randrange(3),
        lambda: rng.randrange(9),
        lambda: round(rng.gauss(0, 5), 2),
        lambda: f"{rng.random() * 9:.1f}".replace(".", ","),
        lambda: f"1,{rng.randrange(100, 999)}.5",
        lambda: f"0{rng.randrange(5)}",
        lambda: rng.choice("abc"),
    ]
    columns = {
        f"c{place}": [make() if rng.random() < 0.9 else None for _ in range(40)]
        for place, make in enumerate(rng.choices(makers, k=8))
    }

    def from_file(chosen):
        # The constant column keeps a line with a missing cell from being blank.
        pl.DataFrame(chosen | {"k": ["x"] * 40}).write_csv(tmp_path / "table.csv", separator=";")
        return frayed.read(tmp_path / "table.csv", layout="table", header=True)

    for convert in (Transactions.from_table, from_file):
        together, alone = convert(columns), [convert({k: v}) for k, v in columns.items()]
        assert list(together) == [sorted({*own for own in row}) for row in zip(*alone, strict=True)]
        assert together.bins == {**tx.bins for tx in alone}


def test_bins_never_split_a_value():
    tx = Transactions.from_table({"n": [0] * 90 + list(range(1, 11))})
    assert dict(zip(tx.labels.to_pylist(), tx.item_counts, strict=True)) == {
        "n=0": 90,
        "n=1..10": 10,
    }


@pytest.mark.parametrize("prefix", ["", "é", "a long order id "])
@pytest.mark.parametrize("is_sorted", [False, True])
def test_large_long_data_equal_a_plain_grouping(prefix, is_sorted):
    rng = np.random.default_rng(0)
    orders, items = rng.integers(0, 200_000, 600_000), rng.integers(0, 9, 600_000).tolist()
    orders = [f"{prefix}{n}" for n in (np.sort(orders) if is_sorted else orders).tolist()]
    expected = {}
    for order, item in zip(orders, items, strict=True):
        expected.setdefault(order, set()).add(item)
    tx = Transactions.from_long({"o": orders, "i": items}, transaction="o", item="i")
    assert tx.row_ids.to_pylist() == list(expected)
    assert list(tx) == list(map(sorted, expected.values()))


def test_new_rows_take_the_bins_of_the_patterns(tmp_path):
    old = Transactions.from_table({"n": [-2.5, -1, 1 / 3, 9], "k": list("aabb")}, bins=2)
    frayed.frequent(old, min_count=2, kind="closed").save(tmp_path / "saved.parquet")
    saved = frayed.load(tmp_path / "saved.parquet")
    new = Transactions.from_table({"n": [-2, 1 / 3, 5, 50, None], "k": list("abbbb")})
    found = frayed.match(saved, new)["pattern"].to_list()
    assert [None if place is None else saved[place].items[0] for place in found] == [
        *("k=a", "k=b", "k=b", None, None)
    ]


def test_pandas_intervals_periods_and_indexes():
    frame = pd.DataFrame(
        {
            "age": pd.cut([20, 50, np.nan], [0, 30, 60]),
            "m": pd.period_range("2024-01", periods=3, freq="M"),
        }
    )
    assert list(Transactions.from_table(frame))[1:] == [
        ["age=(30, 60]", "m=2024-02"],
        ["m=2024-03"],
    ]
    tx = Transactions.from_long(frame.set_index("m"), transaction="m", item="age")
    assert list(tx) == list(Transactions.from_onehot(pd.get_dummies(frame["age"])))


def test_a_onehot_frames_id_column_is_no_item():
    tx = Transactions.from_onehot({"order_id": [1, 2, 3], "cart": [1, 0, 1]})
    assert (list(tx), tx.row_ids.to_pylist()) == ([["cart"], [], ["cart"]], [1, 2, 3])


@pytest.mark.parametrize("data", [[[1, 1, 0], [0, 0, 1]], {"a": [1, 1, 0], "b": [1, 0, 1]}])
def test_flags_are_not_taken_for_the_items_0_and_1(data):
    with pytest.raises(frayed.InputError, match="from_onehot"):
        frayed.frequent(data, min_count=1)


def test_data_that_share_no_label_get_a_warning():
    with pytest.warns(UserWarning, match="read the same way"):
        frayed.validate(frayed.frequent([["a"]], min_count=1), np.eye(2))


MINERS = {
    **{name: {"min_count": 20} for name in ("frequent", "ac_close", "afi")},
    "fault_tolerant": {"min_count": 20, "min_item_count": 20, "max_missing": 0},
    "recover": {"min_count": 20, "drop_rate": 0},
    "let_fp": {},
    "summarize": {},
}


@pytest.mark.parametrize("miner", MINERS)
def test_bins_have_no_gaps(tmp_path, miner):
    def table(numbers, kinds, **options):
        return Transactions.from_table({"x": numbers, "x=y": kinds, "k": kinds}, **options)

    old = table([1, 2, 3, 4] * 50, list("aabb") * 50, bins=2)
    getattr(frayed, miner)(old, **MINERS[miner]).save(tmp_path / "saved.parquet")
    saved = frayed.load(tmp_path / "saved.parquet")
    inside = frayed.match(saved, table([2, 2, 3], list("aab")))
    assert frayed.match(saved, table([2.4, 2.5, 2.6], list("aab"))).equals(inside)
    assert inside["pattern"].null_count() == 0


def test_text_that_looks_like_a_bin_is_not_one():
    found = frayed.frequent(Transactions.from_table({"x": ["1..5"] * 2}), min_count=1)
    assert frayed.match(found, Transactions.from_table({"x": [3]}))["pattern"].to_list() == [None]


def test_a_code_held_as_a_float_is_the_same_label():
    code = 4006381333931
    padded = pd.DataFrame({"a": [code, 7], "b": [None, code]})
    assert Transactions.from_baskets(padded).item_counts.tolist() == [2, 1]
    assert list(Transactions.from_baskets([[code], [float(code), "x"]]))[1] == [str(code), "x"]
    assert list(Transactions.from_baskets([[2**53 + 1, 1.0], [1]])) == [[1, 2**53 + 1], [1]]
    for label in (float(code), str(code), decimal.Decimal(f"{code}.00")):
        found = frayed.frequent([[label]], min_count=1, contains=code)
        assert frayed.match(found, [[code]])["pattern"].to_list() == [0]


@pytest.mark.parametrize("take", [Transactions.from_baskets, frayed.summarize])
def test_baskets_joined_into_text_get_a_hint(take):
    frame = pd.DataFrame({"order": [1, 2, 3], "items": ["a,b", "a", "b,c"]})
    for data in (frame, frame[["items"]], frame["items"]):
        with pytest.raises(frayed.InputError, match="split"):
            take(data)
    assert list(Transactions.from_baskets(frame["items"].str.split(",")))[2] == ["b", "c"]


def test_a_matrix_of_objects_is_one_hot():
    matrix = np.array([[1, 0, True], [0, 0, 1]], object)
    for data in (matrix, pd.DataFrame(matrix)):
        assert spelled(frayed.frequent(data, min_count=1)) == {"0": 1, "2": 2, "02": 1}
