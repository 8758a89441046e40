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
    def cells(self, patterns: Patterns | None) -> Iterator[tuple[Any, Cells]]:
        """For some of the patterns at a time, their matches. With None, all rows match one."""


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

    def cells(self, patterns: Patterns | None) -> Iterator[tuple[Any, Cells]]:
        return matched_cells(self.tx, self.grouping.of_row, patterns)


def matched_cells(
    tx: Transactions, groups: Ints, patterns: Patterns | None
) -> Iterator[tuple[Patterns | None, Cells]]:
    def cells(matched: Ints, rows: Ints) -> Cells:
        return Cells(
            matched, groups[rows], tx.lengths[rows], np.ones_like(rows), np.zeros(len(rows))
        )

    if patterns is None:
        yield None, cells(np.zeros(len(tx), np.int64), np.arange(len(tx)))
        return
    tx = tx.aligned(patterns)
    with Job("contrast") as job:
        for part, found in membership_in_parts(job, patterns, tx):
            own = cells(found.patterns, found.rows)
            if tx.values is not None:
                own = own._replace(values=values_of_matches(part, tx, found))
            yield part, own
