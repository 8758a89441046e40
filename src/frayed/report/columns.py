"""What each column is called on the page, what it means, and which are shown at first."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from frayed.report.lines import Lines
from frayed.report.nouns import Nouns

_MOST_SHOWN = 6
# A heading, a form (see words.js) and a meaning, by column or by kind and column.
_COLUMNS = {
    "count": ("{Row}s", "whole", "The {row}s that follow the pattern"),
    "pair.count": ("{Row}s", "whole", "The {row}s that hold both {item}s"),
    "rule.count": ("{Row}s", "whole", "The {row}s that hold both sides"),
    "difference.count": ("{Row}s", "whole", "The group's {row}s that follow the pattern"),
    "support": ("Share", "share", "Those {row}s as a share of all {row}s"),
    "difference.support": ("In group", "share", "Those {row}s as a share of the group"),
    "rest_support": ("Elsewhere", "share", "The share of other {row}s that follow the pattern"),
    "difference.ratio": ("Ratio", "real", "How many times as common it is in the group"),
    "length": ("Size", "whole", "The number of {item}s"),
    "value": ("Value", "real", "What these {item}s are worth in those {row}s"),
    "exact_count": ("Complete", "whole", "The {row}s, in all the data, that hold every {item}"),
    "strength": (
        "Strength",
        "whole",
        "How much it explains: the bits saved in describing the data",
    ),
    "miss_rate": ("Miss rate", "share", "How often one of its {row}s lacks a given {item}"),
    "max_missing": ("Most missing", "whole", "The most {item}s that one of its {row}s may lack"),
    "min_present": ("Fewest held", "whole", "The fewest of its {item}s that a {row} holds"),
    "tolerance": ("Tolerance", "share", "How far a {row} may be from the pattern"),
    "soft_count": ("Soft count", "real", "Its {row}s, each weighted by how close it is"),
    "priority": ("Priority", "whole", "The lower wins where two patterns suit a {row} equally"),
    "estimated_count": ("Before noise", "whole", "The estimated {row}s before the noise"),
    "standard_error": ("Error", "real", "The standard error of that estimate"),
    "expected": ("Expected", "real", "The {row}s that would hold both by chance"),
    "ratio": ("Ratio", "real", "Found over expected: above 1 they attract, below 1 they avoid"),
    "p_value": ("p", "chance", "How often chance alone would give so large a difference"),
    "p_bh": ("Corrected p", "chance", "The p-value, allowing for all tests (Benjamini-Hochberg)"),
    "confidence": ("Confidence", "share", "Of the {row}s with the If side, those with Then too"),
    "lift": ("Lift", "real", "How many times as likely Then is as in any {row}; 1 is no link"),
    "antecedent_count": ("With If", "whole", "The {row}s that hold the If side"),
    "consequent_count": ("With Then", "whole", "The {row}s that hold the Then side"),
    "antecedent_support": ("If share", "share", "The share of {row}s that hold the If side"),
    "consequent_support": ("Then share", "share", "The share of {row}s that hold the Then side"),
    "leverage": ("Leverage", "real", "The share with both sides, less what chance would give"),
    "conviction": ("Conviction", "real", "How many times as often it would fail by chance"),
    "zhangs_metric": ("Zhang", "real", "From -1, if the sides exclude each other, up to 1"),
    "jaccard": ("Jaccard", "real", "The {row}s with both sides, over those with either"),
    "certainty": ("Certainty", "real", "How far If takes Then from its usual share towards 100%"),
    "kulczynski": ("Kulczynski", "real", "The mean of the confidence in both directions"),
    "representativity": ("Known", "share", "The share of the data that is not unknown"),
}
_ON_REQUEST = {
    *("miss_rate", "max_missing", "min_present", "tolerance", "soft_count", "priority"),
    *("standard_error", "antecedent_count", "consequent_count", "length", "strength"),
}


def columns_of(lines: Lines, nouns: Nouns) -> list[dict[str, Any]]:
    quiet = _ON_REQUEST | ({"p_value"} if "p_bh" in lines.numbers else set())
    if "strength" in lines.numbers:  # few rows hold all of a summary's pattern, and none need to
        quiet = quiet - {"strength"} | {"exact_count"}
    shown = [name for name in lines.numbers if name not in quiet][:_MOST_SHOWN]
    words = {"row": nouns.row, "Row": nouns.row.capitalize(), "item": nouns.item}
    columns = []
    for name in lines.numbers:
        unknown = (name, "real", "See the manual")
        if name.startswith("p_"):
            unknown = (name, "chance", "The p-value, allowing for all tests")
        title, form, meaning = _COLUMNS.get(f"{lines.kind}.{name}", _COLUMNS.get(name, unknown))
        columns.append(
            {
                "name": name,
                "title": title.format(**words),
                "form": form,
                "meaning": meaning.format(**words),
                "isShown": name in shown,
            }
        )
    return columns


def order_of(lines: Lines, asked: Sequence[str]) -> str:
    """The column that the lines are in the order of, after a minus if it falls; or else ""."""
    # A corrected p-value is in the same order as the plain one, and is the one on show.
    for name in [*asked[:1], *sorted(lines.numbers, key=lambda name: name == "p_value")]:
        before, after = lines.numbers[name][:-1], lines.numbers[name][1:]
        falls, rises = np.any(after < before), np.any(after > before)
        if falls != rises and name != "priority":
            return f"-{name}" if falls else name
    return ""
