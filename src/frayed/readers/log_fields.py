"""The table of requests that every log format becomes, and the parsing that formats share."""

import pyarrow as pa
import pyarrow.compute as pc

from frayed.core.arrays import Mask
from frayed.core.parallel import Job

# `client` is the address that the server saw, and `forwarded` one that a proxy passed on.
_TEXTS = ("client", "forwarded", "site", "method", "target", "status", "agent")
REQUESTS = pa.schema(
    [("time", pa.timestamp("s", "UTC"))] + [(n, pa.large_string()) for n in _TEXTS]
)

_LINES_PER_TASK = 1 << 13


def requests_of(time: pa.Array, **texts: pa.Array | pa.ChunkedArray) -> pa.Table:
    """A field that the format lacks is blank. A malformed line has no `time`."""
    blank = pa.repeat(pa.scalar("", pa.large_string()), len(time))
    return pa.table([time, *(texts.get(name, blank) for name in _TEXTS)], schema=REQUESTS)


def extract(texts: pa.Array | pa.ChunkedArray, pattern: str) -> pa.Table:
    """A column for each named group, with nulls where the pattern does not match."""

    def extract_part(first: int, last: int) -> pa.Table:
        return pa.Table.from_struct_array(pc.extract_regex(texts[first:last], pattern))

    with Job("reading") as job:
        return pa.concat_tables(job.ranges(extract_part, len(texts), _LINES_PER_TASK))


def matches(texts: pa.Array, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(texts, pattern))


def as_mask(values: pa.Array | pa.ChunkedArray) -> Mask:
    return values.fill_null(False).to_numpy(zero_copy_only=False)


def joined(left: pa.ChunkedArray, right: pa.ChunkedArray, between: str) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(left, right, pa.scalar(between, left.type))
