"""Drops the rules that a shorter one makes redundant."""

import numpy as np

from frayed.association.pruning_kernels import Chains, keep_minimal
from frayed.association.splitting import RuleArrays
from frayed.core.arrays import Ints, pair_keys, split_keys
from frayed.core.rows import Rows


def rarest_items(rows: Rows, n_items: int) -> Ints:
    """For each row, its item that the fewest rows hold: the best one to file the row under."""
    keys = pair_keys(np.bincount(rows.items, minlength=n_items)[rows.items], rows.items)
    return split_keys(np.minimum.reduceat(keys, rows.offsets[:-1]))[1]


def without_redundant(rules: RuleArrays, n_items: int) -> RuleArrays:
    """Drops a rule if one with a part of its antecedent has its consequent as confidently."""
    groups = np.zeros(rules.counts.shape[1], np.int64)
    offsets, items = rules.consequents
    for place in range(rules.consequents.lengths.max(initial=0)):
        entry = offsets[:-1] + place
        codes = np.where(entry < offsets[1:], items.take(entry, mode="clip") + 1, 0)
        groups = np.unique(pair_keys(groups, codes), return_inverse=True)[1]
    order = np.lexsort((rules.antecedents.lengths, -rules.counts[0] / rules.counts[1], groups))
    rows, is_kept = rules.antecedents.take(order), np.empty(len(order), bool)
    chains = Chains(rarest_items(rows, n_items), np.full(n_items, -1), np.empty_like(order))
    keep_minimal(rows, groups[order], chains, np.full(n_items, -1, np.int32), is_kept)
    return rules.take(np.sort(order[is_kept]))
