"""Find the whole patterns in noisy baskets, web sessions and binary tables."""

import importlib
from typing import TYPE_CHECKING, Any

from frayed.errors import InputError, TooManyPatterns

__version__ = "0.1.0"

# Numba and Arrow take most of a second to load, so each name is imported on first use.
_HOMES = {
    "Patterns": "model.patterns",
    "Transactions": "model.transactions",
    "ac_close": "mine.ac_close",
    "afi": "mine.afi",
    "fault_tolerant": "mine.afi",
    "recover": "mine.recover",
    "compare": "evaluate.compare",
    "frequent": "mine.frequent",
    "inspect": "evaluate.overview",
    "let_fp": "mine.let_fp",
    "load": "io.saved",
    "match": "evaluate.match",
    "read": "io.read",
    "summarize": "mine.summarize",
    "validate": "evaluate.validate",
}
_SUBPACKAGES = ("synthetic",)

__all__ = ["InputError", "TooManyPatterns", *_HOMES]

if TYPE_CHECKING:
    from frayed.io.read import read as read
    from frayed.mine.ac_close import ac_close as ac_close
    from frayed.mine.frequent import frequent as frequent
    from frayed.model.patterns import Patterns as Patterns
    from frayed.model.transactions import Transactions as Transactions


def __getattr__(name: str) -> Any:
    if name in _SUBPACKAGES:
        return importlib.import_module(f"frayed.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'frayed' has no attribute {name!r}")
    return getattr(importlib.import_module(f"frayed.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, *_SUBPACKAGES]
