"""Splits itemsets into rules, moving one item at a time to the consequent."""

from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Codes, Ints, Mask, pair_keys
from frayed.core.limits import Footprint, Limit
from frayed.core.parallel import Job
from frayed.core.rows import Rows, descending, offsets_of, spread
from frayed.exact.records import copy_spans
from frayed.overlaps.bitset_scan import exact_counts
from frayed.overlaps.row_pairs import Pairs, differences
from frayed.tolerant.lattice import Lattice

_SPLITS_AT_ONCE = 1 << 16
LINKED_NODE = Footprint(72, 20)
_RULE = Footprint(160, 24)  # with the copies that filtering and pruning make


class Splits(NamedTuple):
    """Rules whose consequents are equally long."""

    origins: Ints  # the itemsets that were split
    places: Ints  # of the last item moved, in the origin's `paths`
    moved: Codes  # a line of items per rule
    antecedents: Ints  # whatever the source knows each side by
    consequents: Ints

    def take(self, chosen: Ints) -> Splits:
        return Splits._make(column.take(chosen, axis=0) for column in self)


class _Step(NamedTuple):
    """The confident rules that moving one more item gave."""

    splits: Splits
    counts: Ints
    n_tests: int


class RuleArrays(NamedTuple):
    antecedents: Rows
    consequents: Rows
    counts: Ints  # three lines: of both sides together, the antecedents, the consequents
    n_tests: int

    def take(self, chosen: Ints) -> RuleArrays:
        sides = self.antecedents.take(chosen), self.consequents.take(chosen)
        return RuleArrays(*sides, self.counts[:, chosen], self.n_tests)


class Recounted:
    """Any itemsets. Each side of each rule is counted in the data."""

    def __init__(self, job: Job, rows: Rows, itemsets: Rows, n_items: int) -> None:
        self.job, self._rows, self._n_items = job, rows, n_items
        self.itemsets = self.paths = itemsets
        self.counts = self._count(itemsets)

    def _count(self, itemsets: Rows) -> Ints:
        return exact_counts(self.job, self._rows, itemsets, self._n_items)

    def count_antecedents(self, splits: Splits) -> Ints:
        return self._count(
            self.antecedent_items(splits.origins, splits.antecedents, Rows.from_lines(splits.moved))
        )

    def antecedent_items(self, origins: Ints, antecedents: Ints, consequents: Rows) -> Rows:
        pairs = Pairs(origins, np.arange(len(origins)))
        return differences(self.job, self.itemsets, consequents, pairs)[1]

    def count_consequents(self, splits: Splits) -> Ints:
        distinct, place = np.unique(splits.moved, axis=0, return_inverse=True)
        return self._count(Rows.from_lines(distinct))[place.ravel()]


class Linked:
    """A complete lattice, whose links lead to each side's count with no look at the data."""

    def __init__(self, job: Job, lattice: Lattice) -> None:
        self.job, self._lattice, self.counts = job, lattice, lattice.exact
        self.itemsets = lattice.itemsets_of(job, np.arange(len(lattice.exact)))
        self._sizes = self.itemsets.lengths
        self._links = np.concatenate([links.ravel() for links in lattice.links])
        paths = [np.zeros((1, 0), np.uint32)]
        for size in range(1, lattice.depth + 1):
            level = lattice.level(size)
            stems = paths[-1].take(lattice.parents[level] - lattice.starts[size - 1], axis=0)
            paths.append(np.column_stack([stems, lattice.codes[lattice.items[level]]]))
        self.paths = Rows(self.itemsets.offsets, np.concatenate([path.ravel() for path in paths]))
        self._rank_of = np.zeros(lattice.codes.max(initial=0) + 1, np.int64)
        self._rank_of[lattice.codes] = np.arange(len(lattice.codes))

    @cached_property
    def _node_keys(self) -> Ints:
        return pair_keys(self._lattice.parents[1:], self._lattice.items[1:])

    def count_antecedents(self, splits: Splits) -> Ints:
        """Also moves `splits.antecedents` from the nodes before the move to those after it."""
        places = splits.places - (splits.moved.shape[1] - 1)
        splits.antecedents[:] = self._links[self.paths.offsets[splits.antecedents] + places]
        return self.counts[splits.antecedents]

    def antecedent_items(self, origins: Ints, antecedents: Ints, consequents: Rows) -> Rows:
        offsets, known = offsets_of(self._sizes[antecedents]), self.itemsets
        items = np.empty(offsets[-1], np.uint32)

        def copy(start: int, end: int) -> None:
            starts = known.offsets[antecedents[start:end]]
            ends = starts + self._sizes[antecedents[start:end]]
            copy_spans(known.items, starts, ends, offsets[start:end], items)

        self.job.ranges(copy, len(antecedents), _SPLITS_AT_ONCE)
        return Rows(offsets, items)

    def count_consequents(self, splits: Splits) -> Ints:
        """Also moves `splits.consequents`."""
        ranks = self._rank_of[splits.moved[:, -1]]
        if splits.moved.shape[1] > 1:
            ranks = np.searchsorted(self._node_keys, pair_keys(splits.consequents, ranks))
        splits.consequents[:] = 1 + ranks
        return self.counts[splits.consequents]


