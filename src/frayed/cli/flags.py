"""Every flag, once. A flag has the name of the library's keyword, and takes its default."""

import argparse
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any


def number(text: str) -> float:
    """Takes 0.25, 1/4 and 25%."""
    try:
        return float(Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1))
    except ValueError, ZeroDivisionError, OverflowError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 0.25 or 25%") from None


def integer(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number such as 10") from None


def _share(text: str) -> dict[str, Any]:
    return {"type": number, "metavar": "SHARE", "help": text}


def _amount(text: str) -> dict[str, Any]:
    return {"type": number, "metavar": "NUMBER", "help": text}


def _count(text: str) -> dict[str, Any]:
    return {"type": integer, "metavar": "N", "help": text}


def _switch(text: str) -> dict[str, Any]:
    return {"action": argparse.BooleanOptionalAction, "help": text}


def _word(metavar: str, text: str) -> dict[str, Any]:
    return {"metavar": metavar, "help": text}


def _several(metavar: str, text: str) -> dict[str, Any]:
    return {"action": "append", "metavar": metavar, "help": f"{text}; repeat for several"}


def _name_or_position(text: str) -> str | int:
    return int(text) if re.fullmatch(r"0|[1-9][0-9]{0,8}", text) else text


def _column(text: str) -> dict[str, Any]:
    return _word("COLUMN", text) | {"type": _name_or_position}


def _columns(text: str) -> dict[str, Any]:
    return _several("COLUMN", text) | {"type": _name_or_position}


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
    "weak": _switch("rows need keep to --row-error only on average; needs --column-error 1"),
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
    "n_patterns": _count("give the best N patterns, or fewer"),
    "overlap": _switch(
        "whether a row may match several patterns, or only its main one (default: on)"
    ),
    "all_items": {
        "action": "store_true",
        "help": "a line for each item of each pattern of a summary, the faint ones too",
    },
    "min_item_support": _share("least share of all rows that both count and hold any one item"),
    "min_item_count": _count("the same as a number of rows"),
    "drop_rate": _share("chance that an item of a row is lost"),
    "add_rate": _share("chance that an absent item is added to a row"),
    "shape": _word("NAME", "quest, or patterns planted as base, hard, short or unions"),
    "n_rows": _count("rows to make (default: 20000 for quest, else 10000)"),
    "n_items": _count("distinct items (default: 100 for quest, else 500)"),
    "mean_length": _amount("quest: mean items in a row (default: 10)"),
    "pattern_length": _amount("quest: mean items in a source pattern (default: 4)"),
    "correlation": _share("quest: share of a pattern taken from the one before (default: 0.5)"),
    "corruption": _share("quest: chance that a copy loses one more item (default: 0.5)"),
    "truth": _word("FILE", "planted: write the true patterns here"),
    "min_confidence": _share("least share of the antecedent's rows that hold the consequent"),
    "min_lift": _amount("least lift; above 1, the sides go together more than by chance"),
    "max_consequent": _count("most items in a consequent"),
    "antecedent_contains": _several("ITEM", "an item that the antecedent must contain"),
    "consequent_contains": _several("ITEM", "an item that the consequent must contain"),
    "antecedent_only": _several("ITEM", "the antecedent may only contain these"),
    "consequent_only": _several("ITEM", "the consequent may only contain these"),
    "prune": _switch("drop a rule if one with a shorter antecedent is as confident"),
    "measures": _several("NAME", "another column, such as conviction, p_value, p_holm or all"),
    "fdr": _share("list the pairs with a corrected p-value of at most this; 1 lists all"),
    "direction": _word("NAME", "attract, avoid or both"),
    "period": _word("NAME", "for dates: day, week, month, quarter or year (default: chosen)"),
    "against": _word("GROUP", "set this one group against all the others together"),
    "groups": _word("FILE", "a header and a line per row of the data; --by names its column"),
    "k": _count("items to recommend for each basket"),
    "save_model": _word("FILE", "keep what was learnt in a .parquet file, to use as SOURCE"),
    "seed": _count("seed of the random choices"),
    "threads": _count("threads to use (default: every core)"),
    # Reading
    "layout": _word("NAME", "baskets, long, onehot, table or weblog (default: inferred)"),
    "transaction": _columns("long: the column that names the order"),
    "item": _column("long: the column of items; baskets: a column of lists, or LIST.FIELD"),
    "quantity": _column("long: leave out lines where this is 0 or less, such as returns"),
    "id_column": {
        "type": lambda text: False if text.lower() == "none" else _name_or_position(text),
        **_word("COLUMN", "the column of row ids, by name or position from 0; or none"),
    },
    "ignore": _columns("a column to leave out"),
    "item_separator": _word("CHAR", "baskets: what parts the items inside the --item column"),
    "header": _switch("whether the first row names the columns"),
    "skip_rows": _count("lines to pass over at the top"),
    "skip_footer": _count("filled lines to leave out at the end"),
    "separator": _word("CHAR", "what parts the cells, such as ';', tab or space"),
    "encoding": _word("NAME", "such as cp1252 or utf-16 (default: UTF-8)"),
    "sheet": _word("NAME", "the sheet of a workbook"),
    "bins": _count("table: groups per numeric column (default: 4)"),
    "missing": _several(
        "TEXT", "what marks a missing cell (default in a table: ?, NA, N/A, NaN, null)"
    ),
    "gap": _amount("weblog, or with --time: idle minutes that end a visit (default: 30)"),
    "keep": _several("WHAT", "weblog: assets, failures, robots, queries, sites or visitors"),
    "carry": _columns("a column to keep with each row, such as a country or a date"),
    "value": _columns("long: what a line is worth; several columns are multiplied"),
    "map_items": _word("FILE", "two columns: an item, and its new label, such as its category"),
    "time": _column("long: cut each --transaction, a visitor, into sessions by these times"),
    "fill_down": {"action": "store_true", "help": "long: a blank id is that of the line above"},
    "transpose": {"action": "store_true", "help": "onehot: lines are items, and columns are rows"},
    "depth": _count("weblog: keep only the first N levels of each path"),
    "spark": _word("MASTER", "run on Spark, such as 'local[*]', yarn or sc://HOST:PORT"),
    "by": _several("COLUMN", "with --spark: mine each group of rows apart, such as each store"),
    # Writing
    "output": _word("FILE", "write all results to a .csv, .jsonl, .parquet or .spmf file"),
    "report": _word("FILE", "write an .html page to read and share"),
    "sort": _several("COLUMN", "order by a numeric column, such as lift or length, best first"),
    "format": _word("NAME", "table, csv, jsonl or spmf (default: table on a terminal, else csv)"),
    "show": _count("rows of the table to show (default: 20)"),
    "force": {
        "action": "store_true",
        "help": "replace a file that is not frayed's own output; never an input",
    },
    "quiet": {"action": "store_true", "help": "do not say what was read and written"},
}

