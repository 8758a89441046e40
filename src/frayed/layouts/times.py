"""Reads dates and times from text, where a whole column can mean only one thing."""

import re
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc
lazy import polars as pl

_DAYS = {
    r"\d{4}-\d\d?-\d\d?": ["%Y-%m-%d"],
    r"\d{4}/\d\d?/\d\d?": ["%Y/%m/%d"],
    r"\d\d?\.\d\d?\.\d{4}": ["%d.%m.%Y"],
    r"\d\d?/\d\d?/\d{4}": ["%d/%m/%Y", "%m/%d/%Y"],
    r"\d\d?-\d\d?-\d{4}": ["%d-%m-%Y", "%m-%d-%Y"],
    r"\d\d?/[A-Za-z]{3}/\d{4}": ["%d/%b/%Y"],
    r"\d\d?-[A-Za-z]{3}-\d{4}": ["%d-%b-%Y"],
    r"\d\d? [A-Za-z]{3} \d{4}": ["%d %b %Y"],
}
_CLOCK = r"(?:([ T:])\d\d?:\d\d(:\d\d(?:\.\d+)?)?( [AaPp][Mm])?( ?(?:[+-][\d:]{2,5}|Z)| UTC)?)?"


def parse_times(texts: pa.Array) -> pa.Array | None:
    """None unless one reading fits every text: 01/02/2024 alone may be in either month."""
    if texts.null_count == len(texts):
        return None
    first = texts.drop_null()[0].as_py()
    if re.fullmatch(r"\d\d:\d\d:\d\d", first):
        return _only_reading(texts, ["%H:%M:%S"], "Time")
    if re.match(r"\d{4}-\d\d-\d\d", first):
        for kind in (pa.date32(), pa.timestamp("us"), pa.timestamp("us", "UTC")):
            with suppress(pa.ArrowInvalid):
                return texts.cast(kind)
    for shape, days in _DAYS.items():
        if found := re.fullmatch(shape + _CLOCK, first):
            between, seconds, half, zone = found.groups("")
            clock = between + ("%I:%M" if half else "%H:%M") + ":%S%.f" * bool(seconds)
            clock += " %p" * bool(half) + " " * zone.startswith(" ")
            clock += "%#z" * bool(zone)
            forms = [day + clock * bool(between) for day in days]
            texts = pc.replace_substring(texts, "UTC", "+00:00")
            return _only_reading(texts, forms, "Datetime" if between else "Date")
    return None


def _only_reading(texts: pa.Array, forms: list[str], kind: str) -> pa.Array | None:
    column = pl.Series(texts).str
    readings = [column.strptime(getattr(pl, kind), form, strict=False) for form in forms]
    fitting = [own for own in readings if own.null_count() == texts.null_count]
    return fitting[0].to_arrow() if fitting and fitting[0].equals(fitting[-1]) else None
