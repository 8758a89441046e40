"""Weighted rows with an index from items to rows, packed into one uint32 array.

The packing lets the search keep a stack of such tables in one block of memory. A table is its
row capacity, row count and item count, then row starts, weights, item starts, entries, and the
rows of each item.
"""

from typing import NamedTuple

from frayed.core.arrays import Codes, Ints
from frayed.core.compiler import GOLDEN, helper, inlined, kernel, signed, unsigned
from frayed.core.intrinsics import prefetch

ROW_CAPACITY, N_ROWS, N_ITEMS, _HEADER = range(4)
DROPPED = 0xFFFFFFFF


class Selection(NamedTuple):
    """Some rows of a table. The first three arrays are the table's."""

    starts: Codes
    entries: Codes
    weights: Codes
    rows: Codes
    ends: Codes  # where in `entries` to cut each of `rows`, or empty to cut none


@helper
def table_size(n_rows: int, n_items: int, n_entries: int) -> int:
    """Room for a table, and for the hash slots that building it borrows."""
    return _HEADER + 2 * n_rows + n_items + 3 + n_entries + max(n_entries, 4 * n_rows + 4)


@helper
def sections(table: Codes) -> tuple[Codes, Codes, Codes, Codes]:
    """Row starts, weights, item starts, and entries followed by the items' rows."""
    weights_at = _HEADER + signed(table[ROW_CAPACITY]) + 1
    item_starts_at = weights_at + signed(table[ROW_CAPACITY])
    entries_at = item_starts_at + signed(table[N_ITEMS]) + 1
    return table[_HEADER:], table[weights_at:], table[item_starts_at:], table[entries_at:]


@helper
def first_not_below(values: Codes, start: int, end: int, value: int) -> int:
    while start < end:
        middle = (start + end) >> 1
        if values[middle] < value:
            start = middle + 1
        else:
            end = middle
    return start


@inlined
def row_span(selection: Selection, position: int) -> slice:
    """Where the selected row at `position` is in the entries."""
    starts, entries, _, rows, ends = selection
    # The rows lie apart, so later ones are fetched meanwhile.
    if position + 8 < len(rows):
        prefetch(starts, rows[position + 8])
        prefetch(entries, starts[rows[position + 4]])
    row = signed(rows[position])
    return slice(signed(starts[row]), signed(ends[position] if len(ends) else starts[row + 1]))


@inlined
def _find_slot(slots: Codes, starts: Codes, entries: Codes, row: Codes, size: int) -> int:
    """The hash slot of the stored row that equals `row[:size]`, or else a free one for it."""
    digest = 0
    for at in range(size):
        digest = digest * 33 + signed(row[at]) * GOLDEN + 1
    slot = (((digest ^ (digest >> 29)) * GOLDEN) >> 32) & (len(slots) - 1)
    while slots[slot] != DROPPED:
        other = signed(slots[slot])
        twin = entries[signed(starts[other]) : signed(starts[other + 1])]
        if len(twin) == size:
            at = 0
            while at < size and twin[at] == row[at]:
                at += 1
            if at == size:
                break
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def project_rows(selection: Selection, renamed: Codes, n_items: int, table: Codes) -> None:
    """Fills `table` with the selected rows under new item numbers, merging equal ones."""
    rows = selection.rows
    table[ROW_CAPACITY], table[N_ITEMS] = len(rows), n_items
    starts, weights, _, entries = sections(table)
    n_slots = 2
    while n_slots < 2 * len(rows):
        n_slots *= 2
    slots = table[len(table) - n_slots :]
    for slot in range(n_slots):
        slots[slot] = DROPPED
    n_rows = end = 0
    starts[0] = 0
    for position in range(len(rows)):
        items = selection.entries[row_span(selection, position)]
        kept = entries[end:]
        length = unsigned(0)
        for at in range(len(items)):
            item = renamed[items[at]]
            kept[length] = item
            length += unsigned(item != DROPPED)
        size = signed(length)
        if size == 0:
            continue
        slot = _find_slot(slots, starts, entries, kept, size)
        if slots[slot] == DROPPED:
            slots[slot] = n_rows
            weights[n_rows] = 0
            n_rows += 1
            end += size
            starts[n_rows] = end
        weights[slots[slot]] += selection.weights[rows[position]]
    table[N_ROWS] = n_rows


@kernel
def index_rows(table: Codes) -> int:
    """Lists the rows of each item after the entries. Returns the size of the finished table."""
    starts, _, item_starts, entries = sections(table)
    n_rows, n_items = signed(table[N_ROWS]), signed(table[N_ITEMS])
    n_entries = signed(starts[n_rows])
    for item in range(n_items + 1):
        item_starts[item] = 0
    for at in range(n_entries):
        item_starts[entries[at]] += 1
    end = n_entries
    for item in range(n_items + 1):
        end += signed(item_starts[item])
        item_starts[item] = end
    for row in range(n_rows - 1, -1, -1):
        items = entries[signed(starts[row]) : signed(starts[row + 1])]
        for at in range(len(items)):
            item_starts[items[at]] -= 1
            entries[item_starts[items[at]]] = row
    return len(table) - len(entries) + end


@kernel
def sort_rows(table: Codes, start: int, end: int, cursors: Codes, ends: Codes) -> None:
    """Sorts some rows of an indexed table, and notes where each ends if cut after an item.

    `cursors` is a copy of the row starts. `ends` is laid out like the items' rows.
    """
    _, _, item_starts, entries = sections(table)
    first = signed(item_starts[0])
    for item in range(signed(table[N_ITEMS])):
        rows = entries[signed(item_starts[item]) : signed(item_starts[item + 1])]
        own_ends = ends[signed(item_starts[item]) - first :]
        for position in range(
            unsigned(first_not_below(rows, 0, len(rows), start)),
            unsigned(first_not_below(rows, 0, len(rows), end)),
        ):
            at = cursors[rows[position]]
            entries[at] = item
            own_ends[position] = cursors[rows[position]] = at + 1


@kernel
def pack_rows(offsets: Ints, items: Codes, bit_of: Ints, words: Ints) -> None:
    for row in range(len(words)):
        own, word = items[offsets[row] : offsets[row + 1]], 0
        for at in range(len(own)):
            word |= bit_of[own[at]]
        words[row] = word


@kernel
def count_items(items: Codes, counts: Ints) -> None:
    for at in range(len(items)):
        counts[items[at]] += 1
