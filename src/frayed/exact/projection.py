"""Gives a node of the exact search its own rows, as a table or as bitsets."""

from frayed.core.arrays import Codes
from frayed.core.compiler import helper, inlined, signed
from frayed.core.row_table import DROPPED, Selection, index_rows, project_rows, sections, table_size
from frayed.exact.search_state import (
    DONE,
    MAXIMAL,
    SHORT_OF_BITS,
    SHORT_OF_TABLES,
    Root,
    Step,
    Workspace,
)
from frayed.exact.stack import (
    BITS_END,
    HEADER,
    N_BRANCHES,
    N_EXTENSIONS,
    TABLE_AT,
    TABLES_END,
    WORDS,
    count_of,
)
from frayed.exact.weighted_bits import fill_bits, plan_words

_LONG_RUN = 8


@helper
def prefers_rows(n_rows: int, n_items: int, mean_length: float, headroom: float) -> bool:
    """Whether counting all pairs of items is cheaper by scanning rows than by bitsets.

    `headroom` is the count over the threshold. Where it lets the search go deeper, rows also
    pay by making the bitsets below them shorter.
    """
    by_bitsets = n_items * n_items * (n_rows / 64 + 6.0)
    density = mean_length / max(1, n_items)
    for depth in range(2, 4):
        if headroom * density**depth >= 1:
            by_bitsets *= 1 + n_items * (1 - density) ** 2 / (depth + 1)
    return by_bitsets > n_rows * mean_length * (6.0 * mean_length + 24.0) + 2000.0


@inlined
def select_rows(step: Step, root: Root, tables: Codes) -> Selection:
    """The rows in the parent's table that hold the item of the branch."""
    table = root.table if step.is_from_root else tables[step.parent[TABLE_AT] :]
    starts, weights, item_starts, entries = sections(table)
    first, last = signed(item_starts[step.branch]), signed(item_starts[step.branch + 1])
    ends = root.ends[first - signed(item_starts[0]) : len(root.ends) * step.is_from_root]
    return Selection(starts, entries, weights, entries[first:last], ends)


@inlined
def project_child(step: Step, mode: int, selection: Selection, workspace: Workspace) -> int:
    """Stores the selected rows under the child's extensions alone, numbered in their order."""
    child, found, n_found = step.child, step.child[HEADER:], step.child[N_EXTENSIONS]
    renamed, touched, cursors = workspace.renamed, workspace.touched, workspace.cursors
    n_distinct = len(selection.rows)
    n_entries = most_stored = 0
    for at in range(n_found):
        renamed[found[2 * at + 1]] = at
        touched[at] = found[2 * at + 1]
        n_entries += count_of(found[2 * at])
        most_stored += min(count_of(found[2 * at]), n_distinct)
    # Only on bitsets can the search leap over a long run of items that most rows share.
    may_leap = mode == MAXIMAL and child[N_BRANCHES] > _LONG_RUN
    may_leap = may_leap and 2 * count_of(found[2 * _LONG_RUN]) > step.n_rows
    mean_length, headroom = n_entries / step.n_rows, step.n_rows / step.min_count
    if prefers_rows(n_distinct, n_found, mean_length, 0.0 if may_leap else headroom):
        table_at = child[TABLES_END]
        table_end = table_at + table_size(n_distinct, n_found, most_stored)
        if table_end > len(workspace.tables):
            return SHORT_OF_TABLES
        table = workspace.tables[table_at:table_end]
        project_rows(selection, renamed, n_found, table)
        child[TABLE_AT], child[TABLES_END] = table_at, table_at + index_rows(table)
    else:
        # The nodes above have tables, so all the bits are free.
        words = plan_words(selection.weights, selection.rows, step.n_rows, cursors)
        if (n_found + 3) * words > len(workspace.bits):
            return SHORT_OF_BITS
        fill_bits(selection, renamed, n_found, cursors, words, workspace.bits)
        child[WORDS], child[BITS_END] = words, (n_found + 1) * words
        for at in range(n_found):
            found[2 * at + 1] = (at + 1) * words
    for at in range(n_found):
        renamed[touched[at]] = DROPPED
    return DONE
