import datetime
import json
import random
import shutil

import polars as pl
import pyarrow as pa
import pytest
from support import SHOP, counts, run_frayed, run_python, sparse_rows

import frayed
from frayed.spark.tasks import as_table, spark_schema
from frayed.synthetic import planted

ROWS = [sorted(row) for row in sparse_rows(random.Random(1), 400, 30)]


def frame_of(spark, rows, n_partitions=2):
    """The rows in their order, cut into equal partitions."""
    parts = spark.sparkContext.parallelize([(row,) for row in rows], n_partitions)
    return spark.createDataFrame(parts, "items array<long>")


def from_table(spark, table):
    return spark.createDataFrame(table.to_pylist(), spark_schema(table.schema))


def collected(found):
    rows = found.collect()
    result = {frozenset(row["items"]): row["count"] for row in rows}
    assert len(result) == len(rows)
    return result


def check_equal(frame, rows, kind="closed", **options):
    found = frayed.spark.frequent(frame, kind=kind, **options)
    assert collected(found) == counts(frayed.frequent(rows, kind=kind, **options))
    assert found.columns == ["items", "count", "support"]
    found, expected = (
        m(d, kind=kind, **options)
        for m, d in [(frayed.spark.ac_close, frame), (frayed.ac_close, rows)]
    )
    assert (list(found), found.parameters) == (list(expected), expected.parameters)


@pytest.mark.parametrize(
    ("rows", "n_partitions", "options"),
    [
        (ROWS, 1, {"min_count": 4, "kind": "all"}),
        (sorted(ROWS), 2, {"min_support": 0.01, "kind": "maximal"}),
        ([[*row, 99] for row in ROWS] + [[99, 1, 2]] * 3000, 7, {"min_count": 4}),
        ([[1, 2, 2, None], [1, 2], None, [], [3]], 7, {"min_count": 1, "kind": "all"}),
        (ROWS, 2, {"min_count": 3, "contains": ROWS[0][0], "exclude": 29, "max_length": 3}),
        ([[1, 2]] * 3, 2, {"min_count": 2}),
        ([[1], [2]], 2, {"min_count": 2}),
    ],
    ids=["one", "sorted", "skewed", "empty partitions", "options", "all equal", "nothing"],
)
def test_itemsets_equal_the_local_ones(spark, rows, n_partitions, options):
    check_equal(frame_of(spark, rows, n_partitions), rows, **options)


