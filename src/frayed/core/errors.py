"""The errors that frayed raises on purpose, and the wording of its messages."""

import importlib
from collections.abc import Collection, Sequence
from typing import Any


class InputError(ValueError):
    """The data or an option cannot be used. The message names the cause and the cure."""


class BadCell(InputError):
    """One cell is wrong. The reader of a file adds its line."""

    def __init__(self, column: object, cell: str, wanted: str, cure: str) -> None:
        super().__init__(column, cell, wanted, cure)
        self.column, self.cell = column, cell

    def __str__(self) -> str:
        return "column {!r} holds {!r:.40}, not {}; {}".format(*self.args)


class TooManyPatterns(RuntimeError):
    """A search passed `max_patterns`. The message says how to narrow it."""


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"`{name}` must be one of {', '.join(choices)}; got {value!r}")


def missing_extra(feature: str, extra: str) -> InputError:
    return InputError(
        f'{feature} needs the "{extra}" extra: run pip install ".[{extra}]" in frayed\'s folder'
    )


def require_extra(module: str, feature: str, extra: str) -> None:
    try:
        importlib.import_module(module)
    except ImportError:
        raise missing_extra(feature, extra) from None


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """The text with control characters spelled out, so that it cannot steer a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def listed(values: Sequence[Any], most: int = 12) -> str:
    shown = ", ".join(f"{value!s:.30}" for value in values[:most])
    return shown + (", ..." if len(values) > most else "")
