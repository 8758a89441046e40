"""The item-to-item model, straight from its formulas. `weights` maps (source, target) to one."""

import math
from collections import Counter
from itertools import permutations


def probabilities(biases, weights, basket):
    """For each item that the basket lacks, the chance that it is the missing one."""
    strengths = {}
    for item in biases.keys() - basket:
        pull = sum(weights.get((source, item), 0) for source in basket)
        strengths[item] = math.exp(2 * math.asinh(biases[item] + pull / len(basket) ** 0.25))
    return {item: own / sum(strengths.values()) for item, own in strengths.items()}


def loss(biases, weights, row):
    turns = (probabilities(biases, weights, row - {item})[item] for item in row)
    return -sum(map(math.log, turns)) / (len(row) / 2) ** 0.4


def gradient(values, function):
    """By central differences, for each value of a dict."""

    def moved(key, step):
        return function(values | {key: values[key] + step})

    return {key: (moved(key, 1e-6) - moved(key, -1e-6)) / 2e-6 for key in values}


def deviances(rows):
    """For each ordered pair of items, how far its weighted count is from independence."""
    scale = sum(map(len, rows)) / sum(len(row) / (len(row) - 1) for row in rows)
    pairs, masses, found = Counter(), Counter(), {}
    for row in rows:
        for pair in permutations(row, 2):
            pairs[pair] += scale / (len(row) - 1)
            masses[pair[0]] += scale / (len(row) - 1)
    for pair in permutations(masses, 2):
        seen, expected = pairs[pair], masses[pair[0]] * masses[pair[1]] / masses.total()
        found[pair] = expected - seen + (seen * math.log(seen / expected) if seen else 0)
    return found
