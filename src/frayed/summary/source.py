"""All the rows, wherever they are. The search sees only sums over them, and bounded samples."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Codes, Floats, Mask, sums_by
from frayed.core.parallel import Job
from frayed.core.rows import Rows, offsets_of
from frayed.core.weighted_rows import WeightedRows
from frayed.summary.constants import COPIES_IGNORED, SAMPLE_ENTRIES
from frayed.summary.inference import Network
from frayed.summary.item_space import ItemSpace
from frayed.summary.model import Domain
from frayed.summary.passes import Observed, Scoring, Sums, sum_rows


def row_draws(rows: Rows, n_items: int, seed: int) -> Floats:
    """Random numbers from 0 to 1 that depend on a row's items, and not on its place."""
    codes = np.random.default_rng(seed).integers(-(2**63), 2**63, n_items)
    return np.diff(offsets_of(codes[rows.items])[rows.offsets]) / 2.0**64 + 0.5


class Distinct(NamedTuple):
    """Distinct rows in the order of their draws, so that any stretch of them is a fair sample."""

    observed: Observed
    copies: Codes
    draws: Floats

    @staticmethod
    def of(rows: Rows, copies: Codes | None, n_items: int, seed: int) -> Distinct:
        merged = WeightedRows(rows, n_items, weights=copies)
        return _in_order(merged.rows, merged.weights, row_draws(merged.rows, n_items, seed))

    @staticmethod
    def stack(parts: list[Distinct]) -> Distinct:
        rows, copies, draws = zip(
            *((p.observed.rows, p.copies, p.draws) for p in parts), strict=True
        )
        return _in_order(Rows.stack(rows), np.concatenate(copies), np.concatenate(draws))

    def keep(self, is_kept: Mask) -> Distinct:
        chosen = np.flatnonzero(is_kept)
        return _in_order(self.observed.rows.take(chosen), self.copies[chosen], self.draws[chosen])


def _in_order(rows: Rows, copies: Codes, draws: Floats) -> Distinct:
    order = np.argsort(draws, kind="stable")
    weights = np.maximum(1.0, copies[order].astype(float) - COPIES_IGNORED)
    observed = Observed(rows.take(order), weights, int(rows.lengths.max(initial=0)))
    return Distinct(observed, copies[order], draws[order])


class Source(ABC):
    def __init__(self, space: ItemSpace) -> None:
        self.space = space

    @abstractmethod
    def reduce[Total](
        self, work: Callable[[Job, Distinct], Total], add: Callable[[list[Total]], Total]
    ) -> Total:
        """`add` of the results of `work` on each part. No row is in two parts."""

    def sums(self, network: Network, scoring: Scoring) -> Sums:
        return self.reduce(partial(_sums, network, scoring), Sums.total)

    @cached_property
    def _margins(self) -> _Margins:
        return self.reduce(partial(_Margins.of, self.space), _Margins.total)

    @cached_property
    def domain(self) -> Domain:
        counts, n_rows, _, longest = self._margins
        return Domain(self.space.columns, self.space.is_free, counts, n_rows, longest)

    @property
    def sample_share(self) -> float:
        return min(1.0, SAMPLE_ENTRIES / max(1, self._margins.n_entries))

    def sample(self, turn: int) -> Distinct:
        """Each turn gets other rows, until all have been seen."""
        return self.reduce(
            partial(_stretch, turn * self.sample_share, self.sample_share), Distinct.stack
        )


class LocalRows(Source):
    def __init__(self, job: Job, space: ItemSpace, rows: Distinct) -> None:
        super().__init__(space)
        self._job, self._rows = job, rows

    def reduce[Total](
        self, work: Callable[[Job, Distinct], Total], add: Callable[[list[Total]], Total]
    ) -> Total:
        return work(self._job, self._rows)


class _Margins(NamedTuple):
    counts: Floats
    n_rows: float
    n_entries: int
    longest: int

    @staticmethod
    def of(space: ItemSpace, job: Job, part: Distinct) -> _Margins:
        rows, weights, _ = part.observed
        counts = sums_by(rows.items, np.repeat(weights, rows.lengths), space.n_items)
        longest = int(rows.sums(space.is_free[rows.items]).max(initial=0))
        return _Margins(counts, float(weights.sum()), len(rows.items), longest)

    @staticmethod
    def total(parts: list[_Margins]) -> _Margins:
        counts, n_rows, n_entries, longest = zip(*parts, strict=True)
        return _Margins(np.sum(counts, axis=0), sum(n_rows), sum(n_entries), max(longest))


def _sums(network: Network, scoring: Scoring, job: Job, part: Distinct) -> Sums:
    return sum_rows(job, network, scoring, part.observed)


def _stretch(start: float, share: float, job: Job, part: Distinct) -> Distinct:
    return part if share == 1 else part.keep((part.draws - start) % 1 < share)
