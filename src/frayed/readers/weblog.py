"""Turns access logs into sessions."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Mask, pair_keys
from frayed.core.errors import InputError, check_choice, counted
from frayed.core.labels import plain_array
from frayed.core.options import several, whole_number
from frayed.core.rows import Rows
from frayed.layouts.coded import Coded
from frayed.readers.log_addresses import hides_visitors, visitor_addresses
from frayed.readers.log_common import is_common, read_common
from frayed.readers.log_fields import REQUESTS, as_mask, joined, matches
from frayed.readers.log_robots import are_robots
from frayed.readers.log_w3c import is_w3c, read_w3c
from frayed.readers.sessions import sessions_of

KEEPABLE = ("assets", "failures", "robots", "queries", "sites", "visitors")
_SAMPLE_LINES = 50
_MOST_PARTS = 1000  # Arrow's expressions repeat no more often
_PAGE_METHODS = ("GET", "POST", "")  # blank if the log has no such field
_ASSET = (
    r"(?i)\.(css|m?js|map|png|jpe?g|gif|ico|svg|webp|avif|bmp|xbm|tiff?|woff2?|ttf|otf|eot"
    r"|webmanifest)($|(;|%3f)[^/]*$)"
)
# A Java server puts the session's id into the path, where it would make every page unique.
_QUERY = r"(?i);jsessionid=[^/;?#]*|[?#].*"
_WORDS = {
    "malformed": "malformed line",
    "robots": "robot request",
    "failures": "failed request",
    "assets": "page asset",
}
_PROXY_NOTE = (
    "nearly all requests come from one private address, so visitors may be merged: "
    "if it is a proxy, have the server log X-Forwarded-For"
)


def is_weblog(lines: list[str]) -> bool:
    filled = [line[:2000] for line in lines if line.strip()][:_SAMPLE_LINES]
    return is_w3c(filled) or is_common(filled)


def read_requests(text: str) -> pa.Table:
    """A row per line that is neither blank nor a directive. A malformed one has no `time`."""
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
    lines = lines.filter(pc.not_equal(pc.ascii_trim_whitespace(lines), ""))
    if len(lines) == 0:
        return REQUESTS.empty_table()
    if is_w3c(lines[:_SAMPLE_LINES].to_pylist()):
        requests, fault = read_w3c(lines), "no line fits the log's #Fields: line; check that line"
    else:
        requests = read_common(lines)
        fault = (
            "no line is in the Common, Combined or W3C log format; check `layout`, "
            "or for events in columns give `transaction`, `time` and `item`"
        )
    if 0 < len(requests) == requests["time"].null_count:
        raise InputError(fault)
    return requests


def sessions(requests: pa.Table, gap: float | None, keep: Any, depth: int | None = None) -> Coded:
    """A visitor is an address with a browser. Sessions come in the order in which they start.

    `depth` keeps so many parts of each path: 1 turns /docs/input into /docs.
    """
    for name in (keep := several(keep)):
        check_choice("keep", name, KEEPABLE)
    depth = None if depth is None else whole_number("depth", depth)
    n_lines = len(requests)
    is_complete = pc.and_(
        pc.not_equal(requests["client"], ""), pc.not_equal(requests["target"], "")
    )
    requests = requests.filter(pc.and_(pc.is_valid(requests["time"]), is_complete))
    if len(requests) == 0:
        raise InputError("the log has no requests; check that it is the right file")
    agents, agent_names = labels.encode(requests["agent"])
    hosts, host_names = visitor_addresses(requests, agents)
    _, visitors = np.unique(pair_keys(hosts, agents + 1), return_inverse=True)
    targets, urls = labels.distinct_values(requests["target"])
    urls = pc.replace_substring_regex(urls, r"^\w+://[^/?]*/?", "/")
    paths = pc.replace_substring_regex(urls, _QUERY, "")

    is_page_view = as_mask(pc.is_in(pc.ascii_upper(requests["method"]), pa.array(_PAGE_METHODS)))
    unwanted = {
        "robots": are_robots(visitors, agents, agent_names, targets, paths),
        "failures": as_mask(pc.greater_equal(requests["status"], "400")),
        "assets": matches(paths, _ASSET)[targets] | ~is_page_view,
    }
    is_kept, notes = _leave_out(unwanted, keep, n_lines - len(requests))
    kept = np.flatnonzero(is_kept)
    if hides_visitors(hosts[kept], host_names):
        notes.append(_PROXY_NOTE)

    pages = _cut_to(urls if "queries" in keep else paths, depth).take(targets[kept])
    site_places, sites = labels.distinct_values(requests["site"].take(kept))
    sites = pc.replace_substring_regex(pc.ascii_lower(sites), r":\d+$|^-$", "")
    if "sites" in keep:
        pages = joined(sites.take(site_places), pages, "")
    elif (n_sites := len(labels.encode(sites)[1])) > 1:
        notes.append(f"the paths of {n_sites:,} sites are merged: to tell them apart, keep sites")

    times = plain_array(requests["time"])
    cut = sessions_of(visitors[kept], times.cast(pa.int64()).to_numpy()[kept], gap)
    starts = kept[cut.first_events]
    page_codes, page_names = labels.encode(pages)
    ids = None
    if "visitors" in keep:
        who, when = host_names.take(hosts[starts]), times.take(starts)
        ids = pa.StructArray.from_arrays([who, when], ["visitor", "start"])
    rows = Rows.from_pairs(cut.of_event, page_codes, len(starts))
    return Coded(rows, page_names, ids, "; ".join(notes))


def _leave_out(
    unwanted: dict[str, Mask], keep: list[str], n_malformed: int
) -> tuple[Mask, list[str]]:
    """Which requests stay, and a note that counts the others, each under its first reason."""
    left_out = {"malformed": n_malformed}
    is_kept = np.ones_like(unwanted["robots"])
    for name, is_unwanted in unwanted.items():
        if name not in keep:
            left_out[name] = int(np.count_nonzero(is_kept & is_unwanted))
            is_kept &= ~is_unwanted
    counts = ", ".join(counted(n, _WORDS[name]) for name, n in left_out.items() if n)
    if not is_kept.any():
        raise InputError(f"the log has no page views: left out {counts}; see `keep`")
    return is_kept, [f"left out {counts}"] if counts else []


def _cut_to(urls: pa.Array, depth: int | None) -> pa.Array:
    if depth is None:
        return urls
    first_parts = rf"^((?:/[^/?]*){{{min(depth, _MOST_PARTS)}}})[^?]*"
    return pc.replace_substring_regex(urls, first_parts, r"\1")
