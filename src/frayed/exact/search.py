"""Runs the exact search on threads and gathers its records in a fixed order."""

import itertools
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from frayed.core import row_table
from frayed.core.arrays import Array
from frayed.core.limits import Footprint, Limit, LimitPassed
from frayed.core.parallel import Job
from frayed.core.rows import NO_ROWS, Rows, offsets_of
from frayed.core.weighted_rows import WHOLE_ROWS, WeightedRows, merge_under
from frayed.exact import search_kernels, stack, weighted_bits
from frayed.exact.records import copy_spans, expand_records, family_size

MODES = {
    "all": search_kernels.ALL,
    "closed": search_kernels.CLOSED,
    "maximal": search_kernels.MAXIMAL,
}
# The sizes that a thread's arrays start with. Pages that stay untouched cost nothing.
FIRST_RECORDS = 1 << 24
FIRST_WORKSPACE = 1 << 18
_WORTH_THREADS = 1 << 20  # numbers to pass over


LISTED = Footprint(16, 4)  # a count and an offset, and the item codes


@dataclass(frozen=True)
class Goal:
    mode: int
    min_count: int
    limit: Limit
    min_length: int = 1
    max_length: int = 2**31
    quota: int | None = None  # the most itemsets wanted from any one record
    footprint: Footprint = LISTED

    @property
    def family_bounds(self) -> tuple[int, int, int]:
        return self.min_length, self.max_length, self.quota or self.limit.n_patterns + 1


class Itemsets(NamedTuple):
    rows: Rows
    counts: Array


NO_ITEMSETS = Itemsets(NO_ROWS, np.zeros(0, np.int64))


class Counted(NamedTuple):
    """Rows to search. For a part of a search, they are only the rows that hold its `own` items."""

    rows: Rows
    item_counts: Array  # in the whole data, and zero for the items to leave out
    n_rows: int  # of the whole data
    weights: Array | None = None
    own: Array | None = None  # a mask: the part finds the itemsets whose rarest item is its own
    is_first: bool = True  # one part also gives the itemsets that are in every row

    def branches(self, ranked: Array) -> Array:
        return np.arange(len(ranked)) if self.own is None else np.flatnonzero(self.own[ranked])


class Root:
    """The data under the frequent items, in the form that the search is quickest on.

    `ranked` lists those items, commonest first, and a tree's records call them by rank.
    `members` are in every itemset's record, coded as in `kernels.records`.
    """

    def __init__(self, job: Job, data: Counted, goal: Goal, ranked: Array, members: Array) -> None:
        item_counts, self.branches = data.item_counts, data.branches(ranked)
        if data.weights is None:
            merged = merge_under(job, data.rows, len(item_counts), ranked)
        else:
            merged = WeightedRows(data.rows, len(item_counts), items=ranked, weights=data.weights)
        names = np.arange(len(ranked)) if goal.mode == search_kernels.TREE else ranked
        self.n_items = n_items = len(ranked)
        self.table, self.bits, self.words = merged.table, np.zeros(0, np.int64), 0
        mean_length = len(merged.rows.items) / max(1, merged.n_rows)
        headroom = merged.total / goal.min_count
        self.is_sparse = search_kernels.prefers_rows(merged.n_rows, n_items, mean_length, headroom)
        self.ends = WHOLE_ROWS
        if not self.is_sparse:
            self._fill_bitsets(merged)
        elif len(merged.columns.items) and goal.mode in (search_kernels.ALL, search_kernels.TREE):
            # These searches extend an item only by commoner ones: the start of a sorted row.
            self.ends = np.empty(len(merged.columns.items), np.uint32)
            cursors = merged.starts.copy()
            job.ranges(
                lambda start, end: row_table.sort_rows(self.table, start, end, cursors, self.ends),
                merged.n_rows, max(1 << 14, 4 * n_items),
            )  # fmt: skip
        members_at = stack.HEADER + 2 * n_items
        self.frame = frame = np.zeros(members_at + len(members), np.int64)
        frame[stack.N_ENTRIES], frame[stack.MEMBERS_AT] = n_items, members_at
        frame[stack.SIZE], frame[stack.REQUIRED] = len(members), np.sum(members % 2 == 0)
        frame[stack.TABLE_AT] = 0 if self.is_sparse else stack.ON_BITSETS
        frame[stack.HEADER : members_at : 2] = stack.entry_key(item_counts[ranked], names)  # type: ignore[arg-type]
        frame[stack.HEADER + 1 : members_at : 2] = np.arange(1, n_items + 1) * self.words
        frame[members_at:] = members

    def _fill_bitsets(self, merged: WeightedRows) -> None:
        cursors = np.zeros(weighted_bits.N_DIGITS + 1, np.int64)
        rows = np.arange(merged.n_rows, dtype=np.uint32)
        self.words = weighted_bits.plan_words(merged.weights, rows, merged.total, cursors)
        self.bits = np.empty((self.n_items + 2) * self.words, np.int64)
        weighted_bits.fill_bits(
            merged.starts, merged.rows.items, merged.weights, rows, WHOLE_ROWS,
            np.arange(self.n_items, dtype=np.uint32), self.n_items, cursors, self.words, self.bits,
        )  # fmt: skip


