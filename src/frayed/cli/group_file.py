"""Groups for data that have no column to hold them."""

import numpy as np
import pyarrow as pa

from frayed.core.errors import InputError, counted
from frayed.layouts.carried import typed
from frayed.layouts.column_names import Column, find_column
from frayed.readers.delimited import Delimited
from frayed.readers.planning.separator import SEPARATORS
from frayed.readers.source import sources_of
from frayed.tables.transactions import Transactions

CURE = "name a file with a header and a line per row in `groups`, and its column in `by`"


def has_no_columns(tx: Transactions) -> bool:
    """Whether the rows were read from a log, or from lines that hold only items."""
    how = tx._how.partition(" (")[0]
    is_bare = tx._layout == "baskets" and " in " not in how and "a header" not in how
    return is_bare or tx._layout == "weblog"


def read_groups(path: str, by: Column, n_rows: int, encoding: str | None) -> pa.Table:
    """One column of delimited text. A blank cell or line is a row with no group."""
    source, *others = sources_of(path, encoding)
    if others:
        raise InputError(f"`groups` must name one file, and {path} holds several")
    with source.error_context():
        top = (source := source.unpacked()).first_lines()[0]
        # The header alone decides, since a label may hold any separator.
        text = Delimited(source, next((mark for mark in SEPARATORS if mark in top), "\0"), 0)
        rows = text.cells(text.rows(0))
        header = [name.strip() for name in rows[0].as_py()]
        place, rows = find_column("by", by, header), rows[1:]
        lengths = rows.value_lengths().to_numpy()
        cells = np.cumsum(lengths) - lengths + place
        column = rows.flatten().take(pa.array(cells, mask=lengths <= place))
        n_lines = len(column) - (rows[-1:].to_pylist() == [[""]])  # the last line's own end
        if n_lines < n_rows or any(column[n_rows:].to_pylist()):
            raise InputError(
                f"it has {counted(n_lines, 'line')} after its header, and the data have "
                f"{counted(n_rows, 'row')}; `groups` needs a line for each, in their order"
            )
    return typed(pa.table({header[place]: column[:n_rows]}), from_text=True)