def split_itemsets(
    source: Recounted | Linked,
    origins: Ints,
    min_confidence: Fraction,
    max_consequent: int,
    may_follow: Mask,
    limit: Limit,
) -> RuleArrays:
    """The confident rules of some itemsets, commonest first.

    A longer consequent never raises the confidence, so only confident rules are split further.
    """
    job, paths, sizes = source.job, source.paths, source.paths.lengths
    above, below = min_confidence.as_integer_ratio()
    origins = origins[descending(source.counts[origins])]
    stored: list[tuple[int, int]] = []

    def move_one(before: Splits) -> _Step:
        n_moves = sizes[before.origins] - 1 - before.places
        n_moves *= sizes[before.origins] > before.moved.shape[1] + 1
        splits = Splits._make(column.repeat(n_moves, axis=0) for column in before)
        places = spread(before.places + 1, n_moves)
        items = paths.items[paths.offsets[splits.origins] + places]
        splits = splits._replace(places=places, moved=np.column_stack([splits.moved, items]))
        if not may_follow.all():
            splits = splits.take(np.flatnonzero(may_follow[items]))
        both, firsts = source.counts[splits.origins], source.count_antecedents(splits)
        kept = np.flatnonzero(both * below >= firsts * above)
        stored.append((len(kept), _RULE.of(len(kept), int(sizes[splits.origins[kept]].sum()))))
        limit.less(*np.sum(stored, axis=0))
        splits = splits.take(kept)
        counts = np.array([both[kept], firsts[kept], source.count_consequents(splits)])
        return _Step(splits, counts, len(both))

    def split_part(start: int, end: int) -> list[_Step]:
        own = origins[start:end]
        nothing = np.zeros((len(own), 0), np.uint32)
        steps = [move_one(Splits(own, np.full(len(own), -1), nothing, own, np.zeros_like(own)))]
        while len(steps) < max_consequent and len(steps[-1].splits.origins) and not job.stop[0]:
            steps.append(move_one(steps[-1].splits))
        return steps

    grain = _SPLITS_AT_ONCE // int(sizes.max(initial=1)) ** min(2, max_consequent)
    parts = job.ranges(split_part, len(origins), grain)
    found = _joined(source, [step for part in parts for step in part])
    return found if max_consequent == 1 else found.take(descending(found.counts[0]))


def _joined(source: Recounted | Linked, steps: list[_Step]) -> RuleArrays:
    origins = np.concatenate([step.splits.origins for step in steps])
    nodes = np.concatenate([step.splits.antecedents for step in steps])
    consequents = Rows.stack([Rows.from_lines(step.splits.moved) for step in steps])
    counts = np.concatenate([step.counts for step in steps], axis=1)
    antecedents = source.antecedent_items(origins, nodes, consequents)
    return RuleArrays(antecedents, consequents, counts, sum(step.n_tests for step in steps))
