"""The kinds of array, by their element type. A kernel compiles anew for any other kind."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]  # counts, offsets, positions and bitset words
Codes = NDArray[np.uint32]  # item codes, row numbers and weights, where kernels store many
Places = NDArray[np.int32]  # places in a list, or -1 for none
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Integers = NDArray[np.integer[Any]]  # of any width: for NumPy's work, never for a kernel's
Array = NDArray[Any]  # where any element type will do

_LOW_HALF = 0xFFFFFFFF


def pair_keys(firsts: Integers, seconds: Integers) -> Ints:
    """One integer for each pair of numbers below 2**31. The keys sort as the pairs do."""
    keys = firsts.astype(np.int64)
    keys <<= 32
    keys |= seconds
    return keys


def split_keys(keys: Ints) -> tuple[Ints, Ints]:
    """The inverse of `pair_keys`."""
    return keys >> 32, keys & _LOW_HALF


def sums_by(groups: Integers, values: Array, n_groups: int = 0) -> Floats:
    """The sum of the values in each group. `np.bincount` would give integers for no values."""
    return np.bincount(groups, values, n_groups).astype(np.float64, copy=False)
