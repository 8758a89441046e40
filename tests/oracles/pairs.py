"""The null model of pairs, by listing or by drawing the data sets that it allows."""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations
from math import comb


def exact_distribution(rows, pair):
    """How many data sets with these row lengths and item counts give the pair each count."""
    items = sorted(set().union(*rows))
    wanted = {items.index(item) for item in pair}

    @cache
    def ways(at, left):
        if at == len(rows):
            return {0: 1}
        found = Counter()
        for chosen in combinations([i for i, n in enumerate(left) if n], len(rows[at])):
            rest = tuple(n - (i in chosen) for i, n in enumerate(left))
            for count, number in ways(at + 1, rest).items():
                found[count + (wanted <= set(chosen))] += number
        return found

    return ways(0, tuple(sum(item in row for row in rows) for item in items))


def simulated_distributions(rows, n_draws, rng):
    """The same for every pair, from a chain in which two rows deal out their items anew."""
    rows, found = [set(row) for row in rows], defaultdict(Counter)
    pairs = list(combinations(sorted(set().union(*rows)), 2))
    for _ in range(n_draws):
        for _ in range(2 * len(rows)):
            a, b = rng.sample(range(len(rows)), 2)
            shared, pool = rows[a] & rows[b], sorted(rows[a] ^ rows[b])
            dealt = set(rng.sample(pool, len(rows[a]) - len(shared)))
            rows[a], rows[b] = shared | dealt, shared | set(pool) - dealt
        counts = Counter(pair for row in rows for pair in combinations(sorted(row), 2))
        for pair in pairs:
            found[pair][counts[pair]] += 1
    return found


def table_distribution(first_column, second_column, first, second):
    """The same for two values, if a column is shuffled among the rows that have both."""
    cells = [both for both in zip(first_column, second_column, strict=True) if None not in both]
    n_first, n_second = sum(a == first for a, _ in cells), sum(b == second for _, b in cells)
    return {
        count: comb(n_first, count) * comb(len(cells) - n_first, n_second - count)
        for count in range(n_second + 1)
    }


def mean(distribution):
    return sum(count * n for count, n in distribution.items()) / sum(distribution.values())


def p_value(distribution, observed):
    """Twice the tail on the observed count's side of the mean."""
    side = 1 if observed >= mean(distribution) else -1
    tail = sum(n for count, n in distribution.items() if side * count >= side * observed)
    return min(1, 2 * tail / sum(distribution.values()))


def benjamini_hochberg(p_values):
    scaled = [(p, p * len(p_values) / rank) for rank, p in enumerate(sorted(p_values), 1)]
    return [min(value for other, value in scaled if other >= p) for p in p_values]
