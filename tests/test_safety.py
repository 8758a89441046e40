"""No threshold, thread or key press leaves a miner stuck."""

import functools
import multiprocessing
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import SHOP

import frayed
from frayed.core import progress
from frayed.core.parallel import Job

COPIES = 24
MINERS = {
    "frequent": {"min_count": 10},
    "ac_close": {"min_count": 20},
    "afi": {"min_count": 40},
    "fault_tolerant": {"min_count": 300, "min_item_count": 200},
    "recover": {"min_count": 40, "drop_rate": 0.1, "add_rate": 0.01},
    "rules": {"min_count": 40},
    "let_fp": {},
    "summarize": {},
}


@pytest.mark.parametrize(("copies", "size"), [(3, 60), (1, 40)])
def test_long_rows_are_condensed_at_once_or_refused(copies, size):
    rows, count = [range(size)] * copies, min(2, copies)
    for kind in ("closed", "maximal"):
        assert frayed.frequent(rows, min_count=count, kind=kind).lengths.tolist() == [size]
    with pytest.raises(frayed.TooManyPatterns, match=r'"closed".*max_length.*summarize'):
        frayed.frequent(rows, min_count=count)
    with pytest.raises(frayed.TooManyPatterns, match="closed"):
        frayed.ac_close(rows, min_count=count, max_patterns=10**6)


def test_the_advice_names_a_few_long_rows():
    rows = [[n % 7, n % 5] for n in range(500)] + [range(100)] * 2
    with pytest.raises(frayed.TooManyPatterns, match="2 very long rows"):
        frayed.frequent(rows, min_count=2)


def test_the_limit_is_exact():
    rows = [range(10), range(10), [10]]
    assert len(frayed.frequent(rows, min_count=2, max_patterns=1023)) == 1023
    with pytest.raises(frayed.TooManyPatterns):
        frayed.frequent(rows, min_count=2, max_patterns=1022)


@functools.cache
def large_data():
    """Large enough that each step is split among threads."""
    shop = frayed.read(SHOP).to_polars()["items"].to_list()
    tx = frayed.Transactions.from_baskets(shop * COPIES)
    return frayed.synthetic.add_noise(tx, drop_rate=0.1, add_rate=0.01)


def mine(miner, threads=2):
    options = {name: n * (COPIES if "count" in name else 1) for name, n in MINERS[miner].items()}
    return getattr(frayed, miner)(large_data(), threads=threads, **options).to_arrow()


@pytest.mark.parametrize("miner", MINERS)
def test_the_large_data_are_split_among_threads(miner, monkeypatch):
    large_data()
    sizes, run = [], Job.map
    monkeypatch.setattr(Job, "map", lambda *given: sizes.append(len(given[2])) or run(*given))
    mine(miner)
    assert max(sizes) > 1


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("miner", MINERS)
def test_threads_and_forks_get_the_same_answer(miner):
    expected = mine(miner)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(mine, [miner] * 2, [1, 5])) == [expected] * 2
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(mine, [miner]).get(120) == expected


ENDLESS = """
import numpy as np, frayed, threading
rows = frayed.Transactions.from_onehot(np.random.default_rng(0).random((3000, 200)) < 0.6)
frayed.frequent(rows, min_count=2000, kind="maximal")
try:
    threading.Timer(0.5, print, ["mining"], {"flush": True}).start()
    frayed.frequent(rows, min_count=2, kind="maximal", min_length=60)
except KeyboardInterrupt:
    for thread in threading.enumerate()[1:]:
        thread.join()
    print("stopped")
"""


def test_ctrl_c_stops_a_search_and_its_threads():
    with subprocess.Popen([sys.executable, "-c", ENDLESS], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"mining\n"
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == b"stopped\n"
        finally:
            process.kill()


@pytest.mark.parametrize("is_watched", [True, False])
def test_only_a_watcher_sees_progress(monkeypatch, capsys, is_watched):
    monkeypatch.setattr(progress, "_DELAY_SECONDS", 0)
    monkeypatch.setattr(progress, "is_watched", lambda: is_watched)
    mine("summarize")
    assert ("summarize" in capsys.readouterr().err) == is_watched
