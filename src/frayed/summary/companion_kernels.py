"""Which items keep company with an item, or with a pattern.

Both questions are put to an even sample of the rows, so that common items cost no more than
rare ones.
"""

import math

from frayed.core.arrays import Array
from frayed.core.compiler import helper, kernel, signed, unsigned
from frayed.core.rows import Rows
from frayed.summary.chance_kernels import surprise
from frayed.summary.cover_kernels import UNCOVERED

SAMPLE_ROWS = 4096
RAREST_SHARE = 8  # a companion is in at least one of this many rows
_PAIR_WORK = 1 << 16


@helper
def _copies(before: int, weight: int, rate: float) -> int:
    """How many of a row's copies a systematic sample takes."""
    return int((before + weight) * rate + 0.5) - int(before * rate + 0.5)


@kernel
def best_partners(
    data: Rows,
    columns: Rows,
    weights: Array,
    counts: Array,
    odds_by_length: Array,
    item_odds: Array,
    tried: Rows,
    least_gain: float,
    items: Array,
    work: Array,
    partners: Array,
    gains: Array,
) -> None:
    """For each of `items`, the commoner item that shares most surprisingly many rows with it."""
    tally, touched = work[0], work[1]
    for index in range(len(items)):
        item = items[index]
        rows = columns.items[columns.offsets[item] : columns.offsets[item + 1]]
        entries = 0
        for row in rows:
            entries += data.offsets[row + 1] - data.offsets[row]
        rate = 1.0
        if entries > _PAIR_WORK:
            rate = min(1.0, max(256, len(rows) * _PAIR_WORK / entries) / counts[item])
        n_touched = before = taken = others = 0
        for row in rows:
            copies = _copies(before, signed(weights[row]), rate)
            before += signed(weights[row])
            if copies:
                own = data.items[data.offsets[row] : data.offsets[row + 1]]
                taken += copies
                others += copies * (len(own) - 1)
                for at in range(len(own)):
                    other, before_it = own[at], tally[own[at]]
                    touched[unsigned(n_touched)], tally[other] = other, before_it + copies
                    n_touched += before_it == 0
        taken = max(1, taken)
        length, part = divmod(others, taken)
        row_odds = odds_by_length[length] * (1 - part / taken)
        row_odds += odds_by_length[length + 1] * part / taken
        best = least_gain
        # Chi-square bounds the surprise from above, and no commoner item is expected less often.
        chance = row_odds * item_odds[item] / (1 + row_odds * item_odds[item])
        needed = max(3.0, taken * chance + math.sqrt(best * taken * chance * (1 - chance)))
        for at in range(n_touched):
            other = signed(touched[at])
            together, tally[touched[at]] = signed(tally[touched[at]]), 0
            if together < needed or counts[other] + (other > item) <= counts[item]:
                continue
            odds = row_odds * item_odds[other]
            gain = surprise(float(together), float(taken), odds / (1 + odds))
            if gain > best:
                for known in tried.items[tried.offsets[item] : tried.offsets[item + 1]]:
                    gain *= known != other
            if gain > best:
                best, partners[index], gains[index] = gain, other, gain / rate


@kernel
def rows_of_pairs(
    columns: Rows, firsts: Array, seconds: Array, offsets: Array, rows: Array
) -> None:
    end = 0
    for pair in range(len(firsts)):
        first, second = firsts[pair], seconds[pair]
        others, at = columns.items[columns.offsets[second] : columns.offsets[second + 1]], 0
        for row in columns.items[columns.offsets[first] : columns.offsets[first + 1]]:
            while at + 16 < len(others) and others[at + 16] < row:
                at += 16
            while at + 1 < len(others) and others[at] < row:
                at += 1
            rows[end] = row
            end += others[at] == row
        offsets[pair + 1] = end


@kernel
def count_companions(
    data: Rows,
    weights: Array,
    owners: Array,
    members: Rows,
    names: Array,
    first: int,
    last: int,
    work: Array,
    sums: Array,
    found: Array,
) -> int:
    """Lists (group, item, rows that hold it, those where another pattern explains it).

    `members` are the rows of each group, and `names` the pattern that each group is. `sums`
    gets a group's rows, those sampled, and the sample's entries and unexplained entries.
    """
    held, blocked, touched = work[0], work[1], work[2]
    n_found = 0
    for group in range(first, last):
        rows = members.items[members.offsets[group] : members.offsets[group + 1]]
        total = n_touched = before = taken = entries = left = 0
        for row in rows:
            total += signed(weights[row])
        rate = min(1.0, SAMPLE_ROWS / max(1, total))
        for row in rows:
            copies = _copies(before, signed(weights[row]), rate)
            before += signed(weights[row])
            taken += copies
            for at in range(data.offsets[row], data.offsets[row + 1] if copies else 0):
                item, owner = data.items[at], owners[at]
                touched[n_touched] = item
                n_touched += held[item] == 0
                held[item] += copies
                blocked[item] += copies * (owner != UNCOVERED and owner != names[group])
                entries += copies
                left += copies * (owner == UNCOVERED)
        sums[group, 0], sums[group, 1], sums[group, 2], sums[group, 3] = total, taken, entries, left
        for other in touched[:n_touched]:
            if held[other] * RAREST_SHARE >= taken:
                found[n_found, 0], found[n_found, 1] = group, other
                found[n_found, 2], found[n_found, 3] = held[other], blocked[other]
                n_found += 1
            held[other], blocked[other] = 0, 0
    return n_found
