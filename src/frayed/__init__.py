"""Find the whole patterns in noisy baskets, web sessions and binary tables."""

import importlib
from typing import TYPE_CHECKING, Any

from frayed.core.errors import InputError, TooManyPatterns

__version__ = "0.1.0"

# Numba and Arrow are slow to load, so each name is imported on first use.
_HOMES = {
    "Contrast": "groups.contrast_table",
    "Patterns": "tables.patterns",
    "Recommender": "recommending.recommender",
    "Rules": "association.rule_table",
    "Transactions": "tables.transactions",
    "ac_close": "tolerant.ac_close",
    "afi": "tolerant.afi",
    "compare": "scoring.compare",
    "contrast": "groups.contrast",
    "fault_tolerant": "tolerant.afi",
    "frequent": "exact.frequent",
    "indicators": "matching.indicators",
    "inspect": "tables.overview",
    "let_fp": "letfp.let_fp",
    "load": "storage.loading",
    "match": "matching.match",
    "pairs": "association.pairs",
    "profiles": "letfp.profiles",
    "read": "readers.read",
    "recommend": "recommending.recommend",
    "recover": "tolerant.recover",
    "rules": "association.rules",
    "summarize": "summary.summarize",
    "validate": "scoring.validate",
}
_MINERS = (
    "summarize",
    "profiles",
    "let_fp",
    "frequent",
    "ac_close",
    "afi",
    "fault_tolerant",
    "recover",
)
_SUBPACKAGES = ("plot", "sklearn", "spark", "synthetic")

__all__ = ["InputError", "TooManyPatterns", *_HOMES]

if TYPE_CHECKING:
    from frayed.association.pairs import pairs as pairs
    from frayed.association.rule_table import Rules as Rules
    from frayed.association.rules import rules as rules
    from frayed.exact.frequent import frequent as frequent
    from frayed.groups.contrast import contrast as contrast
    from frayed.groups.contrast_table import Contrast as Contrast
    from frayed.letfp.let_fp import let_fp as let_fp
    from frayed.letfp.profiles import profiles as profiles
    from frayed.matching.indicators import indicators as indicators
    from frayed.matching.match import match as match
    from frayed.readers.read import read as read
    from frayed.recommending.recommend import recommend as recommend
    from frayed.recommending.recommender import Recommender as Recommender
    from frayed.scoring.compare import compare as compare
    from frayed.scoring.validate import validate as validate
    from frayed.storage.loading import load as load
    from frayed.summary.summarize import summarize as summarize
    from frayed.tables.overview import inspect as inspect
    from frayed.tables.patterns import Patterns as Patterns
    from frayed.tables.transactions import Transactions as Transactions
    from frayed.tolerant.ac_close import ac_close as ac_close
    from frayed.tolerant.afi import afi as afi
    from frayed.tolerant.afi import fault_tolerant as fault_tolerant
    from frayed.tolerant.recover import recover as recover


def __getattr__(name: str) -> Any:
    if name in _SUBPACKAGES:
        return importlib.import_module(f"frayed.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'frayed' has no attribute {name!r}")
    return getattr(importlib.import_module(f"frayed.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, *_SUBPACKAGES]