def test_many_shards_and_tasks_that_fail_once(spark, monkeypatch, tmp_path):
    from frayed.spark import shards

    def fail_once(batches):
        from pyspark import TaskContext

        yield from batches
        if (context := TaskContext.get()).attemptNumber() == 0:
            (tmp_path / f"{context.stageId()}-{context.partitionId()}").touch()
            raise OSError("a lost disk")

    map_in_arrow = type(frame := frame_of(spark, ROWS)).mapInArrow
    monkeypatch.setattr(
        type(frame),
        "mapInArrow",
        lambda own, work, schema: map_in_arrow(own, lambda b: fail_once(work(b)), schema),
    )
    monkeypatch.setattr(shards, "_ENTRIES_PER_SHARD", sum(map(len, ROWS)) // 4)
    check_equal(frame, ROWS, min_count=4)
    assert len(list(tmp_path.iterdir())) >= 10


def test_long_data_and_top_k(spark):
    lines = [(f"o{n}", f"i{item}", 1) for n, row in enumerate(ROWS) for item in row]
    lines += [("o1", "returned", -1), (None, "i1", 1), ("o2", None, 1), ("o2", "", 1)]
    frame = spark.createDataFrame(lines, "`the.order` string, what string, n int")
    columns = {"transaction": "the.order", "item": "what", "quantity": "n"}
    expected = frayed.frequent(frayed.Transactions.from_long(as_table(frame), **columns), top_k=50)
    found = as_table(frayed.spark.frequent(frame, top_k=50, **columns))
    assert found["support"].to_pylist() == expected["support"].to_list()


def test_summarize_judges_on_all_rows_what_samples_propose(spark, monkeypatch):
    from frayed.spark import summary
    from frayed.summary import source

    monkeypatch.setattr(source, "SAMPLE_ENTRIES", 60_000)
    monkeypatch.setattr(summary, "_COLLECTORS", 1)
    tx, truth = planted("hard", n_rows=20_000, seed=5)
    found = frayed.spark.summarize(from_table(spark, tx.to_arrow()).repartition(3))
    assert frayed.compare(found, truth).exact == 20
    assert counts(found) == counts(frayed.summarize(tx))
    matched = frayed.match(found, tx).drop_nulls("pattern")["pattern"].value_counts()
    assert matched.sort("pattern")["count"].to_list() == found["count"].to_list()


def test_summarize_and_match_equal_the_local_ones_on_small_data(spark):
    tx = frayed.read(SHOP)
    frame, local = from_table(spark, tx.to_arrow()), frayed.summarize(tx)
    assert counts(frayed.spark.summarize(frame)) == counts(local)
    lines = pl.from_arrow(as_table(frayed.spark.match(local, frame)))
    assert lines.sort("row_id", "pattern").equals(frayed.match(local, tx).sort("row_id", "pattern"))


def test_each_group_is_mined_apart(spark):
    stores = ["a", "b", None]
    table = pa.table({"store": stores * 100 + ["c"], "items": [*ROWS[:300], [77]]})
    options = {"min_support": 0.03, "contains": ROWS[0][0]}
    found = frayed.spark.per_group(from_table(spark, table), "store", miner="ac_close", **options)
    lines = as_table(found).to_pylist()
    assert {line["store"] for line in lines} == set(stores)
    for start, store in enumerate(stores):
        own = {frozenset(line["items"]): line["count"] for line in lines if line["store"] == store}
        assert own == counts(frayed.ac_close(ROWS[start:300:3], **options))


def test_groups_are_read_from_a_file(spark):
    from frayed.readers.options import ReadOptions
    from frayed.spark.files import read_baskets

    options = ReadOptions(transaction="invoice", item="product", quantity="quantity")
    frame, _ = read_baskets(spark, [str(SHOP.with_name("orders.csv"))], options, ["store"])
    found = frayed.spark.per_group(frame, "store", miner="frequent", min_support=1, kind="closed")
    assert sorted(row[:3] for row in found.collect()) == [
        ("North", ["jam", "scones", "tea"], 2),
        ("South", ["scones"], 2),
    ]


def test_mistakes_and_limits_get_our_own_errors(spark):
    frame = frame_of(spark, [list(range(12))] * 3 + [[12]], 1)
    with pytest.raises(frayed.InputError, match="they are items"):
        frayed.spark.frequent(frame, items="basket", min_count=1)
    with pytest.raises(frayed.InputError, match="not arrays"):
        frayed.spark.summarize(spark.range(3), items="id")
    with pytest.raises(frayed.InputError, match="a Spark frame"):
        frayed.frequent(frame, min_count=1)
    for miner in (frayed.spark.frequent, frayed.spark.ac_close):
        with pytest.raises(frayed.TooManyPatterns, match="max_length"):
            miner(frame, min_count=2, max_patterns=100)


@pytest.mark.parametrize("form", ["baskets", "long", "parquet"])
def test_files_read_as_they_do_locally(spark, tmp_path, form):
    from frayed.readers.options import ReadOptions
    from frayed.spark.files import read_baskets

    lines = frayed.read(SHOP).to_polars().explode("items").rename({"row_id": "order"})
    for number in range(2):
        path = tmp_path / f"{number}.{'parquet' if form == 'parquet' else 'csv'}"
        if form == "baskets":
            shutil.copy(SHOP, path)
        elif form == "long":
            path.write_text("Sales\n\n" + lines[number::2].write_csv(separator=";"))
        else:
            lines[number::2].write_parquet(path)
    frame, _ = read_baskets(spark, [str(tmp_path)], ReadOptions(), [])
    assert sorted(sorted(row["items"]) for row in frame.collect()) == sorted(frayed.read(tmp_path))


@pytest.mark.usefixtures("java")
def test_the_command_line():
    flags = ["--min-count", 50, "--format", "jsonl"]
    there, here = (run_frayed("frequent", SHOP, *flags, *m) for m in (["--spark", "local[2]"], []))
    assert sorted(there.stdout.splitlines()) == sorted(here.stdout.splitlines()) != []


def test_a_missing_extra_is_named():
    run = run_python("-c", "import sys, frayed; sys.modules['pyspark'] = None; frayed.spark")
    assert b'needs the "spark" extra' in run.stderr


@pytest.mark.parametrize(
    "words", [["frequent", "--min-count", 400], ["ac-close", "--min-count", 400], ["match"]]
)
def test_each_command_gives_its_local_lines(spark, cli, monkeypatch, tmp_path, words):
    monkeypatch.setattr(type(spark), "stop", lambda _: None)  # the other tests need the session
    frayed.read(SHOP).export(data := tmp_path / "shop.parquet")
    if words == ["match"]:
        frayed.summarize(frayed.read(SHOP)).save(saved := tmp_path / "saved.parquet")
        words = ["match", saved]
    there, here = (cli(*words, data, *flags) for flags in (["--spark", "local"], []))
    assert sorted(there.out.splitlines()) == sorted(here.out.splitlines()) != []


def test_contrast_gives_the_local_lines(spark):
    rng = random.Random(0)
    rows = [
        (label, sorted({*rng.sample(range(10, 40), 8), *own}))
        for label, n_rows, own in [
            ("a", 700, []),
            ("a", 200, [1, 2, 3]),
            ("b", 900, []),
            (None, 9, []),
            ("c", 25, [10, 11, 12, 13, 14]),
        ]
        for _ in range(n_rows)
    ]
    frame = spark.createDataFrame(rows, "`the.store` string, items array<long>")
    found = frayed.spark.contrast(frame, by="the.store")
    local = frayed.contrast([row for _, row in rows], by=[label for label, _ in rows])
    assert found[0] == local[0]
    assert [(p.group, sorted(p.items)) for p in found] == [
        ("a", [1, 2, 3]),
        ("c", [10, 11, 12, 13, 14]),
    ]
    assert found.title == local.title


@pytest.mark.parametrize(
    ("by", "is_saved"), [(["store"], False), (["day", "--period", "month"], True)]
)
def test_the_contrast_command_gives_its_local_lines(
    spark, cli, monkeypatch, tmp_path, by, is_saved
):
    monkeypatch.setattr(type(spark), "stop", lambda _: None)
    rng, lines = random.Random(0), ["order,store,day,product"]
    for order in range(600):
        is_south = order % 3 == 0
        about = f"{order},{'south' if is_south else 'north'},2024-0{1 + is_south}-1{order % 7}"
        items = [*rng.sample(range(10, 40), 3 if is_south else 6), *[1, 2, 3] * is_south]
        lines += [f"{about},p{item}" for item in items]
    (data := tmp_path / "orders.csv").write_text("\n".join(lines))
    frayed.Patterns.from_itemsets([["p1", "p2"]]).save(saved := tmp_path / "saved.parquet")
    words = [*[saved] * is_saved, data, "--transaction", "order", "--item", "product", "--by", *by]
    there, here = (cli("contrast", *words, *flags) for flags in (["--spark", "local"], []))
    assert there.out == here.out
    assert ("2024-02-01" if is_saved else "south") in there.out


@pytest.mark.parametrize("flags", [[], ["--transaction", "order", "--item", "product"]])
def test_an_order_s_group_is_needed_on_one_line(spark, cli, monkeypatch, tmp_path, flags):
    monkeypatch.setattr(type(spark), "stop", lambda _: None)
    lines = [
        (order, store if place == 1 and order > 2 else None, item)
        for order, (store, items) in enumerate([("south", "abc"), ("north", "xyz")] * 30)
        for place, item in enumerate(items)
    ]
    lines.append((5, "south", "w"))
    text = "".join(f"{order},{store or ''},{item}\n" for order, store, item in lines)
    (data := tmp_path / "orders.csv").write_text("order,store,product\n" + text)
    frayed.Patterns.from_itemsets([[*"abc"], [*"xyz"]]).save(saved := tmp_path / "saved.parquet")
    words = ("contrast", saved, data, *flags, "--by", "store")
    there, here = cli(*words, "--spark", "local"), cli(*words)
    assert there.out == here.out
    assert "2 differences from contrast in 57 rows: left out 3 rows" in there.err
    if flags:
        frame = spark.createDataFrame(lines, "order long, store string, product string")
        long = {"transaction": "order", "item": "product"}
        found = frayed.spark.contrast(frame, by="store", patterns=frayed.load(saved), **long)
        assert found["count"].to_list() == [29, 28]
        mined = cli(
            "frequent",
            data,
            *flags,
            "--by",
            "store",
            "--min-count",
            9,
            "--kind",
            "maximal",
            "--spark",
            "local",
        )
        assert sorted(line.split(",")[-2] for line in mined.out.splitlines()[1:]) == ["28", "29"]


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("n,store,tea,jam\n7,north,1,1\n8,south,1,0\n", ["--id-column", "n"]),
        (
            "store,item1,item2\nnorth,tea,jam\nsouth,tea\nsouth,tea,tea,tea\n",
            ["--layout", "baskets"],
        ),
    ],
)
def test_groups_leave_ids_out_of_the_items(spark, cli, monkeypatch, tmp_path, text, flags):
    monkeypatch.setattr(type(spark), "stop", lambda _: None)
    (data := tmp_path / "data.csv").write_text(text)
    flags = [*flags, "--by", "store", "--min-count", 1, "--kind", "maximal", "--format", "jsonl"]
    run = cli("frequent", data, *flags, "--spark", "local")
    found = {line["store"]: line["items"] for line in map(json.loads, run.out.splitlines())}
    assert found == {"north": ["jam", "tea"], "south": ["tea"]}, run.err


