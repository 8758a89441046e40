"""The stack frames of the exact search, packed into one int64 array.

A frame is one itemset with the items that are frequent beside it. It has a header, then two
numbers per entry (a key that holds count and item, and where the item's rows are), then the
itemset's members. The entries before `LAST` may extend the itemset. The rest belong to
other branches, and are there only to show that an itemset is not closed or not maximal.
"""

from frayed.core.arrays import Array
from frayed.core.compiler import helper

(
    PARENT,
    NEXT,
    LAST,
    N_ENTRIES,
    MEMBERS_AT,
    SIZE,
    COUNT,
    REQUIRED,
    TABLE_AT,
    TABLES_END,
    BITS_END,
    HEADER,
) = range(12)

ON_BITSETS = -1  # in place of TABLE_AT
ITEM_MASK = 0xFFFFFFFF
_TOP_COUNT = 0x7FFFFFFF


@helper
def entry_key(count: int, item: int) -> int:
    """Keys rise as counts fall."""
    return ((_TOP_COUNT - count) << 32) | item


@helper
def count_of(key: int) -> int:
    return _TOP_COUNT - (key >> 32)


@helper
def sort_entries(entries: Array, n_entries: int, mask: int) -> None:
    """Shell sort by the bits of the key that `mask` keeps."""
    gap = 1
    while gap * 9 < n_entries:
        gap = 3 * gap + 1
    while gap:
        for unsorted in range(gap, n_entries):
            key, place = entries[2 * unsorted], entries[2 * unsorted + 1]
            at = unsorted
            while at >= gap and entries[2 * (at - gap)] & mask > key & mask:
                entries[2 * at] = entries[2 * (at - gap)]
                entries[2 * at + 1] = entries[2 * (at - gap) + 1]
                at -= gap
            entries[2 * at], entries[2 * at + 1] = key, place
        gap //= 3


@helper
def add_member(members: Array, size: int, member: int) -> int:
    """Inserts a member in order and returns the new size."""
    at = size
    while at and members[at - 1] > member:
        members[at] = members[at - 1]
        at -= 1
    members[at] = member
    return size + 1
