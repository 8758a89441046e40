"""How many of a pattern's items rows hold by chance, and which rows hold more than that.

By chance, a row of length class `l` holds item `i` with odds `row_odds[l] * item_odds[i]`.
"""

import math

from frayed.core.arrays import Array
from frayed.core.compiler import helper, kernel

_TINY = 1e-300


@helper
def _solve_odds(target: float, sizes: Array, odds: Array) -> float:
    """The factor on `odds` at which `sizes` trials each give `target` successes in all."""
    mass = total = 0.0
    for at in range(len(sizes)):
        mass += sizes[at] * odds[at]
        total += sizes[at] * (odds[at] > 0)
    if target <= 0 or mass <= 0:
        return 0.0
    target = min(target, total * (1 - 1e-9))
    # The successes are concave in the factor, so Newton's steps rise to the answer from below.
    factor = target / mass
    for _ in range(60):
        successes = slope = 0.0
        for at in range(len(sizes)):
            absent = 1 / (1 + factor * odds[at])
            successes += sizes[at] * (1 - absent)
            slope += sizes[at] * odds[at] * absent * absent
        if target - successes <= 1e-6 * min(target, total - target):
            break
        factor += (target - successes) / slope
    return factor


@kernel
def fit_margins(
    lengths: Array, n_rows: Array, counts: Array, n_items: Array, row_odds: Array, item_odds: Array
) -> None:
    """Odds under which rows have these lengths and items these counts, on average."""
    for at in range(len(counts)):
        item_odds[at] = counts[at]
    for _ in range(12):
        for at in range(len(lengths)):
            row_odds[at] = _solve_odds(lengths[at], n_items, item_odds)
        for at in range(len(counts)):
            item_odds[at] = _solve_odds(counts[at], n_rows, row_odds)


@kernel
def expect_levels(
    offsets: Array,
    counts: Array,
    n_rows: Array,
    longest: Array,
    bands: Array,
    row_odds: Array,
    work: Array,
    expected: Array,
) -> None:
    """Per band and pattern, the rows expected to hold 0, 1, ... of its items, of given `counts`.

    `n_rows[p]` are the sizes of the length classes. A row's length is fixed, so each item of
    the pattern leaves one place fewer for the next.
    """
    item_odds, chances = work[0], work[1]
    for pattern in range(len(n_rows)):
        size, sizes = offsets[pattern + 1] - offsets[pattern], n_rows[pattern]
        for place in range(size):
            item_odds[place] = _solve_odds(counts[offsets[pattern] + place], sizes, row_odds)
        for group in range(len(sizes)):
            if sizes[group] <= 0:
                continue
            levels = expected[bands[group], offsets[pattern] + pattern :]
            top, others = min(size, longest[group]), float(longest[group])
            for level in range(top + 1):
                chances[level] = level == 0
            for place in range(size):
                absent = 1 / (1 + row_odds[group] * item_odds[place])
                others -= 1 - absent
                for level in range(min(top, place + 1), 0, -1):
                    chances[level] = chances[level] * absent + chances[level - 1] * (1 - absent)
                chances[0] *= absent
            room, peak = 0.0, -math.inf
            for level in range(top + 1):
                chances[level] = math.log(chances[level] + _TINY) + room
                peak = max(peak, chances[level])
                room += math.log((longest[group] - level + _TINY) / max(others, 0.5))
            total = 0.0
            for level in range(top + 1):
                chances[level] = math.exp(chances[level] - peak)
                total += chances[level]
            for level in range(top + 1):
                levels[level] += sizes[group] * chances[level] / total


@helper
def surprise(seen: float, trials: float, chance: float) -> float:
    """The log likelihood ratio of `seen` successes against `chance`; zero if they are fewer."""
    if seen <= trials * chance:
        return 0.0
    gain = seen * math.log(seen / (trials * chance + _TINY))
    if seen < trials:
        gain += (trials - seen) * math.log((trials - seen) / (trials * (1 - chance)))
    return gain


@kernel
def tail_surprises(
    levels_at: Array, seen: Array, expected: Array, least: Array, gains: Array
) -> None:
    """Per pattern, the greatest surprise at the rows with `c` or more items, for `c >= least`."""
    for pattern in range(len(gains)):
        rows = chance = n_rows = 0.0
        for at in range(levels_at[pattern], levels_at[pattern + 1]):
            n_rows += expected[at]
        first = levels_at[pattern] + least[pattern]
        for at in range(levels_at[pattern + 1] - 1, first - 1, -1):
            rows += seen[at]
            chance += expected[at] / (n_rows + _TINY)
            if chance < 1 - 1e-9:
                gains[pattern] = max(gains[pattern], surprise(rows, max(rows, n_rows), chance))


@kernel
def split_levels(levels_at: Array, seen: Array, expected: Array, work: Array, least: Array) -> None:
    """Per pattern, the fewest items from which a row more likely follows it than not.

    Fits two kinds of row by expectation maximisation. One holds each item with the same
    chance, of at least a half. The other holds them as expected, but more rarely.
    """
    ways, usual = work[0], work[1]
    for pattern in range(len(least)):
        rows = seen[levels_at[pattern] : levels_at[pattern + 1]]
        size = len(rows) - 1
        half = max(2, (size + 1) // 2)
        ways[0] = 0.0
        for level in range(size + 1):
            ways[level + 1] = ways[level] + math.log((size - level + _TINY) / (level + 1))
            usual[level] = math.log(expected[levels_at[pattern] + level] + _TINY)
        odds = keep = tilt = 0.0
        lowest = size
        for step in range(40 if size > 2 else 0):
            peak = -math.inf
            for level in range(size + 1):
                peak = max(peak, usual[level] + tilt * level)
            mass = mean = square = 0.0
            for level in range(size + 1):
                part = math.exp(usual[level] + tilt * level - peak)
                mass, mean, square = mass + part, mean + part * level, square + part * level * level
            mean /= mass
            start = odds + size * math.log(1 - keep) + peak + math.log(mass)
            slope = math.log((keep + _TINY) / (1 - keep)) - tilt
            inside = held = outside = strays = 0.0
            lowest = size
            for level in range(size, -1, -1):
                share = 1 / (1 + math.exp(usual[level] - start - ways[level] - slope * level))
                if step == 0:
                    share = 1.0 * (level >= half)
                if share >= 0.5 and level >= 2 and (rows[level] or level >= half):
                    lowest = level
                inside, held = inside + share * rows[level], held + share * rows[level] * level
                outside += (1 - share) * rows[level]
                strays += (1 - share) * rows[level] * level
            odds = math.log((inside + 0.5) / (outside + 0.5))
            keep = max(0.5, (held + 1) / (inside * size + 2))
            spread = max(square / mass - mean * mean, 1e-9)
            tilt += min(1.0, max(-1.0, ((strays + 0.5) / (outside + 0.5) - mean) / spread))
        least[pattern] = lowest
