"""The depth-first search for frequent, closed and maximal itemsets.

Each itemset sees only its own rows. While those are sparse they stay rows, and one scan counts
every extension (occurrence delivery, as in Uno's LCM). Once they are dense they become bitsets,
and an extension costs one AND (as in Zaki's Eclat). Items that occur in all of an itemset's
rows are never branched on.
"""

from frayed.core.arrays import Codes, Ints
from frayed.core.compiler import inlined, kernel
from frayed.core.intrinsics import atomic_add
from frayed.exact.extensions import (
    extend_by_bitsets,
    extend_by_tally,
    extend_tree,
    longest_frequent_run,
    tally_items,
)
from frayed.exact.projection import project_child, select_rows
from frayed.exact.records import family_size, write_record
from frayed.exact.search_state import (
    ALL,
    DONE,
    HALTED,
    MAXIMAL,
    PRUNED,
    SHORT_OF_BITS,
    SHORT_OF_RECORDS,
    SHORT_OF_STACK,
    TREE,
    KernelGoal,
    Output,
    Root,
    Shared,
    Step,
    Usage,
    Workspace,
)
from frayed.exact.stack import (
    BITS_END,
    COUNT,
    HEADER,
    ITEM_MASK,
    MEMBERS_AT,
    N_BRANCHES,
    N_EXTENSIONS,
    N_REQUIRED,
    NEXT,
    ON_BITSETS,
    PARENT,
    SIZE,
    TABLE_AT,
    TABLES_END,
    WORDS,
    add_member,
    count_of,
    sort_extensions,
)

_POLL_WORK = 1 << 16  # about so many words are read between two looks at the limit


@kernel
def search_branches(
    root: Root, goal: KernelGoal, shared: Shared, workspace: Workspace, output: Output, task: int
) -> tuple[int, int, int]:
    """Searches branches of the root, one for each task, from `task` or else the next free one.

    Returns the outcome, the task in hand, and the end of the finished tasks' records.
    """
    stack, end = workspace.stack, output.end
    if task < 0:
        task = atomic_add(shared.next_task, 0, 1)
    while task < len(shared.branches):
        stack[NEXT], stack[N_BRANCHES] = shared.branches[task], shared.branches[task] + 1
        start, at, work = end, 0, 0
        used = reported = Usage(0, 0)
        while True:
            parent = stack[at:]
            is_spent = parent[NEXT] >= parent[N_BRANCHES]
            if work > _POLL_WORK or (is_spent and at == 0):
                if _must_halt(goal, shared, used, reported):
                    return HALTED, task, start
                reported, work = used, 0
            if is_spent:
                if at == 0:
                    break
                at = parent[PARENT]
                continue
            outcome, step = _take_branch(goal, parent, at, used, len(output.records) - end)
            if outcome == DONE:
                outcome, effort = _find_extensions(step, goal, root, workspace)
                work += effort
            if outcome == DONE:
                outcome = _add_members(step, goal)
            if outcome == DONE and _order_branches(step, goal):
                selection = select_rows(step, root, workspace.tables)
                outcome = project_child(step, goal.mode, selection, workspace)
            if outcome == PRUNED:
                continue
            if outcome != DONE:
                atomic_add(shared.n_itemsets, 0, -reported.n_itemsets)
                atomic_add(shared.n_bytes, 0, -reported.n_bytes)
                return outcome, task, start
            length, added = _record_child(step, goal, workspace.bits, output.records[end:])
            used = Usage(used.n_itemsets + added.n_itemsets, used.n_bytes + added.n_bytes)
            end, work, child = end + length, work + added.n_itemsets, step.child
            if child[NEXT] < child[N_BRANCHES] and child[N_REQUIRED] < goal.bounds.max_length:
                at += parent[MEMBERS_AT] + parent[SIZE]
        span = shared.spans[task]
        span[0], span[1], span[2] = output.block, start, end
        task = atomic_add(shared.next_task, 0, 1)
    return DONE, task, end


@inlined
def _must_halt(goal: KernelGoal, shared: Shared, used: Usage, reported: Usage) -> bool:
    """Reports what a task has used since it last did, and looks at the limit and the stop flag."""
    n_itemsets, n_bytes = used.n_itemsets - reported.n_itemsets, used.n_bytes - reported.n_bytes
    n_itemsets += atomic_add(shared.n_itemsets, 0, n_itemsets)
    n_bytes += atomic_add(shared.n_bytes, 0, n_bytes)
    is_full = n_itemsets > goal.limit.n_patterns or n_bytes > goal.limit.n_bytes
    return is_full or atomic_add(shared.stop, 0, 0) != 0


@inlined
def _take_branch(
    goal: KernelGoal, parent: Ints, at: int, used: Usage, record_room: int
) -> tuple[int, Step]:
    """Starts a child, as yet without extensions, for the next branch of the node at `at`."""
    branch, size = parent[NEXT], parent[SIZE]
    parent[NEXT] = branch + 1
    child, key = parent[parent[MEMBERS_AT] + size :], parent[HEADER + 2 * branch]
    # Once this task alone fills the quota, more itemsets at the threshold are of no use.
    has_enough = used.n_itemsets >= goal.bounds.quota
    count, min_count = count_of(key), goal.min_count + has_enough
    n_candidates = parent[N_EXTENSIONS] if goal.is_condensed else branch
    step = Step(parent, child, branch, key & ITEM_MASK, count, min_count, n_candidates, at == 0)
    longest, members_at = size + 1 + branch, HEADER + 2 * n_candidates + 2
    if longest < goal.bounds.min_length or (has_enough and count < min_count):
        return PRUNED, step
    if members_at + 2 * longest > len(child):  # a maximal itemset is put together in a copy
        return SHORT_OF_STACK, step
    if longest + 2 > record_room:
        return SHORT_OF_RECORDS, step
    child[PARENT], child[COUNT], child[MEMBERS_AT] = at, count, members_at
    child[NEXT] = child[N_BRANCHES] = child[N_EXTENSIONS] = 0
    child[SIZE], child[N_REQUIRED] = size + 1, parent[N_REQUIRED] + 1
    child[TABLE_AT], child[TABLES_END] = ON_BITSETS, parent[TABLES_END]
    child[WORDS], child[BITS_END] = parent[WORDS], parent[BITS_END]
    return DONE, step


