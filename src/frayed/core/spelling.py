"""Looks up many text labels, several times faster than Arrow's `take`, which sizes each copy."""

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Array, Codes, Ints
from frayed.core.compiler import kernel, unsigned
from frayed.core.intrinsics import BLOCK_BYTES, copy_block


class Speller:
    def __init__(self, labels: pa.LargeStringArray) -> None:
        _, starts, text = labels.buffers()
        self._starts = np.frombuffer(starts, np.int64)[labels.offset :][: len(labels) + 1].copy()
        self._text = np.append(np.frombuffer(text, np.uint8), np.zeros(BLOCK_BYTES, np.uint8))

    def take(self, codes: Codes) -> pa.LargeStringArray:
        offsets = pa.allocate_buffer(8 * (len(codes) + 1))
        ends = np.frombuffer(offsets, np.int64)
        _add_up_sizes(self._starts, codes, ends)
        text = pa.allocate_buffer(ends[-1] + BLOCK_BYTES)
        _copy_texts(self._starts, self._text, codes, ends, np.frombuffer(text, np.uint8))
        return pa.LargeStringArray.from_buffers(len(codes), offsets, text[: ends[-1]])


@kernel
def _add_up_sizes(starts: Ints, codes: Codes, offsets: Ints) -> None:
    offsets[0] = end = 0
    ends, label_ends = offsets[1:], starts[1:]
    for at in range(len(codes)):
        end += label_ends[codes[at]] - starts[codes[at]]
        ends[at] = end


@kernel
def _copy_texts(starts: Ints, source: Array, codes: Codes, offsets: Ints, target: Array) -> None:
    """Copies whole blocks. The next text overwrites what is too much."""
    for at in range(len(codes)):
        start, to, end = starts[codes[at]], offsets[at], offsets[unsigned(at + 1)]
        while to < end:
            copy_block(target, to, source, start)
            to, start = to + BLOCK_BYTES, start + BLOCK_BYTES
