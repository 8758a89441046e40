"""frayed shares its process and its machine with other work."""

import threading

import numpy as np
import pytest
from support import run_python

import frayed
from frayed.core.parallel import Job

SMALL_JOB = "import frayed; print(len(frayed.synthetic.shuffled([[1, 2], [3]])))"
THEIR_CLASS = """
import numba
from numba.experimental import jitclass
@jitclass([("n", numba.int64)])
class Counter:
    def __init__(self): self.n = 7
print(Counter().n, repr(numba.config.CACHE_DIR))
"""


def test_other_numba_code_still_compiles(monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    assert run_python("-c", SMALL_JOB + THEIR_CLASS).stdout.split() == [b"2", b"7", b"''"]


def test_a_damaged_cache_is_compiled_again(tmp_path):
    def flipped(content):
        return content[:-2000] + bytes(byte ^ 1 for byte in content[-2000:-1000]) + content[-1000:]

    def run():
        return run_python("-c", SMALL_JOB, env={"NUMBA_CACHE_DIR": str(tmp_path)}).stdout

    run()
    for ending, damage in [("nbi", lambda content: content[:40]), ("nbc", flipped)]:
        (path,) = tmp_path.glob(f"**/*.{ending}")
        path.write_bytes(damaged := damage(path.read_bytes()))
        assert run() == b"2\n"
        assert path.read_bytes() != damaged


def test_one_thread_holds_for_encoding_and_labelling_too(monkeypatch):
    cells = np.random.default_rng(0).random((120_000, 18)) < 0.5
    alive, start = [], threading.Thread.start

    def counting_start(thread):
        start(thread)
        started.append(thread)
        alive.append(sum(other.is_alive() for other in started))

    started = []
    monkeypatch.setattr(threading.Thread, "start", counting_start)
    frayed.frequent(cells, min_count=50, threads=1).to_arrow()
    frayed.rules(cells, min_count=900, threads=1).with_measures("p_holm").to_arrow()
    assert max(alive) == 1


def test_a_job_that_failed_takes_new_work():
    job = Job("test")
    with pytest.raises(ZeroDivisionError):
        job.map(lambda n: 1 // n, [0, 1])
    assert job.map(lambda n: 2 * n, [1, 2]) == [2, 4]


PEAK = """
import frayed
from itertools import pairwise
try:
    print(len({call}))
except frayed.TooManyPatterns:
    print("refused")
# Not getrusage, whose peak includes that of the parent process.
print(int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1e6)
"""


@pytest.mark.parametrize(
    ("call", "outcome", "gigabytes"),
    [
        ("frayed.rules([range(24)] * 2, min_count=2)", "refused", 4),
        ("frayed.rules([range(22)] * 2, min_count=2)", "refused", 4),
        ("frayed.afi([range(25)] * 2, min_count=2)", "refused", 4),
        (
            "frayed.frequent([range(30_000), *pairwise(range(3000))], top_k=100, min_length=4)",
            "100",
            1,
        ),
    ],
)
def test_a_search_answers_or_refuses_in_bounded_memory(call, outcome, gigabytes):
    answer, peak = run_python("-c", PEAK.format(call=call), text=True).stdout.split()
    assert (answer, float(peak) < gigabytes) == (outcome, True)
