"""Reads a file of two columns: an item, and its new label."""

from frayed.core.errors import InputError
from frayed.core.options import FilePath
from frayed.readers.sample import Sample
from frayed.readers.source import sources_of


def read_item_map(path: FilePath, encoding: str | None = None) -> dict[str, str | None]:
    """A header does no harm, as it names no item. A blank label drops its item."""
    mapping: dict[str, str | None] = {}
    for source in sources_of(path, encoding):
        with source.error_context():
            for row in Sample.of(source.text().splitlines(True), None, None).rows:
                if len(row) != 2:
                    raise InputError("it must have two columns: an item, and its new label")
                if mapping.setdefault(row[0], row[1] or None) != (row[1] or None):
                    raise InputError(f"it gives {row[0]!r:.40} two labels; keep one")
    return mapping
