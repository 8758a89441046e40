"""Cuts long data into sessions by a column of times."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Floats
from frayed.core.errors import BadCell
from frayed.layouts import numbers
from frayed.layouts.frame import Frame
from frayed.layouts.long import number_rows
from frayed.layouts.times import parse_times
from frayed.readers.sessions import sessions_of

_TICKS = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
_SHEET_DAYS = (30_000, 60_000)  # how a spreadsheet counts the years 1982 to 2064
_LATEST = 1e11  # in seconds since 1970; a larger number counts smaller units


def with_starts(frame: Frame, keys: list[str], time: str, gap: float | None) -> Frame:
    """With a last column: when the line's session starts, or null if it has no visitor or time."""
    visitors, _ = number_rows([frame.column(frame.names.index(key)) for key in keys], keys, True)
    places, distinct = labels.distinct_values(frame.column(frame.names.index(time)))
    moments = _moments(labels.plain_array(distinct), time)
    seconds = _seconds(moments)[places]
    events = np.flatnonzero((visitors >= 0) & ~np.isnan(seconds))
    starts = np.full(frame.n_rows, -1)
    if len(events):
        cut = sessions_of(visitors[events].astype(np.int64), seconds[events], gap)
        starts[events] = places[events[cut.first_events]][cut.of_event]
    name = "start" if "start" not in frame.names else "session start"
    column = moments.take(pa.array(starts, mask=starts < 0))
    return Frame([*frame.names, name], [*frame.columns, column], frame.n_rows)


def _moments(cells: pa.Array, name: str) -> pa.Array:
    """Timestamps, or numbers."""
    if (found := _compact_times(cells)) is not None:
        return found
    found = cells
    if labels.is_text(cells.type):
        cells = numbers.without_marks(labels.trimmed(cells))
        amounts = numbers.parse(cells)
        found = (
            parse_times(cells) if amounts.invalid else pa.array(amounts.values, from_pandas=True)
        )
    cure = "write all its cells in one form, such as 2024-01-31 09:30:00"
    if found is not None and numbers.is_numeric(found.type) and found.null_count < len(found):
        values = numbers.parse(found).values
        if _SHEET_DAYS[0] < np.nanmin(values) <= np.nanmax(values) < _SHEET_DAYS[1]:
            raise BadCell(name, _first_odd(cells), "clearly seconds or a sheet's days", cure)
    if found is not None and pa.types.is_date(found.type):
        return found.cast(pa.timestamp("s"))
    if found is not None and (pa.types.is_timestamp(found.type) or numbers.is_numeric(found.type)):
        return found
    raise BadCell(name, _first_odd(cells), "a clear date and time", cure)


def _compact_times(cells: pa.Array) -> pa.Array | None:
    """Digits such as 202401310930 that all spell a date; as seconds they would be far from now."""
    if not (labels.is_text(cells.type) or numbers.is_numeric(cells.type)):
        return None
    for part in (cells[:100], cells):
        texts = numbers.without_marks(labels.trimmed(labels.as_text(part)))
        if pc.match_substring_regex(texts, r"^20\d{6}(\d\d){0,3}$").false_count:
            return None
    found = pc.strptime(pc.utf8_rpad(texts, 14, "0"), "%Y%m%d%H%M%S", "s", error_is_null=True)
    return found if found.null_count == texts.null_count < len(texts) else None


def _first_odd(cells: pa.Array) -> str:
    """A cell of the rarest form; or the first, if it is the order of day and month that is open."""
    if pa.types.is_nested(cells.type) or not len(texts := labels.as_text(cells).drop_null()):
        return ""
    shapes, _ = labels.distinct_values(pc.replace_substring_regex(texts, r"\d+", "9"))
    return texts[np.bincount(shapes)[shapes].argmin()].as_py()


def _seconds(moments: pa.Array) -> Floats:
    if pa.types.is_timestamp(moments.type):
        return numbers.parse(moments.cast(pa.int64())).values / _TICKS[moments.type.unit]
    values = numbers.parse(moments).values
    largest = np.nanmax(values, initial=0)
    return values / next((n for n in _TICKS.values() if largest / n < _LATEST), 1e9)
