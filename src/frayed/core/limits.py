"""How much a search may hold before it is refused."""

from typing import NamedTuple

WORTH_A_KERNEL = 10_000  # Python objects; fewer take less time than Numba takes to load
MAX_PATTERNS = 50_000_000
# With the default limit this gives 3 GB. Work arrays and estimates that fall short add up to 1 GB.
_BYTES_A_PATTERN = 60


class LimitPassed(Exception):
    """A search would hold more than its limit. Miners turn this into advice."""


class Footprint(NamedTuple):
    """The bytes that a search holds at its peak, for each itemset and for each item of one."""

    per_itemset: int
    per_item: int

    def of(self, n_itemsets: int, n_items: int) -> int:
        return self.per_itemset * int(n_itemsets) + self.per_item * int(n_items)


class Limit(NamedTuple):
    n_patterns: int
    n_bytes: int

    @staticmethod
    def of(max_patterns: int) -> Limit:
        """A higher `max_patterns` than the default allows more memory in proportion."""
        return Limit(max_patterns, _BYTES_A_PATTERN * max(max_patterns, MAX_PATTERNS))

    def less(self, n_patterns: int, n_bytes: int) -> Limit:
        """What remains once so much is held."""
        if n_patterns > self.n_patterns or n_bytes > self.n_bytes:
            raise LimitPassed
        return Limit(self.n_patterns - int(n_patterns), self.n_bytes - int(n_bytes))
