"""What people call their columns."""

import re

from frayed.layouts.column_names import folded

_ID = r"(id|no|nr|num|number|key|code)?"
_ORDER = r"(transaction|trans|txn?|order|invoice|basket|receipt|ticket|bill|cart|session|visit)"
_KEY = re.compile(rf"{_ORDER}{_ID}|tid")
_WHO = re.compile(rf"(customer|member|user|client|sample|patient|row){_ID}|id|index|unnamed0")
_ITEM = re.compile(
    r"(item|product|sku|stock|article|page|url|gene|description)s?(id|no|name|code|description|list)?"
)
_QUANTITY = re.compile(r"quantity|qty|units")
_OTHER = re.compile(r".*(date|timestamp|price)|time|amount|size|count|value|name|category")
_NUMBERED = re.compile(r"(\D*)(\d+)")


def is_key(name: str) -> bool:
    return bool(_KEY.fullmatch(folded(name)))


def is_id(name: str) -> bool:
    return is_key(name) or name == "" or bool(_WHO.fullmatch(folded(name)))


def is_item(name: str) -> bool:
    return bool(_ITEM.fullmatch(folded(name)))


def is_quantity(name: str) -> bool:
    return bool(_QUANTITY.fullmatch(folded(name)))


def is_column_name(name: str) -> bool:
    known = is_id(name) or is_item(name) or is_quantity(name) or _OTHER.fullmatch(folded(name))
    return bool(name and known)


def are_numbered(names: list[str]) -> bool:
    """As Item 1, Item 2, ... or 0, 1, 2, ... are."""
    parts = [match for name in names if (match := _NUMBERED.fullmatch(folded(name)))]
    if len(parts) < max(2, len(names)) or len({part[1] for part in parts}) > 1:
        return False
    first = int(parts[0][2])
    return first <= 1 and [int(part[2]) for part in parts] == list(range(first, first + len(parts)))
