"""Finds the character that parts the cells."""

import re
from collections import Counter

import numpy as np

from frayed.core.errors import InputError
from frayed.readers.sample import filled

SEPARATORS = "\t;|,"  # in the order in which they are believed


def find_separator(lines: list[str], ending: str) -> str:
    bare = filled([line.rstrip() for line in re.sub(r'"[^"\n]*"', "q", "".join(lines)).split("\n")])
    counts = {mark: [line.count(mark) for line in bare] for mark in SEPARATORS}
    reach = {mark: np.count_nonzero(counts[mark]) for mark in SEPARATORS}
    rivals = [mark for mark in SEPARATORS if 2 * reach[mark] > max(reach.values())]
    if "\t" in rivals or (reach["\t"] and ending == ".tsv"):
        return "\t"
    steady = [m for m in rivals if max(Counter(counts[m]).values()) >= 0.9 * len(bare)]
    if len(rivals) > 1 and not steady:
        raise InputError(f"both {rivals[0]!r} and {rivals[1]!r} part its lines; set `separator`")
    if not rivals and 2 * sum(" " in line.strip() for line in bare) > len(bare):
        raise InputError(
            "spaces may part its items or lie inside them "
            f"(it starts: {next(filter(str.strip, lines)).strip():.60}); "
            "set `separator` to space, or to comma for one item a line"
        )
    return [*steady, *rivals, ","][0]
