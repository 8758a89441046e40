"""`summarize` on Spark: samples propose patterns, and all the rows judge them."""

import functools
import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from frayed.core.arrays import Array
from frayed.core.labels import codes_of
from frayed.core.parallel import Job, limits_threads
from frayed.core.rows import NO_ROWS, Rows
from frayed.core.weighted_rows import WeightedRows
from frayed.layouts.column_names import Columns
from frayed.spark.columns import ITEMS, as_baskets, coded_parts
from frayed.spark.item_counts import counted_baskets
from frayed.spark.tasks import PICKLED, Batches, fetched, kept, packed, task_job, unpacked
from frayed.summary.chance import Chance, LengthClasses
from frayed.summary.companions import alike
from frayed.summary.cover import Evidence, Model, Summary, add_up, cover
from frayed.summary.cover_kernels import UNCOVERED
from frayed.summary.judge import Judge
from frayed.summary.search import SummarySearch
from frayed.summary.summarize import fitted_model, summary_parameters, summary_patterns
from frayed.tables.patterns import Patterns

SAMPLE_ENTRIES = 2_000_000
MOST_ITEMS = 1_000_000
_ZOOMS = 3
_COLLECTORS = 8  # tasks that add up the others' results, so that the driver gets few


@limits_threads
def summarize(
    frame: DataFrame,
    *,
    items: str = ITEMS,
    transaction: Columns = None,
    item: str | None = None,
    quantity: str | None = None,
    n_patterns: int | None = None,
    overlap: bool | None = None,
    exclude: Any = None,
    seed: int = 0,
    threads: int | None = None,
) -> Patterns:
    """As `frayed.summarize`. The driver holds samples of at most `SAMPLE_ENTRIES` entries.

    Each zoom samples what the patterns leave unexplained in all the rows. Every column of the
    result is counted in all the rows.
    """
    with counted_baskets(as_baskets(frame, items, transaction, item, quantity)) as counted:
        labels, _ = counted.items(1, exclude, most=MOST_ITEMS)
        excluded = codes_of("exclude", exclude, labels)
        parameters = summary_parameters(n_patterns, overlap, labels.take(excluded), seed)
        labels = labels.take(np.setdiff1d(np.arange(len(labels)), excluded))

        def encode(batches: Batches) -> Batches:
            for rows in coded_parts(batches, labels):
                yield packed(rows, key=int(rows.lengths.max(initial=0)))

        with (
            kept(counted.baskets.mapInArrow(encode, PICKLED)) as pickled,
            Job("summarize") as job,
        ):
            summary = _Zoom(job, pickled, len(labels), parameters).run()
    return summary_patterns(summary, labels, counted.n_rows, parameters)


class _Findings(NamedTuple):
    """What some rows show. The sample holds those with the lowest random draws."""

    evidence: Evidence
    sample: Rows
    draws: Array

    def joined(self, other: "_Findings") -> "_Findings":
        rows, draws = Rows.stack([self.sample, other.sample]), np.append(self.draws, other.draws)
        return _Findings(add_up([self.evidence, other.evidence]), rows, draws)

    def cut(self, n_entries: int) -> "_Findings":
        if len(self.sample.items) <= n_entries:
            return self
        order = np.argsort(self.draws)
        chosen = order[: np.searchsorted(np.cumsum(self.sample.lengths[order]), n_entries) + 1]
        return _Findings(self.evidence, self.sample.take(chosen), self.draws[chosen])


def _total(parts: Iterable[_Findings], n_entries: int) -> list[_Findings]:
    rest = iter(parts)
    if (first := next(rest, None)) is None:
        return []
    return [functools.reduce(lambda a, b: a.joined(b).cut(n_entries), rest, first.cut(n_entries))]


class _Zoom:
    def __init__(
        self, job: Job, pickled: DataFrame, n_items: int, parameters: dict[str, Any]
    ) -> None:
        self.job, self.pickled, self.n_items, self.parameters = job, pickled, n_items, parameters
        self.classes = LengthClasses(pickled.agg(sql.max("key")).collect()[0][0])

    def run(self) -> Summary:
        evidence, sample, _ = self._look(Model(), SAMPLE_ENTRIES)
        judge = Judge(Chance.fit(self.classes, evidence.left_sizes, evidence.left_counts))
        model = self._search(sample, self.parameters.get("overlap"))
        if "n_patterns" in self.parameters:
            model = fitted_model(self.job, sample, self.n_items, model, self.parameters)
        elif len(sample.items) < evidence.left_counts.sum():
            return self._zoom(judge, model)
        evidence = self._look(model).evidence
        return Summary(model, evidence, judge.weigh(model, evidence).strengths)

    def _zoom(self, judge: Judge, model: Model) -> Summary:
        zooms, n_known = _ZOOMS, -1
        while True:
            evidence, sample, _ = self._look(model, SAMPLE_ENTRIES * (zooms > 0))
            verdict = judge.weigh(model, evidence)
            passing = np.flatnonzero(verdict.margins > 0)
            if zooms == 0 and len(passing) == model.patterns.n_rows:
                return Summary(model, evidence, verdict.strengths)
            model = model._replace(min_present=verdict.min_present).take(passing)
            zooms *= len(passing) > n_known
            if zooms:
                zooms, n_known = zooms - 1, len(passing)
                model = self._extended(model, self._search(sample, True))
                zooms *= model.patterns.n_rows > n_known

    def _extended(self, model: Model, more: Model) -> Model:
        """What is left of a known pattern's own stray rows is no new pattern."""
        known, _, _ = alike(more.patterns, model.patterns, self.n_items)
        more = more.take(np.setdiff1d(np.arange(more.patterns.n_rows), known))
        patterns = Rows.stack([model.patterns, more.patterns])
        return Model(patterns, np.append(model.min_present, more.min_present), model.overlap)

    def _search(self, sample: Rows, overlap: bool | None) -> Model:
        return SummarySearch(self.job, WeightedRows(sample, self.n_items)).run(overlap)

    def _look(self, model: Model, n_entries: int = 0) -> _Findings:
        """One pass over all rows: the model's evidence, and a sample of what it leaves."""
        n_items, classes, seed = self.n_items, self.classes, self.parameters["seed"]

        def look_at(rows: Rows) -> _Findings:
            weights = (rows.lengths > 0).astype(np.uint32)
            with task_job() as job:
                covered = cover(job, rows, weights, n_items, model, classes)
            if n_entries == 0:
                return _Findings(covered.evidence, NO_ROWS, np.zeros(0))
            left = rows.keep(covered.owners == UNCOVERED)
            is_open = left.lengths > (model.patterns.n_rows > 0)
            is_open[covered.rows] &= model.overlap
            # Seeded by the rows, so that a task that runs again draws the same.
            rng = np.random.default_rng([seed, zlib.crc32(rows.items.data)])
            return _Findings(
                covered.evidence, left.take(np.flatnonzero(is_open)), rng.random(is_open.sum())
            )

        def look(batches: Batches) -> Batches:
            return map(packed, _total(map(look_at, unpacked(batches)), n_entries))

        def collect(batches: Batches) -> Batches:
            return map(packed, _total(unpacked(batches), n_entries))

        parts = self.pickled.mapInArrow(look, PICKLED)
        if parts.rdd.getNumPartitions() > _COLLECTORS:
            parts = parts.repartition(_COLLECTORS).mapInArrow(collect, PICKLED)
        with kept(parts) as cached:
            cached.count()
            return _total(fetched(cached), n_entries)[0]
