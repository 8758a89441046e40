"""Runs the exact search on threads and gathers its records in a fixed order."""

import itertools
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from frayed.core import row_table
from frayed.core.arrays import Codes, Integers, Ints, Mask
from frayed.core.limits import Footprint, Limit, LimitPassed
from frayed.core.parallel import Job
from frayed.core.rows import NO_ROWS, Rows, offsets_of
from frayed.core.weighted_rows import UNCUT, WeightedRows, merge_under
from frayed.exact import stack, weighted_bits
from frayed.exact.projection import prefers_rows
from frayed.exact.records import FamilyBounds, Itemsets, copy_spans, expand_records, family_size
from frayed.exact.search_kernels import search_branches
from frayed.exact.search_state import (
    ALL,
    CLOSED,
    DONE,
    HALTED,
    MAXIMAL,
    SHORT_OF_BITS,
    SHORT_OF_RECORDS,
    SHORT_OF_STACK,
    SHORT_OF_TABLES,
    TREE,
    KernelGoal,
    Output,
    Root,
    Shared,
    Workspace,
)

MODES = {"all": ALL, "closed": CLOSED, "maximal": MAXIMAL}
# The sizes that a thread's arrays start with. Larger ones get huge pages, which take longer to
# clear than a small search takes to run.
FIRST_RECORDS = 1 << 19
FIRST_WORKSPACE = 1 << 15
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
    def family_bounds(self) -> FamilyBounds:
        quota = self.quota or self.limit.n_patterns + 1
        return FamilyBounds(self.min_length, self.max_length, quota)

    def for_kernel(self) -> KernelGoal:
        is_condensed = self.mode in (CLOSED, MAXIMAL)
        return KernelGoal(
            self.mode, is_condensed, self.min_count, self.family_bounds, self.limit, self.footprint
        )


NO_ITEMSETS = Itemsets(NO_ROWS, np.zeros(0, np.int64))


class Counted(NamedTuple):
    """Rows to search. For a part of a search, they are only the rows that hold its `own` items."""

    rows: Rows
    item_counts: Ints  # in all the data, and zero for the items to leave out
    n_rows: int  # of all the data
    weights: Integers | None = None
    own: Mask | None = None  # the part finds the itemsets whose rarest item is its own
    is_first: bool = True  # one part also gives the itemsets that are in every row

    def branches(self, ranked: Ints) -> Ints:
        return np.arange(len(ranked)) if self.own is None else np.flatnonzero(self.own[ranked])


def _build_root(job: Job, data: Counted, goal: Goal, ranked: Ints, members: Ints) -> Root:
    """The data under the frequent items, in the form that the search is quickest on.

    `ranked` lists those items, commonest first, and a tree's records call them by rank.
    `members` are in every itemset's record, coded as in `records`.
    """
    item_counts, n_items = data.item_counts, len(ranked)
    if data.weights is None:
        merged = merge_under(job, data.rows, len(item_counts), ranked)
    else:
        merged = WeightedRows(data.rows, len(item_counts), items=ranked, weights=data.weights)
    mean_length = len(merged.rows.items) / max(1, merged.n_rows)
    is_sparse = prefers_rows(merged.n_rows, n_items, mean_length, merged.total / goal.min_count)
    ends, bits, words = UNCUT, np.zeros(0, np.int64), 0
    if not is_sparse:
        bits, words = _bitsets_of(merged)
    # Asking for the columns adds the index that the search needs to the table.
    elif len(merged.columns.items) and goal.mode in (ALL, TREE):
        # These searches extend an item only by commoner ones: the start of a sorted row.
        ends = _sort_rows(job, merged)
    names = np.arange(n_items) if goal.mode == TREE else ranked
    members_at = stack.HEADER + 2 * n_items
    node = np.zeros(members_at + len(members), np.int64)
    node[stack.N_EXTENSIONS], node[stack.MEMBERS_AT] = n_items, members_at
    node[stack.SIZE], node[stack.N_REQUIRED] = len(members), np.sum(members % 2 == 0)
    node[stack.TABLE_AT] = 0 if is_sparse else stack.ON_BITSETS
    node[stack.WORDS] = node[stack.BITS_END] = words
    node[stack.HEADER : members_at : 2] = stack.extension_keys(item_counts[ranked], names)
    node[stack.HEADER + 1 : members_at : 2] = np.arange(1, n_items + 1) * words
    node[members_at:] = members
    return Root(node, merged.table, ends, bits)