def search_records(job: Job, root: Root, goal: Goal) -> tuple[Array, Array]:
    """The records of the root's branches in rising order, and where each branch starts."""
    # Start with the largest tasks: common items among rows, rare items among bitsets.
    step = 1 if root.is_sparse else -1
    tasks = root.branches[::step].astype(np.int64)
    rule = np.array(
        [goal.mode, goal.min_count, *goal.family_bounds, *goal.limit, *goal.footprint], np.int64
    )
    shared = np.zeros(3, np.int64)
    spans = np.full((len(tasks), 3), -1, np.int64)
    blocks: dict[int, Array] = {}
    block_numbers = itertools.count()

    def work(_: int) -> None:
        arrays: dict[int, Any] = {
            search_kernels.SHORT_OF_FRAMES: np.empty(FIRST_WORKSPACE + len(root.frame), np.int64),
            search_kernels.SHORT_OF_TABLES: np.empty(FIRST_WORKSPACE * 16, np.uint32),
            search_kernels.SHORT_OF_BITS: np.empty(FIRST_WORKSPACE + 2 * len(root.bits), np.int64),
        }
        scratch = np.empty(3 * (root.n_items + 1), np.uint32)
        cursors = np.empty(weighted_bits.N_DIGITS + 1, np.int64)
        block, task, end = next(block_numbers), -1, 0
        blocks[block] = np.empty(FIRST_RECORDS, np.uint32)
        while True:
            outcome, task, end = search_kernels.search_branches(
                root.frame, root.table, root.ends, root.bits, root.words, tasks, task, rule, shared,
                job.stop, arrays[search_kernels.SHORT_OF_FRAMES], arrays[search_kernels.SHORT_OF_TABLES],
                arrays[search_kernels.SHORT_OF_BITS], scratch, cursors, blocks[block], end, block, spans,
            )  # fmt: skip
            if outcome in (search_kernels.FINISHED, search_kernels.HALTED):
                return
            if outcome == search_kernels.SHORT_OF_RECORDS:
                size = 4 * len(blocks[block])
                blocks[block].resize(end, refcheck=False)
                block, end = next(block_numbers), 0
                blocks[block] = np.empty(size, np.uint32)
            else:
                arrays[outcome] = np.empty(4 * len(arrays[outcome]), arrays[outcome].dtype)

    job.map(work, range(min(job.threads, len(tasks))), lambda: float(np.mean(spans[:, 0] >= 0)))
    if np.any(spans[:, 0] < 0):
        raise LimitPassed
    owners, starts, ends = spans[::step].T
    bounds = offsets_of(ends - starts)
    records = np.empty(bounds[-1], np.uint32)

    def gather(first: int, last: int) -> None:
        for block in range(first, last):
            own = owners == block
            copy_spans(blocks.pop(block), starts[own], ends[own], bounds[:-1][own], records)

    job.ranges(gather, len(blocks), 1 if len(records) > _WORTH_THREADS else len(blocks))
    return records, bounds


