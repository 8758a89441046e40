"""What the exact search writes, and how that becomes a sorted table of itemsets.

A record is a count, a size, and that many members: an item code times two, plus one if the
item is optional. Optional items occur in every row of the others, so a record with `p` of them
stands for `2 ** p` itemsets of the same count.
"""

from frayed.kernels.compiler import helper, kernel, signed, unsigned
from frayed.rows import Array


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
        is_taken, places, chosen = scratch, scratch[size:], scratch[2 * size :]
        optional = 0
        for place in range(size):
            flag = signed(members[place]) & 1
            is_taken[place] = 1 - flag
            places[optional] = place
            optional += flag
        taken = max(0, min_length - required)
        moved = -1
        for _ in range(n_sets):
            # `chosen` steps through the combinations of `taken` optional items.
            for slot in range(max(moved, 0), taken):
                chosen[slot] = slot if moved < 0 else chosen[slot - (slot > moved)] + 1
                is_taken[places[chosen[slot]]] = 1
            target = items[end : end + required + taken]
            filled = place = unsigned(0)
            while filled < unsigned(len(target)):
                target[filled] = members[place] >> 1
                filled += unsigned(is_taken[place])
                place += unsigned(1)
            end += len(target)
            counts[itemset] = count
            itemset += 1
            offsets[itemset] = end
            moved = taken - 1
            while moved >= 0:
                is_taken[places[chosen[moved]]] = 0
                if chosen[moved] != optional - taken + moved:
                    break
                moved -= 1
            taken += moved < 0
