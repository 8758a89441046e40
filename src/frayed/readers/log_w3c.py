"""Parses the W3C Extended Log File Format, which IIS and CloudFront write."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.errors import InputError
from frayed.readers.log_addresses import first_address
from frayed.readers.log_fields import REQUESTS, as_mask, extract, joined, matches, requests_of
from frayed.readers.stamps import parse_stamps

_DIRECTIVE = "#Fields:"
# The names under which servers write each field, the best first.
_NAMES = {
    "date": ("date",),
    "time": ("time",),
    "client": ("c-ip", "c-dns"),
    "path": ("cs-uri-stem", "cs-uri"),
    "query": ("cs-uri-query",),
    "method": ("cs-method",),
    "status": ("sc-status",),
    "agent": ("cs(user-agent)",),
    "site": ("x-host-header", "cs-host", "cs(host)"),
    "forwarded": ("x-forwarded-for", "cs(x-forwarded-for)"),
}
_NEEDED = ("date", "time", "client", "path")


def is_w3c(lines: list[str]) -> bool:
    return any(line.startswith(_DIRECTIVE) and "cs-uri" in line.lower() for line in lines)


def read_w3c(lines: pa.Array) -> pa.Table:
    """Each line is read by the last list of fields before it, as a restart can change them."""
    is_list = as_mask(pc.starts_with(lines, _DIRECTIVE))
    list_places, field_lists = labels.distinct_values(lines.filter(is_list))
    list_of_line = np.append(-1, list_places)[np.cumsum(is_list)]
    is_request = ~as_mask(pc.starts_with(lines, "#"))
    n_unexplained = np.count_nonzero(is_request & (list_of_line < 0))
    parts = [requests_of(pa.nulls(n_unexplained, REQUESTS.field("time").type))]
    for place, field_list in enumerate(field_lists.to_pylist()):
        if len(own := lines.filter(is_request & (list_of_line == place))):
            parts.append(_read_lines(own, field_list.lower().split()[1:]))
    return pa.concat_tables(parts)


def _read_lines(lines: pa.Array, names: list[str]) -> pa.Table:
    has_tabs = bool(2 * matches(lines, "\t").sum() > len(lines))
    cells = extract(lines, _line_pattern(names, has_tabs=has_tabs))
    fields = {
        name: pc.replace_substring_regex(cells[name], r'^(?:"?-"?|"(.*)")$', r"\1")
        for name in cells.column_names
    }
    places, stamps = labels.distinct_values(joined(fields.pop("date"), fields.pop("time"), " "))
    target = fields.pop("path")
    if (query := fields.pop("query", None)) is not None:
        target = pc.if_else(pc.equal(query, ""), target, joined(target, query, "?"))
    for name in {"agent", "forwarded"} & fields.keys():
        fields[name] = pc.replace_substring_regex(fields[name], r"\+|%(?:25)?20", " ")
    if "forwarded" in fields:
        fields["forwarded"] = first_address(fields["forwarded"])
    return requests_of(parse_stamps(stamps).take(places), target=target, **fields)


def _line_pattern(names: list[str], has_tabs: bool) -> str:
    cell, separator = (r"[^\t]*?", r"\t") if has_tabs else (r'"(?:[^"]|"")*"|\S+', " +")
    cells = [f"(?:{cell})"] * len(names)
    for field, spellings in _NAMES.items():
        if found := [name for name in spellings if name in names]:
            cells[names.index(found[0])] = f"(?P<{field}>{cell})"
        elif field in _NEEDED:
            raise InputError(
                f"the log's {_DIRECTIVE} line has no {spellings[0]}, which sessions need; "
                "have the server log that field"
            )
    return rf"^{separator.join(cells)}\s*$"
