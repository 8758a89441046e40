"""Small aids that the tests share."""

import functools
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

import frayed

ROOT = Path(__file__).parent.parent
SHOP = ROOT / "examples" / "shop.csv"
SHARED = Path(os.environ.get("FRAYED_REFERENCE", ROOT.parent / "shared"))
needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="the public reference data are not beside this checkout"
)


@functools.cache
def shared(name):
    return frayed.read(SHARED / "data" / name)


def baskets(text):
    """ "2xab c" is two baskets of a and b, and one of c."""
    parts = [word.rpartition("x") for word in text.split()]
    return [list(items) for copies, _, items in parts for _ in range(int(copies or 1))]


def spelled(patterns):
    return {"".join(map(str, pattern.items)): pattern.count for pattern in patterns}


def counts(patterns):
    found = {frozenset(pattern.items): pattern.count for pattern in patterns}
    assert len(found) == len(patterns), "an itemset is listed twice"
    return found


def random_rows(rng: random.Random, max_rows=30, max_items=8):
    """Rows with repeats, empty rows, and items that are rare or everywhere."""
    chances = [rng.choice([0.1, 0.3, 0.5, 0.7, 0.9, 1]) for _ in range(rng.randint(1, max_items))]
    n_rows = rng.randint(1, max_rows)
    kinds = [
        {item for item, chance in enumerate(chances) if rng.random() < chance}
        for _ in range(rng.randint(1, n_rows))
    ]
    return [rng.choice(kinds) for _ in range(n_rows)]


def sparse_rows(rng: random.Random, n_rows=150, n_items=90):
    """More than 64 rows and items, with a few noisy groups."""
    groups = [rng.sample(range(n_items), rng.randint(2, 6)) for _ in range(6)]
    return [
        {item for item in rng.choice(groups) if rng.random() < 0.8}
        | set(rng.sample(range(n_items), rng.randint(0, 6)))
        for _ in range(n_rows)
    ]


def random_scope(rng: random.Random, rows):
    items = sorted(set().union(*rows))
    rng.shuffle(items)
    shortest = rng.choice([1, 1, 2, 3])
    return {
        "min_length": shortest,
        "max_length": rng.choice([None, shortest, shortest + 1, shortest + 2]),
        "contains": items[: rng.choice([0, 0, 1, 2])],
        "exclude": items[2 : 2 + rng.choice([0, 1])],
    }


def run_python(*arguments, **options):
    environment = os.environ | options.pop("env", {})
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, env=environment, timeout=300, **options)


def run_frayed(*arguments, **options):
    return run_python("-m", "frayed", *arguments, **options)
