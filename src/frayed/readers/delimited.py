"""Splits delimited text into cells."""

import csv
import io
import itertools
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import methodcaller
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy from pyarrow import csv as arrow_csv

from frayed.core.errors import InputError
from frayed.core.parallel import Job
from frayed.readers.sample import Sample
from frayed.readers.source import LONGEST_LINE, SAMPLE_LINES, Source, check_line
from frayed.tables.python_lists import collector_paused

CELLS = pa.large_list(pa.large_string())
_BLOCK_BYTES = 1 << 22
_QUOTED, _QUOTED_IN_LINE = r'"(?:[^"]|"")*"', r'"(?:[^"\r\n]|"")*"'


def lines_of(text: str) -> pa.Array:
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
    if len(text) >= LONGEST_LINE:
        check_line(pc.max(pc.binary_length(lines)).as_py())
    return lines


class Delimited:
    """The cells of a text, after `skipped` lines. A quote that is not closed is refused."""

    def __init__(self, source: Source, separator: str, skipped: int) -> None:
        self.source, self.separator, self._skipped = source, separator, skipped
        self._is_quoted = source.holds(b'"')
        self._may_span = self._is_quoted and not self._has_standard_lines()
        self._is_standard = not self._may_span or self._check_quotes()

    @cached_property
    def _text(self) -> str:
        return self.source.text()

    def _after(self, n_lines: int) -> str:
        parts = self._text.split("\n", n_lines)
        return parts[-1] if len(parts) > n_lines else ""

    def _reader(self, lines: Iterable[str]) -> Any:
        csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True)

    def sample(self, first_lines: list[str]) -> Sample:
        reader = self._reader(first_lines[self._skipped :])
        return Sample.of(((row, reader.line_num) for row in reader), self._skipped)

    def rows(self, start: int) -> pa.Array:
        """After `start` lines: lists of cells, or lines that `cells` makes into those."""
        if self._is_quoted:
            with collector_paused():
                return pa.array(list(self._reader(io.StringIO(self._after(start)))), CELLS)
        return lines_of(self._text)[start:]

    def cells(self, rows: pa.Array) -> pa.Array:
        return rows if self._is_quoted else pc.split_pattern(rows, self.separator)

    def numbered_rows(self, start: int) -> Iterator[tuple[list[str], int]]:
        """Each row with the line on which it ends. This is slow, and only for messages."""
        reader = self._reader(io.StringIO(self._after(start)))
        return ((row, start + reader.line_num) for row in reader)

    def even_columns(self, start: int, width: int, places: list[int]) -> list[Any] | None:
        """Some columns, many times faster, if the text is standard CSV with rows of one width."""
        if not self._is_standard:
            return None
        keys, encoding = list(map(str, range(width))), self.source.encoding or "utf8"
        block = min(1 << 30, max(_BLOCK_BYTES, 4096 * width))
        try:
            return arrow_csv.read_csv(
                self.source.open(),
                arrow_csv.ReadOptions(
                    column_names=keys, skip_rows=start, encoding=encoding, block_size=block
                ),
                arrow_csv.ParseOptions(delimiter=self.separator, newlines_in_values=self._may_span),
                arrow_csv.ConvertOptions(
                    column_types=dict.fromkeys(keys, pa.string()),
                    include_columns=[keys[place] for place in places],
                ),
            ).columns
        except pa.ArrowInvalid:
            return None

    @property
    def _bare(self) -> str:
        """The pattern of a cell that starts with no quote."""
        return rf' *(?:[^" {self._ends}][^{self._ends}]*)?'

    @property
    def _ends(self) -> str:
        return re.escape(self.separator) + r"\r\n"

    def _are_standard(self, texts: pa.Array, quoted: str) -> bool:
        cell = f"(?:{quoted}|{self._bare})"
        return not pc.match_substring_regex(texts, f"^{cell}(?:[{self._ends}]{cell})*$").false_count

    def _has_standard_lines(self) -> bool:
        """As nearly every file has. It is quick to see, in blocks of whole lines."""
        data = self.source.content() if self.source.encoding is None else self._text.encode()
        cuts = (data.find(b"\n", at) + 1 or len(data) for at in range(0, len(data), _BLOCK_BYTES))
        offsets = np.array([len(BOM_UTF8) * data.startswith(BOM_UTF8), *cuts, len(data)])
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
        blocks = pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers)

        def are_standard(first: int, last: int) -> bool:
            return self._are_standard(blocks[first:last], _QUOTED_IN_LINE)

        with Job("reading") as job:
            return all(job.ranges(are_standard, len(blocks), 2))

    def _check_quotes(self) -> bool:
        """Whether the quotes are as the standard has them. Splitters take an open one silently."""
        text, ends = pa.array([self._after(self._skipped) + "\n"], pa.large_string()), self._ends
        then_text = rf'{_QUOTED_IN_LINE}[^"{ends}][^{ends}]*'
        sound = rf"^(?:(?: *{_QUOTED} *| *{then_text}|{self._bare})[{ends}])*"
        if rest := pc.replace_substring_regex(text, sound, "", max_replacements=1)[0].as_py():
            line = self._text.count("\n") + 2 - rest.count("\n")
            cell = rest.partition("\n")[0].strip()
            raise InputError(f"line {line:,}: the quote of {cell!r:.40} is not closed; mend it")
        self._check_spans()
        return self._are_standard(text, _QUOTED)

    def _check_spans(self) -> None:
        """A stray quote and a later inch mark make one cell of all the rows between them."""
        rows = filter(None, self._reader(io.StringIO(self._after(self._skipped))))
        head = list(itertools.islice(rows, SAMPLE_LINES))
        width, n_usual = Counter(map(len, head)).most_common(1)[0]
        per_row = width - 1 if 2 * n_usual > len(head) else 0
        cells = itertools.chain.from_iterable(itertools.chain(head, rows))
        for cell in filter(methodcaller("count", "\n"), cells):
            n_breaks = len(re.findall(r"\n+", cell))
            if cell.count(self.separator) >= max(1, n_breaks * per_row):
                raise InputError(
                    f"the quote before {cell!r:.40} is not closed on its line; mend it"
                )
