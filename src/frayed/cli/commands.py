"""The commands, their flags and their help, as a parser."""

import argparse
from collections.abc import Mapping
from typing import Any, NamedTuple, NoReturn

from frayed import __version__
from frayed.cli.flags import FLAGS, PRESENTING, READING, WRITING, flag_of
from frayed.errors import InputError


class Command(NamedTuple):
    summary: str
    example: str
    options: dict[str, Any]  # with the library's defaults, to show in the help
    action: str = "mine"
    saved: str = ""  # help for a saved result that comes before the data
    helps: Mapping[str, str] = {}  # where a flag means something of its own here


_THRESHOLD = {"min_support": None, "min_count": None}
_SCOPE = {
    "min_length": 1,
    "max_length": None,
    "contains": None,
    "exclude": None,
    "max_patterns": 50_000_000,
    "threads": None,
}
_ERRORS = {"row_error": 0.2, "column_error": 0.2, "keep_exact": True}
QUEST_ONLY = ("mean_length", "pattern_length", "correlation", "corruption")
ON_SPARK = {"match": ["spark"]} | {
    name: ["spark", "by"] for name in ("summarize", "frequent", "ac-close")
}

COMMANDS = {
    "summarize": Command(
        "the few real patterns, with no thresholds: start here",
        "baskets.csv",
        {"n_patterns": None, "overlap": None, "exclude": None, "seed": 0, "threads": None},
    ),
    "frequent": Command(
        "exact frequent, closed or maximal itemsets",
        "baskets.csv --min-support 1% --kind closed",
        _THRESHOLD | {"top_k": None, "kind": "all"} | _SCOPE,
    ),
    "ac-close": Command(
        "itemsets that enough rows hold nearly whole (AC-Close)",
        "baskets.csv --min-count 100 --kind maximal",
        _THRESHOLD | _ERRORS | {"core_factor": 0.5, "kind": "closed"} | _SCOPE,
    ),
    "afi": Command(
        "all approximate frequent itemsets, even those that no row holds whole",
        "baskets.csv --min-support 1%",
        _THRESHOLD | _ERRORS | {"kind": "all"} | _SCOPE,
    ),
    "fault-tolerant": Command(
        "itemsets whose rows may each lack a fixed number of items",
        "baskets.csv --min-support 5% --min-item-support 3%",
        _THRESHOLD
        | {"max_missing": 1, "min_item_support": None, "min_item_count": None, "kind": "all"}
        | _SCOPE,
    ),
    "recover": Command(
        "the itemsets that were frequent before noise of known rates",
        "baskets.csv --min-support 1% --drop-rate 5%",
        _THRESHOLD | {"drop_rate": None, "add_rate": 0.0, "kind": "all"} | _SCOPE,
        helps={"kind": "all or maximal"},
    ),
    "let-fp": Command(
        "local patterns with their own tolerances (LET-FP, as published)",
        "sessions.csv --similarity cosine",
        {
            "similarity": "minpc",
            "zoom": True,
            "postprocess": "robustified",
            "item_cut": 0.1,
            "max_missing": 1,
            "path_separator": "/",
            "seed": 0,
            "threads": None,
        },
    ),
    "rules": Command(
        "association rules, from data or from saved patterns and their data",
        "baskets.csv --min-support 1% --prune --sort lift",
        _THRESHOLD
        | {"min_confidence": 0.5, "min_lift": None, "max_consequent": 1}
        | dict.fromkeys(("antecedent_contains", "consequent_contains"))
        | dict.fromkeys(("antecedent_only", "consequent_only"))
        | {"prune": False, "measures": None}
        | {name: _SCOPE[name] for name in ("max_length", "exclude", "max_patterns", "threads")},
        action="rules",
        helps={"files": "the data, perhaps after saved patterns whose rules are wanted"},
    ),
    "recommend": Command(
        "the items that each basket most likely lacks",
        "past_baskets.csv open_baskets.csv --k 3",
        {"k": 5, "threads": None},
        action="recommend",
        saved="rules or patterns written by --output FILE.parquet, or a file of past baskets",
    ),
    "match": Command(
        "which rows match which patterns, and what they lack",
        "patterns.parquet new_baskets.csv --output matches.csv",
        {"max_missing": None, "threads": None},
        action="match",
        saved="patterns written by --output FILE.parquet",
    ),
    "validate": Command(
        "how well patterns sum up data: fit, coverage and precision",
        "patterns.parquet baskets.csv",
        {"threads": None},
        action="validate",
        saved="patterns written by --output FILE.parquet",
    ),
    "inspect": Command(
        "what data or a saved result hold, and what to run next; --output converts them",
        "orders.csv",
        {},
        action="inspect",
        helps={"files": "the data, or a saved result and perhaps its data"},
    ),
    "generate": Command(
        "seeded random data, for tests and experiments",
        "quest --n-rows 100000 --drop-rate 5% --output data.parquet",
        dict.fromkeys(("n_rows", "n_items", "n_patterns", *QUEST_ONLY, "truth"))
        | {"drop_rate": 0.0, "add_rate": 0.0, "seed": 0},
        action="generate",
        helps={"n_patterns": "source patterns (default: 10000 for quest, else 20)"},
    ),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="frayed",
        description="Find the whole patterns in noisy baskets, web sessions and binary tables.",
        epilog="frayed COMMAND --help lists a command's flags.",
    )
    parser.add_argument("--version", action="version", version=f"frayed {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name, command in COMMANDS.items():
        inputs = (
            "SHAPE" if name == "generate" else f"{'SOURCE ' * bool(command.saved)}FILE [FILE ...]"
        )
        own = commands.add_parser(
            name,
            help=command.summary,
            usage=f"frayed {name} {inputs} [flags]",
            description=f"{command.summary[0].upper()}{command.summary[1:]}.",
            epilog=f"Example: frayed {name} {command.example}",
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )
        if command.saved:
            own.add_argument("saved", metavar="SOURCE", help=command.saved)
        _add_flags(own, command.options, command.helps)
        if name == "generate":
            own.add_argument("shape", metavar="SHAPE", nargs="?", help=FLAGS["shape"]["help"])
        else:
            own.add_argument(
                "files",
                nargs="+",
                metavar="FILE",
                help=command.helps.get("files", "the data; - is standard input"),
            )
            _add_flags(own, dict.fromkeys(ON_SPARK.get(name, ())), {})
            _add_flags(own.add_argument_group("reading"), dict.fromkeys(READING), {})
        writing = PRESENTING * (command.action in ("mine", "rules", "inspect")) + WRITING
        _add_flags(own.add_argument_group("writing"), dict.fromkeys(writing), {})
    return parser


def _add_flags(group: Any, defaults: dict[str, Any], helps: Mapping[str, str]) -> None:
    for keyword, default in defaults.items():
        text = helps.get(keyword, FLAGS[keyword]["help"])
        if default is not None:
            text += f" (default: {('off', 'on')[default] if type(default) is bool else default})"
        group.add_argument(flag_of(keyword), **FLAGS[keyword] | {"help": text.replace("%", "%%")})
