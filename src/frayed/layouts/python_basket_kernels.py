"""Numbers the texts or integers in Python's lists, and sorts each basket's codes."""

from typing import NamedTuple

from frayed.core import python_api as api
from frayed.core.arrays import Codes, Ints, Places
from frayed.core.compiler import GOLDEN, inlined, kernel, locked_kernel, signed, unsigned
from frayed.core.intrinsics import count_below, load_byte, load_word

UNFIT = -1  # in place of the number of a value or a basket


class Objects(NamedTuple):
    """The `id` of each."""

    baskets: int  # a list
    distinct: int  # a list of the values so far
    none: int
    list_type: int
    tuple_type: int
    int_type: int  # or 0, if the values are texts


class Slots(NamedTuple):
    """A hash table of the distinct values."""

    pairs: Ints  # for each slot a key, then the value's size << 32 | its number; 0 if it is free
    texts: Ints  # by number, the address of a value's bytes
    size: Ints  # one place, for the size of the text in hand


@inlined
def _type(value: int) -> int:
    kind = api.type_of(value)
    api.decref(kind)
    return kind


@locked_kernel
def measure(objects: Objects, offsets: Ints) -> bool:
    """Sums up the baskets' lengths, if all are lists or tuples."""
    for row in range(len(offsets) - 1):
        basket = api.list_item(objects.baskets, row)
        kind = _type(basket)
        if kind != objects.list_type and kind != objects.tuple_type:
            return False
        length = api.list_size(basket) if kind == objects.list_type else api.tuple_size(basket)
        offsets[row + 1] = offsets[row] + length
    return True


@inlined
def _key(value: int, text: int, size: int) -> int:
    """Up to eight bytes are their own key, given their number. More are hashed."""
    key = 0
    if size <= 8:
        if 8 <= text - value < 128:  # the object's head lies before the text, and may be read too
            excess = unsigned(32 - 4 * size)
            return signed(unsigned(load_word(text + size - 8)) >> excess >> excess)
        for at in range(size):
            key |= load_byte(text + at) << 8 * at
        return key
    for at in range(0, size - 8, 8):
        key = (key ^ load_word(text + at)) * GOLDEN
        key ^= signed(unsigned(key) >> unsigned(32))
    return key ^ load_word(text + size - 8)


@inlined
def _are_equal(one: int, other: int, size: int) -> bool:
    differences = load_word(one + size - 8) ^ load_word(other + size - 8)
    for at in range(0, size - 8, 8):
        differences |= load_word(one + at) ^ load_word(other + at)
    return differences == 0


@inlined
def _number_of(value: int, objects: Objects, slots: Slots) -> int:
    """Numbers count from 1, and 0 is for None. `UNFIT` is for a value of another type."""
    text = size = key = 0
    if value == objects.none:
        return 0
    if objects.int_type:
        if _type(value) != objects.int_type:
            return UNFIT
        key = api.as_integer(value)
        if key == -1 and api.pending_error():
            return UNFIT
    else:
        text = api.as_utf8(value, signed(slots.size.ctypes.data))
        if not text:
            return UNFIT
        size = slots.size[0]
        key = _key(value, text, size)
    mixed = (key ^ signed(unsigned(key) >> unsigned(29))) * GOLDEN
    pairs, slot = slots.pairs, mixed >> 31 & -2
    while True:
        slot = (slot + 2) & (len(pairs) - 1)
        tag = pairs[unsigned(slot + 1)]
        if tag == 0:
            break
        number = tag & 0xFFFFFFFF
        is_alike = pairs[unsigned(slot)] == key and tag >> 32 == size
        if is_alike and (size <= 8 or _are_equal(text, slots.texts[unsigned(number)], size)):
            return number
    if size >> 31 or api.append(objects.distinct, value):
        return UNFIT
    number = api.list_size(objects.distinct)
    pairs[slot], pairs[slot + 1], slots.texts[number] = key, size << 32 | number, text
    return number


@locked_kernel
def number_values(
    objects: Objects, first: int, last: int, offsets: Ints, slots: Slots, numbers: Codes
) -> int:
    """Numbers the values of some baskets. Returns the first basket that it left, or `UNFIT`."""
    for row in range(first, last):
        basket, own = api.list_item(objects.baskets, row), numbers[offsets[row] : offsets[row + 1]]
        if api.list_size(objects.distinct) + len(own) >= len(slots.texts):
            return row
        is_list = _type(basket) == objects.list_type
        for at in range(len(own)):
            value = api.list_item(basket, at) if is_list else api.tuple_item(basket, at)
            # There is no value if another thread has shortened the basket.
            number = _number_of(value, objects, slots) if value else UNFIT
            if number == UNFIT:
                api.clear_error()
                return UNFIT
            own[at] = number
    return last


@kernel
def sort_codes(offsets: Ints, items: Codes, codes: Places, work: Places) -> int:
    """Replaces each row's numbers by their codes, in order. Returns how many are left as -1.

    Those are the missing and the repeated ones. To count smaller codes takes no branches.
    """
    n_placed = 0
    for row in range(len(offsets) - 1):
        own = items[offsets[row] : offsets[row + 1]]
        padded = work[: (len(own) + 15) & -16]
        for at in range(len(padded)):
            padded[at] = 0x7FFFFFFF
        for at in range(len(own)):
            padded[at], own[at] = codes[own[at]], 0xFFFFFFFF
        for at in range(len(own)):
            code, rank = padded[at], 0
            for block in range(0, len(padded), 16):
                rank += count_below(padded, block, code)
            n_placed += own[unsigned(rank)] == 0xFFFFFFFF and code >= 0
            own[unsigned(rank)] = code
    return offsets[-1] - offsets[0] - n_placed
