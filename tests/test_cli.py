import csv
import inspect
import io
import json
import threading

import polars as pl
import pytest
from support import SHOP, run_frayed, run_python

import frayed
from frayed.cli.commands import COMMANDS

MINERS = [
    ("frequent", "--min-count", 900),
    ("ac-close", "--min-count", 900),
    ("let-fp",),
    ("summarize",),
]


def test_a_pipe_gets_every_pattern(cli):
    status, out, err = cli("frequent", SHOP, "--min-support", "1%")
    expected = frayed.frequent(frayed.read(SHOP), min_count=50)
    rows = list(csv.DictReader(io.StringIO(out)))
    assert status == 0
    assert [(json.loads(row["items"]), int(row["count"])) for row in rows] == [
        (p.items, p.count) for p in expected
    ]
    assert "5,000 rows" in err


def test_a_table_says_what_it_left_out(cli):
    out = cli("ac-close", SHOP, "--min-count", 50, "--show", 3).out
    total = len(frayed.ac_close(frayed.read(SHOP), min_count=50))
    assert f"and {total - 3:,} more" in out
    assert "spaghetti" in out


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])
def test_output_follows_the_ending(cli, tmp_path, ending):
    path = tmp_path / f"found.{ending}"
    assert cli("let-fp", SHOP, "--output", path)[:2] == (0, "")
    frame = {"csv": pl.read_csv, "jsonl": pl.read_ndjson, "parquet": pl.read_parquet}[ending](path)
    assert frame["count"].to_list() == [p.count for p in frayed.let_fp(frayed.read(SHOP))]
    assert list(tmp_path.iterdir()) == [path]


def test_validate_takes_saved_patterns(cli, tmp_path):
    cli("let-fp", SHOP, "--output", tmp_path / "saved.parquet")
    tx = frayed.read(SHOP)
    out = cli("validate", tmp_path / "saved.parquet", SHOP, "--format", "table").out
    assert f"fit {frayed.validate(frayed.let_fp(tx), tx).fit:.3f}" in out


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (None, ["--min-count", 1], "No such file"),
        (b"", ["--min-count", 1], "empty"),
        (b"\x00\x01\x02\x03", ["--min-count", 1], "binary"),
        (b"\x89PNG\xff\xfe", ["--min-count", 1], "binary"),
        (b"a,b\na\n", ["--min-support", 10], "--min-count"),
        (b"a,b\na\n", ["--min-count", "many"], "whole number"),
        (b"a,b\na\n", [], "--min-support"),
        (b"a,b\na\n", ["--min-count", 1, "--output", "x.doc"], ".parquet"),
        (b"a,b\na\n", ["--min-count", 1, "--output", "nowhere/x.csv"], "folder"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, tmp_path, content, flags, cause):
    path = tmp_path / "data.csv"
    if content is not None:
        path.write_bytes(content)
    status, out, err = cli("frequent", path, *flags)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_the_input_is_never_overwritten(cli, tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("a,b\na\n")
    assert cli("frequent", path, "--min-count", 1, "--output", path).status == 2
    assert path.read_text() == "a,b\na\n"


def test_labels_cannot_steer_the_terminal(cli, tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("[bold]a,\x1b[31mb\n[bold]a\n")
    out = cli("frequent", path, "--min-count", 1, "--format", "table").out
    assert "[bold]a" in out
    assert "\x1b" not in out


@pytest.mark.parametrize("miner", MINERS, ids=lambda miner: miner[0])
def test_output_is_the_same_bytes_on_every_run(miner, tmp_path):
    noisy = frayed.synthetic.add_noise(list(frayed.read(SHOP)) * 24, drop_rate=0.1, add_rate=0.01)
    noisy.export(large := tmp_path / "large.parquet")  # enough to be split among threads
    runs = [
        run_frayed(*miner, large, "--threads", threads, env={"PYTHONHASHSEED": str(threads)})
        for threads in (1, 5)
    ]
    assert runs[0].stdout == runs[1].stdout != b""


@pytest.mark.parametrize(
    "name", [n for n, c in COMMANDS.items() if c.action not in ("inspect", "generate")]
)
def test_flags_mirror_the_library(name):
    keywords = inspect.signature(getattr(frayed, name.replace("-", "_"))).parameters.values()
    defaults = {k.name: k.default for k in keywords if k.kind is k.KEYWORD_ONLY}
    if name == "contrast":  # `by` has no default, and `patterns` are a file
        defaults["by"] = defaults.pop("patterns")
    assert COMMANDS[name].options == defaults


@pytest.mark.parametrize("name", COMMANDS)
def test_help_loads_no_heavy_library(name):
    run = run_python("-X", "importtime", "-m", "frayed", name, "--help", text=True)
    assert f"Example: frayed {name}" in run.stdout
    assert "numpy" not in run.stderr


def test_one_thread_also_reads_and_writes(cli, tmp_path, monkeypatch):
    path = tmp_path / "data.csv"
    path.write_text("a,b,c\na\n" * 400_000)
    others, start, most = set(threading.enumerate()), threading.Thread.start, []

    def counting(thread):
        most.append(len(set(threading.enumerate()) - others) + 1)
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", counting)
    assert cli("frequent", path, "--min-count", 1, "--threads", 1).status == 0
    assert max(most, default=1) == 1


POOLS = """
import os, runpy, sys
def leave(status):
    import polars, pyarrow
    print(status, pyarrow.cpu_count(), polars.thread_pool_size(), flush=True)
    end(0)
end, os._exit = os._exit, leave
runpy.run_module("frayed", run_name="__main__")
"""


def test_threads_cap_the_pools_of_arrow_and_polars():
    run = run_python("-c", POOLS, "frequent", SHOP, "--top-k", 1, "--threads", 1, text=True)
    assert run.stdout.splitlines()[-1] == "0 1 1"


def test_inspect_names_the_patterns_behind_rules(cli, tmp_path):
    tx = frayed.read(SHOP)
    frayed.rules(frayed.summarize(tx), tx).save(tmp_path / "rules.parquet")
    assert "patterns from summarize" in cli("inspect", tmp_path / "rules.parquet").err


def test_a_saved_result_is_known_under_a_tilde(cli, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    frayed.frequent([["a"]], min_count=1).save("~/saved.parquet")
    assert "Made with" in cli("inspect", "~/saved.parquet").err
