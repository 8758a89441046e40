"""The depth-first search for frequent, closed and maximal itemsets.

Each itemset sees only its own rows. While those are sparse they stay rows, and one scan counts
every extension (occurrence delivery, as in Uno's LCM). Once they are dense they become bitsets,
and an extension costs one AND (as in Zaki's Eclat). Items that occur in all of an itemset's
rows are never branched on.
"""

from frayed.core.arrays import Array
from frayed.core.compiler import helper, kernel, signed, unsigned
from frayed.core.intrinsics import atomic_add
from frayed.core.row_table import (
    DROPPED,
    N_ITEMS,
    index_rows,
    project_rows,
    row_span,
    sections,
    table_size,
)
from frayed.exact import stack as f
from frayed.exact.records import family_size
from frayed.exact.weighted_bits import fill_bits, intersect, is_subset, plan_words

# TREE lists every itemset as (length, last item, count) in preorder, in a fixed item order.
ALL, CLOSED, MAXIMAL, TREE = range(4)
# Places in `rule`.
MODE, MIN_COUNT, MIN_LENGTH, MAX_LENGTH, QUOTA, LIMIT, ROOM, PER_SET, PER_ITEM = range(9)
# Places in `shared`, which all threads update.
NEXT_TASK, HELD, BYTES = range(3)
# Outcomes. After a shortage the caller enlarges that array and the task starts again.
FINISHED, HALTED, SHORT_OF_RECORDS, SHORT_OF_FRAMES, SHORT_OF_TABLES, SHORT_OF_BITS = range(6)
_POLL_WORK = 1 << 16
_NOT_CLOSED = -1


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


@helper
def _extend_by_rows(
    table: Array,
    ends: Array,
    entries: Array,
    branch: int,
    mode: int,
    min_count: int,
    tally: Array,
    touched: Array,
    found: Array,
) -> tuple[int, int]:
    """Lists the items that are frequent in the rows of `branch`: its branches, then the rest."""
    starts, weights, item_starts, cells = sections(table)
    rows = cells[signed(item_starts[branch]) : signed(item_starts[branch + 1])]
    n_items = branch + 1 if len(ends) else signed(table[N_ITEMS])
    # With few items to a row of the branch, it is quicker to look at all than to note each.
    n_touched = unsigned(n_items if n_items < 6 * len(rows) else 0)
    notes_items = n_touched == 0
    for at in range(signed(n_touched)):
        touched[at] = at
    for position in range(len(rows)):
        items = cells[row_span(starts, cells, rows, ends, position)]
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
    count = signed(tally[branch])
    for at in range(signed(n_touched)):
        item = touched[at]
        touched[n_frequent] = item
        is_frequent = signed(tally[item]) >= min_count
        tally[item] *= is_frequent
        n_frequent += is_frequent
    n_found = n_branches = 0
    is_closed = True
    for later in range(2):
        n_branches = n_found
        for at in range(n_frequent):
            item = signed(touched[at])
            if (item > branch) == later:
                together = signed(tally[item])
                tally[item] = 0
                if item != branch and (not later or mode in (CLOSED, MAXIMAL)):
                    found[2 * n_found] = f.entry_key(together, entries[2 * item] & f.ITEM_MASK)
                    found[2 * n_found + 1] = item
                    n_found += 1
                    is_closed &= not (later and together == count)
    return (n_branches, n_found) if is_closed else (_NOT_CLOSED, 0)


