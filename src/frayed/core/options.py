"""Checks numeric options and turns shares into exact counts, so that kernels see integers."""

import math
import os
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

from frayed.core.errors import InputError

# A product of this and a row count stays inside 64 bits.
_LARGEST_DENOMINATOR = 10**9


def whole_number(name: str, value: object, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"`{name}` must be a whole number of at least {least}; got {value!r}")
    return int(value)


def positive(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise InputError(f"`{name}` must be a number above 0; got {value!r}")
    return float(value)


def share(name: str, value: object, *, zero: bool = True) -> Fraction:
    """The fraction that a number from 0 to 1 stands for: 0.07 is 7/100, and 1 / 3 a third."""
    return _checked(name, value, zero).limit_denominator(_LARGEST_DENOMINATOR)


def minimum_count(
    n_rows: int,
    support: float | None,
    count: int | None,
    names: tuple[str, str] = ("min_support", "min_count"),
) -> int:
    """The count that a threshold asks for, given as exactly one of a share and a count."""
    support_name, count_name = names
    if (support is None) == (count is None):
        raise InputError(
            f"give either `{support_name}` (a share of the rows, such as 0.01) "
            f"or `{count_name}` (a number of rows)"
        )
    if support is None:
        # No count can pass the number of rows, and kernels hold 64 bits.
        return min(whole_number(count_name, count), 2**32 + n_rows)
    if isinstance(support, Real) and 1 < support < math.inf:
        raise InputError(
            f"`{support_name}` is a share of the rows, at most 1; "
            f"for {support:g} rows use `{count_name}`"
        )
    rows = _checked(support_name, support, zero=False) * n_rows
    # The float c / n lies a rounding error away from the fraction, and must still mean c.
    return max(1, math.ceil(rows * (1 - Fraction(1, 10**14))))


def _checked(name: str, value: object, zero: bool) -> Fraction:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and 0 <= value <= 1 and (zero or value != 0)):  # type: ignore[operator]
        lowest = "from 0 to 1" if zero else "above 0 and at most 1"
        raise InputError(f"`{name}` must be a number {lowest}; got {value!r}")
    # Through its digits, so that a 32-bit 0.07 is 7/100 too.
    return Fraction(str(value))


def several(wanted: Any) -> list[Any]:
    if wanted is None:
        return []
    return list(wanted) if isinstance(wanted, list | tuple | set | frozenset) else [wanted]


FilePath = str | os.PathLike[str]
