"""Rows that follow known patterns, with items dropped and stray ones added."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Floats
from frayed.core.errors import InputError, check_choice
from frayed.core.options import share, whole_number
from frayed.core.rows import Rows, check_size
from frayed.synthetic.chunks import draw, in_chunks
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Transactions

_BASE = {
    "lengths": (6, 15),
    "drop_rates": (0.05, 0.3),
    "strays": 1.0,
    "zipf": False,
    "per_row": 1,
}
SHAPES: dict[str, dict[str, Any]] = {
    "base": _BASE,
    "hard": _BASE | {"drop_rates": (0.1, 0.4), "strays": 3.0, "zipf": True},
    "short": _BASE | {"lengths": (3, 6), "zipf": True},
    "unions": _BASE | {"per_row": 3},
}


class Planted(NamedTuple):
    transactions: Transactions
    patterns: Patterns  # `miss_rate` is the true drop rate


def planted(
    shape: str = "base",
    *,
    n_rows: int = 10_000,
    n_items: int = 500,
    n_patterns: int = 20,
    lengths: tuple[int, int] | None = None,
    drop_rates: tuple[float, float] | None = None,
    strays: float | None = None,
    zipf: bool | None = None,
    per_row: int | None = None,
    shares: Sequence[float] | None = None,
    noise_share: float = 0.1,
    seed: int = 0,
) -> Planted:
    """Noisy rows and the patterns behind them.

    `shape` is a key of `SHAPES`, and sets the five options after `n_patterns` unless they are
    given. Each pattern draws its length and its drop rate from those ranges. A row joins 1 to
    `per_row` patterns and gains `strays` items on average, by 1/rank if `zipf`. A share
    `noise_share` of the rows hold strays alone. `shares` weigh the patterns, by default from
    30% of the rows down to 0.5%.

    >>> tx, truth = planted("short", n_rows=1000, seed=1)
    >>> len(tx), len(truth)
    (1000, 20)
    """
    check_choice("shape", shape, SHAPES)
    given: dict[str, Any] = dict(
        zip(_BASE, (lengths, drop_rates, strays, zipf, per_row), strict=True)
    )
    recipe = SHAPES[shape] | {name: value for name, value in given.items() if value is not None}
    n_rows, n_patterns = whole_number("n_rows", n_rows), whole_number("n_patterns", n_patterns)
    shortest = whole_number("lengths", recipe["lengths"][0])
    longest = whole_number("lengths", recipe["lengths"][1], least=shortest)
    n_items = whole_number("n_items", n_items, least=longest)
    most_joined = whole_number("per_row", recipe["per_row"])
    noise = float(share("noise_share", noise_share))
    weights = _falling_shares(n_patterns) if shares is None else np.array(shares, float)
    if weights.shape != (n_patterns,) or not np.all(weights > 0) or not recipe["strays"] >= 0:
        raise InputError("give one positive number per pattern in `shares`, and `strays` from 0 up")
    check_size(n_rows, int(n_rows * (shortest + recipe["strays"])))

    rng = np.random.default_rng(whole_number("seed", seed, least=0))
    sizes = rng.integers(shortest, longest + 1, n_patterns)
    chosen = [np.sort(rng.choice(n_items, size, replace=False)) for size in sizes]
    truth = Rows.from_lengths(sizes, np.concatenate(chosen))
    low, high = sorted(float(share("drop_rates", rate)) for rate in recipe["drop_rates"])
    drops = rng.uniform(low, high, n_patterns)
    popularity = rng.permutation(1 / np.arange(1, n_items + 1) ** float(recipe["zipf"]))
    counts = []

    def make(rng: np.random.Generator, start: int, end: int) -> Rows:
        size = end - start
        joined = rng.integers(1, most_joined + 1, size) * (rng.random(size) >= noise)
        row = np.repeat(np.arange(size), joined)
        sources = Rows.from_pairs(row, draw(rng, weights, len(row)), size)
        counts.append(np.bincount(sources.items, minlength=n_patterns))
        whole = truth.take(sources.items.astype(np.int64))
        use = whole.row_of_entry
        is_kept = rng.random(len(use)) >= drops[sources.items][use]
        noise_lengths = rng.integers(shortest, longest + 1, size)
        n_strays = np.where(joined, rng.poisson(recipe["strays"], size), noise_lengths)
        return Rows.from_pairs(
            np.append(sources.row_of_entry[use[is_kept]], np.repeat(np.arange(size), n_strays)),
            np.append(whole.items[is_kept], draw(rng, popularity, n_strays.sum())),
            size,
        )

    rows = in_chunks(make, rng, n_rows, longest + recipe["strays"])
    labels = pa.array(np.arange(n_items))
    columns = {"count": np.sum(counts, axis=0), "miss_rate": drops}
    patterns = Patterns(
        _rows=truth, _columns=columns, labels=labels, n_rows=n_rows, miner="planted"
    )
    return Planted(Transactions(rows, labels), patterns)


def _falling_shares(n_patterns: int) -> Floats:
    """From 0.3 to 0.005, along the curve whose sum is nearest to 0.9."""
    bends = np.linspace(0.05, 3, 600)[:, None]
    curves = 0.3 * (0.005 / 0.3) ** (np.linspace(0, 1, n_patterns) ** bends)
    return curves[np.argmin(np.abs(curves.sum(axis=1) - 0.9))]
