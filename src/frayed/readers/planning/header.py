"""Finds the row that names the columns, or the places of baskets."""

from collections import Counter

from frayed.layouts import names
from frayed.layouts.column_names import folded
from frayed.layouts.flags import spell_flags
from frayed.layouts.numbers import MISSING_WORDS
from frayed.readers.options import ReadOptions
from frayed.readers.planning.looks import are_numbers, shapes_of
from frayed.readers.sample import Sample, filled

_LONGEST_TITLE = 10  # in rows


def is_header(sample: Sample) -> bool | None:
    """Each column votes on whether its first cell is unlike the rest. None if none can tell."""
    first, votes = sample.rows[0], Counter[bool]()
    if any(names.stem(x) is not None for x in (first, first[1:]) if len(x) > 2 or not first[0]):
        return True
    rows = [row for row in sample.rows[1:] if row != first]
    for place, top in enumerate(first):
        own = {row[place].lower() for row in rows if place < len(row)} - {"", *MISSING_WORDS}
        if top in ("", *MISSING_WORDS):
            continue
        are_flags = 0 < len(own) < 5 and spell_flags(frozenset(own))
        if top.lower() in own or (are_flags and spell_flags(frozenset([top]))):
            votes[False] += 1
        elif names.fits(names.KNOWN, top) or are_flags:
            votes[True] += len(first) if place == 0 and names.fits(names.ID, top) else 1
        elif are_numbers(own) or shapes_of([top.lower()]) <= shapes_of(own):
            votes[not shapes_of([top.lower()]) <= shapes_of(own) and not are_numbers([top])] += 1
    return votes[True] > votes[False] if votes else None


def find_header(sample: Sample, options: ReadOptions) -> tuple[int, bool | None]:
    """For a file of columns: the rows of its title, and whether a header comes next."""
    wanted = {folded(name) for _, name in options.columns if not str(name).isdecimal()}
    top = sample.whole_rows[: _LONGEST_TITLE if options.skip_rows is None else 1]
    if options.header is False:
        return 0, False
    for n, row in enumerate(top if wanted else ()):
        if wanted <= set(map(folded, row)):
            return n, True
    width = sample.usual_width
    # pandas and R write no name above the index.
    is_wide = [2 * len(filled(row)) > width or (not row[0] and all(row[1:])) for row in top]
    n = is_wide.index(True) if any(is_wide) else 0
    found = options.header or is_header(sample.after(n))
    return (n, found) if found is not False else (0, False)  # only a header has a title above it


def find_basket_header(sample: Sample, options: ReadOptions) -> int | None:
    """The row that names the places of baskets, as in Item 1, Item 2."""
    for n, row in enumerate(sample.rows[:_LONGEST_TITLE] if options.header is not False else ()):
        cells = filled(row)
        later = {cell for own in sample.rows[n + 1 :] if own != row for cell in own}
        is_new, known = later.isdisjoint(cells), sum(names.fits(names.KNOWN, c) for c in cells)
        slots = next((own for own in (cells, cells[1:]) if names.stem(own) is not None), None)
        is_padded = len(set(map(len, sample.rows[n:]))) == 1 and not all(sample.column(-1))
        is_counting = row[:2] == ["", "0"] or (row[0] == "0" and is_padded)
        if slots and (is_counting or shapes_of(slots).isdisjoint(shapes_of(later))):
            return n
        is_named = 2 * known >= len(cells) or (is_padded and names.fits(names.ID, row[0]))
        if is_new and is_named and (later or known > 1):
            return n
        if not is_new or options.skip_rows is not None:
            break
    return 0 if options.header else None