def tree_records(job: Job, data: Counted, ranked: Array, goal: Goal) -> tuple[Array, Array]:
    """As `search_records`, for a goal in `TREE` mode."""
    return search_records(job, Root(job, data, goal, ranked, np.zeros(0, np.int64)), goal)


def find_itemsets(job: Job, data: Counted, goal: Goal, required: Array) -> Itemsets:
    """The itemsets that meet `goal` and hold `required`, from the highest count down.

    Every row must hold `required`.
    """
    n_rows, item_counts = data.n_rows, data.item_counts
    if n_rows < goal.min_count or len(required) > goal.max_length:
        return NO_ITEMSETS
    everywhere = np.flatnonzero(item_counts == n_rows)
    members = 2 * everywhere + (~np.isin(everywhere, required) & (goal.mode == search_kernels.ALL))
    ranked = rank_branches(item_counts, n_rows, goal.min_count)
    optional = int(np.sum(members % 2))
    held, n_items = family_size(len(members) - optional, optional, *goal.family_bounds)
    if not data.is_first or (goal.mode == search_kernels.MAXIMAL and len(ranked)):
        held = n_items = 0
    root = Root(job, data, goal, ranked, members)
    rest = goal.limit.less(held, goal.footprint.of(held, n_items))
    quota = goal.family_bounds[2]
    records, bounds = search_records(job, root, replace(goal, limit=rest, quota=quota))
    top_count = int(item_counts[ranked[root.branches]].max(initial=goal.min_count))
    top_count = n_rows if held else top_count
    pieces = _split_evenly(job, records, bounds, spread=top_count - goal.min_count)
    if held:
        pieces.insert(0, np.array([n_rows, len(members), *members], np.uint32))
    return _expand(job, pieces, top_count, goal, longest=len(members) + len(ranked))


def rank_items(item_counts: Array, min_count: int) -> Array:
    frequent = np.flatnonzero(item_counts >= min_count)
    return frequent[np.argsort(-item_counts[frequent], kind="stable")]


def rank_branches(item_counts: Array, n_rows: int, min_count: int) -> Array:
    """The items that `find_itemsets` branches on. It leaves those of every row aside."""
    return rank_items(np.where(item_counts < n_rows, item_counts, 0), min_count)


def _split_evenly(job: Job, records: Array, bounds: Array, spread: int) -> list[Array]:
    # Each piece needs a cursor per possible count, which must not outweigh the records.
    n_pieces = min(4 * job.threads, 1 + len(records) // (4 * spread + 20_000))
    cuts = bounds[np.searchsorted(bounds, np.linspace(0, len(records), n_pieces + 1))]
    return [records[start:end] for start, end in itertools.pairwise(cuts)]


def _expand(job: Job, pieces: list[Array], top_count: int, goal: Goal, longest: int) -> Itemsets:
    """Spells out records by a counting sort, in which each piece has its own cursors."""
    cursors = np.zeros((len(pieces), 2 * (top_count - goal.min_count + 1)), np.int64)

    def sweep(found: Itemsets, work: int) -> None:
        def expand(start: int, end: int) -> None:
            scratch = np.empty(3 * longest + 3, np.int64)
            for piece in range(start, end):
                expand_records(
                    pieces[piece], top_count, *goal.family_bounds, cursors[piece], scratch,
                    *found.rows, found.counts,
                )  # fmt: skip

        job.ranges(expand, len(pieces), 1 if work > _WORTH_THREADS else len(pieces))

    sweep(NO_ITEMSETS, sum(map(len, pieces)))
    by_count = cursors.reshape(len(pieces), -1, 2).swapaxes(0, 1)
    totals = []
    for sizes in (by_count[:, :, 0], by_count[:, :, 1]):
        starts = offsets_of(sizes.ravel())
        sizes[:] = starts[:-1].reshape(sizes.shape)
        totals.append(starts[-1])
    offsets = np.empty(totals[0] + 1, np.int64)
    offsets[0] = 0
    found = Itemsets(Rows(offsets, np.empty(totals[1], np.uint32)), np.empty(totals[0], np.int64))
    sweep(found, 8 * totals[1])
    return found
