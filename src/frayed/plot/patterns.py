"""Pictures with a line per item of each pattern."""

from typing import Any

import numpy as np
lazy from matplotlib.colors import ListedColormap
lazy from matplotlib.patches import Patch

from frayed.core.arrays import Ints
from frayed.core.errors import InputError, counted
from frayed.core.options import whole_number
from frayed.matching.presence import presence_of
from frayed.matching.stripes import ROWS_A_BLOCK, block_cells
from frayed.plot.canvas import (
    AS_TEXT,
    ELSEWHERE,
    MISSING,
    PRESENT,
    Picture,
    plain,
    short_labels,
)
from frayed.tables.patterns import Patterns, check_patterns
from frayed.tables.transactions import Data, non_empty

_MOST_LINES = 90
_LINE_INCHES = 0.15


def blocks(patterns: Patterns, data: Data, *, n_patterns: int = 12) -> Picture:
    """Items against a sample of each pattern's rows, so that patterns show as frayed blocks."""
    chosen = _choose(patterns, n_patterns)
    shown = patterns.take(chosen)
    items = shown.shown()
    items = items.keep(np.arange(len(items.items)) < _MOST_LINES)
    cells = block_cells(shown, non_empty(data).aligned(patterns), items)
    n_lines, n_blocks, _ = cells.shape
    picture, axes = _item_lines(patterns, chosen, extra_inches=0.4)
    colours = ListedColormap(["white", ELSEWHERE, MISSING, PRESENT])
    extent = (-0.5, n_blocks - 0.5, n_lines - 0.5, -0.5)
    axes.imshow(
        cells.reshape(n_lines, -1),
        colours,
        vmin=0,
        vmax=3,
        aspect="auto",
        extent=extent,
        interpolation="none",
    )
    axes.set_xticks(range(n_blocks), [*(f"#{place}" for place in chosen), "other"])
    axes.set_xlabel(f"Up to {ROWS_A_BLOCK} sampled rows of each pattern, a stripe each", fontsize=8)
    meanings = {
        PRESENT: "in the pattern, present",
        MISSING: "in the pattern, missing",
        ELSEWHERE: "also present",
    }
    keys = [Patch(color=colour, label=meaning) for colour, meaning in meanings.items()]
    picture.legend(handles=keys, loc="outside lower center", ncols=3, frameon=False, fontsize=8)
    return picture


def presence(patterns: Patterns, data: Data | None = None, *, n_patterns: int = 12) -> Picture:
    """A bar per item of each pattern: the share of the pattern's rows that hold it."""
    chosen = _choose(patterns, n_patterns)
    shown = patterns.take(chosen)
    shares = presence_of(shown, None if data is None else non_empty(data))[:_MOST_LINES]
    picture, axes = _item_lines(patterns, chosen)
    axes.barh(range(len(shares)), 100, color=MISSING)
    axes.barh(range(len(shares)), 100 * shares, color=PRESENT)
    axes.set(xlim=(0, 100), ylim=(len(shares) - 0.5, -0.5))
    axes.set_xlabel("Rows of the pattern that hold the item (%)", fontsize=8)
    return picture


def _choose(patterns: Patterns, n_patterns: int) -> Ints:
    """The first patterns that fit on a page, passing over single items if there are others."""
    lengths = check_patterns(patterns).lengths
    if len(lengths) == 0:
        raise InputError("there are no patterns to plot")
    chosen = np.flatnonzero(lengths >= min(2, int(lengths.max())))
    chosen = chosen[: whole_number("n_patterns", n_patterns)]
    return chosen[: max(1, np.searchsorted(np.cumsum(lengths[chosen]), _MOST_LINES, "right"))]


def _item_lines(patterns: Patterns, chosen: Ints, extra_inches: float = 0) -> tuple[Picture, Any]:
    itemsets = patterns.shown().take(chosen)
    names = patterns.labels.take(itemsets.items[:_MOST_LINES]).to_pylist()
    picture = Picture(9, 1.1 + extra_inches + _LINE_INCHES * max(len(names), 6))
    axes = picture.subplots()
    plain(axes)
    axes.set_yticks(range(len(names)), short_labels(names), **AS_TEXT)
    axes.tick_params(length=0)
    bounds, counts = np.minimum(itemsets.offsets, _MOST_LINES) - 0.5, patterns.column("count")
    for bound in bounds[1:-1]:
        axes.axhline(bound, color="black", linewidth=0.8)
    notes = axes.secondary_yaxis("right")
    labels = [f"#{p}" + f": {counted(counts[p], 'row')}" * (patterns.n_rows > 0) for p in chosen]
    notes.set_yticks((bounds[1:] + bounds[:-1]) / 2, labels, fontsize=8)
    notes.tick_params(length=0)
    title = f"{len(chosen):,} of {counted(len(patterns), 'pattern')}"
    if len(names) < len(itemsets.items):
        title += f", and {len(names)} of its {len(itemsets.items):,} items"
    axes.set_title(title, loc="left", fontsize=9, pad=8)
    return picture, axes
