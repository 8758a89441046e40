"""Chooses the few lines that the page opens with."""

from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Array, Floats, Mask
from frayed.core.labels import encode
from frayed.groups.contrast_table import Contrast
from frayed.report.lines import Lines

_MOST = 4
_FAR = 3  # times as long, or as common


class Findings(NamedTuple):
    places: list[int]
    reason: str  # why these; opening.html has the words for each


def findings_of(lines: Lines) -> Findings:
    numbers, everything = lines.numbers, np.ones(len(lines.result), bool)
    if len(lines.result) == 0 or lines.result.n_rows == 0:
        return Findings([], "")
    if lines.kind == "rule":
        return Findings(_varied(lines, _surprise(lines), numbers["lift"] > 1), "surprise")
    if lines.kind == "pair":
        merits = _certainty(lines)
        halves = [
            _varied(lines, merits, own) for own in (numbers["ratio"] > 1, numbers["ratio"] < 1)
        ]
        most = _MOST // 2 if all(halves) else _MOST
        return Findings(halves[0][:most] + halves[1][:most], "direction")
    if isinstance(lines.result, Contrast):
        # Each group's surest line comes before any group's second.
        merits = _certainty(lines)
        order = np.argsort(-merits)
        firsts = np.unique(encode(lines.result.groups)[0][order], return_index=True)[1]
        merits[order[firsts]] += len(order)
        return Findings(_varied(lines, merits, everything), "certainty")
    reason = next((name for name in ("value", "strength") if name in numbers), "reach")
    counts = numbers["count"]
    merits = numbers.get(reason, counts * np.maximum(lines.lengths - 1, 1))
    if reason == "strength":
        # A row counts for the logarithm of its bits, or a few bulk orders would outweigh the rest.
        merits = counts * np.log1p(np.maximum(merits, 0) / np.maximum(counts, 1))
    return Findings(_varied(lines, merits, lines.lengths >= min(2, lines.lengths.max())), reason)


def _certainty(lines: Lines) -> Array:
    """Higher for a lower p-value. The lowest are all 0 as floats, and keep their order."""
    return -np.argsort(np.argsort(lines.numbers["p_value"], kind="stable"))


def _surprise(lines: Lines) -> Floats:
    """Smyth and Goodman's J-measure, which needs a rule to be both common and far from chance."""
    both, first = lines.numbers["count"], lines.numbers["antecedent_count"]
    expected = first * (lines.numbers["consequent_count"] / lines.result.n_rows)
    parts = ((both, expected), (first - both, first - expected))
    return np.sum([n * np.log(np.maximum(n, 1) / np.maximum(e, 1e-9)) for n, e in parts], axis=0)


def _varied(lines: Lines, merits: Array, is_open: Mask) -> list[int]:
    """The best lines, passing over any that shares most of its items with a better one."""
    sides, lengths, chosen = lines.sides.values(), lines.lengths, list[int]()
    counts = lines.numbers["count"]
    while len(chosen) < _MOST and is_open.any():
        chosen.append(best := int(np.argmax(np.where(is_open, merits, -np.inf))))
        items = np.concatenate([side.row(best) for side in sides])
        shared = sum(side.sums(np.isin(side.items, items)) for side in sides)
        # A long, rare line may hold a short, common one's items, and yet be about other rows.
        is_apart = (lengths > _FAR * len(items)) & (counts[best] > _FAR * counts)
        is_apart |= (len(items) > _FAR * lengths) & (counts > _FAR * counts[best])
        is_open = is_open & (is_apart | (2 * shared <= np.minimum(lengths, len(items))))
    return chosen
