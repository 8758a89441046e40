"""Which items attract, and which avoid each other."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.association.column_model import FREE, ColumnModel, columns_with_alternatives
from frayed.association.corrections import corrected
from frayed.association.pair_counts import PairCounter, PairCounts
from frayed.association.pair_tests import Margins, PairTester, ScoredPairs
from frayed.core.arrays import Floats, Ints
from frayed.core.errors import TooManyPatterns, check_choice, counted
from frayed.core.labels import codes_of
from frayed.core.options import share, whole_number
from frayed.core.parallel import Job, limits_threads
from frayed.core.rows import Rows
from frayed.tables.patterns import Patterns
from frayed.tables.result import plain_parameters
from frayed.tables.transactions import Data, Transactions, non_empty

DIRECTIONS = ("both", "attract", "avoid")
MAX_PAIRS = 20_000_000  # each takes up to 200 bytes at the peak


@limits_threads
def pairs(
    data: Data,
    *,
    fdr: float = 0.05,
    direction: str = "both",
    min_item_count: int = 1,
    exclude: Any = None,
    max_patterns: int = MAX_PAIRS,
    threads: int | None = None,
) -> Patterns:
    """The pairs of items that share more rows than chance would give, or fewer, surest first.

    Chance keeps each row's length and each item's count. A `ratio` of `count` to `expected` above
    1 means that the items attract, and below 1 that they avoid each other. `p_value` is
    two-sided, and `p_bh` corrects it over all pairs tested (Benjamini and Hochberg, 1995).
    Pairs with a `p_bh` of at most `fdr` are listed, so 1 lists all. `direction` lists only those
    that "attract" or "avoid". Items in `exclude`, or in fewer than `min_item_count` rows, are
    not tested.

    >>> baskets = [["tea", "jam"], ["egg", "ham"]] * 30 + [["tea", "egg"], ["jam", "ham"]] * 15
    >>> [(p.items, p.count, round(p.expected)) for p in pairs(baskets, direction="avoid")]
    [(['egg', 'jam'], 0, 15), (['ham', 'tea'], 0, 15)]
    """
    tx = non_empty(data)
    plan = PairPlan.of(tx.labels, fdr, direction, min_item_count, exclude, max_patterns)
    with Job("pairs") as job:
        tester = plan.tester(_margins_of(tx))
        counter = PairCounter(tx.coded().rename(tester.ranks), len(tester.codes))
        job.map(lambda block: plan.add(tester.test(block, counter.count(block))), tester.blocks())
    return replace(plan.patterns(tester, len(tx)), bins=tx.bins)


def _margins_of(tx: Transactions) -> Margins:
    rows, counts, columns = tx.coded(), tx.item_counts, np.full(tx.n_items, FREE)
    if tx.attributes is not None:
        columns = columns_with_alternatives(tx.attributes.of_item, counts)
    if np.all(columns == FREE):
        return Margins(counts, np.bincount(rows.lengths), columns)
    lengths = rows.sums(columns[rows.items] == FREE)
    return Margins(counts, np.bincount(lengths), columns, ColumnModel.fit(rows, columns))


@dataclass(frozen=True)
class PairPlan:
    """The checked options, and the pairs that may yet pass the correction."""

    labels: pa.Array
    fdr: float
    direction: str
    min_item_count: int
    excluded: Ints
    max_patterns: int
    _parts: list[ScoredPairs] = field(default_factory=list)

    @staticmethod
    def of(
        labels: pa.Array,
        fdr: float,
        direction: str,
        min_item_count: int,
        exclude: Any,
        max_patterns: int,
    ) -> PairPlan:
        share("fdr", fdr, zero=False)
        check_choice("direction", direction, DIRECTIONS)
        return PairPlan(
            labels,
            float(fdr),
            direction,
            whole_number("min_item_count", min_item_count),
            codes_of("exclude", exclude, labels),
            whole_number("max_patterns", max_patterns),
        )

    def tester(self, margins: Margins) -> PairTester:
        is_tested = margins.item_counts >= self.min_item_count
        is_tested[self.excluded] = False
        return PairTester.of(margins, is_tested, self.fdr)

    def add(self, part: ScoredPairs) -> None:
        self._parts.append(part)
        if sum(len(part.p_values) for part in self._parts) > self.max_patterns:
            raise TooManyPatterns(
                f"over {self.max_patterns:,} pairs have a p-value of at most {self.fdr:g}. Raise "
                "`min_item_count`, or lower `fdr`. With enough memory, raise `max_patterns`"
            )

    def patterns(self, tester: PairTester, n_rows: int) -> Patterns:
        found, p_bh = self._significant(tester.n_tests)
        excess = found.pairs.counts - found.expected
        hint = _summary(tester.n_tests, int(np.sum(excess > 0)), int(np.sum(excess < 0)), self.fdr)
        is_listed = {"attract": excess > 0, "avoid": excess < 0}.get(self.direction, p_bh <= 1)
        # The lowest p-values are all 0 as floats, so the size of the excess breaks ties.
        strengths = excess**2 / np.maximum(found.expected, 1)
        order = np.lexsort((found.pairs.seconds, found.pairs.firsts, -strengths, found.p_values))
        order = order[is_listed[order]]
        (firsts, seconds, counts), expected, p_values = found.take(order)
        ratios = np.divide(counts, expected, out=np.ones(len(counts)), where=expected > 0)
        columns = {"count": counts, "expected": expected, "ratio": ratios, "p_value": p_values}
        return Patterns(
            _rows=Rows.from_lines(tester.codes[np.column_stack([firsts, seconds])]),
            _columns=columns | {"p_bh": p_bh[order]},
            labels=self.labels,
            n_rows=n_rows,
            miner="pairs",
            hint=hint,
            _parameters=plain_parameters(
                fdr=self.fdr,
                direction=None if self.direction == "both" else self.direction,
                min_item_count=None if self.min_item_count == 1 else self.min_item_count,
                exclude=self.labels.take(self.excluded).to_pylist() or None,
                n_tests=tester.n_tests,
            ),
        )

    def _significant(self, n_tests: int) -> tuple[ScoredPairs, Floats]:
        nothing = ScoredPairs(PairCounts(*np.zeros((3, 0), np.int64)), *np.zeros((2, 0)))
        found = ScoredPairs.stack([nothing, *self._parts])
        self._parts.clear()
        # With so few candidates, a higher p-value can neither pass nor help another to.
        highest = self.fdr * len(found.p_values) / max(1, n_tests)
        found = found.take(np.flatnonzero(found.p_values <= highest))
        log_weights = np.full(len(found.p_values), -math.log(max(1, n_tests)))
        p_bh = corrected(found.p_values, log_weights)["p_bh"]
        passing = np.flatnonzero(p_bh <= self.fdr)
        return found.take(passing), p_bh[passing]


def _summary(n_tests: int, n_attracting: int, n_avoiding: int, fdr: float) -> str:
    tested = f"of {counted(n_tests, 'pair')} tested"
    if n_attracting + n_avoiding == 0:
        return f"{tested}, none differs from chance at `fdr` {fdr:g}"
    if fdr == 1:
        return f"{tested}, those with a high p_bh may be chance"
    return f"{tested}, {n_attracting:,} attract (ratio > 1) and {n_avoiding:,} avoid (ratio < 1)"
