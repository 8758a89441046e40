"""What the parts of the exact search pass to each other."""

from typing import NamedTuple

from frayed.core.arrays import Codes, Ints
from frayed.core.limits import Footprint, Limit
from frayed.exact.records import FamilyBounds

# TREE lists every itemset as (length, last item, count) in preorder, in a fixed item order.
ALL, CLOSED, MAXIMAL, TREE = range(4)

# Outcomes. After a shortage the caller enlarges that array and the task starts again.
DONE, PRUNED, HALTED, SHORT_OF_RECORDS, SHORT_OF_STACK, SHORT_OF_TABLES, SHORT_OF_BITS = range(7)


class KernelGoal(NamedTuple):
    mode: int
    is_condensed: bool  # closed or maximal, so the items of other branches matter too
    min_count: int
    bounds: FamilyBounds
    limit: Limit
    footprint: Footprint


class Root(NamedTuple):
    """The node that the search starts from, with its rows as a table or as bitsets."""

    node: Ints
    table: Codes
    ends: Codes  # as `row_table.sort_rows` notes them, or none
    bits: Ints


class Shared(NamedTuple):
    """What all threads see. The last four are single numbers, read and changed atomically."""

    branches: Ints  # the root's branch for each task
    spans: Ints  # for each finished task, the block, start and end of its records
    next_task: Ints
    n_itemsets: Ints
    n_bytes: Ints
    stop: Ints


class Workspace(NamedTuple):
    """One thread's arrays."""

    stack: Ints
    tables: Codes  # the row tables of the nodes on the stack
    bits: Ints  # their bitsets, after the shifts that these share
    tally: Codes  # a count for each item, zero between steps
    touched: Codes  # the items whose tally or new number must be reset
    renamed: Codes  # a new number for each item, DROPPED between steps
    cursors: Ints  # for `weighted_bits`


class Output(NamedTuple):
    """The block that a thread appends its records to."""

    records: Codes
    block: int  # its number
    end: int  # of the records that it has already


class Step(NamedTuple):
    """From the node `parent`, by one of its branches, to the node `child` that is being built."""

    parent: Ints
    child: Ints
    branch: int
    item: int
    n_rows: int  # the child's count
    min_count: int
    n_candidates: int  # how many of the parent's extensions the child may inherit
    is_from_root: bool


class Usage(NamedTuple):
    """What counts towards the limit."""

    n_itemsets: int
    n_bytes: int
