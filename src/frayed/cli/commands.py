"""The commands, their flags and their help, as a parser."""

import argparse
from typing import Any, NamedTuple, NoReturn

from frayed import __version__
from frayed.cli.flags import FLAGS, READING, WRITING, flag_of
from frayed.errors import InputError


class Command(NamedTuple):
    summary: str
    example: str
    options: dict[str, Any]  # with the library's defaults, to show in the help
    action: str = "mine"
    saved: str = ""  # help for a saved result that comes before the data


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
        own = commands.add_parser(
            name,
            help=command.summary,
            usage=f"frayed {name} {'SAVED ' * bool(command.saved)}FILE [FILE ...] [flags]",
            description=f"{command.summary[0].upper()}{command.summary[1:]}.",
            epilog=f"Example: frayed {name} {command.example}",
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )
        if command.saved:
            own.add_argument("saved", metavar="SAVED", help=command.saved)
        own.add_argument("files", nargs="+", metavar="FILE", help="the data; - is standard input")
        _add_flags(own, command.options)
        _add_flags(own.add_argument_group("reading"), dict.fromkeys(READING))
        _add_flags(own.add_argument_group("writing"), dict.fromkeys(WRITING))
    return parser


def _add_flags(group: Any, defaults: dict[str, Any]) -> None:
    for keyword, default in defaults.items():
        text = FLAGS[keyword]["help"]
        if default is not None:
            text += f" (default: {('off', 'on')[default] if type(default) is bool else default})"
        group.add_argument(flag_of(keyword), **FLAGS[keyword] | {"help": text.replace("%", "%%")})
