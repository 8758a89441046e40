import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from support import SHOP, run_frayed, run_python

import frayed

DATA = "a,b\na,b\na\n"
MINE = ("frequent", "--min-count", 1)
GENERATE = ("generate", "base", "--n-rows", 200)
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, named pipes or signals")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    for name in ("in/jan.csv", "in/feb.csv", "a.csv"):
        Path(name).write_text(DATA)


@pytest.fixture
def refusal(cli):
    def call(*arguments):
        def files():
            return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

        before = files()
        status, out, err = cli(*arguments)
        assert (status, out, err.count("\n"), files()) == (2, "", 1, before)
        return err

    return call


@pytest.mark.parametrize("force", [(), ("--force",)])
@pytest.mark.parametrize(
    ("source", "target"),
    [("in/*.csv", "in/jan.csv"), ("in", "in/new.csv"), ("a.csv", "in/../a.csv")],
)
def test_an_input_is_never_a_target(refusal, source, target, force):
    assert "is an input" in refusal(*MINE, source, "--output", target, *force)


@posix
@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize("source", ["in", "in/j*.csv", "in/jan.csv"])
def test_a_link_to_an_input_is_an_input(refusal, link, source):
    link("in/jan.csv", "link.csv")
    assert "is an input" in refusal(*MINE, source, "--output", "link.csv", "--force")


def test_redirected_input_is_an_input():
    with open("a.csv") as file:
        run = run_frayed(*MINE, "-", "--output", "a.csv", "--force", stdin=file)
    assert b"is an input" in run.stderr
    assert Path("a.csv").read_text() == DATA


@pytest.mark.parametrize("command", ["match", "rules", "inspect"])
def test_a_saved_result_is_an_input(cli, refusal, command):
    cli(*MINE, "a.csv", "--output", "p.parquet")
    assert "is an input" in refusal(command, "p.parquet", "a.csv", "--output=p.parquet", "--force")


def test_two_targets_are_two_files(refusal):
    assert "--truth" in refusal(*GENERATE, "--truth", "g.csv", "--output", "./g.csv")


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet", "spmf", "html"])
@pytest.mark.parametrize("content", [b"1 2\n", b"\xff\x00", b"[1]\n"])
def test_a_stranger_s_file_needs_force(cli, refusal, ending, content):
    (path := Path(f"mine.{ending}")).write_bytes(content)
    command = (*MINE, "a.csv", "--report" if ending == "html" else "--output", path)
    assert "--force" in refusal(*command)
    assert cli(*command, "--force").status == 0
    assert path.read_bytes() != content
    assert cli(*command).status == 0


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])
def test_output_replaces_its_own_kind(cli, refusal, ending):
    cli(*MINE, "a.csv", "--output", "p.parquet")
    results = [
        (*MINE, "a.csv"),
        ("frequent", "a.csv", "--min-count", 9),
        ("rules", "a.csv", "--min-count", 1),
        *((command, "p.parquet", "a.csv") for command in ("match", "recommend", "validate")),
        ("inspect", "p.parquet"),
    ]
    data = [GENERATE, ("inspect", "a.csv"), GENERATE]
    for commands, name in ((results, "results"), (data, "data")):
        for command in commands:
            assert cli(*command, "--output", f"{name}.{ending}").status == 0, command
    assert "holds data" in refusal(*MINE, "--output", f"data.{ending}", "a.csv")
    assert "holds data" in refusal(*GENERATE, "--truth", f"data.{ending}")
    assert "holds results" in refusal(*GENERATE, "--output", f"results.{ending}")


def test_grouped_and_empty_results_are_recognised(cli):
    Path("stores.csv").write_text("store,items,count,support\n")
    cli("frequent", "a.csv", "--min-count", 9, "--output", "none.spmf")
    for name in ("stores.csv", "none.spmf"):
        assert cli(*MINE, "a.csv", "--output", name).status == 0


@posix
@pytest.mark.parametrize("cause", ["read-only", "pipe"])
def test_only_plain_writable_files_are_replaced(refusal, cause):
    Path("x.csv").touch(0o444) if cause == "read-only" else os.mkfifo("x.csv")
    assert cause in refusal(*MINE, "a.csv", "--output", "x.csv", "--force")
    with pytest.raises(frayed.InputError, match=cause):
        frayed.read("a.csv").export("x.csv")


INTERRUPTED = """
import os, sys, time, frayed.storage.export
def write(self, file, form):
    os.kill(os.getpid(), int(sys.argv[1]))
    time.sleep(30)
frayed.storage.export.write = write
frayed.Transactions.from_baskets([["x"]]).export("a.csv")
"""


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_draft(name):
    number = int(getattr(signal, name))
    start = f"import signal; signal.signal({number}, signal.SIG_DFL)"  # nohup would ignore it
    assert run_python("-c", start + INTERRUPTED, number).returncode == -number
    assert sorted(os.listdir()) == ["a.csv", "in"]
    assert Path("a.csv").read_text() == DATA


@pytest.mark.parametrize("handler", [signal.SIG_DFL, print])
def test_writing_leaves_signal_handlers_alone(handler):
    tx, before = frayed.read("a.csv"), signal.signal(signal.SIGTERM, handler)
    tx.export("b.csv")
    assert signal.signal(signal.SIGTERM, before) is handler
    (thread := threading.Thread(target=tx.export, args=["c.csv"])).start()
    thread.join()
    assert Path("c.csv").exists()


def test_a_report_s_command_names_no_folder(cli, tmp_path):
    Path("in/jan.csv").write_text("/shop/cart,b\n/shop/cart\n")
    files = (tmp_path / "in/j*.csv", f"--output={tmp_path}/b.csv", "--report", tmp_path / "r.html")
    assert cli(*MINE, "--contains", "/shop/cart", *files).status == 0
    command = Path("r.html").read_text("utf-8").partition("<pre>")[2].partition("</pre>")[0]
    assert command.replace("&#39;", "").endswith("/shop/cart j*.csv --output=b.csv --report r.html")


@pytest.mark.parametrize(
    "arguments",
    [
        *(
            ("frequent", SHOP, "--min-count", 3, "--show", 5000, "--format", form)
            for form in ("csv", "jsonl", "spmf", "table")
        ),
        ("generate", "--n-rows", 50_000),
    ],
    ids=lambda arguments: str(arguments[-1]),
)
def test_a_closed_pipe_is_no_failure(arguments):
    command = [sys.executable, "-m", "frayed", *map(str, arguments), "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert run.stdout.readline()
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)


@pytest.mark.parametrize("label", [0, -1, 2**31, 2**40, 2**31 - 1])
def test_spmf_ids_are_positive_32_bit_integers(label):
    frayed.frequent([[label]], min_count=1).export("x.spmf")
    renumbered = f"@CONVERTED_FROM_TEXT\n@ITEM=1={label}\n1"
    assert Path("x.spmf").read_text() == f"{label if label == 2**31 - 1 else renumbered} #SUP: 1\n"
