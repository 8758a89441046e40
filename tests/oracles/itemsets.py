"""Itemset definitions by brute force. Results map frozensets to counts."""

import math
from fractions import Fraction
from itertools import combinations


def exact_count(rows, itemset):
    return sum(itemset <= row for row in rows)


def frequent(rows, min_count):
    found, level = {}, [frozenset()]
    items = set().union(*rows)
    while level:
        longer = {itemset | {item} for itemset in level for item in items - itemset}
        counts = {itemset: exact_count(rows, itemset) for itemset in longer}
        level = [itemset for itemset, count in counts.items() if count >= min_count]
        found |= {itemset: counts[itemset] for itemset in level}
    return found


def every_itemset(rows):
    items = sorted(set().union(*rows))
    return [frozenset(x) for k in range(1, len(items) + 1) for x in combinations(items, k)]


def within(rows, itemset, misses):
    return [row for row in rows if len(itemset - row) <= misses]


def tolerant_count(rows, itemset, row_error, column_error, keep_exact):
    widest = math.floor(len(itemset) * Fraction(row_error))
    for misses in range(widest, -1 if keep_exact else widest - 1, -1):
        own = within(rows, itemset, misses)
        if all(sum(i not in row for row in own) <= column_error * len(own) for i in itemset):
            return len(own)
    return 0


def approximate(rows, candidates, min_count, row_error, column_error, keep_exact=True):
    counts = {x: tolerant_count(rows, x, row_error, column_error, keep_exact) for x in candidates}
    return {itemset: count for itemset, count in counts.items() if count >= min_count}


def ac_close(rows, min_count, row_error, column_error, core_factor, keep_exact=True):
    cores = frequent(rows, math.ceil(core_factor * min_count))
    return approximate(rows, cores, min_count, row_error, column_error, keep_exact)


def weak(rows, min_count, error):
    """Some `min_count` rows or more lack at most a share `error` of their cells."""
    found = {}
    for itemset in every_itemset(rows):
        misses = sorted(len(itemset - row) for row in rows)
        sizes = range(min_count, len(rows) + 1)
        if any(sum(misses[:n]) <= error * n * len(itemset) for n in sizes):
            widest = max(misses[min_count - 1], math.floor(error * len(itemset)))
            found[itemset] = len(within(rows, itemset, widest))
    return found


def narrowed(found, min_length=1, max_length=None, contains=(), exclude=()):
    return {
        itemset: count
        for itemset, count in found.items()
        if min_length <= len(itemset) <= (max_length or len(itemset))
        and itemset >= set(contains)
        and itemset.isdisjoint(exclude)
    }


def condensed(found, kind):
    def is_subsumed(itemset):
        least = found[itemset] if kind == "closed" else 0
        return any(itemset < other and count >= least for other, count in found.items())

    return {x: count for x, count in found.items() if kind == "all" or not is_subsumed(x)}


def fault_tolerant(rows, min_count, max_missing, min_item_count):
    found = {}
    for itemset in every_itemset(rows):
        own = within(rows, itemset, max_missing)
        is_held = all(sum(item in row for row in own) >= min_item_count for item in itemset)
        if len(itemset) > max_missing and len(own) >= min_count and is_held:
            found[itemset] = len(own)
    return found


def clean_count(rows, itemset, drop, add):
    """The product, over a row's cells, of each cell's own unbiased estimate."""
    return sum(
        math.prod(((item in row) - add) / (1 - drop - add) for item in itemset) for row in rows
    )
