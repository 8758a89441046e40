"""A summary's whole model, which travels with the result to match and to recommend."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Floats, Integers, Ints, sums_by
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.summary.assignment import assign
from frayed.summary.constants import LEAST_PROBABILITY
from frayed.summary.em import Fit
from frayed.summary.explanation import Wanted, explain
from frayed.summary.inference import Network
from frayed.summary.item_space import ItemSpace
from frayed.summary.listing import Listing, pooled
from frayed.summary.model import Domain, Model
from frayed.summary.passes import Observed
from frayed.summary.sizes import SizeFactor
from frayed.tables.matcher import Forecast, Matcher, Matches
from frayed.tables.transactions import Transactions


@dataclass(frozen=True, eq=False)
class NoisyOr(Matcher):
    """A row matches a pattern that is probably active in it, or that it holds whole."""

    kind = "noisy-OR"

    overlap: bool
    groups: Ints
    active: Floats
    # The fields of `ItemSpace`, `Domain` and `Model`.
    codes: Ints
    columns: Ints
    longest: int
    patterns: Rows
    chances: Floats
    odds: Floats
    background: Floats
    sizes: Floats
    size_shares: Floats
    elasticity: float

    @staticmethod
    def of(fit: Fit, space: ItemSpace, listing: Listing, overlap: bool) -> NoisyOr:
        model = fit.model
        return NoisyOr(
            listing.itemsets.rename(space.codes),
            overlap,
            listing.groups,
            fit.active,
            *space,
            model.domain.longest,
            model.patterns,
            model.chances,
            model.odds,
            model.background,
            model.sizes,
            model.size_shares,
            model.elasticity,
        )

    @property
    def _space(self) -> ItemSpace:
        return ItemSpace(self.codes, self.columns)

    @property
    def model(self) -> Model:
        domain = Domain(self.columns, self._space.is_free, np.zeros(0), 0, self.longest)
        numbers = self.chances, self.odds, self.background, self.sizes, self.size_shares
        return Model(domain, self.patterns, *numbers, self.elasticity)

    def match(self, job: Job, tx: Transactions, codes: Integers, labels: pa.Array) -> Matches:
        if self.itemsets.n_rows == 0:
            return Matches(np.zeros(0, np.int64), np.zeros(0, np.int64), probabilities=np.zeros(0))
        space, model = self._space, self.model
        rows = space.completed(space.known(tx.coded(), codes, len(labels)))
        listing = Listing(
            self.groups, space.known(self.itemsets, np.arange(len(codes)), len(codes))
        )
        found = assign(job, Network.of(model, SizeFactor(model)), listing, self.overlap, rows)
        return Matches(*found.pairs, probabilities=found.probabilities)

    def all_items(self) -> tuple[Rows, Floats]:
        n_listed, weights = self.itemsets.n_rows, self.active[self.patterns.row_of_entry]
        patterns, (supplied,) = pooled(self.patterns, self.groups, n_listed, weights * self.chances)
        active = Listing(self.groups, self.itemsets).sums(self.active)
        return self._labelled(patterns, supplied / active[patterns.row_of_entry])

    def _labelled(self, patterns: Rows, values: Floats) -> tuple[Rows, Floats]:
        """Without the missing values, and in the codes of the labels."""
        has_label = patterns.items < len(self.codes)
        return patterns.keep(has_label).rename(self.codes), values[has_label]

    def forecast(self, job: Job, rows: Rows, n_labels: int) -> Forecast | None:
        """The odds of a row with one more item against the row as it is."""
        if self.itemsets.n_rows == 0:
            return None
        model, known = self.model, self._space.known(rows, np.arange(n_labels), n_labels)
        sizes = SizeFactor(model)
        seen = explain(
            job,
            Network.of(model, sizes),
            Wanted(LEAST_PROBABILITY, reliefs=False),
            Observed.of(known),
        )
        members = seen.members
        # What a pattern adds where it shares no item with a row is the same for all rows.
        silent = sums_by(
            model.patterns.items,
            sizes.silent_odds[model.owners] * model.entry_odds,
            len(self.background),
        )
        weights = (
            members.probabilities
            - seen.sizes[members.rows] ** self.elasticity * sizes.silent_odds[members.patterns]
        )
        base, columns = np.zeros(n_labels), len(self.columns) + np.arange(n_labels)
        base[self.codes] = (self.background + silent)[: len(self.codes)]
        columns[self.codes] = self.columns[: len(self.codes)]
        sources = Rows.from_lengths(
            np.bincount(members.rows, minlength=rows.n_rows), members.patterns
        )
        items = self._labelled(model.patterns, model.entry_odds)
        return Forecast(
            sources, np.maximum(weights, 0), *items, seen.sizes, base, columns, self.groups
        )
