"""The patterns that set each group of rows apart."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from frayed.association.corrections import corrected
from frayed.core.arrays import Floats, Ints, Mask
from frayed.core.errors import InputError, counted
from frayed.core.parallel import limits_threads
from frayed.core.rows import Rows
from frayed.groups.candidates import Family, own_families
from frayed.groups.contrast_table import Contrast
from frayed.groups.evidence import LEVEL, Evidence, Strata, evidence_of
from frayed.groups.grouped_rows import GroupedRows, LocalGroups
from frayed.groups.grouping import grouping_of, labels_of_rows
from frayed.groups.item_shares import Listed, by_difference
from frayed.tables.patterns import Patterns, check_patterns
from frayed.tables.result import plain_parameters
from frayed.tables.transactions import Data, non_empty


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
    grouping = grouping_of(labels_of_rows(tx, by), period, against)
    has_group = grouping.of_row >= 0
    rows = LocalGroups(
        grouping._replace(of_row=grouping.of_row[has_group]),
        tx if has_group.all() else tx.take(has_group),
    )
    name = by if isinstance(by, str) else None
    return contrast_of(
        rows, len(tx), patterns, exclude, seed, by=name, period=period, against=against
    )


def contrast_of(
    rows: GroupedRows, n_rows: int, patterns: Patterns | None, exclude: Any, seed: int, **given: Any
) -> Contrast:
    """`n_rows` includes those with no group."""
    names = rows.grouping.labels
    strata = Strata.of(rows.all_cells(), len(names))
    sizes = strata.n_rows.sum(axis=1)
    if patterns is None:
        given |= {"exclude": exclude, "seed": seed}
        first = rows.summary(exclude, seed)
        tested = list(_tested([Family.of(first, 0.5)], rows, strata))
        tested += _tested(
            own_families(rows, first, tested[0][1], sizes, exclude, seed), rows, strata
        )
    elif exclude is not None:
        raise InputError("`exclude` applies to the search; leave it out when giving patterns")
    else:
        tested = list(_tested([Family.of(first := check_patterns(patterns))], rows, strata))
    families, parts, log_weights = zip(*tested, strict=True)
    lines = _joined(parts)
    p_values = np.exp(lines.log_p)
    p_bh = corrected(p_values, np.concatenate(log_weights) - np.log(len(names)))["p_bh"]
    passes = p_bh <= LEVEL
    lines, p_values, p_bh = (
        Evidence._make(own[passes] for own in lines),
        p_values[passes],
        p_bh[passes],
    )
    itemsets, held = _items_of(rows, families, parts, passes)
    own_sizes = sizes[lines.groups]
    itemsets, shares = by_difference(itemsets, held, lines.counts, own_sizes, int(sizes.sum()))
    support = lines.counts / own_sizes
    rest_support = lines.rest_counts / (sizes.sum() - sizes[lines.groups])
    with np.errstate(divide="ignore"):
        columns = {"count": lines.counts, "support": support, "rest_support": rest_support}
        columns |= {"ratio": support / rest_support, "p_value": p_values, "p_bh": p_bh}
    order = np.lexsort((lines.log_p, lines.groups))
    n_unlabelled = n_rows - int(sizes.sum())
    notes = ["the search found no pattern that is clearly commoner in a group"] * (len(order) == 0)
    notes += [f"left out {counted(n_unlabelled, 'row')} with no group"] * bool(n_unlabelled)
    return Contrast(
        _rows=itemsets,
        _shares=shares,
        groups=names.take(lines.groups),
        _columns=columns | ({"value": lines.values} if rows.has_values else {}),
        labels=first.labels,
        n_rows=int(sizes.sum()),
        miner="contrast",
        _parameters=plain_parameters(**given),
        hint="; ".join(notes),
        made_from="" if patterns is None else patterns.title,
    ).take(order)


def _tested(
    families: Iterable[Family], rows: GroupedRows, strata: Strata
) -> Iterator[tuple[Patterns, Evidence, Floats]]:
    """For each family, its lines that could pass, and their weights."""
    for patterns, log_weights in families:
        start, parts = 0, []
        for part, cells in rows.cells(patterns):
            lines = evidence_of(cells, len(part), strata)
            parts.append(lines._replace(patterns=start + lines.patterns))
            start += len(part)
        lines = _joined(parts)
        yield patterns, lines, log_weights[lines.patterns]


def _joined(parts: Iterable[Evidence]) -> Evidence:
    return Evidence(*map(np.concatenate, zip(*parts, strict=True)))


def _items_of(
    rows: GroupedRows, families: Iterable[Patterns], parts: Sequence[Evidence], passes: Mask
) -> tuple[Rows, Ints]:
    """The items of the lines that pass, and the rows that hold each."""
    itemsets, held = [], [np.zeros((3, 0), np.int64)]
    masks = np.split(passes, np.cumsum([len(part.patterns) for part in parts])[:-1])
    for patterns, part, own in zip(families, parts, masks, strict=True):
        if own.any():
            used, places = np.unique(part.patterns[own], return_inverse=True)
            lines = Listed(patterns.take(used), places, part.groups[own])
            itemsets.append(lines.itemsets)
            held.append(rows.holders(lines))
    return Rows.stack(itemsets), np.concatenate(held, axis=1)
