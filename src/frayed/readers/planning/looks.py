"""What cells look like, apart from what they say."""

import math
import re
from collections import Counter
from collections.abc import Iterable

_NUMBER = r"[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?"


def shapes_of(cells: Iterable[str]) -> set[str]:
    return set(re.sub(r"\d+", "9", "\0".join(cells)).split("\0"))


def are_numbers(cells: Iterable[str]) -> bool:
    return all(re.fullmatch(_NUMBER, shape) for shape in shapes_of(cells))


def chance_of_looks(cells: Iterable[str], others: Iterable[str]) -> float:
    """How likely words like the others are to have the rare traits of the cells.

    A new trait is as likely as one that a single word has (Good and Turing's estimate).
    """
    traits = list(map(_traits, set(others)))
    seen = Counter(trait for own in traits for trait in own)
    n_unusual = sum(any(seen[trait] == 1 for trait in own) for own in traits)
    rare = (seen[own] for own in set().union(*map(_traits, cells)) if 20 * seen[own] < len(traits))
    return math.prod(min(1, (n + n_unusual + 1) / (len(traits) + 1)) for n in rare)


def _traits(cell: str) -> set[object]:
    """Its signs, its number of words, and whether it has digits, small letters and a capital."""
    kinds = (re.search(r"\d", cell) is None, cell == cell.upper(), cell[:1].isupper())
    return {*re.findall(r"[^\w\s]", cell[:200]), *range(len(cell.split()[:9])), *enumerate(kinds)}
