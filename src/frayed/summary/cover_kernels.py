"""Explains each row by the patterns that it follows, the one with most items first."""

from frayed.core.arrays import Array
from frayed.core.compiler import helper, kernel, signed
from frayed.core.rows import Rows

UNCOVERED = -1


@helper
def _next_pattern(
    sizes: Array, min_present: Array, present: Array, fresh: Array, touched: Array
) -> int:
    """The pattern that explains most of what is left of a row, or -1 if none may.

    Items that earlier patterns explained count neither for a pattern nor against it.
    """
    best, most, fewest = -1, 0, 0
    for pattern in touched:
        least, size, new = min_present[pattern], sizes[pattern], fresh[pattern]
        lacking = size - present[pattern]
        if present[pattern] < least or new < min(2, least) or new * size < least * (new + lacking):
            continue
        is_closer = lacking < fewest or (lacking == fewest and pattern < best)
        if new > most or (new == most and is_closer):
            best, most, fewest = pattern, new, lacking
    return best


@kernel
def cover_rows(
    data: Rows,
    weights: Array,
    start: int,
    end: int,
    holders: Rows,
    sizes: Array,
    min_present: Array,
    overlap: bool,
    levels_at: Array,
    band_of_length: Array,
    work: Array,
    owners: Array,
    left_lengths: Array,
    left_counts: Array,
    levels: Array,
    matches: Array,
) -> int:
    """Covers rows `start..end`, lists (row, pattern, items present, turn), and says how many.

    `holders` are the patterns of each item, and `owners` gets the pattern behind each entry.
    `levels[0]` tallies the rows by their band of length and by how many of a pattern's items
    they hold. `levels[1]` does so too, but without the items that other patterns explain.
    """
    present, fresh, touched = work[0], work[1], work[2]
    n_matches = 0
    for row in range(start, end):
        items = data.items[data.offsets[row] : data.offsets[row + 1]]
        own, weight = owners[data.offsets[row] :], signed(weights[row])
        n_touched = n_eligible = 0
        for at in range(len(items)):
            own[at] = UNCOVERED
            for pattern in holders.items[
                holders.offsets[items[at]] : holders.offsets[items[at] + 1]
            ]:
                touched[n_touched] = pattern
                n_touched += present[pattern] == 0
                present[pattern] += 1
                fresh[pattern] += 1
        for at in range(n_touched):
            if present[touched[at]] >= min_present[touched[at]]:
                touched[at], touched[n_eligible] = touched[n_eligible], touched[at]
                n_eligible += 1
        turn, left = 0, len(items)
        while turn < n_eligible and (overlap or turn == 0):
            best = _next_pattern(sizes, min_present, present, fresh, touched[:n_eligible])
            if best < 0:
                break
            matches[n_matches, 0], matches[n_matches, 1] = row, best
            matches[n_matches, 2], matches[n_matches, 3] = present[best], turn
            n_matches += 1
            turn += 1
            left -= fresh[best]
            for at in range(len(items)):
                others = holders.items[holders.offsets[items[at]] : holders.offsets[items[at] + 1]]
                if own[at] == UNCOVERED:
                    for other in others:
                        if other == best:
                            own[at] = best
                    for place in range(len(others) if own[at] == best else 0):
                        fresh[others[place]] -= 1
        for match in range(n_matches - turn, n_matches):
            index, held = matches[match, 1], matches[match, 2]
            levels[1, band_of_length[left + held], levels_at[index] + held] += weight
        whole, rest = levels[0, band_of_length[len(items)]], levels[1, band_of_length[left]]
        for at in range(n_touched):
            index = touched[at]
            whole[levels_at[index] + present[index]] += weight
            rest[levels_at[index] + fresh[index]] += weight
            present[index], fresh[index] = 0, 0
        left_lengths[row] = left
        for at in range(len(items)):
            left_counts[items[at]] += weight * (own[at] == UNCOVERED)
    return n_matches
