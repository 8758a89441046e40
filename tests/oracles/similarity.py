"""The equations of the LET-FP paper, one row at a time."""

import math


def url_score(one, other):
    first, second = ([part for part in url.split("/") if part] for url in (one, other))
    common = 0
    while common < min(len(first), len(second)) and first[common] == second[common]:
        common += 1
    return 1 if one == other else min(1, common / max(1, max(len(first), len(second)) - 1))


def similarity(name, pattern, row, max_missing=1):
    if not row:
        return 0
    precision, coverage = len(pattern & row) / len(pattern), len(pattern & row) / len(row)
    cosine = math.sqrt(precision * coverage)
    if name == "hierarchy":
        pairs = [url_score(one, other) for one in pattern for other in row]
        return max(cosine, sum(pairs) / len(pairs))
    scores = {
        "total": row == pattern,
        "row_inclusion": row <= pattern,
        "pattern_inclusion": pattern <= row,
        "fault_tolerant": len(pattern - row) <= max_missing,
        "precision": precision,
        "coverage": coverage,
        "cosine": cosine,
        "minpc": min(precision, coverage),
    }
    return float(scores[name])


def total_support(scores, tolerance):
    return sum(math.exp(-((1 - score) ** 2) / tolerance) for score in scores)


def next_tolerance(scores, tolerance):
    distances = [(1 - score) ** 2 for score in scores]
    return sum(d * math.exp(-d / tolerance) for d in distances) / total_support(scores, tolerance)


def best(name, patterns, row):
    return max((similarity(name, pattern, row) for pattern in patterns), default=0)


def fit(patterns, rows):
    scores = [best("minpc", patterns, row) for row in rows if row]
    return sum(scores) / max(1, len(scores))


def cumulative(name, patterns, rows, threshold):
    return sum(best(name, patterns, row) >= threshold for row in rows) / len(rows)
