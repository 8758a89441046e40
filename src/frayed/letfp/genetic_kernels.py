"""One generation of the genetic search. An individual is its number in an archive."""

from typing import NamedTuple

from frayed.core.arrays import Codes, Floats, Ints
from frayed.core.compiler import helper, inlined, kernel, signed

CROSSOVER_RATE = 0.9
EMPTY = 0  # the individual without items
_END = 1 << 32  # above every item


class Archive(NamedTuple):
    """Every distinct individual so far, laid out as `Rows` with room to spare."""

    offsets: Ints
    items: Codes
    slots: Ints  # a hash table of individuals, in which `EMPTY` marks a free slot


class Chance(NamedTuple):
    """The random choices of one generation."""

    draws: Floats  # one for each couple, then one for each item of each parent
    flips: Ints  # the bits to mutate, rising: child times the number of genes, plus gene
    genes: Ints


@inlined
def _span(archive: Archive, individual: int) -> slice:
    return slice(archive.offsets[individual], archive.offsets[individual + 1])


@helper
def _distance(one: Codes, other: Codes) -> int:
    at = shared = 0
    for item in one:
        while at < len(other) and other[at] < item:
            at += 1
        shared += at < len(other) and other[at] == item
    return len(one) + len(other) - 2 * shared


@helper
def _number_of(archive: Archive, size: int, end: int) -> int:
    """The number of the individual written from the last one up to `end`: `size` if it is new."""
    archive.offsets[size + 1] = end
    own, slot = archive.items[_span(archive, size)], 0
    if len(own) == 0:
        return EMPTY
    for item in own:
        slot = ((slot + signed(item) + 1) * 0x9E3779B1 >> 8) & 0x3FFFFFFF
    while True:
        slot = (slot + 1) & (len(archive.slots) - 1)
        if archive.slots[slot] == EMPTY:
            archive.slots[slot] = size
            return size
        if _distance(own, archive.items[_span(archive, archive.slots[slot])]) == 0:
            return signed(archive.slots[slot])


@kernel
def enrol(archive: Archive, offsets: Ints, items: Codes, numbers: Ints) -> int:
    """Puts the first generation into a new archive, and returns its size."""
    size = 1
    for place in range(len(numbers)):
        end = archive.offsets[size]
        for entry in range(offsets[place], offsets[place + 1]):
            archive.items[end] = items[entry]
            end += 1
        numbers[place] = _number_of(archive, size, end)
        size += numbers[place] == size
    return size


@kernel
def breed(archive: Archive, size: int, parents: Ints, chance: Chance, children: Ints) -> int:
    """Uniform crossover between neighbours, then mutation. Returns the archive's new size.

    Deterministic crowding: each child is put in the place of the parent that it resembles more.
    """
    draws, flips, genes = chance
    drawn, flip = len(parents) // 2, 0
    for child in range(len(parents)):
        own = archive.items[_span(archive, parents[child])]
        other = archive.items[_span(archive, parents[child ^ 1])]
        other_drawn = drawn - len(other) if child & 1 else drawn + len(own)
        mates = draws[child // 2] < CROSSOVER_RATE
        end, at, other_at = archive.offsets[size], 0, 0
        while True:
            mine = signed(own[at]) if at < len(own) else _END
            theirs = signed(other[other_at]) if other_at < len(other) else _END
            mutated = _END
            if flip < len(flips) and flips[flip] < (child + 1) * len(genes):
                mutated = genes[flips[flip] - child * len(genes)]
            item = min(mine, theirs, mutated)
            if item == _END:
                break
            is_held = mine == item
            if mates and is_held != (theirs == item):
                is_held ^= draws[drawn + at if is_held else other_drawn + other_at] < 0.5
            if is_held != (mutated == item):
                archive.items[end] = item
                end += 1
            at += mine == item
            other_at += theirs == item
            flip += mutated == item
        drawn += len(own)
        children[child] = _number_of(archive, size, end)
        size += children[child] == size
        if child & 1:
            young = archive.items[_span(archive, children[child])]
            elder = archive.items[_span(archive, children[child - 1])]
            straight = _distance(own, young) + _distance(other, elder)
            if _distance(own, elder) + _distance(other, young) < straight:
                children[child], children[child - 1] = children[child - 1], children[child]
    return size