def _bitsets_of(merged: WeightedRows) -> tuple[Ints, int]:
    """The items' bitsets, and how many words each has."""
    cursors = np.zeros(weighted_bits.N_DIGITS + 1, np.int64)
    rows, names = (np.arange(n, dtype=np.uint32) for n in (merged.n_rows, merged.n_items))
    words = weighted_bits.plan_words(merged.weights, rows, merged.total, cursors)
    bits = np.empty((merged.n_items + 2) * words, np.int64)
    selection = row_table.Selection(merged.starts, merged.rows.items, merged.weights, rows, UNCUT)
    weighted_bits.fill_bits(selection, names, merged.n_items, cursors, words, bits)
    return bits, words


def _sort_rows(job: Job, merged: WeightedRows) -> Codes:
    """Sorts each row in place, and gives its ends as `row_table.sort_rows` notes them."""
    ends, cursors = np.empty(len(merged.columns.items), np.uint32), merged.starts.copy()

    def sort(start: int, end: int) -> None:
        row_table.sort_rows(merged.table, start, end, cursors, ends)

    job.ranges(sort, merged.n_rows, max(1 << 14, 4 * merged.n_items))
    return ends


def _new_workspace(root: Root, sizes: dict[int, int]) -> Workspace:
    """A thread's arrays, at the root. `sizes` has those of the ones that can fall short."""
    n_items, words = root.node[stack.N_EXTENSIONS], root.node[stack.WORDS]
    workspace = Workspace(
        stack=np.empty(sizes[SHORT_OF_STACK], np.int64),
        tables=np.empty(sizes[SHORT_OF_TABLES], np.uint32),
        bits=np.empty(sizes[SHORT_OF_BITS], np.int64),
        tally=np.zeros(n_items + 1, np.uint32),
        touched=np.empty(n_items + 1, np.uint32),
        renamed=np.full(n_items + 1, row_table.DROPPED, np.uint32),
        cursors=np.empty(weighted_bits.N_DIGITS + 1, np.int64),
    )
    workspace.stack[: len(root.node)] = root.node
    workspace.bits[:words] = root.bits[:words]
    return workspace


def search_records(job: Job, root: Root, branches: Ints, goal: Goal) -> tuple[Codes, Ints]:
    """The records of some rising `branches` of the root, and where each branch starts."""
    # Start with the largest tasks: common items among rows, rare items among bitsets.
    direction = -1 if root.node[stack.TABLE_AT] == stack.ON_BITSETS else 1
    spans = np.full((len(branches), 3), -1, np.int64)
    next_task, n_itemsets, n_bytes = np.zeros((3, 1), np.int64)
    tasks = branches[::direction].astype(np.int64)
    shared = Shared(tasks, spans, next_task, n_itemsets, n_bytes, job.stop)
    kernel_goal = goal.for_kernel()
    blocks: dict[int, Codes] = {}
    block_numbers = itertools.count()

    def new_output(size: int) -> Output:
        block = next(block_numbers)
        blocks[block] = np.empty(size, np.uint32)
        return Output(blocks[block], block, 0)

    def work(_: int) -> None:
        sizes = {
            SHORT_OF_STACK: FIRST_WORKSPACE + len(root.node),
            SHORT_OF_TABLES: FIRST_WORKSPACE * 16 + len(root.table) // 2,
            SHORT_OF_BITS: FIRST_WORKSPACE + 2 * len(root.bits),
        }
        output, task = new_output(FIRST_RECORDS), -1
        while True:
            outcome, task, end = search_branches(
                root, kernel_goal, shared, _new_workspace(root, sizes), output, task
            )
            if outcome in (DONE, HALTED):
                return
            if outcome == SHORT_OF_RECORDS:
                size = 4 * len(output.records)
                output.records.resize(end, refcheck=False)
                output = new_output(size)
            else:
                sizes[outcome] *= 4
                output = output._replace(end=end)

    job.map(work, range(min(job.threads, len(tasks))), lambda: float(np.mean(spans[:, 0] >= 0)))
    if np.any(spans[:, 0] < 0):
        raise LimitPassed
    return _gather(job, blocks, spans[::direction])


def _gather(job: Job, blocks: dict[int, Codes], spans: Ints) -> tuple[Codes, Ints]:
    """Joins the spans in their order, and lets go of each block once it is copied."""
    block_of, starts, ends = spans.T
    bounds = offsets_of(ends - starts)
    records = np.empty(bounds[-1], np.uint32)

    def copy(first: int, last: int) -> None:
        for block in range(first, last):
            own = block_of == block
            copy_spans(blocks.pop(block), starts[own], ends[own], bounds[:-1][own], records)

    job.ranges(copy, len(blocks), 1 if len(records) > _WORTH_THREADS else len(blocks))
    return records, bounds