READING = (
    *("layout", "transaction", "item", "quantity", "id_column", "ignore", "item_separator"),
    *("header", "skip_rows", "separator", "encoding", "sheet", "bins", "missing", "gap", "keep"),
    *("carry", "value", "map_items", "time", "fill_down", "transpose", "depth", "skip_footer"),
)
WRITING = ("output", "format", "show", "force", "quiet")
PRESENTING = ("report", "sort", "all_items")  # for patterns and rules
TARGETS = ("output", "report", "truth", "save_model")  # these name files to write


def flag_of(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def inputs_of(given: Mapping[str, Any]) -> list[str]:
    """The files and folders that a command will read, as they were typed."""
    others = (given.get("saved"), given.get("map_items"), given.get("groups"))
    return list(filter(None, [*given.get("files", ()), *others]))


def as_arguments(options: Mapping[str, Any]) -> list[str]:
    """The words that give these options on a command line."""
    words = []
    for keyword, value in options.items():
        if keyword == "id_column" and value is False:
            value = "none"
        if isinstance(value, bool):
            words.append(flag_of(keyword if value else f"no_{keyword}"))
            continue
        for part in value if isinstance(value, list) else [value]:
            words += [flag_of(keyword), str(part)]
    return words


def with_flags(message: str) -> str:
    """The library's messages name keywords in backticks; here they are flags."""
    message = message.replace("`id_column` False", "`id_column` none")
    message = re.sub(r"`header` False", "--no-header", message)
    message = re.sub(r"(`(?:header|fill_down)`) True", r"\1", message)
    return re.sub(r"`(\w+)`", lambda m: flag_of(m[1]) if m[1] in FLAGS else m[1], message)
