"""Parses the Common and Combined Log Formats, with the fields that servers add to them."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.readers.log_addresses import ADDRESS, first_address
from frayed.readers.log_fields import extract, requests_of
from frayed.readers.stamps import parse_stamps

_TEXT = r'(?:[^"\\]|\\.)*'
_START = (
    r"^\s*(?P<lead>\S+ +\S.*?)"
    r"\[(?P<time>\d\d?/\w{3}/\d{4}[: ][\d:]{8}(?:\.\d+)?(?: [+-]\d{4})?"
    r'|\d{4}-\d\d-\d\d[T ]\d\d:[\d:. +Z-]+)\] (?P<after>[^" ]*)[^"]*"'
)
_LINE = (
    _START
    + r'(?P<method>[A-Za-z]+) +(?P<target>(?:[^ "\\]|\\.)+)'
    + _TEXT
    + r'" +(?P<status>\d{3})'
    + rf'(?: +\S+(?:[^"]* "{_TEXT}" +"(?P<agent>{_TEXT})")?(?P<tail>.*)|\s*$)'
)
# What syslog or a container's runtime puts before a line: "... nginx[7]: " or "web-1 | ".
_PREFIX = r"^.*(?:[^:\s]:|\|) +(\S+ +\S)"
# The fields before the time name the client by its address, or else by the name before a dash.
_LEADS = (
    rf"^(?P<site>[^\s:]+):\d+ +(?P<client>{ADDRESS})(?P<rest>[ ,].*)",
    rf'^(?:.*?(?P<site>\S*) +)??"?(?P<client>{ADDRESS})(?P<rest>[ ,"].*)',
    r"^(?:(?P<site>\S+) +)??(?P<client>\S+) +- (?P<rest>)",
    r"^(?:(?P<site>[^\s:]+):\d+ +)?(?P<client>\S+)(?P<rest>)",
)


def is_common(lines: list[str]) -> bool:
    return 2 * sum(re.match(_START, line) is not None for line in lines) >= len(lines)


def read_common(lines: pa.Array) -> pa.Table:
    fields = extract(lines, _LINE)
    time_places, stamps = labels.distinct_values(fields["time"])
    lead_places, leads = labels.distinct_values(fields["lead"])
    site, client, second_address = (part.take(lead_places) for part in _split_leads(leads))
    return requests_of(
        parse_stamps(stamps).take(time_places),
        site=site,
        client=client,
        forwarded=pc.coalesce(second_address, *map(_addresses, fields.select(["after", "tail"]))),
        **{name: fields[name] for name in ("method", "target", "status", "agent")},
    )


def _addresses(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    places, distinct = labels.distinct_values(texts)
    return first_address(distinct).take(places)


def _split_leads(leads: pa.Array) -> tuple[pa.ChunkedArray, ...]:
    """The virtual host, the client, and any other address that is not one of its proxies."""
    bare = pc.replace_substring_regex(leads, _PREFIX, r"\1")
    readings = [extract(bare, pattern) for pattern in _LEADS]
    site, client, rest = (
        pc.coalesce(*(reading[name] for reading in readings)) for name in ("site", "client", "rest")
    )
    return site, client, first_address(pc.replace_substring_regex(rest, r"^(?:, *[^\s,]+)+", ""))