@inlined
def _find_extensions(
    step: Step, goal: KernelGoal, root: Root, workspace: Workspace
) -> tuple[int, int]:
    """Lists the frequent items beside the child. Returns the outcome and the work that it took."""
    parent, bits, tally, touched = step.parent, workspace.bits, workspace.tally, workspace.touched
    is_leaf = step.branch == 0 or step.child[N_REQUIRED] >= goal.bounds.max_length
    if is_leaf and not goal.is_condensed:
        return DONE, 16
    if parent[TABLE_AT] != ON_BITSETS:
        n_frequent = tally_items(step, select_rows(step, root, workspace.tables), tally, touched)
        outcome = extend_by_tally(step, goal.is_condensed, tally, touched[:n_frequent])
        return outcome, 16 + 16 * step.n_rows
    work = 16 + step.n_candidates * parent[WORDS]
    if parent[BITS_END] + (step.n_candidates + 3) * parent[WORDS] > len(bits):
        return SHORT_OF_BITS, work
    if goal.mode == TREE and not step.is_from_root:
        extend_tree(step, bits)
        return DONE, work
    return extend_by_bitsets(step, goal.mode, root.bits if step.is_from_root else bits, bits), work


@inlined
def _add_members(step: Step, goal: KernelGoal) -> int:
    """Lists the child's members, with the extensions that all its rows hold. A tree needs none.

    The child is pruned if it is too long, or cannot become long enough.
    """
    parent, child, size = step.parent, step.child, step.child[SIZE]
    if goal.mode != TREE:
        inherited, members = parent[parent[MEMBERS_AT] :], child[child[MEMBERS_AT] :]
        place = 0
        for at in range(size - 1):
            is_after = inherited[at] > 2 * step.item
            members[at + is_after] = inherited[at]
            place += not is_after
        members[place] = 2 * step.item
        found, n_found, n_kept = child[HEADER:], child[N_EXTENSIONS], 0
        for at in range(n_found):
            key = found[2 * at]
            if count_of(key) == step.n_rows:
                size = add_member(members, size, 2 * (key & ITEM_MASK) + (goal.mode == ALL))
            else:
                found[2 * n_kept], found[2 * n_kept + 1] = key, found[2 * at + 1]
                n_kept += 1
        child[N_BRANCHES] -= n_found - n_kept
        child[N_EXTENSIONS], child[SIZE] = n_kept, size
        if goal.is_condensed:
            child[N_REQUIRED] = size
    is_too_long = child[N_REQUIRED] > goal.bounds.max_length
    return PRUNED if is_too_long or size + child[N_BRANCHES] < goal.bounds.min_length else DONE


@inlined
def _order_branches(step: Step, goal: KernelGoal) -> bool:
    """Sorts the child's branches. Returns whether it needs rows of its own for them."""
    n_branches, on_rows = step.child[N_BRANCHES], step.parent[TABLE_AT] != ON_BITSETS
    if n_branches > 1 and (on_rows or goal.mode != TREE):
        sort_extensions(step.child[HEADER:], n_branches, ITEM_MASK if goal.mode == TREE else -1)
    # A lone branch has nothing to be extended by, unless other branches' items matter.
    return on_rows and n_branches > (not goal.is_condensed)


@inlined
def _record_child(step: Step, goal: KernelGoal, bits: Ints, record: Codes) -> tuple[int, Usage]:
    """Writes the child's record, if it has one. Returns its length and what it will use."""
    child, count, size = step.child, step.n_rows, step.child[SIZE]
    per_itemset, per_item = goal.footprint
    if goal.mode == TREE:
        record[0], record[1], record[2] = size, step.item, count
        return 3, Usage(1, per_itemset + size * per_item)
    members, n_optional = child[child[MEMBERS_AT] :], size - child[N_REQUIRED]
    if goal.mode == MAXIMAL and child[N_EXTENSIONS]:
        # The child is not maximal, but it may be together with its leading branches.
        count = 0
        if child[N_BRANCHES] and child[TABLE_AT] == ON_BITSETS:
            child[NEXT], count = longest_frequent_run(child, step.min_count, bits)
        if count == 0:
            return 0, Usage(0, 0)
        for at in range(size):
            members[size + at] = members[at]
        members = members[size:]
        for at in range(child[NEXT]):
            size = add_member(members, size, 2 * (child[HEADER + 2 * at] & ITEM_MASK))
    n_itemsets, n_items = family_size(size - n_optional, n_optional, goal.bounds)
    if n_itemsets == 0:
        return 0, Usage(0, 0)
    n_kept = write_record(count, members, size, goal.bounds, record)
    # The records are copied once, and later lie beside the itemsets that they expand to.
    n_bytes = 4 * (2 + n_kept) + max(4 * n_kept, n_itemsets * per_itemset + n_items * per_item)
    return 2 + n_kept, Usage(n_itemsets, n_bytes)
