"""Which rows match which listed patterns."""

from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Floats, Ints, pair_keys, split_keys, sums_by
from frayed.core.parallel import Job
from frayed.core.rows import Rows, starts_of_runs
from frayed.overlaps.bitset_scan import BitsetScan
from frayed.overlaps.pattern_counts import PatternCounts
from frayed.overlaps.row_pairs import Pairs, intersections, item_counts
from frayed.summary.constants import LEAST_PROBABILITY, MATCH_PROBABILITY
from frayed.summary.explanation import Wanted, explain
from frayed.summary.inference import Network
from frayed.summary.listing import UNLISTED, Listing
from frayed.summary.passes import Observed
from frayed.summary.source import Distinct


class Assignment(NamedTuple):
    """By row, and in each row from the pattern that explains most of it down."""

    pairs: Pairs
    probabilities: Floats
    n_present: Ints  # of the pattern's defining items
    whole: Pairs  # every row that holds a pattern whole, matched or not


def assign(job: Job, network: Network, listing: Listing, overlap: bool, rows: Rows) -> Assignment:
    wanted = Wanted(LEAST_PROBABILITY, reliefs=False)
    members = explain(job, network, wanted, Observed.of(rows)).members
    groups, itemsets = listing.groups[members.patterns], listing.itemsets
    scan = BitsetScan(job, rows, itemsets, len(network.background))
    whole = Pairs(*scan.pairs_within(np.zeros(itemsets.n_rows, np.int64), 2**62))
    is_listed = groups != UNLISTED
    keys = np.append(pair_keys(members.rows, groups)[is_listed], pair_keys(*whole))
    keys, places = np.unique(keys, return_inverse=True)
    listed, held_whole = np.split(places, [np.count_nonzero(is_listed)])
    # Variants of one pattern are rivals in a row, so their probabilities add up.
    probabilities, supplied = (
        sums_by(listed, own[is_listed], len(keys))
        for own in (members.probabilities, members.supplied)
    )
    is_match = probabilities > MATCH_PROBABILITY
    is_match[held_whole] = True
    chosen = np.flatnonzero(is_match)
    row, pattern = split_keys(keys[chosen])
    n_present = intersections(rows, itemsets, Pairs(row, pattern)).lengths
    order = np.lexsort((-supplied[chosen], row))
    order = order[n_present[order] > 0]
    if not overlap:
        order = order[starts_of_runs(row[order])]
    probabilities = np.minimum(1.0, probabilities[chosen[order]])
    return Assignment(Pairs(row[order], pattern[order]), probabilities, n_present[order], whole)


class Tally(NamedTuple):
    """What the matching rows of each listed pattern hold."""

    seen: PatternCounts
    min_present: Ints

    @staticmethod
    def of(network: Network, listing: Listing, overlap: bool, job: Job, part: Distinct) -> Tally:
        rows, itemsets = part.observed.rows, listing.itemsets
        found = assign(job, network, listing, overlap, rows)
        counts, exact_counts = (
            sums_by(pairs.patterns, part.copies[pairs.rows], itemsets.n_rows).astype(np.int64)
            for pairs in (found.pairs, found.whole)
        )
        min_present = itemsets.lengths
        np.minimum.at(min_present, found.pairs.patterns, found.n_present)
        present = item_counts(rows, itemsets, found.pairs, part.copies)
        return Tally(PatternCounts(counts, exact_counts, present), min_present)

    @staticmethod
    def total(parts: list[Tally]) -> Tally:
        counts = (np.sum(own, axis=0) for own in zip(*(part.seen for part in parts), strict=True))
        min_present = np.stack([part.min_present for part in parts]).min(axis=0)
        return Tally(PatternCounts(*counts), min_present)
