"""How well patterns sum up data."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
lazy import polars as pl

from frayed.core.errors import counted
from frayed.core.parallel import Job, limits_threads
from frayed.overlaps.bitset_scan import best_overlaps
from frayed.tables import display
from frayed.tables.patterns import Patterns, check_patterns
from frayed.tables.transactions import Data, non_empty


@dataclass(frozen=True, repr=False)
class Validation:
    fit: float
    n_patterns: int
    _curves: pa.Table

    @property
    def curves(self) -> pl.DataFrame:
        """Per threshold, the share of rows whose best `coverage` or `precision` reaches it."""
        return display.to_polars(self._curves)

    def to_arrow(self) -> pa.Table:
        return self._curves

    @property
    def title(self) -> str:
        return f"fit {self.fit:.3f} with {counted(self.n_patterns, 'pattern')}"

    def __repr__(self) -> str:
        return display.as_text(self.title, self._curves, 0)

    def _repr_html_(self) -> str:
        return display.as_html(self.title, self._curves, 0)


@limits_threads
def validate(patterns: Patterns, data: Data, *, threads: int | None = None) -> Validation:
    """The curves of Nasraoui and Goswami's equation 17, and the fit.

    Coverage is the share of a row that a pattern holds, and precision the share of a pattern
    that a row holds. The fit is the mean, over rows with any item, of the best pattern's lower
    value of the two. More patterns always fit better, so compare equal numbers of them.

    >>> validate(Patterns.from_itemsets([["a", "b"]]), [["a", "b"], ["a"]]).fit
    0.75
    """
    check_patterns(patterns)
    tx = non_empty(data).aligned(patterns)
    itemsets, labels = patterns.recoded_for(tx)
    with Job("validate") as job:
        precision, coverage, minpc = best_overlaps(job, tx.coded(), itemsets, len(labels))
    thresholds = np.arange(11) / 10
    curves = {"threshold": thresholds}
    for name, best in (("coverage", coverage), ("precision", precision)):
        curves[name] = (len(tx) - np.searchsorted(np.sort(best), thresholds)) / len(tx)
    fit = float(minpc.sum() / max(1, np.count_nonzero(tx.lengths)))
    return Validation(fit, len(patterns), pa.table(curves))
