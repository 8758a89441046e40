"""What people call their columns. Each pattern is for a name without case and punctuation."""

import re
from collections.abc import Sequence

from frayed.layouts.column_names import folded

_ID = "(id|no|nr|num|number|key|code)"
_ORDER = "(transaction|trans|txn?|order|invoice|basket|receipt|ticket|bill|cart|session|visit)"
KEY = f"{_ORDER}{_ID}?|tid"
WHO = f"(customer|member|user|client|visitor){_ID}?|(remote|client)?(ip|addr)"
ID = f"{KEY}|{WHO}|(sample|patient|row){_ID}?|id|index|unnamed0|"
SURELY_ID = f"(?=.*{_ID}$)({ID})"
ITEM = (
    "((line)?item|product|sku|stock|article|page|url|path|gene|description)s?"
    "(id|no|name|code|description|list)?"
)
QUANTITY = "(lineitem)?(quantity|qty|units)"
TIME = ".*(date|time|timestamp)|ts|when"
KNOWN = f"(?=.)({ID}|{ITEM}|{QUANTITY}|{TIME}|.*price|amount|size|count|value|name|category)"


def fits(pattern: str, name: object) -> bool:
    return isinstance(name, str) and re.fullmatch(pattern, folded(name)) is not None


def stem(names: Sequence[object]) -> str | None:
    """What stands before the numbers of Item 1, Item 2, ... or 0, 1, 2, ...; else None."""
    first = re.fullmatch(r"(\D*)([01])", folded(names[0])) if len(names) > 1 else None
    if first and all(folded(x) == f"{first[1]}{n}" for n, x in enumerate(names, int(first[2]))):
        return first[1]
    return None
