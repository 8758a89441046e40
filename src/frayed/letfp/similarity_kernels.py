"""How alike a pattern and a row are, and the support that follows (Nasraoui and Goswami).

An index from items to rows finds the rows that share anything with a pattern; all others
score the same.
"""

import math

from frayed.core.arrays import Array
from frayed.core.compiler import helper, kernel, signed, unsigned
from frayed.core.rows import Rows

(
    TOTAL,
    ROW_INCLUSION,
    PATTERN_INCLUSION,
    FAULT_TOLERANT,
    PRECISION,
    COVERAGE,
    COSINE,
    MINPC,
    HIERARCHY,
    JACCARD,
) = range(10)
SHORT_ROW = 32  # rows below this length are tallied by (shared, length), which spares `exp`


@helper
def similarity(kind: int, max_missing: int, shared: int, size: int, length: int) -> float:
    """Equations 1-8, for a pattern of `size` items and a row of `length` items."""
    if kind == TOTAL:
        return 1.0 * (shared == size and shared == length)
    if kind == ROW_INCLUSION:
        return 1.0 * (shared == length)
    if kind in (PATTERN_INCLUSION, FAULT_TOLERANT):
        return 1.0 * (size - shared <= max_missing * (kind == FAULT_TOLERANT))
    if kind == PRECISION:
        return shared / size
    if kind == COVERAGE:
        return shared / length
    if kind == MINPC:
        return shared / max(size, length)
    if kind == JACCARD:
        return shared / (size + length - shared)
    return shared / math.sqrt(size * length)


@helper
def tally_shared(columns: Rows, pattern: Array, shared: Array, touched: Array) -> int:
    """Counts each row's items of the pattern in `shared`, and lists the rows that have any."""
    n_touched = unsigned(0)
    for item in pattern:
        rows = columns.items[columns.offsets[item] : columns.offsets[item + 1]]
        for at in range(len(rows)):
            row = rows[at]
            touched[n_touched] = row
            n_touched += unsigned(shared[row] == 0)
            shared[row] += 1
    return signed(n_touched)


@helper
def _kinship(paths: Rows, first: int, second: int) -> float:
    """The share of two labels' paths that they have in common."""
    one = paths.items[paths.offsets[first] : paths.offsets[first + 1]]
    other = paths.items[paths.offsets[second] : paths.offsets[second + 1]]
    common = 0
    while common < min(len(one), len(other)) and one[common] == other[common]:
        common += 1
    return 1.0 if first == second else min(1.0, common / max(1, len(one) - 1, len(other) - 1))


@helper
def _compare(
    columns: Rows, paths: Rows, pattern: Array, shared: Array, kin: Array, touched: Array
) -> int:
    """As `tally_shared`. Given paths, it also sums each row's kinship with the pattern."""
    n_touched = tally_shared(columns, pattern, shared, touched)
    for item in range(len(paths.offsets) - 1):
        rows = columns.items[columns.offsets[item] : columns.offsets[item + 1]]
        affinity = 0.0
        for place in range(len(pattern) if len(rows) else 0):
            affinity += _kinship(paths, signed(pattern[place]), item)
        for at in range(len(rows) if affinity else 0):
            row = rows[at]
            touched[n_touched] = row
            n_touched += shared[row] == 0 and kin[row] == 0
            kin[row] += affinity
    return n_touched


@kernel
def fit_tolerances(
    columns: Rows,
    lengths: Array,
    weights: Array,
    total: int,
    paths: Rows,
    kind: int,
    max_missing: int,
    patterns: Rows,
    steps: int,
    lowest: float,
    highest: float,
    tolerances: Array,
    supports: Array,
    shared: Array,
    touched: Array,
    kin: Array,
    bins: Array,
    tally: Array,
) -> None:
    """Updates each tolerance by equation 15, within bounds, and sums equation 11 under it."""
    for index in range(len(tolerances)):
        pattern = patterns.items[patterns.offsets[index] : patterns.offsets[index + 1]]
        size, n_bins, untouched = len(pattern), 1, total
        for at in range(_compare(columns, paths, pattern, shared, kin, touched)):
            row = touched[at]
            common, length, weight = signed(shared[row]), lengths[row], signed(weights[row])
            shared[row] = 0
            untouched -= weight
            if kind != HIERARCHY and length < SHORT_ROW:
                tally[common, length] += weight
                continue
            score = similarity(kind, max_missing, common, size, length)
            bins[n_bins, 0], bins[n_bins, 1] = max(score, kin[row] / (size * length)), weight
            kin[row] = 0
            n_bins += 1
        bins[0, 0], bins[0, 1] = similarity(kind, max_missing, 0, size, 1), untouched
        for common in range(1, min(size + 1, SHORT_ROW)):
            for length in range(common, SHORT_ROW):
                if tally[common, length]:
                    bins[n_bins, 0] = similarity(kind, max_missing, common, size, length)
                    bins[n_bins, 1], tally[common, length] = tally[common, length], 0
                    n_bins += 1
        tolerance = tolerances[index]
        for step in range(steps + 1):
            support = spread = 0.0
            for at in range(n_bins):
                distance = (1 - bins[at, 0]) * (1 - bins[at, 0])
                part = bins[at, 1] * math.exp(-distance / tolerance)
                support += part
                spread += part * distance
            tolerances[index], supports[index] = tolerance, support
            tolerance = min(highest, max(lowest, spread / support)) if support else highest
            if step == steps or abs(tolerance - tolerances[index]) < 1e-6:
                break


@kernel
def find_nearest(
    columns: Rows,
    lengths: Array,
    paths: Rows,
    kind: int,
    max_missing: int,
    patterns: Rows,
    first: int,
    last: int,
    scores: Array,
    owners: Array,
    shared: Array,
    touched: Array,
    kin: Array,
) -> None:
    """Gives each row to the first of the patterns `first..last` that beats its score so far."""
    for index in range(first, last):
        pattern = patterns.items[patterns.offsets[index] : patterns.offsets[index + 1]]
        size = len(pattern)
        for at in range(_compare(columns, paths, pattern, shared, kin, touched)):
            row = touched[at]
            score = similarity(kind, max_missing, signed(shared[row]), size, lengths[row])
            score = max(score, kin[row] / (size * lengths[row]))
            shared[row], kin[row] = 0, 0
            if score > scores[row]:
                scores[row], owners[row] = score, index
