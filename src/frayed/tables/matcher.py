"""The rule by which a result gives rows to its patterns."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import pyarrow as pa

from frayed.core.arrays import Floats, Integers, Ints
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.tables.transactions import Transactions


class Matches(NamedTuple):
    """Row `rows[i]` matches pattern `patterns[i]`."""

    rows: Ints  # rising
    patterns: Ints
    similarities: Floats | None = None
    probabilities: Floats | None = None

    def take(self, chosen: Ints) -> Matches:
        scores = (None if column is None else column[chosen] for column in self[2:])
        return Matches(self.rows[chosen], self.patterns[chosen], *scores)


class Forecast(NamedTuple):
    """The odds that rows lack each item: `scales[row] * base[item]`, plus a sum over sources."""

    sources: Rows  # of each row, in any order
    weights: Floats  # per entry of `sources`
    items: Rows  # of each source
    values: Floats  # per entry of `items`
    scales: Floats
    base: Floats
    columns: Ints  # of each item; a row that holds one item of a column lacks no other
    patterns: Ints  # the place in `Matcher.itemsets` of each source, or -1


@dataclass(frozen=True, eq=False)
class Matcher(ABC):
    """All the patterns that compete for rows, so that sorting or slicing a result changes nothing.

    A result's column `priority` gives each of its patterns' place here. Fields are `Rows`, flat
    arrays or plain values, which is what a saved file can hold.
    """

    kind: ClassVar[str]  # its name in saved files

    itemsets: Rows  # in the codes of the result's labels

    @abstractmethod
    def match(self, job: Job, tx: Transactions, codes: Integers, labels: pa.Array) -> Matches:
        """`labels` are those of `tx` and then the result's others, whose places are `codes`."""

    def all_items(self) -> tuple[Rows, Floats] | None:
        """Each pattern with its faint items too, and their chances, if the model has any."""
        return None

    def forecast(self, job: Job, rows: Rows, n_labels: int) -> Forecast | None:
        """What the rows lack, if the model can tell."""
        return None
