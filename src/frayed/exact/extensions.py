"""Finds the extensions of a node in the exact search: the items that are frequent beside it."""

from frayed.core.arrays import Codes, Ints
from frayed.core.compiler import inlined, signed, unsigned
from frayed.core.row_table import Selection, row_span
from frayed.exact.search_state import CLOSED, DONE, PRUNED, Step
from frayed.exact.stack import (
    BITS_END,
    COUNT,
    HEADER,
    ITEM_MASK,
    N_BRANCHES,
    N_EXTENSIONS,
    WORDS,
    count_of,
    extension_key,
)
from frayed.exact.weighted_bits import intersect, is_subset


@inlined
def tally_items(step: Step, selection: Selection, tally: Codes, touched: Codes) -> int:
    """Counts the items in the child's rows. Lists the frequent ones, and returns how many."""
    rows, weights = selection.rows, selection.weights
    n_items = step.branch + 1 if len(selection.ends) else step.parent[N_EXTENSIONS]
    # With few items to a row of the branch, it is quicker to look at all than to note each.
    n_touched = unsigned(n_items if n_items < 6 * len(rows) else 0)
    notes_items = n_touched == 0
    for at in range(signed(n_touched)):
        touched[at] = at
    for position in range(len(rows)):
        items = selection.entries[row_span(selection, position)]
        weight = weights[rows[position]]
        for at in range(0 if notes_items else len(items)):
            tally[items[at]] += weight
        for at in range(len(items) if notes_items else 0):
            item = items[at]
            before = tally[item]
            touched[n_touched] = item
            n_touched += unsigned(before == 0)
            tally[item] = before + weight
    n_frequent = 0
    for at in range(signed(n_touched)):
        item = touched[at]
        touched[n_frequent] = item
        is_frequent = signed(tally[item]) >= step.min_count
        tally[item] *= is_frequent
        n_frequent += is_frequent
    return n_frequent


@inlined
def extend_by_tally(step: Step, is_condensed: bool, tally: Codes, frequent: Codes) -> int:
    """Makes the `frequent` items the child's extensions, and clears their tally.

    The child is pruned if an item of a later branch is in all its rows, as it is not closed.
    """
    candidates, found, branch = step.parent[HEADER:], step.child[HEADER:], step.branch
    count = signed(tally[branch])
    n_found = n_branches = 0
    is_closed = True
    for later in range(2):
        n_branches = n_found
        for at in range(len(frequent)):
            item = signed(frequent[at])
            if (item > branch) == later:
                together = signed(tally[item])
                tally[item] = 0
                if item != branch and (not later or is_condensed):
                    found[2 * n_found] = extension_key(together, candidates[2 * item] & ITEM_MASK)
                    found[2 * n_found + 1] = item
                    n_found += 1
                    is_closed &= not (later and together == count)
    step.child[N_BRANCHES], step.child[N_EXTENSIONS] = n_branches, n_found
    return DONE if is_closed else PRUNED


@inlined
def extend_by_bitsets(step: Step, mode: int, source: Ints, bits: Ints) -> int:
    """As `extend_by_tally`. The parent's bitsets are in `source`, and the child's go to `bits`."""
    candidates, found, branch = step.parent[HEADER:], step.child[HEADER:], step.branch
    shifts, bits_at = bits[: step.parent[WORDS]], step.parent[BITS_END]
    own, count, words = source[candidates[2 * branch + 1] :], step.n_rows, len(shifts)
    for other in range(branch + 1, step.n_candidates):
        may_cover = count_of(candidates[2 * other]) >= count
        if may_cover and is_subset(own, source[candidates[2 * other + 1] :], words):
            return PRUNED
    n_found = n_branches = n_perfect = 0
    for other in range(max(branch + 1, step.n_candidates)):
        if other == branch:
            n_branches = n_found
            continue
        # With nothing left to branch on, one frequent outsider settles "maximal".
        if other > branch and n_perfect == n_branches and (mode == CLOSED or n_found > n_branches):
            break
        together = intersect(own, source[candidates[2 * other + 1] :], shifts, bits[bits_at:])
        found[2 * n_found] = extension_key(together, candidates[2 * other] & ITEM_MASK)
        found[2 * n_found + 1] = bits_at
        is_frequent = together >= step.min_count
        n_perfect += together == count
        n_found += is_frequent
        bits_at += words * is_frequent
    child = step.child
    child[N_BRANCHES], child[N_EXTENSIONS], child[BITS_END] = n_branches, n_found, bits_at
    return DONE


@inlined
def extend_tree(step: Step, bits: Ints) -> None:
    """A tree branches on the items in all of an itemset's rows too, but they need no AND."""
    candidates, found = step.parent[HEADER:], step.child[HEADER:]
    shifts, bits_at = bits[: step.parent[WORDS]], step.parent[BITS_END]
    count, parent_count = step.n_rows, step.parent[COUNT]
    own_at, n_found = candidates[2 * step.branch + 1], 0
    for other in range(step.branch):
        key, place = candidates[2 * other], candidates[2 * other + 1]
        together = count_of(key)
        if together == parent_count:
            together, place = count, own_at
        elif count != parent_count:
            together = intersect(bits[own_at:], bits[place:], shifts, bits[bits_at:])
            place = bits_at
            bits_at += len(shifts) * (together >= step.min_count)
        found[2 * n_found], found[2 * n_found + 1] = extension_key(together, key & ITEM_MASK), place
        n_found += together >= step.min_count
    child = step.child
    child[N_BRANCHES], child[N_EXTENSIONS], child[BITS_END] = n_found, n_found, bits_at


@inlined
def longest_frequent_run(node: Ints, min_count: int, bits: Ints) -> tuple[int, int]:
    """How many leading branches are frequent together, and their count if that is maximal.

    Any other maximal itemset holds a later branch, so these need no search of their own.
    """
    extensions, shifts = node[HEADER:], bits[: node[WORDS]]
    n_branches, spare_at = node[N_BRANCHES], node[BITS_END]
    common, count, run = bits[extensions[1] :], count_of(extensions[0]), 1
    for other in range(1, node[N_EXTENSIONS]):
        spare = bits[spare_at + (run & 1) * len(shifts) :]
        together = intersect(common, bits[extensions[2 * other + 1] :], shifts, spare)
        if together >= min_count:
            if other != run or other >= n_branches:
                return run, 0
            common, count, run = spare, together, run + 1
    return run, count
