"""Finds the column that a user names."""

from collections.abc import Sequence
from typing import Any

from frayed.core.errors import InputError, listed

Column = str | int


Columns = Column | Sequence[Column] | None


def folded(name: object) -> str:
    """A name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, str(name).casefold()))


def find_column(option: str, wanted: Column, names: Sequence[Any]) -> int:
    """By name, by name in another case, or else by position from 0."""
    places = [place for place, name in enumerate(names) if name == wanted]
    places = places or [place for place, name in enumerate(names) if folded(name) == folded(wanted)]
    if len(places) > 1:
        raise InputError(f"`{option}` {wanted!r} fits several columns; give its position from 0")
    if places:
        return places[0]
    if str(wanted).isdecimal() and int(wanted) < len(names):
        return int(wanted)
    raise InputError(f"`{option}` {wanted!r} is not a column; they are {listed(names)}")
