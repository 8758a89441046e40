"""How a delimited file is to be read."""

from dataclasses import dataclass

from frayed.readers.options import ReadOptions
from frayed.readers.sample import Sample

ENOUGH_ROWS = 20  # to judge a column by its values alone
LONGEST_TITLE = 10  # in rows


@dataclass(frozen=True)
class Plan:
    options: ReadOptions  # with the layout and its columns filled in
    body: Sample
    names: list[str]  # empty for baskets without a header
    has_header: bool
    lead: str = ""  # "id" or "size", for baskets whose first cell is no item
    padding: str = ""  # a word that fills up short baskets
