"""One generation of the genetic search. An individual is its number in an archive."""

import math
from typing import NamedTuple

from frayed.core.arrays import Codes, Ints
from frayed.core.compiler import GOLDEN, helper, inlined, kernel, signed, unsigned
from frayed.letfp.similarity_kernels import Fitted

CROSSOVER_RATE, MUTATION_RATE = 0.9, 0.001
EMPTY = 0  # the individual without items
_END = 1 << 32  # above every item


class Archive(NamedTuple):
    """Every distinct individual so far, laid out as `Rows` with room to spare."""

    offsets: Ints
    items: Codes
    slots: Ints  # a hash table of individuals, in which `EMPTY` marks a free slot


class Population(NamedTuple):
    parents: Ints
    children: Ints  # each in the place of the parent that it competes with
    genes: Ints  # the items that a mutation may flip
    state: Ints  # one number, from which the random ones follow


@inlined
def _mixed(number: int) -> int:
    """Steele, Lea and Flood's SplitMix, which turns counting numbers into random ones."""
    word = unsigned(number * GOLDEN)
    word = (word ^ word >> unsigned(30)) * unsigned(-0x40A7B892E31B1A47)
    word = (word ^ word >> unsigned(27)) * unsigned(-0x6B2FB644ECCEEE15)
    return signed(word ^ word >> unsigned(31))


@inlined
def _uniform(state: Ints) -> float:
    state[0] += 1
    return (_mixed(state[0]) & (1 << 53) - 1) / (1 << 53)


@inlined
def _bits_to_next_flip(state: Ints) -> int:
    return 1 + signed(math.log(1 - _uniform(state)) / math.log(1 - MUTATION_RATE))


@inlined
def _most_flips(population: Population) -> int:
    """Far more than a generation ever has."""
    return 100 + signed(4 * MUTATION_RATE * len(population.parents) * len(population.genes))


@inlined
def _span(archive: Archive, individual: int) -> slice:
    return slice(archive.offsets[individual], archive.offsets[individual + 1])


@inlined
def _are_equal(one: Codes, other: Codes) -> bool:
    at = 0
    while len(one) == len(other) > at and one[at] == other[at]:
        at += 1
    return len(one) == len(other) == at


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
        if _are_equal(own, archive.items[_span(archive, archive.slots[slot])]):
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
def select(archive: Archive, fitted: Fitted, population: Population) -> int:
    """Each child replaces its parent if it is fitter (12). Returns the room that breeding needs."""
    (tolerances, supports), parents, room = fitted, population.parents, _most_flips(population)
    for place in range(len(parents)):
        child, parent = population.children[place], parents[place]
        if supports[child] / tolerances[child] > supports[parent] / tolerances[parent]:
            parents[place] = child
        room += archive.offsets[parents[place] + 1] - archive.offsets[parents[place]]
    return room


@kernel
def breed(archive: Archive, size: int, population: Population) -> int:
    """Uniform crossover in random couples, then mutation. Returns the archive's new size.

    Deterministic crowding: each child is put in the place of the parent that it resembles more.
    """
    parents, children, genes, state = population
    for place in range(1, len(parents)):
        other_place = signed(_uniform(state) * (place + 1))
        parents[place], parents[other_place] = parents[other_place], parents[place]
    flip, n_flips = _bits_to_next_flip(state) - 1, _most_flips(population)
    mates, coins, crossed_gain = False, 0, 0
    for child in range(len(parents)):
        if not child & 1:
            mates = _uniform(state) < CROSSOVER_RATE
            coins, crossed_gain = _mixed(-state[0]), 0
        own = archive.items[_span(archive, parents[child])]
        other = archive.items[_span(archive, parents[child ^ 1])]
        end, at, other_at = archive.offsets[size], 0, 0
        is_copy = parents[child] == parents[child ^ 1] and flip >= len(genes)
        while not is_copy:
            mine = signed(own[at]) if at < len(own) else _END
            theirs = signed(other[other_at]) if other_at < len(other) else _END
            mutated = genes[flip] if flip < len(genes) and n_flips else _END
            item = min(mine, theirs, mutated)
            if item == _END:
                break
            is_mine, is_theirs = mine == item, theirs == item
            is_swapped = mates & (is_mine ^ is_theirs) & (_mixed(coins + item) < 0)
            is_held = is_mine ^ is_swapped ^ (mutated == item)
            archive.items[end] = item
            end, at, other_at = end + is_held, at + is_mine, other_at + is_theirs
            crossed_gain += signed(is_held ^ is_mine) - signed(is_held ^ is_theirs)
            if mutated == item:
                flip, n_flips = flip + _bits_to_next_flip(state), n_flips - 1
        flip = max(0, flip - len(genes))
        children[child] = parents[child] if is_copy else _number_of(archive, size, end)
        size += children[child] == size
        if child & 1 and crossed_gain > 0:
            children[child], children[child - 1] = children[child - 1], children[child]
    return size
