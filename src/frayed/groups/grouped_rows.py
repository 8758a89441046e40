"""Rows with their groups, wherever they are. `contrast` needs only counts and a sample of them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Ints
from frayed.core.parallel import Job
from frayed.groups.evidence import Cells
from frayed.groups.grouping import Grouping
from frayed.groups.item_shares import Listed, holders
from frayed.matching.membership import membership_in_parts
from frayed.matching.value import values_of_matches
from frayed.summary.summarize import summarize
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Transactions


class GroupedRows(ABC):
    grouping: Grouping

    @property
    def has_values(self) -> bool:
        return False

    @abstractmethod
    def summary(self, exclude: Any, seed: int) -> Patterns: ...

    @abstractmethod
    def sample(self, known: pa.Array, sizes: Ints, seed: int) -> tuple[Transactions, Ints]:
        """Enough rows of each group for a summary, under the `known` labels, and their groups."""

    @abstractmethod
    def all_cells(self) -> Cells:
        """Every row, as a match of pattern 0."""

    @abstractmethod
    def cells(self, patterns: Patterns) -> Iterator[tuple[Patterns, Cells]]:
        """For some of the patterns at a time, their matches."""

    @abstractmethod
    def holders(self, lines: Listed) -> Ints:
        """As the function `holders`, over all rows."""


@dataclass(frozen=True)
class LocalGroups(GroupedRows):
    grouping: Grouping
    tx: Transactions

    @property
    def has_values(self) -> bool:
        return self.tx.values is not None

    def summary(self, exclude: Any, seed: int) -> Patterns:
        return summarize(replace(self.tx, values=None), exclude=exclude, seed=seed)

    def sample(self, known: pa.Array, sizes: Ints, seed: int) -> tuple[Transactions, Ints]:
        return replace(self.tx, values=None), self.grouping.of_row

    def all_cells(self) -> Cells:
        return row_cells(self.tx, self.grouping.of_row)

    def cells(self, patterns: Patterns) -> Iterator[tuple[Patterns, Cells]]:
        return matched_cells(self.tx, self.grouping.of_row, patterns)

    def holders(self, lines: Listed) -> Ints:
        return holders(self.tx, self.grouping.of_row, lines)


def row_cells(tx: Transactions, groups: Ints) -> Cells:
    return _cells(tx, groups, np.zeros(len(tx), np.int64), np.arange(len(tx)))


def matched_cells(
    tx: Transactions, groups: Ints, patterns: Patterns
) -> Iterator[tuple[Patterns, Cells]]:
    tx = tx.aligned(patterns)
    with Job("contrast") as job:
        for part, found in membership_in_parts(job, patterns, tx):
            own = _cells(tx, groups, found.patterns, found.rows)
            if tx.values is not None:
                own = own._replace(values=values_of_matches(part, tx, found))
            yield part, own


def _cells(tx: Transactions, groups: Ints, patterns: Ints, rows: Ints) -> Cells:
    return Cells(patterns, groups[rows], tx.lengths[rows], np.ones_like(rows), np.zeros(len(rows)))