def test_moments_dotted_names_and_large_texts_pass_through(spark):
    moment = datetime.datetime(2024, 3, 1, 12, 30)
    rows = [(moment + datetime.timedelta(n % 2), "north", ["tea", "jam"]) for n in range(30)]
    frame = spark.createDataFrame(rows, "`sold.at` timestamp, store string, items array<string>")
    settings = {"useLargeVarTypes": "true", "maxRecordsPerBatch": "4"}
    try:
        for name, value in settings.items():
            spark.conf.set(f"spark.sql.execution.arrow.{name}", value)
        matches = frayed.spark.match(frayed.Patterns.from_itemsets([["tea"]]), frame).collect()
        options = {"miner": "frequent", "min_count": 2, "min_length": 2}
        groups = frayed.spark.per_group(frame, ["sold.at", "store"], **options).collect()
    finally:
        for name in settings:
            spark.conf.unset(f"spark.sql.execution.arrow.{name}")
    assert (matches[0]["sold.at"], matches[0]["extra"]) == (moment, ["jam"])
    assert sorted((row["sold.at"], row["count"]) for row in groups) == [
        (rows[0][0], 15),
        (rows[1][0], 15),
    ]


CONNECTED = """
import socket
from pyspark.sql import SparkSession
import frayed
from frayed.spark.session import on_this_machine

with socket.socket() as probe:
    probe.bind(("127.0.0.1", 0))
    port = probe.getsockname()[1]
server = on_this_machine() | {
    "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
    "spark.connect.grpc.binding.address": "127.0.0.1",
    "spark.connect.grpc.binding.port": str(port),
    "spark.log.level": "OFF",
}
SparkSession.builder.master("local[2]").config(map=server).getOrCreate()
spark = SparkSession.builder.remote(f"sc://127.0.0.1:{port}").create()
rows = list(frayed.synthetic.planted(n_rows=1500, n_patterns=4, n_items=60, seed=1)[0])
labels = [row[:1] < [9] for row in rows]
frame = spark.createDataFrame(list(zip(labels, rows)), "low boolean, items array<long>")
assert "connect" in type(frame).__module__
patterns = frayed.spark.summarize(frame)
assert [p.items for p in patterns] == [p.items for p in frayed.summarize(rows)]
least = {"min_count": 200}
assert frayed.spark.frequent(frame, **least).count() == len(frayed.frequent(rows, **least))
assert list(frayed.spark.ac_close(frame, **least)) == list(frayed.ac_close(rows, **least))
assert frayed.spark.match(patterns, frame).count() == len(frayed.match(patterns, rows))
assert frayed.spark.per_group(frame, "low", miner="frequent", top_k=2).count() == 4
assert len(frayed.spark.pairs(frame)) == len(frayed.pairs(rows))
found = frayed.spark.contrast(frame, by="low", patterns=patterns)
assert list(found) == list(frayed.contrast(rows, by=labels, patterns=patterns))
print("connected")
"""


