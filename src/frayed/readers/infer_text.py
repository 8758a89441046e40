"""Answers what only text leaves open: the separator, the header, and what leads or pads a basket.

An answer that drops a cell needs the whole file. The first rows alone can only raise a doubt.
"""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core.errors import InputError
from frayed.layouts import names
from frayed.layouts.column_names import folded
from frayed.layouts.flags import spell_flags
from frayed.layouts.infer import ENOUGH_ROWS
from frayed.layouts.numbers import MISSING_WORDS
from frayed.readers.grid import Grid
from frayed.readers.options import ReadOptions
from frayed.readers.sample import Sample, filled

SEPARATORS = "\t;|,"  # in the order in which they are believed
_LONGEST_TITLE = 10  # in rows
_NUMBER = r"[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?"
_SURPRISING = 0.005


def find_separator(lines: list[str], ending: str) -> str:
    bare = filled([line.rstrip() for line in re.sub(r'"[^"\n]*"', "q", "".join(lines)).split("\n")])
    counts = {mark: [line.count(mark) for line in bare] for mark in SEPARATORS}
    reach = {mark: np.count_nonzero(counts[mark]) for mark in SEPARATORS}
    rivals = [mark for mark in SEPARATORS if 2 * reach[mark] > max(reach.values())]
    if "\t" in rivals or (reach["\t"] and ending == ".tsv"):
        return "\t"
    steady = [m for m in rivals if max(Counter(counts[m]).values()) >= 0.9 * len(bare)]
    if len(rivals) > 1 and not steady:
        raise InputError(f"both {rivals[0]!r} and {rivals[1]!r} part its lines; set `separator`")
    if not rivals and 2 * sum(" " in line.strip() for line in bare) > len(bare):
        raise InputError(
            f"spaces may part its items or lie inside them (it starts: {bare[0]:.60}); "
            "set `separator` to space, or to comma for one item a line"
        )
    return [*steady, *rivals, ","][0]


def _shapes(cells: Iterable[str]) -> set[str]:
    return set(re.sub(r"\d+", "9", "\0".join(cells)).split("\0"))


def _are_numbers(cells: Iterable[str]) -> bool:
    return all(re.fullmatch(_NUMBER, shape) for shape in _shapes(cells))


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
        elif _are_numbers(own) or _shapes([top.lower()]) <= _shapes(own):
            votes[not _shapes([top.lower()]) <= _shapes(own) and not _are_numbers([top])] += 1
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
    n = next((n for n, row in enumerate(top) if 2 * len(filled(row)) > width), 0)
    found = options.header or is_header(sample.after(n))
    return (n, found) if found is not False else (0, False)  # only a header has a title above it


def find_basket_header(sample: Sample, options: ReadOptions) -> int | None:
    """The row that names the places of baskets, as in Item 1, Item 2."""
    for n, row in enumerate(sample.rows[:_LONGEST_TITLE] if options.header is not False else ()):
        cells = filled(row)
        later = {cell for own in sample.rows[n + 1 :] if own != row for cell in own}
        is_new, known = later.isdisjoint(cells), sum(names.fits(names.KNOWN, c) for c in cells)
        slots = next((own for own in (cells, cells[1:]) if names.stem(own) is not None), None)
        if slots and (row[:2] == ["", "0"] or _shapes(slots).isdisjoint(_shapes(later))):
            return n
        if is_new and 2 * known >= len(cells) and (later or known > 1):
            return n
        if not is_new or options.skip_rows is not None:
            break
    return 0 if options.header else None


def has_columns(rows: list[list[str]]) -> bool:
    """Whether a cell's place seems to matter, as it does in every layout but baskets."""
    if len(set(map(tuple, rows))) < 2:
        return False
    cells = list(map(filled, rows))
    if max(map(len, cells)) < 2:
        return len(set(map(len, rows))) == 1 and not all(row[0] for row in rows)
    n_gaps = sum(row[: len(own)] != own for row, own in zip(rows, cells, strict=True))
    if 4 * n_gaps > len(rows) or 2 * sum(len(set(own)) < len(own) for own in cells) > len(rows) > 3:
        return True
    first, second = ({own[place] for own in cells if place < len(own)} for place in (0, 1))
    later = {cell for own in cells for cell in own[1:]}
    if max(Counter(map(len, cells)).values()) >= 0.9 * len(rows):
        is_new = len(rows) < ENOUGH_ROWS and all(set(cells[0]).isdisjoint(own) for own in cells[1:])
        return is_new or first.isdisjoint(later) or _are_numbers(first) or _are_numbers(second)
    is_coded = all("9" in shape for shape in _shapes(first)) and _shapes(first) != _shapes(later)
    return len(first) > 1 and first.isdisjoint(later) and (is_coded or len(rows) >= ENOUGH_ROWS)


