"""Reads FIMI and SPMF files: a basket of whole numbers on each line."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.errors import InputError
from frayed.core.options import several
from frayed.core.parallel import Job
from frayed.layouts.baskets import from_lists
from frayed.layouts.coded import Coded, stack
from frayed.layouts.mapping import mapped
from frayed.readers.delimited import lines_of
from frayed.readers.grid import LINES_PER_TASK

HOW = "numbered baskets"
_REMARK = ("@", "#", "%")
_NUMBERS = re.compile(r"[\d \t]*")
_FLAGS = re.compile(r"[01 \n]*")
_NAME = re.compile(r"@ITEM=\s*(\d+)\s*=(.*)", re.IGNORECASE)


def is_matrix(lines: list[str]) -> bool:
    """Whether the lines are 0/1 cells between spaces. No basket names an item twice."""
    if not all(map(_FLAGS.fullmatch, lines)):
        return False
    rows = [line.split() for line in lines if line.strip()]
    return len(set(map(len, rows))) == 1 and len(rows[0]) > 2 and set().union(*rows) <= {"0", "1"}


def is_numbered(lines: list[str], ending: str) -> bool:
    if any(_NAME.match(line) for line in lines):
        return True
    data = [line.strip() for line in lines if not line.startswith(_REMARK) and line.strip()]
    is_marked = ending in (".dat", ".fimi", ".spmf")
    if any(line.endswith(" -2") or re.fullmatch(r"[\d ]+:\d+:[\d ]+", line) for line in data[:3]):
        raise InputError("it holds SPMF sequences or utilities; frayed reads plain itemsets")
    is_spaced = any(" " in line for line in data) and any(re.search(r"\d +\d", x) for x in data)
    return bool(data) and (is_marked or is_spaced) and all(map(_NUMBERS.fullmatch, data))


def read_numbered(text: str, skip_rows: int | None, missing: object = None) -> Coded:
    lines = pc.ascii_trim_whitespace(lines_of(text)[skip_rows or 0 :])
    is_remark = pc.is_in(pc.utf8_slice_codeunits(lines, 0, 1), pa.array(["", *_REMARK]))
    remarks = lines.filter(pc.starts_with(lines, "@")).to_pylist()
    lines = lines.filter(pc.invert(is_remark))

    def read_part(first: int, last: int) -> Coded:
        return from_lists(pc.ascii_split_whitespace(lines[first:last]))

    with Job("reading") as job:
        coded = stack(job.ranges(read_part, len(lines), LINES_PER_TASK))
    if missing is not None:
        coded = mapped(coded, dict.fromkeys(several(missing)))
    invalid = coded.labels.filter(pc.invert(pc.ascii_is_decimal(coded.labels)))
    if len(invalid):
        raise InputError(
            f"it holds {invalid[0].as_py()!r:.40} among its item numbers; mend that, "
            "or set `separator` to space to read the items as text"
        )
    names = {found[1]: found[2].strip() for found in map(_NAME.match, remarks) if found}
    if names:
        new = _named(coded.labels.to_pylist(), names)
    elif pc.match_substring_regex(coded.labels, r"^0\d|\d{19}").true_count:
        return coded  # 007 is a code, not a number
    else:
        new = coded.labels.cast(pa.int64())
    codes, new_labels = labels.encode(new)
    return Coded(coded.rows.rename(codes), new_labels)


def _named(ids: list[str], names: dict[str, str]) -> pa.Array:
    """Items that share a name stay apart, each with its number."""
    plain = [names.get(item) or item for item in ids]
    counts = pc.value_counts(pa.array(plain, pa.string())).to_pylist()
    shared = {entry["values"] for entry in counts if entry["counts"] > 1}
    unique = [
        f"{name} ({item})" if name in shared else name
        for item, name in zip(ids, plain, strict=True)
    ]
    return pa.array(unique, pa.large_string())
