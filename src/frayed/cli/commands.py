"""The commands, their flags and their help."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from frayed.cli.flags import FLAGS, PRESENTING


class Command(NamedTuple):
    summary: str
    example: str
    options: dict[str, Any]  # with the library's defaults, to show in the help
    action: str = "mine"
    saved: str = ""  # help for a saved result that comes before the data
    helps: Mapping[str, str] = {}  # where a flag means something of its own here
    needs_files: bool = True

    @property
    def description(self) -> str:
        return f"{self.summary[0].upper()}{self.summary[1:]}."

    def usage(self, name: str) -> str:
        files = "FILE [FILE ...]" if self.needs_files else "[FILE ...]"
        files = f"SOURCE {files}" if self.saved else files
        return f"frayed {name} {'SHAPE' if self.action == 'generate' else files} [flags]"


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
ON_SPARK = {name: ["spark"] for name in ("match", "pairs", "contrast")} | {
    name: ["spark", "by"] for name in ("summarize", "frequent", "ac-close")
}

COMMANDS = {
    "summarize": Command(
        "the few real patterns, with no thresholds: start here",
        "baskets.csv",
        {"n_patterns": None, "overlap": None, "min_count": 1, "max_length": None}
        | {"exclude": None, "seed": 0, "threads": None},
        helps={
            "min_count": "leave out patterns with fewer rows",
            "max_length": "most defining items in a pattern",
        },
    ),
    "profiles": Command(
        "a given number of typical rows, single items included",
        "baskets.csv --n-patterns 10",
        {"n_patterns": 20, "exclude": None, "seed": 0, "threads": None},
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
        _THRESHOLD | _ERRORS | {"kind": "all", "weak": False} | _SCOPE,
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
    "pairs": Command(
        "the pairs of items that attract, or avoid each other",
        "baskets.csv --direction avoid",
        {"fdr": 0.05, "direction": "both", "min_item_count": 1, "exclude": None}
        | {"max_patterns": 20_000_000, "threads": None},
        helps={"min_item_count": "test only the items that are in so many rows"},
    ),
    "contrast": Command(
        "the patterns that set each group of rows apart",
        "orders.csv --transaction Invoice --item Product --by Country",
        dict.fromkeys(("by", "period", "against", "exclude")) | {"seed": 0, "threads": None},
        action="contrast",
        helps={
            "by": "the column that gives each row's group",
            "files": "the data, perhaps after saved patterns to test",
        },
    ),
    "recommend": Command(
        "the items that each basket most likely lacks",
        "past_baskets.csv open_baskets.csv --k 3",
        {"k": 5, "exclude": None, "threads": None},
        action="recommend",
        saved="a file of past baskets, or a saved model, rules or patterns",
        helps={"files": "the baskets to recommend for; none, to fit with --save-model and stop"},
        needs_files=False,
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


def flags_of(name: str) -> dict[str, Any]:
    """A command's flags with their defaults, but for those of reading and writing."""
    command = COMMANDS[name]
    presenting = list(PRESENTING if name in ("summarize", "inspect") else PRESENTING[:2])
    presenting *= command.action in ("mine", "rules", "contrast", "inspect")
    files = {"recommend": ["save_model"], "contrast": ["groups"]}.get(name, [])
    return command.options | dict.fromkeys([*presenting, *files, *ON_SPARK.get(name, ())])


def help_of(keyword: str, default: Any, helps: Mapping[str, str]) -> str:
    text = helps.get(keyword, FLAGS[keyword]["help"])
    shown = ("off", "on")[default] if type(default) is bool else default
    return text if default is None else f"{text} (default: {shown})"
