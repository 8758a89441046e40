"""Tells baskets from columns, and finds the title, header, ids and padding around them."""

import re
from collections import Counter
from dataclasses import replace

from frayed.core.errors import InputError
from frayed.layouts import names
from frayed.layouts.column_names import find_column
from frayed.readers.options import ReadOptions
from frayed.readers.plan import ENOUGH_ROWS, LONGEST_TITLE, Plan
from frayed.readers.sample import Sample, filled, is_number

TITLE_CURE = "set `skip_rows` to the number of title and header lines, or to 0 if there are none"
_PADDINGS = ("NA", "NaN", "nan", "None", "NULL", "null", "#N/A")


def has_columns(rows: list[list[str]]) -> bool:
    """Whether a cell's place seems to matter, as it does in every layout but baskets."""
    if len(set(map(tuple, rows))) < 2:
        return False
    lengths = Counter(len(filled(row)) for row in rows)
    if max(lengths) < 2:
        return len(set(map(len, rows))) == 1 and any(not row[0] for row in rows)
    if 4 * sum(len(filled(row[: len(filled(row))])) < len(filled(row)) for row in rows) > len(rows):
        return True  # gaps between the cells
    if 2 * sum(len(set(filled(row))) < len(filled(row)) for row in rows) > len(rows) > 3:
        return True
    first, second = ({row[place] for row in rows if place < len(row)} - {""} for place in (0, 1))
    later = {cell for row in rows for cell in filled(row[1:])}
    is_even = lengths.most_common(1)[0][1] >= 0.9 * len(rows)
    if is_even and any(all(map(is_number, cells)) for cells in (first, second)):
        return True
    if is_even and (
        len(rows) < ENOUGH_ROWS and not set(rows[0]) & {c for r in rows[1:] for c in r}
    ):
        return True
    is_coded = all(re.search(r"\d", cell) for cell in first) and _shapes(first) != _shapes(later)
    is_telling = is_even or is_coded or len(rows) >= ENOUGH_ROWS
    return is_telling and first.isdisjoint(later) and (len(first) > 1 or is_even)


def _shapes(cells: set[str]) -> set[str]:
    return {re.sub(r"\d+", "9", cell) for cell in cells}


def plan_baskets(sample: Sample, options: ReadOptions) -> Plan:
    options = replace(options, layout="baskets")
    top = range(min(LONGEST_TITLE, len(sample.rows)))
    headers = (n for n in top if _is_basket_header(sample.after(n)) and _is_title(sample, n))
    start = None if options.header is False else next(headers, 0 if options.header else None)
    header, body = ([], sample) if start is None else (sample.rows[start], sample.after(start + 1))
    plan = Plan(options, body, header, bool(header), padding=_padding(body, header))
    if options.id_column is False:
        return plan
    if options.id_column is not None:
        if find_column("id_column", options.id_column, header or ["column_0", "column_1"]) != 0:
            raise InputError("in a file of baskets the `id_column` must be the first, which is 0")
        return replace(plan, lead="id")
    lead = _lead(body, header)
    if not header and options.skip_rows is None and _starts_with_title(body, lead):
        raise body.ambiguity("it seems to start with a title", TITLE_CURE)
    return replace(plan, lead=lead)


