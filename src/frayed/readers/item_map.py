"""Reads a file of two columns: an item, and its new label."""

from frayed.core.errors import InputError
from frayed.core.options import FilePath
from frayed.readers.delimited import Delimited
from frayed.readers.planning.separator import find_separator
from frayed.readers.source import sources_of


def read_item_map(path: FilePath, encoding: str | None = None) -> dict[str, str | None]:
    """A header does no harm, as it names no item. A blank label drops its item."""
    mapping: dict[str, str | None] = {}
    for source in sources_of(path, encoding):
        with source.error_context():
            text = Delimited(source, find_separator(source.first_lines(), source.ending), 0)
            for row, line in text.numbered_rows(0):
                item, label, *others = [cell.strip() for cell in [*row, "", ""]]
                if any(others) or (item and len(row) < 2):
                    raise InputError(f"line {line:,} must have two columns: an item, and its label")
                if item and mapping.setdefault(item, label or None) != (label or None):
                    raise InputError(f"line {line:,} gives {item!r:.40} two labels; keep one")
    return mapping
