"""What is settled about a file before its rows are made."""

from typing import NamedTuple

from frayed.readers.options import ReadOptions


class Plan(NamedTuple):
    """How delimited text or a sheet is to be read."""

    options: ReadOptions  # with the layout and its columns filled in
    separator: str
    start: int  # the lines before the first row
    names: list[str]  # empty for baskets without a header
    has_header: bool
    by_lines: bool = False  # a basket on each line, where a cell's column means nothing
    lead: str = ""  # "id" or "size", for baskets whose first cell is no item
    padding: tuple[str, ...] = ()  # words that fill up short baskets
