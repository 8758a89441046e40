"""Finds the column that a user names."""

import re
from collections.abc import Sequence
from typing import Any

from frayed.core.errors import InputError, listed

_PUNCTUATION = re.compile(r"[\W_]+")
Column = str | int


Columns = Column | Sequence[Column] | None


def folded(name: object) -> str:
    """A name without its case, spaces and punctuation."""
    return _PUNCTUATION.sub("", str(name).casefold())


def find_column(option: str, wanted: Column, names: Sequence[Any]) -> int:
    """By name, in any case, or by position from 0. A number is a position before it is a text."""
    places = [place for place, name in enumerate(names) if name == wanted]
    if not places and isinstance(wanted, int) and 0 <= wanted < len(names):
        return wanted
    places = places or [place for place, name in enumerate(names) if folded(name) == folded(wanted)]
    if len(places) > 1:
        raise InputError(f"`{option}` {wanted!r} fits several columns; give its position from 0")
    if places:
        return places[0]
    if str(wanted).isdecimal() and int(wanted) < len(names):
        return int(wanted)
    raise InputError(f"`{option}` {wanted!r} is not a column; they are {listed(names)}")