def find_lead(grid: Grid, header: list[str], padding: tuple[str, ...]) -> str:
    """What the first cell of each row is: "size", "id", "" for an item, or "?" in doubt."""
    firsts, is_long = grid.words.take(grid.firsts), len(grid) >= ENOUGH_ROWS
    others = grid.words.filter(grid.is_later & ~grid.among(padding))
    if firsts[0].as_py().removesuffix(".0").isdecimal() and len(others):
        sizes = pa.array(grid.count(grid.is_filled & ~grid.among(padding)) - 1).cast(firsts.type)
        if pc.replace_substring(firsts, ".0", "").equals(sizes):
            is_varied = is_long and len(sizes.unique()) > 1
            return (
                "size" if header or is_varied or not _are_numbers(others.to_pylist()) else "size?"
            )
    if len(header) > 1 and (not header[0] or names.stem(filled(header)) is None):
        return "id" * (
            names.fits(names.ID, header[0]) or names.stem(filled(header[1:])) is not None
        )
    if header or len(grid) < 2 or not len(others) or np.bincount(grid.firsts).max() > 1:
        return ""
    is_apart, shapes = not grid.is_later[grid.firsts].any(), _shapes(firsts.to_pylist())
    is_uniform = len(shapes) == 1 or len(pc.utf8_length(firsts).unique()) == 1 or is_long
    is_coded = is_uniform and sum("9" in shape for shape in shapes) >= 0.9 * len(shapes)
    if is_apart and is_coded and shapes.isdisjoint(_shapes(others.to_pylist())):
        return "id"
    if shapes == {"9"} and len(grid) > 2:
        steps = np.diff(firsts.cast(pa.float64()).to_numpy())
        if np.all(steps == 1) or (is_apart and is_long and np.all(steps > 0)):
            return "id" if is_long else "id?"
    # Were these items, they would repeat about as often as the others do.
    uses = grid.uses[grid.is_later]
    if not (is_long and uses.sum() > 2 * len(uses) and (is_apart or shapes == {"9"})):
        return ""
    return "id" if is_apart and 10 * np.sum(uses == 1) < len(grid) else "id?"


def find_padding(grid: Grid, has_header: bool) -> str:
    """A word that only ever fills up the end of rows of one width."""
    if np.ptp(grid.widths) or len(grid) < 2 or grid.widths[0] < 2:
        return ""
    cells = grid.codes.reshape(len(grid), -1)
    last = np.bincount(cells[:, -1]).argmax()
    twice = cells[cells[:, -1] == cells[:, -2], -1]
    code = np.bincount(twice).argmax() if len(twice) else last
    word, is_word = grid.words[code].as_py(), cells == code
    is_telling = len(twice) or (has_header and word in MISSING_WORDS)
    return word if is_telling and np.all(is_word[:, 1:] >= is_word[:, :-1]) else ""


def starts_with_title(grid: Grid, sample: Sample) -> bool:
    """Whether the first rows share nothing with the baskets, and are unlike them too."""
    if grid.uses[grid.firsts[0]] > 1 and grid.is_filled[grid.firsts[0]]:
        return False
    is_alone = grid.count((grid.uses > 1) & grid.is_filled) == 0
    if not 0 < (n := int(np.argmin(is_alone))) < len(sample.rows):
        return False
    gaps = np.flatnonzero(np.diff(sample.ends) > 1) + 1
    if is_apart := len(gaps) == 1 and gaps[0] <= n:  # the only blank lines follow it
        n = gaps[0]
    title, rest = [cell for row in sample.rows[:n] for cell in filled(row)], sample.after(n)
    by_luck = (1 / grid.n_filled.sum()) ** (len(title) - 1)
    longest = max(title, key=len)
    is_wordy = " " in longest and len(longest) > 1.5 * max(len(c) for r in rest.rows for c in r)
    looks_so = 3 * n <= len(grid) and (is_apart or is_wordy or title[0].startswith(("# ", "```")))
    return looks_so or (is_alone[n:].sum() + by_luck) / len(grid) < _SURPRISING