def _starts_with_title(body: Sample, lead: str) -> bool:
    """Whether the first rows share nothing with the baskets, and look unlike them too."""
    for size in range(1, min(LONGEST_TITLE, len(body.rows) // 3) + 1):
        if not _is_title(body, size):
            break
        title, rest = [c for row in body.rows[:size] for c in filled(row)], body.after(size)
        cells = {cell for row in rest.rows for cell in row}
        first_line = rest.ends[0] - 1
        is_apart = first_line > rest.start and rest.ends[-1] - first_line == len(rest.rows)
        is_wordy = max(map(len, title)) > 1.5 * max(map(len, cells))
        is_no_id = lead and len(title) == size and _shapes(set(title)).isdisjoint(_shapes(cells))
        is_odd_id = is_no_id and all(" " not in row[0] for row in rest.rows) and " " in title[0]
        is_remark = title[0].startswith(("# ", "```"))
        if is_apart or is_odd_id or is_remark or (is_wordy and " " in max(title, key=len)):
            return True
    return False


def _is_title(sample: Sample, n_rows: int) -> bool:
    later = {cell for row in sample.rows[n_rows:] for cell in row}
    return all(later.isdisjoint(filled(row)) for row in sample.rows[:n_rows])


def _is_basket_header(sample: Sample) -> bool:
    first, body = filled(sample.rows[0]), sample.rows[1:]
    later = {cell for row in body for cell in row}
    if sample.rows[0][:2] == ["", "0"] and names.are_numbered(first):
        return True  # as pandas writes a frame
    for slots in (first, first[1:]):
        is_whole = all(len(filled(row)) <= len(sample.rows[0]) for row in body)
        if (
            names.are_numbered(slots)
            and is_whole
            and _shapes(set(slots)).isdisjoint(_shapes(later))
        ):
            return True
    known = sum(map(names.is_column_name, first))
    return (bool(body) or known > 1) and later.isdisjoint(first) and 2 * known >= len(first)


def _lead(body: Sample, header: list[str]) -> str:
    """What the first cell of each row is, if it is not an item."""
    cells, n_rows = [row[0] for row in body.rows], len(body.rows)
    rest = [filled(row[1:]) for row in body.rows]
    others = {cell for row in rest for cell in row}
    is_size = [
        cell.partition(".")[0] == str(len(row)) for cell, row in zip(cells, rest, strict=True)
    ]
    if all(is_size) and others and (n_rows > 2 or header or not any(map(is_number, others))):
        return "size"
    is_unique = len(set(cells)) == n_rows
    if header and len(header) > 1 and not names.are_numbered(filled(header) if header[0] else []):
        is_apart = names.is_id(header[0]) or names.are_numbered(filled(header[1:]))
        return "id" if is_apart else ""
    if not is_unique or not others or n_rows < 2:
        return ""
    is_coded = all(re.search(r"\d", cell) for cell in cells)
    if is_coded and _shapes(set(cells)).isdisjoint(_shapes(others)):
        return "id"
    # Were these items, they would repeat about as often as the second cells do.
    seconds = [row[0] for row in rest if row]
    if n_rows >= ENOUGH_ROWS and len(seconds) - len(set(seconds)) >= ENOUGH_ROWS / 2:
        return "id"
    if n_rows > 2 and cells in ([str(n + first) for n in range(n_rows)] for first in (0, 1)):
        raise body.ambiguity(
            "its first cells may be ids or items", "set `id_column` to 0 or to none"
        )
    return ""


def _padding(body: Sample, header: list[str]) -> str:
    """A word for nothing that only ever ends rows of one width, as R writes them."""
    for word in _PADDINGS if len(set(map(len, body.rows))) == 1 else ():
        tails = [row[row.index(word) :] for row in body.rows if word in row]
        is_telling = any(len(tail) > 1 or header for tail in tails)
        if is_telling and all(set(tail) == {word} for tail in tails):
            return word
    return ""


def check_cells(body: Sample) -> None:
    """Refuses lines whose cells, though they look like a basket's, are not its items."""
    rows = [cells for row in body.rows if (cells := filled(row))]
    is_wrapped = all(row[0][0] + row[-1][-1] in ("[]", "{}", "()") for row in rows)
    if is_wrapped and any(row[0][-1] not in "]})" for row in rows):
        raise body.ambiguity("its lines are in brackets", "remove those, or save it as JSON Lines")
    if max(map(len, rows), default=0) == 1 and 2 * sum("," in row[0] for row in rows) > len(rows):
        raise body.ambiguity(
            "each line is one cell", 'set `item` 0 `item_separator` ",", or `layout` to baskets'
        )
    starts = [re.fullmatch(r"(\S*\d)(?::\s*|\s+)(\S.*)", row[0]) for row in rows]
    if len(rows) > 1 and all(starts) and len({s[1] for s in starts if s}) == len(rows):
        rests = [start[2] for start in starts if start]
        if len(set(rests)) < len(rests) or set(rests) & {c for row in rows for c in row[1:]}:
            raise body.ambiguity(
                "an id and an item share the first cell", "put the separator after each id"
            )
