"""Knows the line of totals with which a report ends."""

import re
from collections.abc import Iterable

_WORD = re.compile(r"(grand |sub ?)?totals?( ?:.*| \(.*\))?|sum:?", re.IGNORECASE)
_AMOUNT = re.compile(r"\W*\d[\d.,' ]*\W*")


def is_total(row: Iterable[str]) -> bool:
    """A word such as Total, and then only numbers."""
    cells = filter(None, row)
    if not _WORD.fullmatch(word := next(cells, "")):
        return False
    rest = list(cells)
    return all(map(_AMOUNT.fullmatch, rest)) and (bool(rest) or ":" in word)
