"""How the fit would change if a pattern were added, exchanged or edited.

`best` and `second` are each row's two highest MinPC scores so far, and `owners` the patterns
behind the highest.
"""

from frayed.core.arrays import Array
from frayed.core.compiler import kernel, signed
from frayed.core.rows import Rows
from frayed.letfp.similarity_kernels import MINPC, similarity, tally_shared


@kernel
def count_shared(columns: Rows, pattern: Array, shared: Array, touched: Array) -> None:
    tally_shared(columns, pattern, shared, touched)


@kernel
def exchange_gains(
    columns: Rows,
    lengths: Array,
    weights: Array,
    candidates: Rows,
    best: Array,
    second: Array,
    owners: Array,
    shared: Array,
    touched: Array,
    gains: Array,
    regained: Array,
) -> None:
    """What each candidate adds, and in `regained[c, p]` what more it adds if pattern `p` goes."""
    for index in range(len(gains)):
        pattern = candidates.items[candidates.offsets[index] : candidates.offsets[index + 1]]
        gain = 0.0
        for at in range(tally_shared(columns, pattern, shared, touched)):
            row = touched[at]
            score = similarity(MINPC, 0, signed(shared[row]), len(pattern), lengths[row])
            shared[row] = 0
            if score > second[row]:
                gain += weights[row] * max(0.0, score - best[row])
                regained[index, owners[row]] += weights[row] * (min(score, best[row]) - second[row])
        gains[index] = gain


@kernel
def edit_gains(
    data: Rows, weights: Array, shared: Array, size: int, step: int, others: Array, gains: Array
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
