"""Pictures of how good patterns and rules are."""

from collections.abc import Mapping

import numpy as np

from frayed.association.rule_table import Rules
from frayed.core.errors import InputError, counted
from frayed.plot.canvas import Picture, plain, short
from frayed.scoring.validate import validate
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Data, non_empty

_MOST_POINTS = 20_000
_QUESTIONS = {
    "coverage": "Coverage: % of the row that a pattern holds",
    "precision": "Precision: % of a pattern that the row holds",
}


def curves(results: Patterns | Mapping[str, Patterns], data: Data) -> Picture:
    """The coverage and precision curves of `validate`, for one result or several by name."""
    tx = non_empty(data)
    named = results if isinstance(results, Mapping) else {getattr(results, "miner", ""): results}
    picture = Picture(9, 3.2 + 0.18 * (len(named) // 2))
    panels = picture.subplots(1, 2, sharey=True)
    for name, patterns in named.items():
        found = validate(patterns, tx)
        table = found.to_arrow()
        for axes, column in zip(panels, _QUESTIONS, strict=True):
            points = 100 * table["threshold"].to_numpy(), 100 * table[column].to_numpy()
            label = f"{short(name)} ({found.title})" if axes is panels[0] else None
            axes.plot(*points, marker="o", markersize=3, label=label, clip_on=False)
    for axes, question in zip(panels, _QUESTIONS.values(), strict=True):
        plain(axes)
        axes.set(xlim=(0, 100), ylim=(0, 100))
        axes.set_xlabel(question, fontsize=8)
    panels[0].set_ylabel("Rows that reach it (%)", fontsize=8)
    legend = picture.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=8)
    for text in legend.get_texts():
        text.set_parse_math(False)
    return picture


def rules(found: Rules) -> Picture:
    """A dot per rule, by support and confidence, coloured by lift."""
    if not isinstance(found, Rules) or len(found) == 0:
        raise InputError("give the result of frayed.rules, with at least one rule")
    title = counted(len(found), "rule")
    if len(found) > _MOST_POINTS:
        title = f"A sample of {_MOST_POINTS:,} of {title}"
        found = found.take(np.random.default_rng(0).choice(len(found), _MOST_POINTS, replace=False))
    found = found.sort("lift", descending=False)
    picture = Picture(9, 4)
    axes = picture.subplots()
    dots = axes.scatter(
        100 * found.column("support"),
        100 * found.column("confidence"),
        s=14,
        c=found.column("lift"),
        cmap="viridis_r",
        linewidths=0,
        rasterized=len(found) > 500,
    )
    plain(axes)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(lambda x, _: f"{x:g}" * (f"{x:e}"[0] in "235"))
    axes.tick_params(which="minor", labelsize=8)
    axes.set_xlabel("Support: rows that hold both sides (%)", fontsize=8)
    axes.set_ylabel("Confidence: how often the rule holds (%)", fontsize=8)
    axes.set_title(title, loc="left", fontsize=9)
    scale = picture.colorbar(dots)
    scale.set_label("Lift: times as likely as usual", fontsize=8)
    scale.ax.tick_params(labelsize=8)
    return picture
