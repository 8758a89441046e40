"""The model behind `summarize`, by listing every set of active patterns.

A pattern is (odds, {item: chance}). `columns` are lists of items: one for a free item, and several
for a table's column.
"""

import itertools
import math

ELASTICITY = 0.7


def _column_chance(row, column, active, background, size):
    """That the column shows what the row has. Patterns that supply different values give no row."""
    held = next((item for item in column if item in row), None)
    silent = math.prod(1 - sum(chances.get(item, 0) for item in column) for chances in active)
    agreed = math.prod(
        1 - sum(chances.get(item, 0) for item in column if item != held) for chances in active
    )
    if len(column) > 1:
        return agreed - silent + silent * background[held]
    odds = size * background[column[0]]
    return silent / (1 + odds) if held is None else 1 - silent / (1 + odds)


def _states(row, patterns, columns, background, size):
    for state in itertools.product([False, True], repeat=len(patterns)):
        prior = math.prod(
            (size**ELASTICITY * odds if on else 1) / (1 + size**ELASTICITY * odds)
            for on, (odds, _) in zip(state, patterns, strict=True)
        )
        active = [chances for on, (_, chances) in zip(state, patterns, strict=True) if on]
        yield (
            state,
            prior * math.prod(_column_chance(row, c, active, background, size) for c in columns),
        )


def infer(row, patterns, columns, background, sizes):
    """The row's log likelihood, and each pattern's probability. `sizes` is {size: share}."""
    total, on = 0.0, [0.0] * len(patterns)
    for size, share in sizes.items():
        if all(len(column) == 1 for column in columns):  # empty rows are not seen
            share /= 1 - sum(
                chance for _, chance in _states(set(), patterns, columns, background, size)
            )
        for state, chance in _states(row, patterns, columns, background, size):
            total += share * chance
            on = [before + share * chance * is_on for before, is_on in zip(on, state, strict=True)]
    return math.log(total), [part / total for part in on]
