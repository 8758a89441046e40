"""Market baskets in the manner of IBM's Quest generator (Agrawal and Srikant, 1994)."""

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Ints
from frayed.core.errors import InputError
from frayed.core.options import positive, share, whole_number
from frayed.core.rows import Rows, check_size, offsets_of, spread
from frayed.synthetic.chunks import draw, in_chunks
from frayed.tables.transactions import Transactions

_CORRUPTION_SPREAD = 0.1


def quest(
    *,
    n_rows: int = 20_000,
    n_items: int = 100,
    mean_length: float = 10,
    n_patterns: int = 10_000,
    pattern_length: float = 4,
    correlation: float = 0.5,
    corruption: float = 0.5,
    seed: int = 0,
) -> Transactions:
    """Rows filled with damaged copies of source patterns. The defaults give T10.I100.D20K.

    A pattern takes on average a share `correlation` of its items from the one before it. A copy
    loses one item after another for as long as a coin with chance `corruption` says so. An item
    that comes twice in a row counts once, so rows are a little shorter than `mean_length`.

    >>> len(quest(n_rows=50, seed=1))
    50
    """
    n_rows, n_items = whole_number("n_rows", n_rows), whole_number("n_items", n_items)
    n_patterns = whole_number("n_patterns", n_patterns)
    lengths = positive("mean_length", mean_length), positive("pattern_length", pattern_length)
    if not 1 <= min(lengths) <= max(lengths) <= n_items:
        raise InputError("`mean_length` and `pattern_length` must lie from 1 to `n_items`")
    check_size(max(n_rows, n_items), int(max(n_rows * mean_length, n_patterns * pattern_length)))
    rng = np.random.default_rng(whole_number("seed", seed, least=0))
    sizes = np.minimum(1 + rng.poisson(pattern_length - 1, n_patterns), n_items)
    sources = _source_patterns(rng, sizes, n_items, float(share("correlation", correlation)))
    weights = rng.exponential(size=n_patterns)
    mean_loss = float(share("corruption", corruption))
    losses = np.clip(rng.normal(mean_loss, _CORRUPTION_SPREAD, n_patterns), 0, 0.95)

    def make(rng: np.random.Generator, start: int, end: int) -> Rows:
        limits = np.cumsum(1 + rng.poisson(mean_length - 1, 2 * (end - start)))
        copies, kept, row = np.zeros((3, 0), np.int64)
        while len(row) == 0 or row[-1] < end - start:
            more = draw(rng, weights, int((end - start) * mean_length / pattern_length / 2) + 9)
            left = sources.lengths[more] + 1 - rng.geometric(1 - losses[more])
            copies, kept = np.append(copies, more[left > 0]), np.append(kept, left[left > 0])
            # A copy that does not fit goes to the row that has room for most of it.
            slots = np.searchsorted(limits, np.cumsum(kept) - kept / 2)
            row = np.cumsum(np.diff(slots, prepend=slots[:1]) > 0)
            if len(slots) and slots[-1] == len(limits):
                limits = np.append(limits, limits[-1] + limits)
                row = row[:0]
        used = np.searchsorted(row, end - start)
        whole = sources.take(copies[:used])
        mixed = _shuffled_within(rng, whole)[spread(whole.offsets[:-1], kept[:used])]
        return Rows.from_pairs(np.repeat(row[:used], kept[:used]), mixed, end - start)

    return Transactions(in_chunks(make, rng, n_rows, mean_length), pa.array(np.arange(n_items)))


def _source_patterns(
    rng: np.random.Generator, sizes: Ints, n_items: int, correlation: float
) -> Rows:
    shares = np.minimum(rng.exponential(correlation, len(sizes)), 1)
    inherited = np.minimum(np.rint(shares * sizes), np.append(0, sizes[:-1]))
    offsets, owner = offsets_of(sizes), np.repeat(np.arange(len(sizes)), sizes)
    entry = np.arange(offsets[-1])
    items = draw(rng, rng.exponential(size=n_items), len(entry))
    # Each inherited entry points into the pattern before; jumping finds where the chain starts.
    before = _shuffled_within(rng, Rows(offsets, entry.astype(np.uint32)))
    place = entry - offsets[owner]
    is_inherited, origin = place < inherited[owner], entry.copy()
    origin[is_inherited] = before[(offsets[owner - 1] + place)[is_inherited]]
    while not np.array_equal(further := origin[origin], origin):
        origin = further
    return Rows.from_pairs(owner, items[origin], len(sizes))


def _shuffled_within(rng: np.random.Generator, rows: Rows) -> Ints:
    """The entries, with each row's in random order."""
    spare_bits = 32 - rows.n_rows.bit_length()
    keys = rows.row_of_entry << spare_bits | rng.integers(1 << spare_bits, size=len(rows.items))
    return np.sort(keys << 31 | rows.items) & (2**31 - 1)
