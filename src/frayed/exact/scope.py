"""The options that narrow any threshold miner, resolved against the data."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Integers, Ints
from frayed.core.errors import InputError
from frayed.core.labels import codes_of
from frayed.core.limits import MAX_PATTERNS, Limit
from frayed.core.options import whole_number
from frayed.tables.result import plain_parameters

KINDS = ("all", "closed", "maximal")
NO_MAX_LENGTH = 2**31


@dataclass(frozen=True)
class Scope:
    min_length: int
    max_length: int
    required: Integers
    excluded: Integers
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
    ) -> Scope:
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

    def usable(self, item_counts: Ints) -> Ints:
        """The counts with those of the excluded items at zero."""
        counts = item_counts.copy()
        counts[self.excluded] = 0
        return counts
