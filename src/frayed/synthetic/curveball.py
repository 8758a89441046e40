"""Curveball trades (Strona et al., 2014), which mix rows but keep every margin."""

from frayed.core.arrays import Codes, Floats, Integers, Ints
from frayed.core.compiler import kernel


@kernel
def trade_items(
    offsets: Ints, items: Codes, order: Ints, draws: Floats, marks: Integers, places: Ints
) -> None:
    """Each two neighbours in `order` deal out anew the items that only one of them holds."""
    for pair in range(len(order) // 2):
        both = order[2 * pair : 2 * pair + 2]
        for row in both:
            for at in range(offsets[row], offsets[row + 1]):
                marks[items[at]] += 1
        n_places = 0
        for row in both:
            for at in range(offsets[row], offsets[row + 1]):
                places[n_places] = at
                n_places += marks[items[at]] == 1
                marks[items[at]] = 0
        for last in range(1, n_places):
            here = places[last]
            there = places[int(draws[here] * (last + 1))]
            items[here], items[there] = items[there], items[here]
