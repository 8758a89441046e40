"""Exact itemsets under bounds on length and required items, by threshold or by rank."""

from dataclasses import replace

import numpy as np

from frayed.core.arrays import Integers
from frayed.core.limits import Footprint, Limit, LimitPassed
from frayed.core.parallel import Job
from frayed.core.rows import Rows, descending
from frayed.core.weighted_rows import count_items
from frayed.exact.records import Itemsets
from frayed.exact.search import NO_ITEMSETS, Counted, Goal, find_itemsets
from frayed.exact.search_state import ALL, MAXIMAL

_MERGED = Footprint(80, 28)  # two lists, stacked and then sorted


class ExactSearch:
    """Searches among the itemsets that hold `required`, as all the given rows do."""

    def __init__(self, job: Job, data: Counted, required: Integers) -> None:
        self.job, self.data, self.required = job, data, required
        self.item_counts = data.item_counts

    @staticmethod
    def of(
        job: Job, rows: Rows, n_items: int, required: Integers, excluded: Integers
    ) -> ExactSearch:
        rows = rows.take(np.flatnonzero(rows.holding(required))) if len(required) else rows
        item_counts = count_items(job, rows, n_items)
        item_counts[excluded] = 0
        return ExactSearch(job, Counted(rows, item_counts, rows.n_rows), required)

    def run(self, goal: Goal) -> Itemsets:
        if goal.mode == ALL or goal.max_length >= np.sum(self.item_counts >= goal.min_count):
            return self._find(goal)
        # No longer itemset is allowed, so each of the longest is closed and maximal.
        goal = replace(goal, footprint=_MERGED)
        longest = self._find(replace(goal, mode=ALL, min_length=goal.max_length))
        if goal.min_length == goal.max_length:
            return longest
        n_longest = len(longest.counts)
        room = goal.limit.less(n_longest, goal.footprint.of(n_longest, len(longest.rows.items)))
        shorter = self._find(replace(goal, max_length=goal.max_length - 1, limit=room))
        counts = np.concatenate([shorter.counts, longest.counts])
        order = descending(counts)
        return Itemsets(Rows.stack([shorter.rows, longest.rows]).take(order), counts[order])

    def _find(self, goal: Goal) -> Itemsets:
        return find_itemsets(self.job, self.data, goal, self.required)

    def top(self, goal: Goal, k: int) -> Itemsets:
        """The `k` commonest itemsets that meet `goal`.

        Trials home in on a threshold, and each stops as soon as it holds far too many.
        """
        if goal.mode == MAXIMAL:
            return _first(self.run(goal), k)
        goal = replace(goal, quota=k)
        trial_limit = goal.limit._replace(n_patterns=min(goal.limit.n_patterns, 4 * k + 1000))
        too_low, too_high = goal.min_count - 1, int(self.item_counts.max(initial=0)) + 1
        found = NO_ITEMSETS
        while too_high - too_low > 1:
            threshold = (too_low + too_high) // 2
            try:
                found = self.run(replace(goal, min_count=threshold, limit=trial_limit))
            except LimitPassed:
                too_low = threshold
                continue
            if len(found.counts) >= k:
                return _first(found, k)
            too_high = threshold
        if too_low >= goal.min_count:
            found = self.run(replace(goal, min_count=too_low))
        return _first(found, k)

    def best_count(self, min_length: int, max_length: int) -> int:
        """The highest count of an itemset within these lengths, or zero."""
        length = max(min_length, len(self.required))
        if length > max_length:
            return 0
        # One itemset is proof enough, so a limit of none answers each trial at once.
        reached, missed = 0, int(self.item_counts.max(initial=0)) + 1
        if length == 1:
            return missed - 1
        while missed - reached > 1:
            threshold = (reached + missed) // 2
            try:
                self._find(Goal(ALL, threshold, Limit.of(0), length, length))
                missed = threshold
            except LimitPassed:
                reached = threshold
        return reached


def _first(found: Itemsets, k: int) -> Itemsets:
    return Itemsets(found.rows.between(0, min(k, len(found.counts))), found.counts[:k])
