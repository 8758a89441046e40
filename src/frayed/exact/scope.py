"""The options that narrow any threshold miner, resolved against the data."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core import labels
from frayed.core.errors import InputError
from frayed.core.limits import MAX_PATTERNS, Limit
from frayed.core.options import whole_number
from frayed.core.rows import Array
from frayed.tables.result import plain_parameters
from frayed.tables.transactions import Data, Transactions, as_transactions

KINDS = ("all", "closed", "maximal")
NO_MAX_LENGTH = 2**31


@dataclass(frozen=True)
class Scope:
    min_length: int
    max_length: int
    required: Array
    excluded: Array
    limit: Limit
    parameters: dict[str, Any]

    @staticmethod
    def of(
        known: pa.Array,
        min_length: int = 1,
        max_length: int | None = None,
        contains: Any = None,
        exclude: Any = None,
        max_patterns: int = MAX_PATTERNS,
    ) -> "Scope":
        shortest = whole_number("min_length", min_length)
        longest = NO_MAX_LENGTH
        if max_length is not None:
            longest = min(longest, whole_number("max_length", max_length, least=shortest))
        required = codes_of("contains", contains, known)
        excluded = codes_of("exclude", exclude, known)
        if len(both := np.intersect1d(required, excluded)):
            raise InputError(f"{known[both[0]].as_py()!r} is in both `contains` and `exclude`")
        parameters = plain_parameters(
            min_length=shortest if shortest > 1 else None,
            max_length=max_length,
            contains=known.take(required).to_pylist() or None,
            exclude=known.take(excluded).to_pylist() or None,
        )
        limit = Limit.of(min(whole_number("max_patterns", max_patterns), 2**31))
        return Scope(min(shortest, NO_MAX_LENGTH), longest, required, excluded, limit, parameters)

    def usable(self, item_counts: Array) -> Array:
        """The counts with those of the excluded items at zero."""
        counts = item_counts.copy()
        counts[self.excluded] = 0
        return counts


def named_labels(wanted: Any) -> list[Any]:
    is_one = isinstance(wanted, str | bytes) or not isinstance(wanted, Iterable)
    return [] if wanted is None else [wanted] if is_one else list(wanted)


def codes_of(option: str, wanted: Any, known: pa.Array) -> Array:
    """The codes of one label or several. An unknown one is taken for a typing error."""
    if not (listed := named_labels(wanted)):
        return np.zeros(0, np.int64)
    codes = labels.recode(labels.from_python(listed), known)
    if np.any(codes < 0):
        import difflib

        unknown = listed[int(np.argmin(codes))]
        names = {name.lower(): name for name in labels.as_text(known[:50_000]).to_pylist()}
        close = difflib.get_close_matches(str(unknown).lower(), names, n=1)
        cure = f"did you mean {names[close[0]]!r}?" if close else "check its spelling"
        raise InputError(f"`{option}` names {unknown!r}, which is not in the data; {cure}")
    return np.unique(codes).astype(np.int64)


def minable(data: Data) -> Transactions:
    tx = as_transactions(data)
    if len(tx) == 0:
        raise InputError("the data have no rows; give at least one basket")
    return tx
