"""How alike a pattern and a row are, and the support that follows (Nasraoui and Goswami).

The inverted index finds the rows that share anything with a pattern; all others score the same.
"""

import math
from typing import NamedTuple

from frayed.core.arrays import Codes, Floats, Ints, Mask
from frayed.core.compiler import helper, inlined, kernel, signed, unsigned
from frayed.core.rows import NO_ROWS, Rows
from frayed.overlaps.inverted_index import InvertedIndex, tally_shared
from frayed.overlaps.length_bitsets import LengthBitsets, mark_levels, n_marked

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
# Left alone, equation 15 falls to zero or grows until every row counts.
LOWEST_TOLERANCE, HIGHEST_TOLERANCE = 0.04, 0.1


class Measure(NamedTuple):
    kind: int = MINPC
    max_missing: int = 0
    paths: Rows = NO_ROWS  # for the hierarchy: the parts of each label, as codes


class Nearest(NamedTuple):
    """Per row, its most similar pattern or -1 for none, and that similarity."""

    assignment: Ints
    scores: Floats


class Fitted(NamedTuple):
    """Per pattern, its tolerance (15) and its total support (11) under that tolerance."""

    tolerances: Floats
    supports: Floats


class Histogram(NamedTuple):
    """Work arrays, in which one pattern's scores are gathered."""

    bins: Floats  # a line for each score: the score, and the weight of its rows
    tally: Ints  # the weight of the short rows, by (shared, length)
    kinship: Floats  # per row


class Sample(NamedTuple):
    """The rows to fit patterns to, with one thread's work arrays."""

    inverted: InvertedIndex
    bitsets: LengthBitsets
    weights: Codes
    total: int
    histogram: Histogram


class Cover(NamedTuple):
    is_covered: Mask  # per row
    kinship: Floats  # per row
    is_kept: Mask  # per pattern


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
def _kinship(paths: Rows, first: int, second: int) -> float:
    """The share of two labels' paths that they have in common."""
    one = paths.items[paths.offsets[first] : paths.offsets[first + 1]]
    other = paths.items[paths.offsets[second] : paths.offsets[second + 1]]
    common = 0
    while common < min(len(one), len(other)) and one[common] == other[common]:
        common += 1
    return 1.0 if first == second else min(1.0, common / max(1, len(one) - 1, len(other) - 1))


@helper
def _compare(index: InvertedIndex, paths: Rows, pattern: Codes, kinship: Floats) -> int:
    """As `tally_shared`. Given paths, it also sums each row's kinship with the pattern."""
    columns, _, shared, touched = index
    n_touched = tally_shared(index, pattern)
    for item in range(len(paths.offsets) - 1):
        rows = columns.items[columns.offsets[item] : columns.offsets[item + 1]]
        affinity = 0.0
        for place in range(len(pattern) if len(rows) else 0):
            affinity += _kinship(paths, signed(pattern[place]), item)
        for at in range(len(rows) if affinity else 0):
            row = rows[at]
            touched[n_touched] = row
            n_touched += shared[row] == 0 and kinship[row] == 0
            kinship[row] += affinity
    return n_touched


@inlined
def _take_score(
    measure: Measure, index: InvertedIndex, kinship: Floats, size: int, row: int
) -> float:
    """The score of a row that `_compare` has touched, whose work arrays it clears."""
    length = index.lengths[row]
    score = similarity(measure.kind, measure.max_missing, signed(index.shared[row]), size, length)
    index.shared[row] = 0
    if measure.kind == HIERARCHY:
        score, kinship[row] = max(score, kinship[row] / (size * length)), 0
    return score


@helper
def _fill_bins(
    measure: Measure,
    index: InvertedIndex,
    weights: Codes,
    total: int,
    pattern: Codes,
    histogram: Histogram,
) -> int:
    """Returns the number of bins. The first is for the rows that share nothing."""
    kind, max_missing, paths = measure
    _, lengths, shared, touched = index
    bins, tally, kinship = histogram
    size, n_bins, untouched = len(pattern), 1, total
    for at in range(_compare(index, paths, pattern, kinship)):
        row = touched[at]
        common, length, weight = signed(shared[row]), lengths[row], signed(weights[row])
        untouched -= weight
        if kind != HIERARCHY and length < SHORT_ROW:
            tally[unsigned(common), unsigned(length)] += weight
            shared[row] = 0
            continue
        bins[n_bins, 0], bins[n_bins, 1] = _take_score(measure, index, kinship, size, row), weight
        n_bins += 1
    bins[0, 0], bins[0, 1] = similarity(kind, max_missing, 0, size, 1), untouched
    for common in range(1, min(size + 1, SHORT_ROW)):
        for length in range(common, SHORT_ROW):
            if tally[common, length]:
                bins[n_bins, 0] = similarity(kind, max_missing, common, size, length)
                bins[n_bins, 1], tally[common, length] = tally[common, length], 0
                n_bins += 1
    return n_bins


