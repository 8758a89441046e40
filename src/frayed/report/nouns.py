"""What the data are called, and their rows and items."""

import re
from typing import NamedTuple

from frayed.tables.transactions import Transactions

_BY_LAYOUT = {
    r"web sessions": ("session", "page"),
    r"long data, [^(]* by [^(]*(invoice|order|receipt)": ("order", "product"),
    r"long data, [^(]* by [^(]*session": ("session", "item"),
    r"long data, [^(]* by [^(]*customer": ("customer", "item"),
    r"baskets": ("basket", "item"),
}


class Nouns(NamedTuple):
    """Each noun takes an s in the plural."""

    name: str = ""
    row: str = "row"
    item: str = "item"


def nouns_of(tx: Transactions | None) -> Nouns:
    if tx is None:
        return Nouns()
    name, how = tx.without_folder()._path, tx._how
    if tx.attributes is not None:
        return Nouns(name, "record", "trait")
    known = (own for sign, own in _BY_LAYOUT.items() if re.match(sign, how, re.IGNORECASE))
    return Nouns(name, *next(known, ()))
