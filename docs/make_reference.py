"""Writes reference.md from the signatures, the docstrings and the command line's tables."""

import inspect
from pathlib import Path

import frayed
from frayed.cli.commands import COMMANDS, flags_of, help_of
from frayed.cli.flags import READING, WRITING, flag_of

PAGE = Path(__file__).with_name("reference.md")
FUNCTIONS = """read load inspect summarize profiles let_fp frequent ac_close afi fault_tolerant
recover rules pairs contrast recommend match indicators validate compare sklearn.PatternFeatures"""
TYPES = ["Transactions", "Patterns", "Rules", "Contrast", "Recommender"]
MODULES = ["synthetic", "plot", "spark"]


_LABELS = "All the items, sorted, as an Arrow array; `to_pylist()` gives a list."
_RESULT = {"hint": "Why the result is empty, if it is.", "labels": _LABELS}
FIELDS = dict.fromkeys(("Patterns", "Rules", "Contrast"), _RESULT) | {
    "Transactions": {
        "carried": "The columns that `carry` named, as an Arrow table, or None.",
        "labels": _LABELS,
        "values": "A number for each item of each row, if `value` was given, or None.",
    }
}


def signature(name, value):
    parameters = inspect.signature(value).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return f"{name}{inspect.Signature(bare)}"


def prose(value):
    return (inspect.getdoc(value) or "").partition(">>>")[0].strip()


def function(name):
    value = frayed
    for part in name.split("."):
        value = getattr(value, part)
    return f"### {name}\n\n`{signature(name, value)}`\n\n{prose(value)}\n"


def members(kind, skipped=()):
    lines = []
    for name, value in inspect.getmembers(kind):
        is_property = isinstance(value, property)
        if not name.startswith("_") and name not in skipped and (is_property or callable(value)):
            call = name if is_property else signature(name, value)
            lines.append(f"- `{call}` {prose(value).partition(chr(10))[0]}".rstrip())
    fields = [f"- `{name}` {text}" for name, text in FIELDS.get(kind.__name__, {}).items()]
    lines = sorted([*lines, *fields])
    return f"### {kind.__name__}\n\n{prose(kind)}\n\n" + "\n".join(lines) + "\n"


def flags(defaults, helps):
    rows = (f"| `{flag_of(k)}` | {help_of(k, v, helps)} |" for k, v in defaults.items())
    return "| Flag | Meaning |\n|---|---|\n" + "\n".join(rows) + "\n"


def text():
    names = FUNCTIONS.split()
    for module in MODULES:
        names += [f"{module}.{name}" for name in getattr(frayed, module).__all__ if name.islower()]
    internal = (
        "aligned",
        "without_folder",
        "of",
        "coded",
        "recoded_for",
        "arrow_parts",
        "with_rows",
        "write",
        "parts",
        "preview",
        "shown",
        "all_items_table",
    )
    parts = [
        "# Reference\n\nErrors are `frayed.InputError`, a `ValueError`, and "
        "`frayed.TooManyPatterns`.\n\n## Functions\n",
        *map(function, names),
        "## Types\n",
        *(members(kind, internal) for kind in (getattr(frayed, name) for name in TYPES)),
        "## Commands\n\nEvery command takes these flags, but `generate` reads nothing.\n",
        flags(dict.fromkeys(READING + WRITING), {}),
    ]
    for name, command in COMMANDS.items():
        parts.append(f"### frayed {name}\n\n{command.description}\n\n`{command.usage(name)}`\n")
        parts.append(flags(flags_of(name), command.helps))
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(text())