@helper
def _extend_by_bitsets(
    source: Array,
    entries: Array,
    n_entries: int,
    branch: int,
    mode: int,
    min_count: int,
    shifts: Array,
    bits: Array,
    bits_at: int,
    found: Array,
) -> tuple[int, int]:
    """As `_extend_by_rows`. The bitsets of the items found go to `bits`, from `bits_at` on."""
    words, count = len(shifts), f.count_of(entries[2 * branch])
    own = source[entries[2 * branch + 1] :]
    for other in range(branch + 1, n_entries):
        may_cover = f.count_of(entries[2 * other]) >= count
        if may_cover and is_subset(own, source[entries[2 * other + 1] :], words):
            return _NOT_CLOSED, 0
    n_found = n_branches = n_perfect = 0
    for other in range(max(branch + 1, n_entries)):
        if other == branch:
            n_branches = n_found
            continue
        # With nothing left to branch on, one frequent outsider settles "maximal".
        if other > branch and n_perfect == n_branches and (mode == CLOSED or n_found > n_branches):
            break
        together = intersect(own, source[entries[2 * other + 1] :], shifts, bits[bits_at:])
        found[2 * n_found] = f.entry_key(together, entries[2 * other] & f.ITEM_MASK)
        found[2 * n_found + 1] = bits_at
        is_frequent = together >= min_count
        n_perfect += together == count
        n_found += is_frequent
        bits_at += words * is_frequent
    return n_branches, n_found


@helper
def _grow_tree(
    entries: Array, branch: int, parent_count: int, min_count: int, shifts: Array, bits: Array,
    bits_at: int, found: Array,
) -> int:  # fmt: skip
    """A tree branches on the items in all of an itemset's rows too, but they need no AND."""
    count, own_at, n_found = f.count_of(entries[2 * branch]), entries[2 * branch + 1], 0
    for other in range(branch):
        key, place = entries[2 * other], entries[2 * other + 1]
        together = f.count_of(key)
        if together == parent_count:
            together, place = count, own_at
        elif count != parent_count:
            together, place = (
                intersect(bits[own_at:], bits[place:], shifts, bits[bits_at:]),
                bits_at,
            )
            bits_at += len(shifts) * (together >= min_count)
        found[2 * n_found], found[2 * n_found + 1] = f.entry_key(together, key & f.ITEM_MASK), place
        n_found += together >= min_count
    return n_found


@helper
def _longest_frequent_run(
    entries: Array, n_branches: int, n_entries: int, min_count: int, shifts: Array, bits: Array,
    spare_at: int,
) -> tuple[int, int]:  # fmt: skip
    """How many leading branches are frequent together, and their count if that is maximal.

    Any other maximal itemset holds a later branch, so these need no search of their own.
    """
    common, count, run = bits[entries[1] :], f.count_of(entries[0]), 1
    for other in range(1, n_entries):
        spare = bits[spare_at + (run & 1) * len(shifts) :]
        together = intersect(common, bits[entries[2 * other + 1] :], shifts, spare)
        if together >= min_count:
            if other != run or other >= n_branches:
                return run, 0
            common, count, run = spare, together, run + 1
    return run, count


