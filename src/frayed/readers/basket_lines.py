"""Reads text with a basket on each line."""

import csv
import io
import itertools

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.errors import InputError, listed
from frayed.core.parallel import Job
from frayed.core.rows import offsets_of
from frayed.layouts.baskets import from_lists, from_values
from frayed.layouts.coded import Coded, stack
from frayed.readers.infer_baskets import TITLE_CURE
from frayed.readers.plan import Plan
from frayed.readers.sample import csv_reader

LINES_PER_TASK = 1 << 15
_SURPRISING = 0.005


def lines_of(text: str) -> pa.Array:
    return pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()


def read_baskets(text: str, plan: Plan) -> Coded:
    separator, start = plan.body.separator, plan.body.start
    is_quoted = '"' in text
    lines = _quoted_cells(text, separator, start) if is_quoted else lines_of(text)[start:]

    def read_part(first: int, last: int) -> Coded:
        part = lines[first:last]
        return _from_cells(part if is_quoted else pc.split_pattern(part, separator), plan.lead)

    with Job("reading") as job:
        coded = _tidied(stack(job.ranges(read_part, len(lines), LINES_PER_TASK)), plan.padding)
    if not plan.has_header and plan.options.header is None and plan.options.skip_rows is None:
        _check_first_rows(coded)
    return coded


def _quoted_cells(text: str, separator: str, start: int) -> pa.Array:
    reader = csv_reader(itertools.islice(io.StringIO(text), start, None), separator)
    try:
        rows = list(reader)
    except csv.Error as failure:
        raise InputError(f"line {start + reader.line_num:,}: {failure}") from None
    cells = pa.array(rows, pa.large_list(pa.large_string()))
    # An open quote swallows the lines after it, and their separators.
    spanning = cells.flatten().filter(pc.match_substring(cells.flatten(), "\n"))
    if len(spanning) and (
        text.count('"') % 2 or pc.match_substring(spanning, separator).true_count
    ):
        raise InputError(f"the quote before {spanning[0].as_py()!r:.40} is not closed on its line")
    return cells


def _from_cells(cells: pa.Array, lead: str) -> Coded:
    if not lead:
        coded = from_lists(cells, trim=True)
        return coded._replace(rows=coded.rows.take(np.flatnonzero(coded.rows.lengths)))
    cells = cells.filter(pc.greater(pc.list_value_length(cells), 0))
    lengths, values = pc.list_value_length(cells).to_numpy(), cells.flatten()
    is_lead = np.zeros(len(values), bool)
    is_lead[offsets_of(lengths)[:-1]] = True
    leads = pc.utf8_trim_whitespace(values.filter(is_lead))
    coded = from_values(lengths - 1, values.filter(~is_lead), trim=True)
    kept = np.flatnonzero(coded.rows.lengths + pc.binary_length(leads).to_numpy())
    return Coded(coded.rows.take(kept), coded.labels, leads.take(kept) if lead == "id" else None)


def _tidied(coded: Coded, padding: str) -> Coded:
    """Undoes what frames do to padded rows: a word for nothing, and 103.0 for 103."""
    names = pc.if_else(pc.equal(coded.labels, padding), None, coded.labels)
    whole = pc.replace_substring_regex(names, r"^(\d+)\.0$", r"\1")
    if len(whole.unique()) < len(names) and not pc.utf8_is_decimal(whole).false_count:
        names = whole
    elif not padding:
        return coded
    codes, names = labels.encode(names)
    return coded._replace(rows=coded.rows.rename(codes), labels=names)


def _check_first_rows(coded: Coded) -> None:
    """Where items nearly always recur, first rows of items that never do are no baskets."""
    rows = coded.rows
    is_single = np.bincount(rows.items)[rows.items] == 1
    is_alone = (rows.sums(is_single) == rows.lengths) & (rows.lengths > 0)
    if n_first := int(np.argmin(np.append(is_alone, False))) % max(1, rows.n_rows):
        by_luck = (1 / len(rows.items)) ** (int(rows.offsets[n_first]) - 1)
        if (is_alone[n_first:].sum() + by_luck) / rows.n_rows < _SURPRISING:
            first = listed(coded.labels.take(rows.row(0)).to_pylist(), 4)
            raise InputError(f"its first line ({first}) shares nothing with the rest; {TITLE_CURE}")
