"""Find the whole patterns in noisy baskets, web sessions and binary tables."""

from frayed.core.errors import InputError, TooManyPatterns

# Numba and Arrow are slow to load, so each name is imported on first use.
lazy from frayed import plot as plot
lazy from frayed import sklearn as sklearn
lazy from frayed import spark as spark
lazy from frayed import synthetic as synthetic
lazy from frayed.association.pairs import pairs
lazy from frayed.association.rule_table import Rules
lazy from frayed.association.rules import rules
lazy from frayed.exact.frequent import frequent
lazy from frayed.groups.contrast import contrast
lazy from frayed.groups.contrast_table import Contrast
lazy from frayed.letfp.let_fp import let_fp
lazy from frayed.letfp.profiles import profiles
lazy from frayed.matching.indicators import indicators
lazy from frayed.matching.match import match
lazy from frayed.readers.read import read
lazy from frayed.recommending.recommend import recommend
lazy from frayed.recommending.recommender import Recommender
lazy from frayed.scoring.compare import compare
lazy from frayed.scoring.validate import validate
lazy from frayed.storage.loading import load
lazy from frayed.summary.summarize import summarize
lazy from frayed.tables.overview import inspect
lazy from frayed.tables.patterns import Patterns
lazy from frayed.tables.transactions import Transactions
lazy from frayed.tolerant.ac_close import ac_close
lazy from frayed.tolerant.afi import afi, fault_tolerant
lazy from frayed.tolerant.recover import recover

__version__ = "0.1.0"
__all__ = [
    "Contrast",
    "InputError",
    "Patterns",
    "Recommender",
    "Rules",
    "TooManyPatterns",
    "Transactions",
    "ac_close",
    "afi",
    "compare",
    "contrast",
    "fault_tolerant",
    "frequent",
    "indicators",
    "inspect",
    "let_fp",
    "load",
    "match",
    "pairs",
    "profiles",
    "read",
    "recommend",
    "recover",
    "rules",
    "summarize",
    "validate",
]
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


def __dir__() -> list[str]:
    """Less the modules that need an extra, since `help` loads all that is listed."""
    return [*__all__, "synthetic"]
