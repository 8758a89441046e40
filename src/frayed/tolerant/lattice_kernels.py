"""The lattice of a downward-closed family of itemsets, and tolerant counts on it.

The family is a prefix tree stored level by level. Node 0 is the empty set. A node's children
are neighbours, in rising item order, and their items are below its own. `links[x, i]` is the
node for `x` without its `i`-th item, counted from the root.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from frayed.core.arrays import Codes, Ints
from frayed.core.compiler import kernel, signed
from frayed.core.row_table import first_not_below

ABSENT = 0xFFFFFFFF


class Thresholds(NamedTuple):
    """A `Tolerance` for itemsets of one size, in integers."""

    min_count: int
    allowed: int  # how many items a row may lack
    error_numerator: int  # of the column error
    error_denominator: int
    min_item_count: int
    keep_exact: bool


class LevelCounts(NamedTuple):
    within: Ints  # [node, d]: the rows that lack at most d items
    counts: Ints  # zero where the itemset does not qualify
    misses: NDArray[np.unsignedinteger[Any]]

    @staticmethod
    def for_nodes(n_nodes: int, width: int) -> LevelCounts:
        within, counts = np.empty((n_nodes, width), np.int64), np.empty(n_nodes, np.int64)
        return LevelCounts(
            within, counts, np.empty(n_nodes, np.uint8 if width <= 256 else np.uint32)
        )


@kernel
def arrange_levels(
    records: Codes, cursors: Ints, parents: Codes, items: Codes, counts: Ints, children: Codes
) -> None:
    """Turns preorder (length, item, count) records into levels that start at `cursors`."""
    for at in range(0, len(records), 3):
        length = signed(records[at])
        node = cursors[length]
        cursors[length] += 1
        parents[node] = cursors[length - 1] - 1
        items[node], counts[node] = records[at + 1], records[at + 2]
        children[node] = cursors[length + 1]


@kernel
def link_level(
    parents: Codes,
    new_items: Codes,
    items: Codes,
    children: Codes,
    parent_level_at: int,
    parent_links: Codes,
    links: Codes,
) -> None:
    """Links each of some neighbouring nodes to its subsets, or marks those as absent.

    The subset without an earlier item is a child of the parent's subset without that item.
    """
    last = links.shape[1] - 1
    first = 0
    while first < len(parents):
        parent = signed(parents[first])
        end = first
        while end < len(parents) and parents[end] == parent:
            links[end, last] = parent
            end += 1
        for place in range(last):
            uncle = signed(parent_links[parent - parent_level_at, place])
            cousin, cousins_end = signed(children[uncle]), signed(children[uncle + 1])
            for node in range(first, end):
                item = new_items[node]
                if cousin < cousins_end and items[cousin] < item:
                    cousin = first_not_below(items, cousin + 1, cousins_end, item)
                if cousin < cousins_end and items[cousin] == item:
                    links[node, place] = cousin
                    cousin += 1
                else:
                    links[node, place] = ABSENT
        first = end


@kernel
def count_tolerantly(
    exact: Ints,
    links: Codes,
    subset_level_at: int,
    subset_within: Ints,
    thresholds: Thresholds,
    lacking: Ints,
    found: LevelCounts,
) -> None:
    """Derives `within[x, d]`, the rows that lack at most `d` items, from the subsets' values.

    A node's count is that of the largest `d <= allowed` that passes the column constraint, and
    zero if none does or the count is too low. `misses` gets that `d`.
    """
    min_count, allowed, error_numerator, error_denominator, min_item_count, keep_exact = thresholds
    within, counts, misses = found
    size = links.shape[1]
    for node in range(len(exact)):
        rows = signed(exact[node])
        within[node, 0] = rows
        passes = rows >= min_item_count and (keep_exact or allowed == 0)
        count, most_missed = rows * passes, 0
        for place in range(size):
            lacking[place] = 0
        for missed in range(1, within.shape[1]):
            added = worst = 0
            for place in range(size):
                subset = signed(links[node, place]) - subset_level_at
                step = signed(subset_within[subset, missed - 1]) - rows
                added += step
                lacking[place] += step
                worst = max(worst, lacking[place])
            rows += signed(added / missed)  # exact, and quicker than integer division
            within[node, missed] = rows
            if (
                (missed == allowed or (missed < allowed and keep_exact))
                and worst * error_denominator <= rows * error_numerator
                and rows - worst >= min_item_count
            ):
                count, most_missed = rows, missed
        counts[node] = count if count >= min_count else 0
        misses[node] = most_missed


@kernel
def sum_shortfalls(within: Ints, min_count: int, shortfalls: Ints) -> None:
    """The items that each node's `min_count` best rows lack, summed.

    At most the true values, as `within` may stop short of the rows that lack most.
    """
    for node in range(len(within)):
        shortfall = 0
        for missed in range(within.shape[1]):
            shortfall += max(min_count - within[node, missed], 0)
        shortfalls[node] = shortfall


@kernel
def keep_promising(
    parents: Codes, items: Codes, links: Codes, subset_level_at: int, shortfalls: Ints, most: int
) -> int:
    """Moves to the front the candidates that have all subsets, and may fall short by `most`.

    A missing item counts in all subsets but one, whose own best rows can only do better.
    """
    size, n_kept = links.shape[1], 0
    for node in range(len(parents)):
        room = most * (size - 1)
        for place in range(size):
            subset = signed(links[node, place])
            room -= room + 1 if subset == ABSENT else shortfalls[subset - subset_level_at]
            if room < 0:
                break
        if room >= 0:
            parents[n_kept], items[n_kept] = parents[node], items[node]
            for place in range(size):
                links[n_kept, place] = links[node, place]
            n_kept += 1
    return n_kept


@kernel
def pass_best_down(
    counts: Ints, best: Ints, links: Codes, subset_level_at: int, subset_best: Ints
) -> None:
    """Gives each subset the highest count among its proper supersets."""
    for node in range(len(counts)):
        count = max(counts[node], best[node])
        if count:
            for place in range(links.shape[1]):
                subset = signed(links[node, place]) - subset_level_at
                subset_best[subset] = max(subset_best[subset], count)


@kernel
def decode_nodes(
    nodes: Ints, parents: Codes, items: Codes, codes: Codes, offsets: Ints, decoded: Codes
) -> None:
    """Writes each node's item codes, in rising order, at its offset."""
    for index in range(len(nodes)):
        target = decoded[offsets[index] : offsets[index + 1]]
        node = signed(nodes[index])
        for size in range(len(target)):
            code, at = codes[items[node]], size
            while at and target[at - 1] > code:
                target[at] = target[at - 1]
                at -= 1
            target[at] = code
            node = signed(parents[node])
