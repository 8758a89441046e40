"""Knows the lines that frame a report: totals, and rules drawn with signs."""

import re
from collections.abc import Iterable

_WORD = re.compile(r"(grand |sub ?)?totals?( ?:.*| \(.*\))?|sum:?|all", re.IGNORECASE)
_AMOUNT = re.compile(r"\W*\d[\d.,' ]*\W*")
_RULE = re.compile(r"[-=]{3,}[-=+ ]*|```|\x1a")  # the last ends a file from DOS


def is_rule(row: Iterable[str]) -> bool:
    cells = filter(None, row)
    return _RULE.fullmatch(next(cells, "")) is not None and not "".join(cells).strip("-=")


def is_closing(row: Iterable[str]) -> bool:
    """A rule; or a word such as Total, and then only numbers."""
    word, *rest = list(filter(None, row)) or [""]
    is_total = _WORD.fullmatch(word) and all(map(_AMOUNT.fullmatch, rest)) and (rest or ":" in word)
    return bool(is_total) or is_rule([word, *rest])
