"""What the exact search writes, and how that becomes a sorted table of itemsets.

A record is a count, a size, and that many members: an item code times two, plus one if the
item is optional. Optional items occur in every row of the others, so a record with `p` of them
stands for `2 ** p` itemsets of the same count.
"""

from frayed.core.arrays import Array
from frayed.core.compiler import helper, kernel, signed, unsigned
from frayed.core.intrinsics import lowest_bit, popcount


@helper
def family_size(
    required: int, optional: int, min_length: int, max_length: int, quota: int
) -> tuple[int, int]:
    """How many itemsets a record gives, shortest first and up to `quota`, and their items."""
    if required >= min_length and required + optional <= max_length and optional < 20:
        n_sets = 1 << optional
        if n_sets <= quota:
            return n_sets, n_sets * required + ((n_sets * optional) >> 1)
    n_sets = n_items = 0
    for taken in range(max(0, min_length - required), min(optional, max_length - required) + 1):
        ways, step = 1, 0
        while step < min(taken, optional - taken) and ways < quota:
            ways = signed(min(ways * float(optional - step) / (step + 1) + 0.5, float(quota)))
            step += 1
        ways = min(ways, quota - n_sets)
        n_sets += ways
        n_items += ways * (required + taken)
        if n_sets == quota:
            break
    return n_sets, n_items


@kernel
def copy_spans(source: Array, starts: Array, ends: Array, targets: Array, target: Array) -> None:
    for span in range(len(starts)):
        piece, place = source[starts[span] : ends[span]], target[targets[span] :]
        for at in range(len(piece)):
            place[at] = piece[at]


@helper
def _spell_by_masks(
    members: Array, taken: int, firsts: Array, items: Array, end: int, ends: Array
) -> None:
    """Spells out a record's itemsets from `taken` optional items up, stepping as Gosper did."""
    optional = n_optional = firsts[0] = 0
    for place in range(len(members)):
        flag = signed(members[place]) & 1
        optional |= flag << place
        n_optional += flag
        firsts[n_optional] = optional
    required = ((1 << len(members)) - 1) & ~optional
    chosen = firsts[min(taken, n_optional)]
    for index in range(len(ends)):
        left = required | chosen
        target = items[end : end + popcount(left)]
        for place in range(len(target)):
            target[place] = members[unsigned(lowest_bit(left))] >> 1
            left &= left - 1
        end += len(target)
        ends[index] = end
        carried = ((chosen | ~optional) + (chosen & -chosen)) & optional
        taken += carried == 0
        chosen = carried | firsts[taken - popcount(carried)]


@helper
def _spell_by_places(
    members: Array, taken: int, scratch: Array, items: Array, end: int, ends: Array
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
    records: Array,
    top_count: int,
    min_length: int,
    max_length: int,
    quota: int,
    cursors: Array,
    scratch: Array,
    offsets: Array,
    items: Array,
    counts: Array,
) -> None:
    """Writes each record's itemsets where `cursors[top_count - count]` points, and moves it on.

    With no room for `counts` it only moves the cursors, which sizes the counting sort.
    """
    at = 0
    while at < len(records):
        count, size = signed(records[at]), signed(records[at + 1])
        members = records[at + 2 : at + 2 + size]
        at += 2 + size
        optional = 0
        for place in range(size):
            optional += signed(members[place]) & 1
        required = size - optional
        n_sets, n_items = family_size(required, optional, min_length, max_length, quota)
        bucket = 2 * (top_count - count)
        itemset, end = cursors[bucket], cursors[bucket + 1]
        cursors[bucket] += n_sets
        cursors[bucket + 1] += n_items
        if len(counts) == 0:
            continue
        taken = max(0, min_length - required)
        ends = offsets[itemset + 1 : itemset + 1 + n_sets]
        if optional == 0:
            target = items[end : end + n_items]
            for place in range(n_items):
                target[place] = members[place] >> 1
            for index in range(n_sets):
                ends[index] = end + n_items
        elif size < 63:
            _spell_by_masks(members, taken, scratch, items, end, ends)
        else:
            _spell_by_places(members, taken, scratch, items, end, ends)
        own_counts = counts[itemset : itemset + n_sets]
        for index in range(n_sets):
            own_counts[index] = count
