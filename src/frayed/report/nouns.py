"""What the data are called, and their rows and items."""

from typing import NamedTuple

from frayed.tables.transactions import Transactions

_BY_LAYOUT = {
    "weblog": ("session", "page"),
    "baskets": ("basket", "item"),
}
# By a word in the name of a column that makes a row of long data.
_BY_KEY = {
    **dict.fromkeys(("invoice", "order", "receipt"), ("order", "product")),
    "session": ("session", "item"),
    "customer": ("customer", "item"),
}


class Nouns(NamedTuple):
    """Each noun takes an s in the plural."""

    name: str = ""
    row: str = "row"
    item: str = "item"


def nouns_of(tx: Transactions | None) -> Nouns:
    if tx is None:
        return Nouns()
    name, keys = tx.without_folder()._path, " ".join(tx._row_keys).lower()
    if tx.attributes is not None:
        return Nouns(name, "record", "trait")
    by_key = next((own for word, own in _BY_KEY.items() if word in keys), ())
    return Nouns(name, *_BY_LAYOUT.get(tx._layout, by_key))
