"""Every flag, once. A flag has the name of the library's keyword, and takes its default."""

import argparse
import re
from fractions import Fraction
from typing import Any


def number(text: str) -> float:
    """Takes 0.25, 1/4 and 25%."""
    try:
        return float(Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1))
    except (ValueError, ZeroDivisionError, OverflowError):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 0.25 or 25%") from None


def whole(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number such as 10") from None


def _share(text: str) -> dict[str, Any]:
    return {"type": number, "metavar": "SHARE", "help": text}


def _count(text: str) -> dict[str, Any]:
    return {"type": whole, "metavar": "N", "help": text}


def _switch(text: str) -> dict[str, Any]:
    return {"action": argparse.BooleanOptionalAction, "help": text}


def _word(metavar: str, text: str) -> dict[str, Any]:
    return {"metavar": metavar, "help": text}


def _several(metavar: str, text: str) -> dict[str, Any]:
    return {"action": "append", "metavar": metavar, "help": f"{text}; repeat for several"}


FLAGS: dict[str, dict[str, Any]] = {
    "min_support": _share("least share of the rows, such as 0.01 or 1%"),
    "min_count": _count("least number of rows, in place of --min-support"),
    "kind": _word("KIND", "all, closed or maximal"),
    "top_k": _count("the N commonest itemsets, in place of a threshold"),
    "min_length": _count("fewest items in a pattern"),
    "max_length": _count("most items in a pattern"),
    "contains": _several("ITEM", "an item that every pattern must hold"),
    "exclude": _several("ITEM", "an item to leave out"),
    "max_patterns": _count("refuse a search that would hold more itemsets"),
    "row_error": _share("share of a pattern's items that a row may lack"),
    "column_error": _share("share of a pattern's rows that may lack any one item"),
    "core_factor": _share("share of the threshold that must hold a pattern whole"),
    "keep_exact": _switch("try fewer misses where the column test fails; off is as published"),
    "similarity": _word(
        "NAME",
        "minpc, cosine, precision, coverage, total, row_inclusion, pattern_inclusion, "
        "fault_tolerant or hierarchy",
    ),
    "zoom": _switch("search again on the rows that no pattern fits"),
    "postprocess": _word("NAME", "original, aggregate or robustified"),
    "item_cut": _share("post-processing keeps the items in more than this share of the rows"),
    "max_missing": _count("how many of a pattern's items a row may lack"),
    "path_separator": _word("TEXT", "what parts a label's levels, for the hierarchy similarity"),
    "n_patterns": _count("give the N patterns with the best fit instead, single items included"),
    "overlap": _switch("whether a row may follow several patterns (default: the data decide)"),
    "seed": _count("seed of the random choices"),
    "threads": _count("threads to use (default: every core)"),
    # Reading
    "separator": _word("CHAR", "what parts the cells, such as ';' or tab"),
    # Writing
    "output": _word("FILE", "write all results to a .csv, .jsonl or .parquet file"),
    "format": _word("NAME", "table, csv or jsonl (default: table on a terminal, else csv)"),
    "show": _count("rows of the table to show (default: 20)"),
    "quiet": {"action": "store_true", "help": "do not say what was read and written"},
}

READING = ("separator",)
WRITING = ("output", "format", "show", "quiet")


def flag_of(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def with_flags(message: str) -> str:
    """The library's messages name keywords in backticks; here they are flags."""
    return re.sub(r"`(\w+)`", lambda m: flag_of(m[1]) if m[1] in FLAGS else m[1], message)
