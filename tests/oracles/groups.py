"""The chance that a group has so many of a pattern's rows, by enumeration."""

import collections
import math


def hypergeometric(n_rows, matching, members):
    return {
        k: math.comb(matching, k)
        * math.comb(n_rows - matching, members - k)
        / math.comb(n_rows, members)
        for k in range(min(matching, members) + 1)
    }


def tail(rows, labels, itemset, group, stratum):
    """Were the labels dealt at random among the rows of each `stratum(row)`."""
    cells, totals, seen = collections.defaultdict(list), {0: 1.0}, 0
    for row, label in zip(rows, labels, strict=True):
        cells[stratum(row)].append((set(itemset) <= set(row), label == group))
    for own in cells.values():
        seen += sum(map(all, own))
        chances, sums = (
            hypergeometric(len(own), *map(sum, zip(*own, strict=True))),
            collections.Counter(),
        )
        for total, before in totals.items():
            for count, chance in chances.items():
                sums[total + count] += before * chance
        totals = sums
    return seen, sum(chance for total, chance in totals.items() if total >= seen)