@helper
def _fill_bins_by_bitsets(
    measure: Measure, bitsets: LengthBitsets, total: int, pattern: Codes, bins: Floats
) -> int:
    """As `_fill_bins`."""
    kind, max_missing, _ = measure
    lengths, size, n_levels = bitsets.lengths, len(pattern), mark_levels(bitsets, pattern)
    first, n_bins = 0, 1
    while first < len(lengths):
        last = first + 1
        while kind == MINPC and last < len(lengths) and lengths[last] <= size:
            last += 1  # these score alike
        length, n_above = lengths[last - 1], 0
        for level in range(min(n_levels, length) - 1, -1, -1):
            n_rows = n_marked(bitsets, level, first, last)
            if n_rows > n_above:
                bins[n_bins, 0] = similarity(kind, max_missing, level + 1, size, length)
                bins[n_bins, 1], n_above = n_rows - n_above, n_rows
                n_bins += 1
        first, total = last, total - n_above
    bins[0, 0], bins[0, 1] = similarity(kind, max_missing, 0, size, 1), total
    return n_bins


@inlined
def _prefers_bitsets(index: InvertedIndex, bitsets: LengthBitsets, pattern: Codes) -> bool:
    n_visits, (n_levels, n_words) = 0, bitsets.levels.shape
    for item in pattern:
        n_visits += index.columns.offsets[item + 1] - index.columns.offsets[item]
    return 0 < n_words * min(n_levels, len(pattern)) * (8 + len(pattern)) < 64 * n_visits


@helper
def _settle_tolerance(bins: Floats, n_bins: int, steps: int) -> tuple[float, float]:
    """Updates a tolerance by equation 15, within bounds, and sums equation 11 under it."""
    tolerance, support = HIGHEST_TOLERANCE, 0.0
    for step in range(steps + 1):
        support = spread = 0.0
        for at in range(n_bins):
            distance = (1 - bins[at, 0]) * (1 - bins[at, 0])
            part = bins[at, 1] * math.exp(-distance / tolerance)
            support += part
            spread += part * distance
        updated = spread / support if support else HIGHEST_TOLERANCE
        updated = min(HIGHEST_TOLERANCE, max(LOWEST_TOLERANCE, updated))
        if step == steps or abs(updated - tolerance) < 1e-6:
            break
        tolerance = updated
    return tolerance, support


@kernel
def fit_tolerances(
    measure: Measure,
    sample: Sample,
    patterns: Rows,
    first: int,
    last: int,
    steps: int,
    fitted: Fitted,
) -> None:
    index, bitsets, weights, total, histogram = sample
    for place in range(first, last):
        pattern = patterns.items[patterns.offsets[place] : patterns.offsets[place + 1]]
        if measure.kind != HIERARCHY and _prefers_bitsets(index, bitsets, pattern):
            n_bins = _fill_bins_by_bitsets(measure, bitsets, total, pattern, histogram.bins)
        else:
            n_bins = _fill_bins(measure, index, weights, total, pattern, histogram)
        tolerance, support = _settle_tolerance(histogram.bins, n_bins, steps)
        fitted.tolerances[place], fitted.supports[place] = tolerance, support


@kernel
def find_nearest(
    measure: Measure,
    index: InvertedIndex,
    patterns: Rows,
    first: int,
    last: int,
    kinship: Floats,
    nearest: Nearest,
) -> None:
    """Gives each row to the first of the patterns `first..last` that beats its score so far."""
    for place in range(first, last):
        pattern = patterns.items[patterns.offsets[place] : patterns.offsets[place + 1]]
        for at in range(_compare(index, measure.paths, pattern, kinship)):
            row = index.touched[at]
            score = _take_score(measure, index, kinship, len(pattern), row)
            if score > nearest.scores[row]:
                nearest.scores[row], nearest.assignment[row] = score, place


@kernel
def cover_rows(
    measure: Measure,
    index: InvertedIndex,
    weights: Codes,
    patterns: Rows,
    widths: Floats,
    least_rows: int,
    cover: Cover,
) -> None:
    """Keeps a pattern if `least_rows` of its core, and half of it, are not yet covered."""
    is_covered, kinship, is_kept = cover
    core = index.touched
    for place in range(len(is_kept)):
        pattern = patterns.items[patterns.offsets[place] : patterns.offsets[place + 1]]
        size, n_core, weight, new_weight = len(pattern), 0, 0, 0
        n_touched = _compare(index, measure.paths, pattern, kinship)
        # A pattern that may lack all its items also takes rows that the index never finds.
        takes_all = measure.kind == FAULT_TOLERANT and size <= measure.max_missing
        for at in range(len(weights) if takes_all else n_touched):
            row = at if takes_all else signed(index.touched[at])
            if (1 - _take_score(measure, index, kinship, size, row)) ** 2 <= widths[place]:
                core[n_core] = row
                n_core += 1
                weight += signed(weights[row])
                new_weight += signed(weights[row]) * (not is_covered[row])
        is_kept[place] = new_weight >= least_rows and 2 * new_weight >= weight
        for at in range(n_core if is_kept[place] else 0):
            is_covered[core[at]] = True