@kernel
def search_branches(
    root: Array,
    root_table: Array,
    root_ends: Array,
    root_bits: Array,
    root_words: int,
    tasks: Array,
    task: int,
    rule: Array,
    shared: Array,
    stop: Array,
    frames: Array,
    tables: Array,
    bits: Array,
    scratch: Array,
    cursors: Array,
    records: Array,
    end: int,
    block: int,
    spans: Array,
) -> tuple[int, int, int]:
    """Searches branches of the root, starting with `task` unless that is negative.

    Appends to `records` from `end`, and notes (block, start, end) in `spans[task]`. Returns the
    outcome, the task in hand, and the end of the finished tasks' records.
    """
    mode, min_count = rule[MODE], rule[MIN_COUNT]
    min_length, max_length = rule[MIN_LENGTH], rule[MAX_LENGTH]
    looks_back = mode in (CLOSED, MAXIMAL)
    order = f.ITEM_MASK if mode == TREE else -1
    room = root[f.N_ENTRIES] + 1
    tally, touched, renamed = scratch, scratch[room:], scratch[2 * room :]
    for at in range(room):
        tally[at], renamed[at] = 0, DROPPED
    for at in range(len(root)):
        frames[at] = root[at]
    shifts = root_bits[:root_words]
    while True:
        if task < 0:
            task = atomic_add(shared, NEXT_TASK, 1)
        if task >= len(tasks):
            return FINISHED, task, end
        frames[f.NEXT], frames[f.LAST] = tasks[task], tasks[task] + 1
        outcome, start, at, held, reported, work = FINISHED, end, 0, 0, 0, 0
        spent = reported_bytes = 0
        while True:
            frame = frames[at:]
            branch = frame[f.NEXT]
            is_spent = branch >= frame[f.LAST]
            if work > _POLL_WORK or (is_spent and at == 0):
                total = atomic_add(shared, HELD, held - reported) + held - reported
                added = spent - reported_bytes
                reported, reported_bytes, work = held, spent, 0
                is_full = atomic_add(shared, BYTES, added) + added > rule[ROOM]
                if total > rule[LIMIT] or is_full or atomic_add(stop, 0, 0):
                    return HALTED, task, start
            if is_spent:
                if at == 0:
                    break
                at = frame[f.PARENT]
                continue
            frame[f.NEXT] += 1
            size = frame[f.SIZE]
            # Once this task alone fills the quota, more itemsets at the threshold are of no use.
            has_enough = held >= rule[QUOTA]
            min_count = rule[MIN_COUNT] + has_enough
            is_tie = has_enough and f.count_of(frame[f.HEADER + 2 * branch]) < min_count
            if size + 1 + branch < min_length or is_tie:
                continue

            # The frequent items beside the longer itemset.
            entries, n_entries = frame[f.HEADER :], frame[f.N_ENTRIES] if looks_back else branch
            child_at = frame[f.MEMBERS_AT] + size
            members_at = child_at + f.HEADER + 2 * n_entries + 2
            if members_at + 2 * (size + branch + 1) > len(frames):
                outcome = SHORT_OF_FRAMES
                break
            if end + size + branch + 3 > len(records):
                outcome = SHORT_OF_RECORDS
                break
            child = frames[child_at:]
            found, members = child[f.HEADER :], frames[members_at:]
            count, item = f.count_of(entries[2 * branch]), entries[2 * branch] & f.ITEM_MASK
            on_rows, bits_end = frame[f.TABLE_AT] != f.ON_BITSETS, frame[f.BITS_END]
            table = root_table if at == 0 else tables[max(frame[f.TABLE_AT], 0) :]
            required = frame[f.REQUIRED] + 1
            n_branches = n_found = 0
            ends = root_ends[:0]
            if looks_back or (branch > 0 and required < max_length):
                if on_rows:
                    if at == 0 and len(root_ends):
                        item_starts = sections(table)[2]
                        ends = root_ends[signed(item_starts[branch] - item_starts[0]) :]
                    n_branches, n_found = _extend_by_rows(
                        table, ends, entries, branch, mode, min_count, tally, touched, found
                    )
                    work += 16 * count
                else:
                    if bits_end + (n_entries + 3) * len(shifts) > len(bits):
                        outcome = SHORT_OF_BITS
                        break
                    if mode == TREE and at:
                        n_branches = n_found = _grow_tree(
                            entries,
                            branch,
                            frame[f.COUNT],
                            min_count,
                            shifts,
                            bits,
                            bits_end,
                            found,
                        )
                    else:
                        n_branches, n_found = _extend_by_bitsets(
                            root_bits if at == 0 else bits, entries, n_entries, branch, mode,
                            min_count, shifts, bits, bits_end, found,
                        )  # fmt: skip
                    bits_end += n_found * len(shifts)
                    work += n_entries * len(shifts)
                if n_branches == _NOT_CLOSED:
                    continue
            work += 16

            # Its members, with the items that all its rows hold.
            if mode == TREE:
                size += 1
            else:
                parent_members, place = frames[frame[f.MEMBERS_AT] :], 0
                for member in range(size):
                    is_after = parent_members[member] > 2 * item
                    members[member + is_after] = parent_members[member]
                    place += not is_after
                members[place] = 2 * item
                size += 1
                kept = 0
                for entry in range(n_found):
                    key = found[2 * entry]
                    if f.count_of(key) == count:
                        size = f.add_member(members, size, 2 * (key & f.ITEM_MASK) + (mode == ALL))
                    else:
                        found[2 * kept], found[2 * kept + 1] = key, found[2 * entry + 1]
                        kept += 1
                n_branches -= n_found - kept
                n_found = kept
                if looks_back:
                    required = size
            if required > max_length or size + n_branches < min_length:
                continue

            # The rows of its branches, as a table or as bitsets.
            child[f.NEXT], child[f.TABLE_AT] = 0, f.ON_BITSETS
            child[f.TABLES_END] = frame[f.TABLES_END]
            if n_branches > 1 and (on_rows or mode != TREE):
                f.sort_entries(found, n_branches, order)
            if on_rows and n_branches > (not looks_back):
                starts, weights, item_starts, cells = sections(table)
                rows = cells[signed(item_starts[branch]) : signed(item_starts[branch + 1])]
                n_cells = n_cells_at_most = 0
                for entry in range(n_found):
                    renamed[found[2 * entry + 1]] = entry
                    touched[entry] = found[2 * entry + 1]
                    n_cells += f.count_of(found[2 * entry])
                    n_cells_at_most += min(f.count_of(found[2 * entry]), len(rows))
                if prefers_rows(len(rows), n_found, n_cells / count, count / min_count):
                    table_at = frame[f.TABLES_END]
                    table_end = table_at + table_size(len(rows), n_found, n_cells_at_most)
                    if table_end > len(tables):
                        outcome = SHORT_OF_TABLES
                        break
                    smaller = tables[table_at:table_end]
                    project_rows(starts, cells, weights, rows, ends, renamed, n_found, smaller)
                    child[f.TABLE_AT] = table_at
                    child[f.TABLES_END] = table_at + index_rows(smaller)
                else:
                    words = plan_words(weights, rows, count, cursors)
                    if (n_found + 3) * words > len(bits):
                        outcome = SHORT_OF_BITS
                        break
                    fill_bits(
                        starts, cells, weights, rows, ends, renamed, n_found, cursors, words, bits
                    )
                    shifts, bits_end = bits[:words], (n_found + 1) * words
                    for entry in range(n_found):
                        found[2 * entry + 1] = (entry + 1) * words
                for entry in range(n_found):
                    renamed[touched[entry]] = DROPPED

            # Its record.
            if mode == TREE:
                records[end], records[end + 1], records[end + 2] = size, item, count
                end += 3
                held += 1
                spent += rule[PER_SET] + size * rule[PER_ITEM]
            else:
                length = size
                if mode == MAXIMAL and n_found:
                    count = 0
                    if n_branches and child[f.TABLE_AT] == f.ON_BITSETS:
                        child[f.NEXT], count = _longest_frequent_run(
                            found, n_branches, n_found, min_count, shifts, bits, bits_end
                        )
                    if count:
                        for member in range(size):
                            members[size + member] = members[member]
                        members = members[size:]
                        for entry in range(child[f.NEXT]):
                            member = 2 * (found[2 * entry] & f.ITEM_MASK)
                            length = f.add_member(members, length, member)
                optional = size - required
                n_sets, n_items = family_size(
                    length - optional, optional, min_length, max_length, rule[QUOTA]
                )
                if count and n_sets:
                    record, spare = records[end + 2 :], min_length + rule[QUOTA]
                    kept = 0
                    for member in range(length):
                        spare -= members[member] & 1
                        record[kept] = members[member]
                        kept += spare >= 0 or not members[member] & 1
                    records[end], records[end + 1] = count, kept
                    end += 2 + kept
                    held += n_sets
                    spent += 4 * (2 + kept) + max(
                        4 * kept, n_sets * rule[PER_SET] + n_items * rule[PER_ITEM]
                    )
                    work += n_sets

            if child[f.NEXT] < n_branches and required < max_length:
                child[f.PARENT], child[f.LAST], child[f.N_ENTRIES] = at, n_branches, n_found
                child[f.MEMBERS_AT], child[f.SIZE], child[f.REQUIRED] = members_at, size, required
                child[f.BITS_END], child[f.COUNT] = bits_end, count
                at = child_at
        if outcome != FINISHED:
            atomic_add(shared, HELD, -reported)
            atomic_add(shared, BYTES, -reported_bytes)
            return outcome, task, start
        spans[task, 0], spans[task, 1], spans[task, 2] = block, start, end
        task = -1
