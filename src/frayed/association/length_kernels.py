"""The chance that a row of a given length holds an item, and the tails of a pair's count."""

import math
from typing import NamedTuple

from frayed.core.arrays import Floats, Ints
from frayed.core.compiler import helper, inlined, kernel

_MOST_STEPS = 200
_TOLERANCE = 1e-7


@kernel
def symmetric_ratios(weights: Floats, n_items: Ints, ratios: Floats, spare: Floats) -> None:
    """Sets `ratios[k]` to e(k + 1) / e(k), where e(k) sums the weights' products over k items.

    `n_items` have each weight. The sums themselves would overflow. `ratios` starts as zeros.
    """
    n_added = 0
    for group in range(len(weights)):
        weight = weights[group]
        for _ in range(n_items[group]):
            n_added += 1
            size = min(n_added, len(ratios))
            for k in range(size - 1):
                spare[k] = ratios[k] / (ratios[k] + weight)
            ratios[0] += weight
            later = ratios[1:size]
            for k in range(size - 1):
                later[k] = (later[k] + weight) * spare[k]


@kernel
def inclusion_chances(
    weights: Floats, ratios: Floats, lengths: Ints, work: Floats, chances: Floats
) -> None:
    """For each weight and length, by the recursion of Chen, Dempster and Liu (1994).

    It runs up from empty rows while a chance is small, and otherwise down from long ones, as
    rounding errors would grow the other way.
    """
    for group in range(len(weights)):
        weight = weights[group]
        work[0], k = 0.0, 0
        while k < len(ratios) and weight <= ratios[k]:
            work[k + 1] = weight * (1 - work[k]) / ratios[k]
            k += 1
        if k < len(ratios):
            work[len(ratios)] = 1.0
            for down in range(len(ratios) - 1, k, -1):
                work[down] = 1 - work[down + 1] * ratios[down] / weight
        for at in range(len(lengths)):
            chances[group, at] = work[lengths[at]]


class Strata(NamedTuple):
    """Rows of about equal length form a stratum, and items of equal count a group."""

    n_rows: Floats  # of each stratum
    weights: Floats  # of each group
    singles: Floats  # by group and stratum, the chance that a row holds a given item
    twins: Floats  # and that it holds two given items of that one group


@inlined
def _cells(strata: Strata, a: int, b: int, at: int) -> tuple[float, float, float, float]:
    """The chances of neither item, only the first, only the second, and both (Aires, 1999)."""
    first, second = strata.singles[a, at], strata.singles[b, at]
    if a == b:
        both = strata.twins[a, at]
    else:
        own, other = strata.weights[a], strata.weights[b]
        both = (own * second - other * first) / (own - other)
    both = max(0.0, min(both, first, second))
    return max(0.0, 1 - first - second + both), first - both, second - both, both


class _Moments(NamedTuple):
    """Of the two items' counts and the pair's, summed over rows."""

    first: float
    second: float
    both: float
    margins: float  # the determinant of the covariance of the items' counts
    var_first: float
    var_second: float
    covariance: float
    slope_first: float  # of the pair's count on the items' counts
    slope_second: float
    variance: float  # of the pair's count, given the items' counts


@helper
def _moments(n_rows: Floats, cells: Floats, s: float, t: float, u: float) -> _Moments:
    """With the odds of the first item raised by exp(s), the second by exp(t), both by exp(u)."""
    tilt_a, tilt_b, tilt_ab = math.exp(s), math.exp(t), math.exp(s + t + u)
    first = second = both = aa = bb = ab = xa = xb = xx = 0.0
    for at in range(len(n_rows)):
        none, a, b = cells[at, 0], cells[at, 1] * tilt_a, cells[at, 2] * tilt_b
        x = cells[at, 3] * tilt_ab
        scale = 1 / (none + a + b + x)
        once = n_rows[at] * scale
        twice = once * scale
        first += once * (a + x)
        second += once * (b + x)
        both += once * x
        aa += twice * (a + x) * (none + b)
        bb += twice * (b + x) * (none + a)
        ab += twice * (x * none - a * b)
        xa += twice * x * (none + b)
        xb += twice * x * (none + a)
        xx += twice * x * (none + a + b)
    margins = aa * bb - ab * ab
    on_a, on_b = (xa * bb - xb * ab) / margins, (xb * aa - xa * ab) / margins
    return _Moments(
        first, second, both, margins, aa, bb, ab, on_a, on_b, xx - on_a * xa - on_b * xb
    )


@helper
def _tail(n_rows: Floats, cells: Floats, null: _Moments, edge: float) -> float:
    """The chance of a count beyond `edge`, given the items' counts.

    It is the double saddlepoint approximation (Skovgaard, 1987), as a factor on the normal tail:
    the usual sum of two terms can turn negative for rare items.
    """
    s = t = u = 0.0
    now = null
    for _ in range(_MOST_STEPS):
        gap_a, gap_b = null.first - now.first, null.second - now.second
        du = (edge - now.both - now.slope_first * gap_a - now.slope_second * gap_b) / now.variance
        ds = (now.var_second * gap_a - now.covariance * gap_b) / now.margins - now.slope_first * du
        dt = (now.var_first * gap_b - now.covariance * gap_a) / now.margins - now.slope_second * du
        reach = max(0.0, ds, dt, ds + dt + du) - min(0.0, ds, dt, ds + dt + du)
        if not reach > _TOLERANCE:
            break
        # Newton's step, shortened so that it cannot overshoot.
        share = math.log1p(reach) / reach
        s, t, u = s + share * ds, t + share * dt, u + share * du
        now = _moments(n_rows, cells, s, t, u)
    divergence = s * null.first + t * null.second + u * edge
    rise_a, rise_b, rise_ab = math.expm1(s), math.expm1(t), math.expm1(s + t + u)
    for at in range(len(n_rows)):
        rise = cells[at, 1] * rise_a + cells[at, 2] * rise_b + cells[at, 3] * rise_ab
        divergence -= n_rows[at] * math.log1p(rise)
    root = math.sqrt(2 * divergence)
    score = 2 * math.sinh(abs(u) / 2) * math.sqrt(now.variance * now.margins / null.margins)
    return 0.5 * math.erfc(root / math.sqrt(2)) * root / score


@helper
def _null_moments(strata: Strata, a: int, b: int, cells: Floats) -> _Moments:
    for at in range(len(strata.n_rows)):
        cells[at, 0], cells[at, 1], cells[at, 2], cells[at, 3] = _cells(strata, a, b, at)
    return _moments(strata.n_rows, cells, 0.0, 0.0, 0.0)


@kernel
def pair_moments(strata: Strata, cells: Floats, means: Floats, variances: Floats) -> None:
    """Of a pair's count, for every two groups."""
    for a in range(len(strata.weights)):
        for b in range(a, len(strata.weights)):
            null = _null_moments(strata, a, b, cells)
            means[a, b] = null.both
            variances[a, b] = null.variance if null.variance > 0 else 0.0


@kernel
def pair_tails(
    strata: Strata, firsts: Ints, seconds: Ints, counts: Ints, cells: Floats, tails: Floats
) -> None:
    """The chance of each count or one further out on its side, given the groups of its items."""
    for at in range(len(counts)):
        null = _null_moments(strata, firsts[at], seconds[at], cells)
        excess = counts[at] - null.both
        tails[at] = 0.5
        if abs(excess) > 0.501 and null.variance > 0:
            tail = _tail(strata.n_rows, cells, null, counts[at] - math.copysign(0.5, excess))
            tails[at] = tail if tail < 0.5 else 0.5
