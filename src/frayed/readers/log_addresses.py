"""Finds the visitor's address among those of servers and proxies."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Places
from frayed.readers.log_fields import extract, matches

_V4 = r"\d{1,3}(?:\.\d{1,3}){3}"
_V6 = r"(?i:(?:[\da-f]{1,4}:){7}[\da-f]{1,4}|[\da-f:]*::[\da-f:.]*)(?:%\w+)?"
ADDRESS = rf"(?:{_V4}(?::\d+)?|\[{_V6}\](?::\d+)?|{_V6})"
_PRIVATE_V4 = r"(?:10|127|192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d+){2,3}"
_PRIVATE = rf"^(?:{_PRIVATE_V4}$|::1$|localhost$|f[cd][\da-f]{{2}}:|fe80:)"
_NEARLY_ALL = 0.9


def first_address(texts: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    """Of a chain of proxies the first address is the visitor's. Null if a text has none."""
    # A private address with a port is the server to which the request was passed on.
    texts = pc.replace_substring_regex(texts, rf"\b{_PRIVATE_V4}:\d+", "")
    return extract(texts, rf'(?:^|[\s"=,(\[])(?P<first>{ADDRESS})(?:[\s",)\]]|$)')["first"]


def visitor_addresses(requests: pa.Table, agents: Places) -> tuple[Places, pa.Array]:
    """The code of each request's address, and the addresses."""
    both = pa.chunked_array(requests["client"].chunks + requests["forwarded"].chunks)
    places, written = labels.distinct_values(both)
    codes, names = labels.encode(_without_port(written))
    clients, forwarded = np.split(codes[places], 2)
    is_private = np.append(matches(names, _PRIVATE), False)
    # A private address that a public one passes on means nothing outside its own network.
    is_usable = (forwarded != labels.MISSING) & (is_private[clients] | ~is_private[forwarded])
    if _fit(forwarded[is_usable], agents[is_usable]) < _fit(clients[is_usable], agents[is_usable]):
        return clients, names
    return np.where(is_usable, forwarded, clients), names


def _fit(addresses: Places, agents: Places) -> tuple[bool, int]:
    """Higher for visitors than for servers: they keep to one browser, and are more in number."""
    order = np.argsort(addresses, kind="stable")
    is_repeat = np.diff(addresses[order]) == 0
    n_repeats, n_changes = int(is_repeat.sum()), np.count_nonzero(np.diff(agents[order])[is_repeat])
    return 2 * int(n_changes) <= n_repeats, len(addresses) - n_repeats


def hides_visitors(addresses: Places, names: pa.Array) -> bool:
    """Whether nearly all requests have one private address, as those through a proxy do."""
    counts = np.bincount(addresses)
    commonest = int(counts.argmax())
    is_private = matches(names[commonest : commonest + 1], _PRIVATE)[0]
    return bool(is_private and counts[commonest] >= _NEARLY_ALL * len(addresses))


def _without_port(addresses: pa.Array) -> pa.Array:
    """A visitor's port changes with each connection. Bare IPv6 has none, whatever it ends in."""
    bare = pc.replace_substring_regex(addresses, r"^(?:\[(.*)\](?::\d+)?|([^:]+):\d+)$", r"\1\2")
    return pc.replace_substring_regex(pc.ascii_lower(bare), rf"^::ffff:({_V4})$", r"\1")