def test_every_call_works_through_spark_connect(java):
    pytest.importorskip("pyspark", "4.0", reason="Spark 3.5 does not ship a Connect server")
    done = run_python("-c", CONNECTED, text=True)
    assert "connected" in done.stdout, done.stderr[-3000:]


def test_lines_with_nan_for_an_id_are_left_out(spark):
    lines = spark.createDataFrame([(1.0, "a"), (float("nan"), "b")], "o double, p string")
    found = frayed.spark.frequent(lines, transaction="o", item="p", min_count=1)
    assert list(map(tuple, found.collect())) == [(["a"], 1, 1.0)]


def test_timestamps_as_items(spark):
    noon = datetime.datetime(2024, 1, 1, 12)
    frame = spark.createDataFrame([("x", [noon])], "g string, items array<timestamp>")
    for found in (
        frayed.spark.frequent(frame, min_count=1),
        frayed.spark.per_group(frame, "g", miner="frequent", min_count=1),
    ):
        assert collected(found) == {frozenset([noon]): 1}


def test_another_column_named_items(spark):
    frame = spark.createDataFrame([(2, [1, 2])], "Items int, basket array<long>")
    found = frayed.spark.frequent(frame, items="basket", min_count=1, kind="closed")
    assert collected(found) == {frozenset([1, 2]): 1}
    with pytest.raises(frayed.InputError, match="rename"):
        frayed.spark.match(frayed.Patterns.from_itemsets([[1]]), frame, items="basket")
    with pytest.raises(frayed.InputError, match="rename"):
        frayed.spark.per_group(frame, "Items", items="basket")
