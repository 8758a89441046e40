"""Tells baskets from columns, and finds what leads or pads a basket."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.layouts import names
from frayed.layouts.advice import joined_column
from frayed.layouts.infer import ENOUGH_ROWS
from frayed.layouts.numbers import MISSING_WORDS
from frayed.readers.grid import Grid
from frayed.readers.options import ReadOptions
from frayed.readers.planning.header import is_header
from frayed.readers.planning.looks import are_numbers, shapes_of
from frayed.readers.sample import Sample, filled


def has_columns(
    body: Sample, header: list[str], lead: str, padding: tuple[str, ...], options: ReadOptions
) -> bool:
    rows = [
        [cell * (cell not in padding) for cell in row[bool(lead) :]] or [""] for row in body.rows
    ]
    slots, longest = filled(header[bool(lead) :]), max(map(len, map(filled, rows)))
    if longest < 2 and (lead or joined_column(body.as_frame(["item"]))):
        return True
    if slots and options.header is None:
        stem = slots[0] if len(slots) == 1 else names.stem(slots)
        if stem is None or (len(slots) == 1 and not names.fits(names.ITEM, stem)):
            return True
        if names.fits(names.ITEM, stem) and longest > 1:
            return False
    is_even = len(set(map(len, body.rows))) == 1 < len(body.rows) - 1
    if not header and options.header is None and is_even and is_header(body):
        return True
    return _places_matter(rows)


def _places_matter(rows: list[list[str]]) -> bool:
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
        return is_new or first.isdisjoint(later) or are_numbers(first) or are_numbers(second)
    is_coded = all("9" in shape for shape in shapes_of(first)) and shapes_of(first) != shapes_of(
        later
    )
    return len(first) > 1 and first.isdisjoint(later) and (is_coded or len(rows) >= ENOUGH_ROWS)


def find_lead(grid: Grid, header: list[str], padding: tuple[str, ...]) -> str:
    """What the first cell of each row is: "size", "id", "" for an item, or "?" in doubt."""
    firsts, is_long = grid.words.take(grid.firsts), len(grid) >= ENOUGH_ROWS
    others = grid.words.filter(grid.is_later & ~grid.among(padding))
    if firsts[0].as_py().removesuffix(".0").isdecimal() and len(others):
        sizes = pa.array(grid.count(grid.is_filled & ~grid.among(padding)) - 1).cast(firsts.type)
        if pc.replace_substring(firsts, ".0", "").equals(sizes):
            is_varied = is_long and len(sizes.unique()) > 1
            return "size" if header or is_varied or not are_numbers(others.to_pylist()) else "size?"
    if len(header) > 1 and (not header[0] or names.stem(filled(header)) is None):
        return "id" * (
            names.fits(names.ID, header[0]) or names.stem(filled(header[1:])) is not None
        )
    if header or len(grid) < 2 or not len(others) or np.bincount(grid.firsts).max() > 1:
        return ""
    is_apart, shapes = not grid.is_later[grid.firsts].any(), shapes_of(firsts.to_pylist())
    is_uniform = len(shapes) == 1 or len(pc.utf8_length(firsts).unique()) == 1 or is_long
    is_coded = is_uniform and sum("9" in shape for shape in shapes) >= 0.9 * len(shapes)
    if is_apart and is_coded and shapes.isdisjoint(shapes_of(others.to_pylist())):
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


def check_cells(body: Sample) -> None:
    """Refuses lines whose cells, though they look like a basket's, are not its items."""
    rows = list(map(filled, body.rows))
    is_wrapped = all(row[0][0] + row[-1][-1] in ("[]", "{}", "()") for row in rows)
    if is_wrapped and any(row[0][-1] not in "]})" for row in rows):
        raise body.doubt("its lines are in brackets", "remove those, or save it as JSON Lines")
    starts = [re.fullmatch(r"(\S*\d)(?::\s*|\s+)(\S.*)", row[0][:200]) for row in rows]
    if len(rows) > 1 and len({start[1] for start in starts if start}) == len(rows):
        rests = [start[2] for start in starts if start]
        if len(set(rests)) < len(rests) or set(rests) & {c for row in rows for c in row[1:]}:
            seen = "an id and an item share the first cell"
            raise body.doubt(seen, "put the separator after each id")
