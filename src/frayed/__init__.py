"""Find the whole patterns in noisy baskets, web sessions and binary tables."""

import importlib
from typing import TYPE_CHECKING, Any

from frayed.errors import InputError, TooManyPatterns

__version__ = "0.1.0"

# Numba and Arrow take most of a second to load, so each name is imported on first use.
_HOMES = {
    "Patterns": "model.patterns",
    "Rules": "model.rules",
    "Transactions": "model.transactions",
    "ac_close": "mine.ac_close",
    "afi": "mine.afi",
    "compare": "evaluate.compare",
    "fault_tolerant": "mine.afi",
    "frequent": "mine.frequent",
    "inspect": "evaluate.overview",
    "let_fp": "mine.let_fp",
    "load": "io.saved",
    "match": "evaluate.match",
    "read": "io.read",
    "recommend": "associate.recommend",
    "recover": "mine.recover",
    "rules": "associate.rules",
    "summarize": "mine.summarize",
    "validate": "evaluate.validate",
}
_SUBPACKAGES = ("plot", "sklearn", "spark", "synthetic")

__all__ = ["InputError", "TooManyPatterns", *_HOMES]

if TYPE_CHECKING:
    from frayed.associate.recommend import recommend as recommend
    from frayed.associate.rules import rules as rules
    from frayed.evaluate.compare import compare as compare
    from frayed.evaluate.match import match as match
    from frayed.evaluate.overview import inspect as inspect
    from frayed.evaluate.validate import validate as validate
    from frayed.io.read import read as read
    from frayed.io.saved import load as load
    from frayed.mine.ac_close import ac_close as ac_close
    from frayed.mine.afi import afi as afi
    from frayed.mine.afi import fault_tolerant as fault_tolerant
    from frayed.mine.frequent import frequent as frequent
    from frayed.mine.let_fp import let_fp as let_fp
    from frayed.mine.recover import recover as recover
    from frayed.mine.summarize import summarize as summarize
    from frayed.model.patterns import Patterns as Patterns
    from frayed.model.rules import Rules as Rules
    from frayed.model.transactions import Transactions as Transactions


def __getattr__(name: str) -> Any:
    if name in _SUBPACKAGES:
        return importlib.import_module(f"frayed.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'frayed' has no attribute {name!r}")
    return getattr(importlib.import_module(f"frayed.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, *_SUBPACKAGES]
