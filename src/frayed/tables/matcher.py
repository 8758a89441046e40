"""The rule by which a result gives rows to its patterns."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import pyarrow as pa

from frayed.core.arrays import Array
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.tables.transactions import Transactions


class Matches(NamedTuple):
    """Row `rows[i]` matches pattern `patterns[i]`."""

    rows: Array  # rising
    patterns: Array
    similarities: Array | None = None

    def take(self, chosen: Array) -> "Matches":
        return Matches(*(None if column is None else column[chosen] for column in self))  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class Matcher(ABC):
    """All the patterns that compete for rows, so that sorting or slicing a result changes nothing.

    A result's column `priority` gives each of its patterns' place here. Fields are `Rows`, flat
    arrays or plain values, which is what a saved file can hold.
    """

    kind: ClassVar[str]  # its name in saved files

    itemsets: Rows  # in the codes of the result's labels

    @abstractmethod
    def match(self, job: Job, tx: Transactions, codes: Array, labels: pa.Array) -> Matches:
        """`labels` are those of `tx` and then the result's others, whose places are `codes`."""
