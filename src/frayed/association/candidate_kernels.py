"""Work on lists of rules that NumPy cannot do: Fisher's test, redundancy and best offers."""

from frayed.core.arrays import Array
from frayed.core.compiler import helper, kernel, signed
from frayed.core.rows import Rows


@helper
def _count_marked(rows: Rows, row: int, marks: Array, mark: int) -> int:
    held = 0
    for entry in range(rows.offsets[row], rows.offsets[row + 1]):
        held += marks[rows.items[entry]] == mark
    return held


@kernel
def keep_minimal(
    rows: Rows, keys: Array, groups: Array, work: Array, earlier: Array, is_kept: Array
) -> None:
    """Keeps each row that contains no earlier row of its group. Groups stand together.

    The kept rows are chained under one key item each. `work` starts at -1, a column per item.
    """
    marks, latest = work[0], work[1]
    for row in range(len(keys)):
        items = rows.items[rows.offsets[row] : rows.offsets[row + 1]]
        for item in items:
            marks[item] = row
        is_kept[row] = True
        for item in items:
            other = latest[item]
            while is_kept[row] and other >= 0 and groups[other] == groups[row]:
                size = rows.offsets[other + 1] - rows.offsets[other]
                is_kept[row] = size > len(items) or _count_marked(rows, other, marks, row) < size
                other = earlier[other]
        if is_kept[row]:
            earlier[row], latest[keys[row]] = latest[keys[row]], row


@kernel
def best_candidates(
    baskets: Rows,
    triggers: Rows,
    conditions: Rows,
    needs_all: bool,
    offers: Rows,
    weights: Array,
    ceilings: Array,
    marks: Array,
    seen: Array,
    scores: Array,
    entries: Array,
) -> None:
    """Fills each basket's line of `scores`, and of `entries` of `offers`, from the best down.

    Source `s` offers its items at their weights times the share of `conditions[s]` that the
    basket holds. `triggers` lists the sources to try for an item. Their `ceilings` never rise.
    """
    last = scores.shape[1] - 1
    for row in range(len(scores)):
        items = baskets.items[baskets.offsets[row] : baskets.offsets[row + 1]]
        best, chosen = scores[row], entries[row]
        for item in items:
            marks[item] = row
        for item in items:
            for at in range(triggers.offsets[item], triggers.offsets[item + 1]):
                source = signed(triggers.items[at])
                if ceilings[source] < best[last]:
                    break
                if not needs_all:
                    if seen[source] == row:
                        continue
                    seen[source] = row
                part = -1.0
                for entry in range(offers.offsets[source], offers.offsets[source + 1]):
                    offer = offers.items[entry]
                    if marks[offer] == row:
                        continue
                    if part < 0:
                        size = conditions.offsets[source + 1] - conditions.offsets[source]
                        part = _count_marked(conditions, source, marks, row) / size
                    if needs_all and part < 1:
                        break
                    _offer(offers.items, entry, part * weights[entry], best, chosen)


@helper
def _offer(items: Array, entry: int, score: float, best: Array, chosen: Array) -> None:
    """Takes the place of the same item, or else of the worst. Ties go to the earlier entry."""
    place = 0
    while place < len(best) - 1 and chosen[place] >= 0 and items[chosen[place]] != items[entry]:
        place += 1
    if score > best[place] or (score == best[place] and entry < chosen[place]):
        while place and (score, -entry) > (best[place - 1], -chosen[place - 1]):
            best[place], chosen[place] = best[place - 1], chosen[place - 1]
            place -= 1
        best[place], chosen[place] = score, entry
