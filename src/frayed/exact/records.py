"""What the exact search writes, and how that becomes a sorted table of itemsets.

A record is a count, a size, and that many members: an item code times two, plus one if the
item is optional. Optional items occur in every row of the others, so a record with `p` of them
stands for `2 ** p` itemsets of the same count.
"""

from typing import NamedTuple

from frayed.core.arrays import Codes, Ints
from frayed.core.compiler import helper, inlined, kernel, signed, unsigned
from frayed.core.intrinsics import lowest_bit, popcount
from frayed.core.rows import Rows


class FamilyBounds(NamedTuple):
    """Which of a record's itemsets are wanted: the `quota` shortest within these lengths."""

    min_length: int
    max_length: int
    quota: int


class Itemsets(NamedTuple):
    rows: Rows
    counts: Ints


@helper
def family_size(required: int, optional: int, bounds: FamilyBounds) -> tuple[int, int]:
    """How many itemsets a record gives, and how many items they have in all."""
    min_length, max_length, quota = bounds
    if required >= min_length and required + optional <= max_length and optional < 20:
        n_itemsets = 1 << optional
        if n_itemsets <= quota:
            return n_itemsets, n_itemsets * required + ((n_itemsets * optional) >> 1)
    n_itemsets = n_items = 0
    for taken in range(max(0, min_length - required), min(optional, max_length - required) + 1):
        ways, step = 1, 0
        while step < min(taken, optional - taken) and ways < quota:
            ways = signed(min(ways * float(optional - step) / (step + 1) + 0.5, float(quota)))
            step += 1
        ways = min(ways, quota - n_itemsets)
        n_itemsets += ways
        n_items += ways * (required + taken)
        if n_itemsets == quota:
            break
    return n_itemsets, n_items


@inlined
def write_record(count: int, members: Ints, size: int, bounds: FamilyBounds, record: Codes) -> int:
    """Writes the record of `members[:size]`, and returns how many of them it keeps."""
    # Only the `quota` shortest itemsets are wanted. They take at most `min_length` optional
    # members each, and `quota` more to choose from give enough of them. Further ones would add
    # no itemset, but a search for the top few would store them all for every node.
    n_spare, n_kept = bounds.min_length + bounds.quota, 0
    for at in range(size):
        n_spare -= members[at] & 1
        record[2 + n_kept] = members[at]
        n_kept += n_spare >= 0 or not members[at] & 1
    record[0], record[1] = count, n_kept
    return n_kept


@kernel
def copy_spans(source: Codes, starts: Ints, ends: Ints, targets: Ints, target: Codes) -> None:
    for span in range(len(starts)):
        piece, place = source[starts[span] : ends[span]], target[targets[span] :]
        for at in range(len(piece)):
            place[at] = piece[at]


@helper
def _expand_by_masks(
    members: Codes, taken: int, firsts: Ints, items: Codes, end: int, ends: Ints
) -> None:
    """Writes a record's itemsets from `taken` optional items up, stepping as Gosper did."""
    optional = n_optional = firsts[0] = 0
    for place in range(len(members)):
        flag = signed(members[place]) & 1
        optional |= flag << place
        n_optional += flag
        firsts[n_optional] = optional
    required = ((1 << len(members)) - 1) & ~optional
    chosen = firsts[min(taken, n_optional)]
    for index in range(len(ends)):
        unwritten = required | chosen
        target = items[end : end + popcount(unwritten)]
        for place in range(len(target)):
            target[place] = members[unsigned(lowest_bit(unwritten))] >> 1
            unwritten &= unwritten - 1
        end += len(target)
        ends[index] = end
        carried = ((chosen | ~optional) + (chosen & -chosen)) & optional
        taken += carried == 0
        chosen = carried | firsts[taken - popcount(carried)]


@helper
def _expand_by_places(
    members: Codes, taken: int, scratch: Ints, items: Codes, end: int, ends: Ints
) -> None:
    """The same for records too long for one word."""
    size, optional, moved = len(members), 0, -1
    is_taken, places, chosen = scratch, scratch[size:], scratch[2 * size :]
    for place in range(size):
        flag = signed(members[place]) & 1
        is_taken[place] = 1 - flag
        places[optional] = place
        optional += flag
    for index in range(len(ends)):
        for slot in range(max(moved, 0), taken):
            chosen[slot] = slot if moved < 0 else chosen[slot - (slot > moved)] + 1
            is_taken[places[chosen[slot]]] = 1
        for place in range(size):
            if is_taken[place]:
                items[end] = members[place] >> 1
                end += 1
        ends[index] = end
        moved = taken - 1
        while moved >= 0:
            is_taken[places[chosen[moved]]] = 0
            if chosen[moved] != optional - taken + moved:
                break
            moved -= 1
        taken += moved < 0


@kernel
def expand_records(
    records: Codes,
    top_count: int,
    bounds: FamilyBounds,
    cursors: Ints,
    scratch: Ints,
    found: Itemsets,
) -> None:
    """Writes each record's itemsets where `cursors[top_count - count]` points, and moves it on.

    With an empty `found` it only moves the cursors, which sizes the counting sort.
    """
    offsets, items, counts = found.rows.offsets, found.rows.items, found.counts
    at = 0
    while at < len(records):
        count, size = signed(records[at]), signed(records[at + 1])
        members = records[at + 2 : at + 2 + size]
        at += 2 + size
        optional = 0
        for place in range(size):
            optional += signed(members[place]) & 1
        required = size - optional
        n_itemsets, n_items = family_size(required, optional, bounds)
        bucket = 2 * (top_count - count)
        itemset, end = cursors[bucket], cursors[bucket + 1]
        cursors[bucket] += n_itemsets
        cursors[bucket + 1] += n_items
        if len(counts) == 0:
            continue
        taken = max(0, bounds.min_length - required)
        ends = offsets[itemset + 1 : itemset + 1 + n_itemsets]
        if optional == 0:
            target = items[end : end + n_items]
            for place in range(n_items):
                target[place] = members[place] >> 1
            for index in range(n_itemsets):
                ends[index] = end + n_items
        elif size < 63:
            _expand_by_masks(members, taken, scratch, items, end, ends)
        else:
            _expand_by_places(members, taken, scratch, items, end, ends)
        own_counts = counts[itemset : itemset + n_itemsets]
        for index in range(n_itemsets):
            own_counts[index] = count
