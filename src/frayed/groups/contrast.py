"""The patterns that set each group of rows apart."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from frayed.association.corrections import corrected
from frayed.core.arrays import Floats, pair_keys, sums_by
from frayed.core.errors import InputError, counted
from frayed.core.labels import joint_labels
from frayed.core.parallel import Job, limits_threads
from frayed.core.rows import Rows
from frayed.groups.candidates import Family, families_of
from frayed.groups.contrast_table import Contrast
from frayed.groups.evidence import LEVEL, Evidence, Strata, evidence_of
from frayed.groups.grouping import grouping_of
from frayed.matching.membership import membership_in_parts
from frayed.matching.value import values_of_matches
from frayed.tables.patterns import Patterns, check_patterns
from frayed.tables.result import plain_parameters
from frayed.tables.transactions import Data, Transactions, non_empty


@limits_threads
def contrast(
    data: Data,
    *,
    by: Any,
    patterns: Patterns | None = None,
    period: str | None = None,
    against: Any = None,
    exclude: Any = None,
    seed: int = 0,
    threads: int | None = None,
) -> Contrast:
    """The patterns that are commoner in one group than in the other rows, even at equal length.

    `by` is a label for each row, or the name of a carried column. Dates are grouped by `period`:
    "day", "week", "month", "quarter" or "year". `against` names one group, and pools all others.
    Give `patterns` to test those, and search for none. Rows with no label are left out.

    >>> rows = [["tea", "scones", n] for n in "abcdefghij" * 4] + [[*"xy", n] for n in "klmn" * 9]
    >>> found = contrast(rows, by=["south"] * 40 + ["north"] * 36)
    >>> [(sorted(line.items), line.count) for line in found if line.group == "south"]
    [(['scones', 'tea'], 40)]
    """
    tx = non_empty(data)
    groups, names = grouping_of(tx, by, period, against)
    if n_unlabelled := int(np.count_nonzero(groups < 0)):
        tx, groups = tx.take(groups >= 0), groups[groups >= 0]
    families: Iterable[Family]
    if patterns is None:
        families, labels = families_of(tx, groups, exclude, seed), tx.labels
    elif exclude is not None:
        raise InputError("`exclude` applies to the search; leave it out when giving patterns")
    else:
        tx = tx.aligned(check_patterns(patterns))
        families, labels = [Family.of(patterns)], joint_labels(patterns.labels, tx.labels)[1]
    strata = Strata.of(groups, len(names), tx.lengths)
    itemsets, parts, weights, values = zip(*_tested(families, tx, strata), strict=True)
    lines = Evidence(*map(np.concatenate, zip(*parts, strict=True)))
    p_values = np.exp(lines.log_p)
    p_bh = corrected(p_values, np.concatenate(weights) - np.log(len(names)))["p_bh"]
    sizes = strata.n_rows.sum(axis=1)[lines.groups]
    support, rest_support = lines.counts / sizes, lines.rest_counts / (len(tx) - sizes)
    with np.errstate(divide="ignore"):
        columns = {"count": lines.counts, "support": support, "rest_support": rest_support}
        columns |= {"ratio": support / rest_support, "p_value": p_values, "p_bh": p_bh}
    if tx.values is not None:
        columns["value"] = np.concatenate(values)
    order = np.lexsort((lines.log_p, lines.groups))
    order = order[p_bh[order] <= LEVEL]
    notes = ["the search found no pattern that is clearly commoner in a group"] * (len(order) == 0)
    notes += [f"left out {counted(n_unlabelled, 'row')} with no group"] * bool(n_unlabelled)
    return Contrast(
        _rows=Rows.stack(itemsets),
        groups=names.take(lines.groups),
        _columns=columns,
        labels=labels,
        n_rows=len(tx),
        miner="contrast",
        _parameters=plain_parameters(
            by=by if isinstance(by, str) else None,
            period=period,
            against=against,
            exclude=exclude,
            seed=seed if patterns is None else None,
        ),
        hint="; ".join(notes),
        made_from="" if patterns is None else patterns.title,
    ).take(order)


class _Tested(NamedTuple):
    itemsets: Rows
    evidence: Evidence
    log_weights: Floats
    values: Floats


def _tested(families: Iterable[Family], tx: Transactions, strata: Strata) -> Iterator[_Tested]:
    for patterns, log_weights in families:
        codes, start = joint_labels(patterns.labels, tx.labels)[0], 0
        with Job("contrast") as job:
            for part, found in membership_in_parts(job, patterns, tx):
                lines, values = evidence_of(found, len(part), strata), np.zeros(0)
                if tx.values is not None:
                    keys = pair_keys(found.patterns, strata.group_of_row[found.rows])
                    keys, places = np.unique(keys, return_inverse=True)
                    values = sums_by(places, values_of_matches(part, tx, found), len(keys))
                    values = values[np.searchsorted(keys, pair_keys(lines.patterns, lines.groups))]
                shown = part.shown().take(lines.patterns)
                itemsets = Rows.from_lengths(shown.lengths, codes[shown.items])
                yield _Tested(itemsets, lines, log_weights[start + lines.patterns], values)
                start += len(part)
