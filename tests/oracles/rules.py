"""Rules and recommendations by brute force. A rule is a pair of frozensets."""

import math
from fractions import Fraction
from itertools import combinations

from oracles.itemsets import exact_count


def rules(rows, itemsets, min_count, min_confidence, max_consequent=1):
    """Each rule's confidence."""
    found = {}
    for itemset in itemsets:
        count = exact_count(rows, itemset)
        for size in range(1, min(max_consequent + 1, len(itemset)) if count >= min_count else 0):
            for consequent in map(frozenset, combinations(itemset, size)):
                confidence = Fraction(count, exact_count(rows, itemset - consequent))
                if confidence >= min_confidence:
                    found[itemset - consequent, consequent] = confidence
    return found


def pruned(found):
    return {
        (left, right): confidence
        for (left, right), confidence in found.items()
        if not any(a < left and c == right and v >= confidence for (a, c), v in found.items())
    }


def best_scores(offers, basket):
    """The best score of each missing item among (item, score) pairs."""
    best = {}
    for item, score in offers:
        if item not in basket and score > best.get(item, 0):
            best[item] = score
    return best


def corrected(p_values, lengths, n_items, longest):
    """Weighted Holm and Benjamini-Hochberg values, for rules with one item as their consequent."""
    shares = {length: 1 / (length * (length - 1)) for length in range(2, longest + 1)}
    weights = [shares[n] / sum(shares.values()) / (n * math.comb(n_items, n)) for n in lengths]
    scaled = [p / weight for p, weight in zip(p_values, weights, strict=True)]

    def left(q):
        return 1 - sum(w for other, w in zip(scaled, weights, strict=True) if other < q)

    holm = {q: q * left(q) for q in scaled}
    bh = {q: q / sum(other <= q for other in scaled) for q in scaled}
    return (
        [min(1, max(holm[q] for q in scaled if q <= own)) for own in scaled],
        [
            max(p, min(1, *(bh[q] for q in scaled if q >= own)))
            for p, own in zip(p_values, scaled, strict=True)
        ],
    )
