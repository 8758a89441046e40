"""Opens a sheet of a workbook, whose cells are then read like those of delimited text."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
lazy import fastexcel

from frayed.core.errors import InputError, listed, require_extra
from frayed.core.labels import is_missing, trimmed
from frayed.layouts.column_names import Column, find_column
from frayed.readers.sample import Sample
from frayed.readers.source import SAMPLE_LINES, EmptyFile, Source

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


class Sheet:
    """Rows count as the sheet shows them, the blank ones at its top included."""

    separator = ","

    def __init__(self, source: Source, sheet: Column | None, footer: int | None = None) -> None:
        require_extra("fastexcel", "reading a workbook", "excel")
        try:
            book = fastexcel.read_excel(source.content())
            tabs = book.sheet_names
            chosen = tabs if sheet is None else [tabs[find_column("sheet", sheet, tabs)]]
            sheets = [
                book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
                for name in chosen
            ]
            used = [own for own in sheets if own.height and own.width]
            if len(used) > 1:
                names = listed([own.name for own in used])
                raise InputError(f"it has the sheets {names}; choose one with `sheet`")
            if not used:
                raise EmptyFile
            self._columns = [column.fill_null("") for column in used[0].to_arrow().columns]
        except fastexcel.FastExcelError as failure:
            raise OSError(failure) from None
        if footer:
            is_blank = np.all([is_missing(trimmed(own)) for own in self._columns], axis=0)
            end = np.flatnonzero(~is_blank)[-footer:][0]
            self._columns = [column[:end] for column in self._columns]

    def sample(self, skipped: int) -> Sample:
        rows = self.rows(skipped, skipped + SAMPLE_LINES).to_pylist()
        return Sample.of(zip(rows, range(1, len(rows) + 1), strict=True), skipped)

    def rows(self, start: int, end: int | None = None) -> pa.Array:
        columns = [column[start:end] for column in self._columns]
        width, height = len(columns), len(columns[0])
        cells = pa.concat_arrays(columns).take(
            np.arange(width * height).reshape(width, -1).T.ravel()
        )
        return pa.LargeListArray.from_arrays(np.arange(height + 1) * width, cells)

    def cells(self, rows: pa.Array) -> pa.Array:
        return rows

    def numbered_rows(self, start: int) -> Iterator[tuple[list[str], int]]:
        return ((row, line) for line, row in enumerate(self.rows(start).to_pylist(), start + 1))

    def even_columns(self, start: int, width: int, places: list[int]) -> list[pa.Array]:
        return [self._columns[place][start:] for place in places]