def tree_records(job: Job, data: Counted, ranked: Ints, goal: Goal) -> tuple[Codes, Ints]:
    """As `search_records`, for a goal in `TREE` mode."""
    root = _build_root(job, data, goal, ranked, np.zeros(0, np.int64))
    return search_records(job, root, data.branches(ranked), goal)


def find_itemsets(job: Job, data: Counted, goal: Goal, required: Integers) -> Itemsets:
    """The itemsets that meet `goal` and hold `required`, from the highest count down.

    Every row must hold `required`.
    """
    n_rows, item_counts = data.n_rows, data.item_counts
    if n_rows < goal.min_count or len(required) > goal.max_length:
        return NO_ITEMSETS
    everywhere = np.flatnonzero(item_counts == n_rows)
    members = 2 * everywhere + (~np.isin(everywhere, required) & (goal.mode == ALL))
    ranked = rank_branches(item_counts, n_rows, goal.min_count)
    optional = int(np.sum(members % 2))
    n_at_root, n_items = family_size(len(members) - optional, optional, goal.family_bounds)
    if not data.is_first or (goal.mode == MAXIMAL and len(ranked)):
        n_at_root = n_items = 0
    root, branches = _build_root(job, data, goal, ranked, members), data.branches(ranked)
    rest = goal.limit.less(n_at_root, goal.footprint.of(n_at_root, n_items))
    quota = goal.family_bounds.quota
    records, bounds = search_records(job, root, branches, replace(goal, limit=rest, quota=quota))
    top_count = int(item_counts[ranked[branches]].max(initial=goal.min_count))
    top_count = n_rows if n_at_root else top_count
    batches = _split_evenly(job, records, bounds, spread=top_count - goal.min_count)
    if n_at_root:
        batches.insert(0, np.array([n_rows, len(members), *members], np.uint32))
    return _expand(job, batches, top_count, goal, longest=len(members) + len(ranked))


def rank_items(item_counts: Ints, min_count: int) -> Ints:
    frequent = np.flatnonzero(item_counts >= min_count)
    return frequent[np.argsort(-item_counts[frequent], kind="stable")]


def rank_branches(item_counts: Ints, n_rows: int, min_count: int) -> Ints:
    """The items that `find_itemsets` branches on. It leaves those of every row aside."""
    return rank_items(np.where(item_counts < n_rows, item_counts, 0), min_count)


def _split_evenly(job: Job, records: Codes, bounds: Ints, spread: int) -> list[Codes]:
    # Each batch needs a cursor per possible count, which must not outweigh the records.
    n_batches = min(4 * job.threads, 1 + len(records) // (4 * spread + 20_000))
    cuts = bounds[np.searchsorted(bounds, np.linspace(0, len(records), n_batches + 1))]
    return [records[start:end] for start, end in itertools.pairwise(cuts)]


def _expand(job: Job, batches: list[Codes], top_count: int, goal: Goal, longest: int) -> Itemsets:
    """Expands records by a counting sort, in which each batch has its own cursors."""
    cursors = np.zeros((len(batches), 2 * (top_count - goal.min_count + 1)), np.int64)
    bounds = goal.family_bounds

    def expand_all(found: Itemsets, work: int) -> None:
        def expand(start: int, end: int) -> None:
            scratch = np.empty(3 * longest + 3, np.int64)
            for batch in range(start, end):
                expand_records(batches[batch], top_count, bounds, cursors[batch], scratch, found)

        job.ranges(expand, len(batches), 1 if work > _WORTH_THREADS else len(batches))

    expand_all(NO_ITEMSETS, sum(map(len, batches)))
    by_count = cursors.reshape(len(batches), -1, 2).swapaxes(0, 1)
    totals = []
    for sizes in (by_count[:, :, 0], by_count[:, :, 1]):
        starts = offsets_of(sizes.ravel())
        sizes[:] = starts[:-1].reshape(sizes.shape)
        totals.append(starts[-1])
    offsets = np.empty(totals[0] + 1, np.int64)
    offsets[0] = 0
    found = Itemsets(Rows(offsets, np.empty(totals[1], np.uint32)), np.empty(totals[0], np.int64))
    expand_all(found, 8 * totals[1])
    return found
