"""Opens the files that are not delimited text: Parquet, JSON and workbooks."""

import io
import json
import re

import pyarrow as pa

from frayed.core.errors import InputError, listed, missing_extra
from frayed.core.rows import check_size
from frayed.layouts import names
from frayed.layouts.baskets import list_columns
from frayed.layouts.column_names import Column, find_column
from frayed.layouts.frame import Frame, as_frame
from frayed.readers.source import Source
from frayed.storage.saving import METADATA_KEY

PARQUET = (".parquet", ".pq")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
JSON = (".jsonl", ".ndjson", ".json")


def read_parquet(source: Source, wanted: dict[str, list[Column]] | None) -> Frame:
    """`wanted` gives, by option, the only columns that are needed."""
    import pyarrow.parquet as pq

    file = pq.ParquetFile(
        pa.BufferReader(source.content()) if source.compression else source.open()
    )
    if METADATA_KEY in (file.schema_arrow.metadata or {}):
        raise InputError(
            "it is a saved result, not data; name it before the data, or frayed.load it"
        )
    check_size(file.metadata.num_rows, 0)
    header = file.schema_arrow.names
    frame = Frame(header, [pa.nulls(file.metadata.num_rows)] * len(header), file.metadata.num_rows)
    places = range(len(header)) if wanted is None else places_of(wanted, header)
    for place, column in zip(places, file.read([header[p] for p in places]).columns, strict=True):
        frame.columns[place] = column
    return frame


def places_of(wanted: dict[str, list[Column]], header: list[str]) -> list[int]:
    return sorted(
        {find_column(option, name, header) for option in wanted for name in wanted[option]}
    )


def is_json(lines: list[str]) -> bool:
    return re.match(r'\s*(\{\s*"|\[\s*["\[{])', "".join(lines[:20])) is not None


def read_json(text: str) -> Frame:
    """A list of items or an object on each line, or one array of those."""
    if re.match(r"\s*\{", text):
        from pyarrow import json as arrow_json

        try:
            options = arrow_json.ReadOptions(block_size=1 << 24)
            return _by_key(as_frame(arrow_json.read_json(pa.BufferReader(text.encode()), options)))
        except pa.ArrowInvalid as failure:
            raise InputError(f"{failure}; give each field one type on every line") from None
    is_one_array = re.match(r"\s*\[\s*[\[{]", text)
    lines = filter(str.strip, text.split("\n"))
    try:
        rows = json.loads(text if is_one_array else f"[{','.join(lines)}]")
    except (ValueError, RecursionError) as failure:
        raise InputError(f"it is not valid JSON ({getattr(failure, 'msg', 'too deep')})") from None
    if not rows:
        raise InputError("it is empty; give a file with at least one row")
    if set(map(type, rows)) == {dict}:
        return read_json("\n".join(map(json.dumps, rows)))
    return as_frame({"items": rows})


def _by_key(frame: Frame) -> Frame:
    """One object of several lists has a basket under each key, unless the keys name columns."""
    if frame.n_rows != 1 or not 1 < len(list_columns(frame)) == len(frame.names):
        return frame
    lists = {name: own[0].as_py() for name, own in zip(frame.names, frame.columns, strict=True)}
    is_by_column = any(map(names.is_column_name, lists))
    return as_frame(lists if is_by_column else {"id": lists, "items": lists.values()})


def sheet_as_text(source: Source, sheet: Column | None) -> Source:
    """A sheet as CSV, since people lay out both in the same ways."""
    try:
        import fastexcel
    except ImportError:
        raise missing_extra("reading a workbook", "excel") from None
    from pyarrow import csv

    try:
        book = fastexcel.read_excel(source.content())
        tabs = book.sheet_names
        chosen = tabs if sheet is None else [tabs[find_column("sheet", sheet, tabs)]]
        sheets = {name: book.load_sheet(name, header_row=None, dtypes="string") for name in chosen}
        used = [name for name in chosen if sheets[name].height]
        if len(used) > 1:
            raise InputError(f"it has the sheets {listed(used)}; choose one with `sheet`")
        page = io.BytesIO()
        if used:
            csv.write_csv(sheets[used[0]].to_arrow(), page, csv.WriteOptions(include_header=False))
    except fastexcel.FastExcelError as failure:
        raise OSError(failure) from None
    return Source(source.name, page.getvalue())
