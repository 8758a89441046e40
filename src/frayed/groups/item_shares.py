"""What each item of a line has to do with the line's group."""

from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Floats, Ints, pair_keys
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.matching.membership import membership_in_parts
from frayed.overlaps.row_pairs import Pairs, item_counts
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Transactions


class Listed(NamedTuple):
    """Line `i` is of `patterns[places[i]]` and `groups[i]`. Lines rise by place, then by group."""

    patterns: Patterns
    places: Ints
    groups: Ints

    @property
    def itemsets(self) -> Rows:
        return self.patterns.coded().take(self.places)


def holders(tx: Transactions, groups: Ints, lines: Listed) -> Ints:
    """Per item of each line, the rows with it: the line's own, the group's, and all."""
    tx, itemsets = tx.aligned(lines.patterns), lines.itemsets
    is_concerned = np.isin(groups, lines.groups)
    in_all = np.bincount(
        tx.coded(lines.patterns.labels).items, minlength=len(lines.patterns.labels)
    )
    if not is_concerned.all():
        tx, groups = tx.take(is_concerned), groups[is_concerned]
    data = tx.coded(lines.patterns.labels)
    held = np.sort(pair_keys(groups[data.row_of_entry], data.items))
    wanted = pair_keys(lines.groups[itemsets.row_of_entry], itemsets.items)
    in_group = np.searchsorted(held, wanted, "right") - np.searchsorted(held, wanted)
    in_line, keys, start = np.zeros_like(in_group), pair_keys(lines.places, lines.groups), 0
    with Job("contrast") as job:
        for part, found in membership_in_parts(job, lines.patterns, tx) if len(tx) else ():
            own = pair_keys(found.patterns + start, groups[found.rows])
            line = np.minimum(np.searchsorted(keys, own), len(keys) - 1)
            is_listed = keys[line] == own
            in_line += item_counts(data, itemsets, Pairs(found.rows[is_listed], line[is_listed]))
            start += len(part)
    return np.stack([in_line, in_group, in_all[itemsets.items]])


def by_difference(
    itemsets: Rows, held: Ints, counts: Ints, sizes: Ints, n_rows: int
) -> tuple[Rows, dict[str, Floats]]:
    """The lines' items and their shares, with those that most set the group apart first.

    `held` is from `holders`. `counts` and `sizes` are the rows of each line and of its group.
    """
    (in_line, in_group, in_all), line = held, itemsets.row_of_entry
    presence, inside = in_line / counts[line], in_group / sizes[line]
    outside = (in_all - in_group) / (n_rows - sizes[line])
    order = np.lexsort((-presence, outside - inside, line))
    shares = {"presence": presence, "item_support": inside, "item_rest_support": outside}
    ordered = {name: own[order] for name, own in shares.items()}
    return Rows(itemsets.offsets, itemsets.items[order]), ordered
