"""Which items belong with a group of rows, and which groups are really one."""

import numpy as np

from frayed.core.arrays import Array
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.core.weighted_rows import WeightedRows
from frayed.summary import companion_kernels as kernels
from frayed.summary.chance import Chance, entropy
from frayed.summary.judge import Judge

_SHARED_PER_DIFFERENCE = 4


class Companions:
    """The items that are common in each group of rows. `names` are the groups' patterns."""

    def __init__(
        self, job: Job, data: WeightedRows, owners: Array, members: Rows, names: Array
    ) -> None:
        self.n_groups = members.n_rows
        sums = np.zeros((self.n_groups, 4), np.int64)
        room = min(data.n_items, kernels.RAREST_SHARE * data.longest)

        def count(first: int, last: int) -> Array:
            found = np.empty(((last - first) * room, 4), np.int64)
            work = np.zeros((3, data.n_items + 1), np.int64)
            end = kernels.count_companions(
                data.rows, data.weights, owners, members, names, first, last, work, sums, found
            )
            return found[:end].copy()

        grain = 32 if len(members.items) > 20_000 else 1024
        found = np.concatenate(job.ranges(count, self.n_groups, grain))
        found = found[np.argsort(found[:, 0] << 32 | found[:, 1])]
        self.groups, self.items, self.held, self.blocked = found.T
        self.keys = self.groups << 32 | self.items
        self.totals, self.sampled = sums[:, 0], np.maximum(1, sums[:, 1])
        self.lengths, self.left_lengths = sums[:, 2] / self.sampled, sums[:, 3] / self.sampled

    def patterns(self, judge: Judge, left: Chance, current: Rows) -> Rows:
        """Per group, the items that it supplies to at least about half of its rows.

        An item may stand out in the whole data, or in what the other patterns leave. `current`
        are the groups' items that `left` does not count.
        """
        rows, free = self.sampled[self.groups], self.held - self.blocked
        is_current = current.holds(Rows.from_keys(self.keys, self.n_groups))
        in_whole = self._base_rates(judge.chance, self.lengths, self.held)
        in_left = self._base_rates(left, self.left_lengths, np.where(is_current, 0, free))
        cost = np.log(judge.n_items)
        belongs = _stands_out(self.held, rows, in_whole, cost)
        belongs |= _stands_out(free, rows - self.blocked, in_left, cost)
        return Rows.from_keys(self.keys[belongs], self.n_groups)

    def _base_rates(self, chance: Chance, lengths: Array, inside: Array) -> Array:
        """How often rows of the group's length would hold each item, to judge by other rows."""
        odds = chance.odds_at(lengths)[self.groups] * chance.item_odds[self.items]
        rates, counts = odds / (1 + odds), chance.counts[self.items]
        totals = self.totals[self.groups]
        seen_outside = np.maximum(counts - inside * totals / self.sampled[self.groups], 0)
        expected_outside = np.maximum(counts - rates * totals, 0)
        return np.clip(rates * (seen_outside + 1) / (expected_outside + 1), 1e-9, 1 - 1e-9)

    def redundant(self, judge: Judge, patterns: Rows) -> Array:
        """A mask of the groups that are as well described by a larger group's profile."""
        first, second, shared = alike(patterns, patterns, len(judge.chance.counts))
        rank = np.argsort(np.argsort(-self.totals, kind="stable"))
        is_larger = rank[first] < rank[second]
        first, second, shared = first[is_larger], second[is_larger], shared[is_larger]
        keys = np.union1d(patterns.take(first).keys(), patterns.take(second).keys())
        pair, items = keys >> 32, keys & 0xFFFFFFFF
        one, other = self._shares(first[pair], items), self._shares(second[pair], items)
        total = np.maximum(1, self.totals[first] + self.totals[second])
        split = self.totals[second] / total
        part = split[pair]
        saved = entropy(one + part * (other - one)) - (1 - part) * entropy(one)
        saved = np.bincount(pair, saved - part * entropy(other), len(first))
        # Naming a row's group costs the split's entropy, and alike groups must earn it again.
        saved = saved - entropy(split) * (1 + shared / _SHARED_PER_DIFFERENCE)
        costs = np.maximum(judge.costs(patterns)[second], judge.floor)
        is_redundant = np.zeros(self.n_groups, bool)
        is_redundant[second[total * saved < costs]] = True
        return is_redundant

    def _shares(self, groups: Array, items: Array) -> Array:
        wanted = groups << 32 | items
        places = np.minimum(np.searchsorted(self.keys, wanted), len(self.keys) - 1)
        return self.held[places] * (self.keys[places] == wanted) / self.sampled[groups]


def _stands_out(seen: Array, rows: Array, base: Array, cost: float) -> Array:
    # The square root is two standard errors, which a small group needs to keep its items.
    is_common = seen >= rows * (1 + base) / 2 - np.sqrt(rows * (1 - base))
    share = np.maximum(seen / np.maximum(rows, 1), base)
    gain = -rows * (entropy(share) + share * np.log(base) + (1 - share) * np.log1p(-base))
    return is_common & (gain > cost)


def alike(first: Rows, second: Rows, n_items: int) -> tuple[Array, Array, Array]:
    """The `overlaps` of two or more items that make up at least half of the shorter row."""
    one, other, shared = overlaps(first, second, n_items)
    sizes = np.minimum(first.lengths[one], second.lengths[other])
    is_close = (2 * shared >= sizes) & (shared >= 2)
    return one[is_close], other[is_close], shared[is_close]


def overlaps(first: Rows, second: Rows, n_items: int) -> tuple[Array, Array, Array]:
    """Each pair of a row of `first` and one of `second` that share items, and how many."""
    holders = second.transposed(n_items).take(first.items.astype(np.int64))
    keys = first.row_of_entry[holders.row_of_entry] << 32 | holders.items
    keys, shared = np.unique(keys, return_counts=True)
    return keys >> 32, keys & 0xFFFFFFFF, shared
