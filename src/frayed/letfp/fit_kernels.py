"""How the fit would change if a pattern were added, exchanged or edited."""

from typing import NamedTuple

from frayed.core.arrays import Codes, Floats, Ints
from frayed.core.compiler import kernel, signed
from frayed.core.rows import Rows
from frayed.letfp.similarity_kernels import MINPC, similarity
from frayed.overlaps.inverted_index import InvertedIndex, tally_shared


class TopTwo(NamedTuple):
    """Each row's two highest MinPC scores so far, and the pattern behind the highest."""

    best: Floats
    second: Floats
    assignment: Ints


@kernel
def exchange_gains(
    index: InvertedIndex,
    weights: Floats,
    candidates: Rows,
    top: TopTwo,
    gains: Floats,
    regained: Floats,
) -> None:
    """What each candidate adds, and in `regained[c, p]` what more it adds if pattern `p` goes."""
    _, lengths, shared, touched = index
    best, second, assignment = top
    for place in range(len(gains)):
        pattern = candidates.items[candidates.offsets[place] : candidates.offsets[place + 1]]
        gain = 0.0
        for at in range(tally_shared(index, pattern)):
            row = touched[at]
            score = similarity(MINPC, 0, signed(shared[row]), len(pattern), lengths[row])
            shared[row] = 0
            if score > second[row]:
                gain += weights[row] * max(0.0, score - best[row])
                rise = min(score, best[row]) - second[row]
                regained[place, assignment[row]] += weights[row] * rise
        gains[place] = gain


@kernel
def edit_gains(
    data: Rows, weights: Floats, shared: Codes, size: int, step: int, others: Floats, gains: Floats
) -> float:
    """The total score, beside `others`, after a pattern gains (`step` 1) or loses (-1) an item.

    It is the result plus `gains[item]`.
    """
    total = 0.0
    for row in range(len(weights)):
        items = data.items[data.offsets[row] : data.offsets[row + 1]]
        scale = 1 / max(size + step, len(items))
        without = max(others[row], shared[row] * scale)
        change = weights[row] * (max(others[row], (shared[row] + step) * scale) - without)
        total += weights[row] * without
        for at in range(len(items) if change else 0):
            gains[items[at]] += change
    return total
