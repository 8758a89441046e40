"""The rule by which a summary of format version 1 gives a row to patterns."""

from fractions import Fraction


def patterns_of(row, patterns, overlap):
    """`patterns` are (items, min_present, priority). Returns the places of the row's own."""
    chosen, explained = [], set()
    while overlap or not chosen:
        options = []
        for place, (items, least, priority) in enumerate(patterns):
            new, lacking = len(items & row - explained), len(items - row)
            is_enough = len(items & row) >= least and new >= min(2, least)
            if is_enough and Fraction(new, new + lacking) >= Fraction(least, len(items)):
                options.append((-new, lacking, priority, place))
        if not options:
            break
        chosen.append(min(options)[-1])
        explained |= patterns[chosen[-1]][0] & row
    return chosen
