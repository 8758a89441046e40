import csv
import datetime
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from mlxtend.frequent_patterns import association_rules
from support import SHOP, baskets

import frayed
from frayed.storage import export

AWKWARD = ["a,b", "two words", "é", "007", "NA", "=1+1"]
MINERS = {
    "frequent": {"min_count": 2},
    "ac_close": {"min_support": 0.1, "row_error": 1 / 3},
    "afi": {"min_count": 2},
    "recover": {"min_count": 2, "drop_rate": 0.1},
    "let_fp": {},
    "profiles": {"n_patterns": 2},
    "summarize": {},
}


@pytest.mark.parametrize("labels", [AWKWARD, [3, 1, 2**40], [datetime.date(2020, 1, 2)], []])
@pytest.mark.parametrize("miner", MINERS)
def test_everything_comes_back(tmp_path, miner, labels):
    rows = [labels] * 20 + [labels[:2]] * 9
    found = getattr(frayed, miner)(rows, **MINERS[miner])
    found.save(tmp_path / "saved.parquet")
    loaded = frayed.load(tmp_path / "saved.parquet")
    assert loaded.to_arrow().equals(found.to_arrow())
    assert (loaded.parameters, loaded.title) == (found.parameters, found.title)
    assert frayed.match(loaded, rows).equals(frayed.match(found, rows))


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    def fail(parts, file, form):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    (path := tmp_path / "saved.parquet").write_text("old")
    monkeypatch.setattr(export, "write_tables", fail)
    with pytest.raises(frayed.InputError, match="No space"):
        frayed.frequent([["a"]], min_count=1).save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_other_files_and_later_formats_are_refused(tmp_path):
    frayed.frequent([["a"]], min_count=1).save(path := tmp_path / "saved.parquet")
    with pytest.raises(frayed.InputError, match="saved result, not data"):
        frayed.read(path)
    table = pq.read_table(path)
    pq.write_table(table.replace_schema_metadata({"frayed": '{"format_version": 99}'}), path)
    with pytest.raises(frayed.InputError, match="newer"):
        frayed.load(path)
    with pytest.raises(frayed.InputError, match="not a saved result"):
        frayed.load(SHOP)


def test_mlxtend_takes_our_itemsets():
    frame = frayed.frequent(baskets("3xab a 6xz"), min_count=1).to_mlxtend()
    assert sorted(association_rules(frame, min_threshold=0.5)["confidence"].round(9)) == [0.75, 1]


def test_spmf_text(tmp_path):
    path = tmp_path / "found.spmf"
    frayed.frequent([[7, 30]], min_count=1, kind="closed").export(path)
    assert path.read_text() == "7 30 #SUP: 1\n"
    frayed.frequent([["a b", "c"]], min_count=1, kind="closed").export(path)
    assert path.read_text().splitlines()[1:] == ["@ITEM=1=a b", "@ITEM=2=c", "1 2 #SUP: 1"]


def test_no_cell_of_a_csv_is_a_formula(tmp_path):
    frayed.Transactions.from_baskets({"=cmd()": ["=1+1"], "@x": ["-2"]}).export(tmp_path / "a.csv")
    cells = [cell for row in csv.reader((tmp_path / "a.csv").read_text().split()) for cell in row]
    assert cells[2:] == ["'=cmd()", '["=1+1"]', "'@x", '["-2"]']


def test_inspect_describes_data_and_saved_results(cli, tmp_path):
    out = cli("inspect", SHOP).out
    assert "5,000" in out
    assert cli(*out.splitlines()[-1].split()[1:], "--output", tmp_path / "a.parquet").status == 0
    status, out, err = cli("inspect", tmp_path / "a.parquet")
    assert (status, out.count("\n") - 1) == (0, len(frayed.load(tmp_path / "a.parquet")))
    assert "--kind closed" in err


def edited(path, name, change):
    table = pq.read_table(path)
    place = table.column_names.index(name)
    if change is None:
        table = table.remove_column(place)
    else:
        table = table.set_column(place, name, pa.array(map(change, table[name].to_pylist())))
    pq.write_table(table, path)
    return path


@pytest.mark.parametrize(
    ("miner", "name", "change"),
    [
        *((miner, "items", lambda items: items[1:]) for miner in ("let_fp", "frequent")),
        ("let_fp", "items", lambda items: [item.upper() for item in items]),
        ("let_fp", "presence", lambda shares: [*shares, 1.0]),
        ("let_fp", "presence", lambda shares: [2 * share for share in shares]),
        ("let_fp", "priority", lambda place: place + 99),
        ("let_fp", "tolerance", None),
        ("frequent", "items", lambda items: items * 2),
        ("frequent", "items", ",".join),
        ("frequent", "count", str),
        ("frequent", "count", lambda count: -count),
        ("ac_close", "max_missing", lambda _: 9),
        ("rules", "antecedent_count", lambda _: 1),
        ("rules", "consequent", lambda _: ["a"]),
    ],
)
def test_an_edited_file_is_checked(tmp_path, miner, name, change):
    options = {} if miner == "let_fp" else {"min_count": 2}
    found = getattr(frayed, miner)(baskets("20xabcd 5xabc 9xef"), **options)
    found.save(path := tmp_path / "saved.parquet")
    with pytest.raises(frayed.InputError, match="changed after it was saved"):
        frayed.load(edited(path, name, change))


def test_presence_stays_with_its_item_when_both_are_reordered(tmp_path):
    found = frayed.let_fp(baskets("20xabcd 5xabc"))
    found.save(path := tmp_path / "saved.parquet")
    for name in ("items", "presence"):
        edited(path, name, lambda values: values[::-1])
    loaded = frayed.load(path)[0]
    assert dict(zip(loaded.items, loaded.presence, strict=True)) == {
        "a": 1,
        "b": 1,
        "c": 1,
        "d": 0.8,
    }


def test_nothing_that_is_sent_on_names_a_folder(tmp_path):
    (folder := tmp_path / "private").mkdir()
    tx = frayed.read(shutil.copy(SHOP, folder))
    found = frayed.rules(frayed.summarize(tx), tx)
    found.report(folder / "report.html", tx)
    found.save(folder / "saved.parquet")
    page = (folder / "report.html").read_text()
    assert "shop.csv" in page
    assert "private" not in page + str(pq.read_schema(folder / "saved.parquet").metadata)
