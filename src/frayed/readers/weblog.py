"""Turns Common and Combined access logs into sessions."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Mask, pair_keys
from frayed.core.errors import InputError, check_choice, counted
from frayed.core.labels import plain_array
from frayed.core.options import several
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.layouts.coded import Coded
from frayed.readers.delimited import lines_of
from frayed.readers.grid import LINES_PER_TASK
from frayed.readers.sessions import sessions_of
from frayed.readers.stamps import parse_stamps

_ROBOT_LIST = "crawleruseragents/crawler-user-agents.json"
KEEPABLE = ("assets", "failures", "robots", "queries", "visitors")
_TEXT = r'(?:[^"\\]|\\.)*'
_START = (
    r'^\s*(?:\S+:\d+ )?(?P<host>\S+) +\S+ +.*?\[(?P<time>\d\d?/\w{3}/\d{4}:[\d:]{8} [+-]\d{4})\] +"'
)
_LINE = (
    _START
    + r'(?P<method>[A-Za-z]+) +(?P<target>(?:[^ "\\]|\\.)+)'
    + _TEXT
    + rf'" +(?P<status>\d{{3}})(?: +\S+(?: +"{_TEXT}" +"(?P<agent>{_TEXT})")?|\s*$)'
)
_ASSET = (
    r"(?i)\.(css|m?js|map|png|jpe?g|gif|ico|svg|webp|avif|bmp|xbm|tiff?|woff2?|ttf|otf|eot"
    r"|webmanifest)$"
)


def is_weblog(lines: list[str]) -> bool:
    filled = [line[:2000] for line in lines if line.strip()][:50]
    return 2 * sum(re.match(_START, line) is not None for line in filled) >= len(filled)


def read_requests(text: str) -> pa.Table:
    """A row per line that is not blank. A malformed one has no `time`."""
    lines = lines_of(text)
    lines = lines.filter(pc.not_equal(pc.ascii_trim_whitespace(lines), ""))

    def parse(first: int, last: int) -> pa.Table:
        fields = pa.Table.from_struct_array(pc.extract_regex(lines[first:last], _LINE))
        places, stamps = labels.distinct_values(fields["time"])
        return fields.set_column(1, "time", parse_stamps(stamps).take(places))

    with Job("reading") as job:
        requests = pa.concat_tables(job.ranges(parse, len(lines), LINES_PER_TASK // 4))
    if requests["time"].null_count == len(requests):
        raise InputError("no line is in the Common or Combined Log Format; check `layout`")
    return requests


def sessions(requests: pa.Table, gap: float | None, keep: Any) -> Coded:
    """A visitor is an address with a browser. Sessions come in the order in which they start."""
    for name in (keep := several(keep)):
        check_choice("keep", name, KEEPABLE)
    left_out = {"malformed": requests["time"].null_count}
    requests = requests.filter(pc.is_valid(requests["time"]))
    hosts, host_names = labels.encode(requests["host"])
    agents, agent_names = labels.encode(requests["agent"])
    _, visitors = np.unique(pair_keys(hosts, agents + 1), return_inverse=True)
    targets, addresses = labels.distinct_values(requests["target"])
    addresses = pc.replace_substring_regex(addresses, r"^\w+://[^/]*/?", "/")
    paths = pc.replace_substring_regex(addresses, r"(?i)([?#;]|%3f).*", "")

    asks_for_rules = _mask(pc.equal(paths, "/robots.txt"))[targets]
    is_page_view = _mask(pc.is_in(pc.ascii_upper(requests["method"]), pa.array(["GET", "POST"])))
    unwanted = {
        "robots": np.append(_are_robots(agent_names), False)[agents]
        | np.isin(visitors, visitors[asks_for_rules]),
        "failures": _mask(pc.greater_equal(requests["status"], "400")),
        "assets": _mask(pc.match_substring_regex(paths, _ASSET))[targets] | ~is_page_view,
    }
    is_kept = np.ones(len(requests), bool)
    for name, is_unwanted in unwanted.items():
        if name not in keep:
            left_out[name] = np.count_nonzero(is_kept & is_unwanted)
            is_kept &= ~is_unwanted
    note = ", ".join(counted(n, _WORDS[name]) for name, n in left_out.items() if n)
    note = f"left out {note}" if note else ""
    if not is_kept.any():
        raise InputError(f"the log has no page views: {note}; see `keep`")

    times = plain_array(requests["time"]).cast(pa.int64()).to_numpy()
    kept = np.flatnonzero(is_kept)
    cut = sessions_of(visitors[kept], times[kept], gap)
    starts = kept[cut.first_events]
    pages, page_names = labels.encode(
        (addresses if "queries" in keep else paths).take(targets[kept])
    )
    rows = Rows.from_pairs(cut.of_event, pages, len(starts))
    ids = None
    if "visitors" in keep:
        who, when = (
            host_names.take(hosts[starts]),
            plain_array(requests["time"].take(starts)),
        )
        ids = pa.StructArray.from_arrays([who, when], ["visitor", "start"])
    return Coded(rows, page_names, ids, note)


_WORDS = {
    "malformed": "malformed line",
    "robots": "robot request",
    "failures": "failed request",
    "assets": "page asset",
}


def _mask(values: pa.Array | pa.ChunkedArray) -> Mask:
    return values.to_numpy(zero_copy_only=False)


def _are_robots(agents: pa.Array) -> Mask:
    if len(agents) == 0:
        return np.zeros(0, bool)
    # The package's own import decodes its list by the locale, and so can fail.
    listing = distribution("crawler-user-agents").locate_file(_ROBOT_LIST)
    known = [robot["pattern"] for robot in json.loads(Path(str(listing)).read_bytes())]
    # In groups, as one expression of them all is too large to be matched quickly.
    groups = ("|".join(known[start : start + 100]) for start in range(0, len(known), 100))
    return np.any([_mask(pc.match_substring_regex(agents, group)) for group in groups], axis=0)
