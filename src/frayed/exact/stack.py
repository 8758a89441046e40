"""The nodes on the path of the exact search, packed one after the other into an int64 array.

A node is one itemset. It has a header, then two numbers for each of its extensions (the items
that are frequent beside it), then its members, coded as in `records`. An extension is a key that
holds count and item, and the place of the item's rows.

The first extensions are the node's branches, by which the search goes on. The rest belong to
other branches, and are there only to show that an itemset is not closed or not maximal.
"""

from frayed.core.arrays import Integers, Ints, pair_keys
from frayed.core.compiler import helper

(
    PARENT,  # where the node before starts in the stack
    NEXT,  # the branch to take next
    N_BRANCHES,
    N_EXTENSIONS,
    MEMBERS_AT,  # from the start of the node
    SIZE,  # how many members it has
    N_REQUIRED,  # how many of them are not optional
    COUNT,
    TABLE_AT,  # where its rows are in the workspace's tables
    TABLES_END,  # from here on, the workspace's tables are free
    WORDS,  # the length of each of its bitsets
    BITS_END,  # from here on, the workspace's bits are free
    HEADER,
) = range(13)

ON_BITSETS = -1  # in place of TABLE_AT
ITEM_MASK = 0xFFFFFFFF
_TOP_COUNT = 0x7FFFFFFF


@helper
def extension_key(count: int, item: int) -> int:
    """Keys rise as counts fall."""
    return ((_TOP_COUNT - count) << 32) | item


def extension_keys(counts: Ints, items: Integers) -> Ints:
    """As `extension_key`, for arrays outside kernels."""
    return pair_keys(_TOP_COUNT - counts, items)


@helper
def count_of(key: int) -> int:
    return _TOP_COUNT - (key >> 32)


@helper
def sort_extensions(extensions: Ints, n_extensions: int, mask: int) -> None:
    """Shell sort by the bits of the key that `mask` keeps."""
    gap = 1
    while gap * 9 < n_extensions:
        gap = 3 * gap + 1
    while gap:
        for unsorted in range(gap, n_extensions):
            key, place = extensions[2 * unsorted], extensions[2 * unsorted + 1]
            at = unsorted
            while at >= gap and extensions[2 * (at - gap)] & mask > key & mask:
                extensions[2 * at] = extensions[2 * (at - gap)]
                extensions[2 * at + 1] = extensions[2 * (at - gap) + 1]
                at -= gap
            extensions[2 * at], extensions[2 * at + 1] = key, place
        gap //= 3


@helper
def add_member(members: Ints, size: int, member: int) -> int:
    """Inserts a member in order and returns the new size."""
    at = size
    while at and members[at - 1] > member:
        members[at] = members[at - 1]
        at -= 1
    members[at] = member
    return size + 1
