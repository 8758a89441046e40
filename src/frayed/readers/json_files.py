"""Reads JSON and JSON Lines as columns, in which every id and label keeps its exact value."""

import itertools
import json
import re
from contextlib import suppress
from operator import methodcaller
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy from pyarrow import json as arrow_json

from frayed.core import labels
from frayed.core.errors import InputError
from frayed.core.rows import offsets_of
from frayed.layouts import names
from frayed.layouts.frame import Frame, as_frame
from frayed.readers.options import ReadOptions
from frayed.readers.source import EmptyFile

ENDINGS = (".jsonl", ".ndjson", ".json")


def is_json(lines: list[str]) -> bool:
    start = "".join(line[:100] for line in lines[:20])
    return re.match(r'\s*(\{\s*"[^"]*"\s*:|\[\s*["\[{])', start) is not None


def read_json(text: str, options: ReadOptions) -> Frame:
    """A list of items or an object on each line, or one document that holds those."""
    if options.skip_rows:
        text = "\n" * options.skip_rows + text.split("\n", options.skip_rows)[-1]
    if re.match(r"\s*\{.*\}\s*\n\s*\{", text) and (table := _by_arrow(text.encode())) is not None:
        return as_frame(table)
    try:
        # A comma after each line makes JSON Lines an array, and one document an array of one.
        values = json.loads("[" + re.sub(r"([\]}])(?=[ \t]*\n\s*[\[{])", r"\1,", text) + "]")
        wanted = {str(name).partition(".")[0] for _, name in options.columns}
        frame = _document(values[0], wanted) if len(values) == 1 else _of_rows(values)
    except json.JSONDecodeError as failure:
        raise InputError(f"line {failure.lineno:,} is not valid JSON ({failure.msg})") from None
    except RecursionError, OverflowError:
        raise InputError("its JSON is nested too deeply; give lists of plain items") from None
    if not frame.n_rows:
        raise EmptyFile
    return frame


def _by_arrow(content: bytes) -> pa.Table | None:
    """Fast, but None if the types vary or a number may have been rounded."""

    def read(part: bytes, schema: pa.Schema | None) -> pa.Table:
        blocks = arrow_json.ReadOptions(block_size=1 << 24)
        return arrow_json.read_json(
            pa.BufferReader(part), blocks, arrow_json.ParseOptions(explicit_schema=schema)
        )

    with suppress(pa.ArrowException):
        table = read(content, None)
        schema = pa.schema([(field.name, _undated(field.type)) for field in table.schema])
        table = table if schema == table.schema else read(content, schema)
        return None if any(map(_may_be_rounded, table.columns)) else table
    return None


def _undated(kind: pa.DataType) -> pa.DataType:
    """Arrow takes texts that look like dates for timestamps."""
    if pa.types.is_list(kind):
        return pa.list_(_undated(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct([(field.name, _undated(field.type)) for field in kind])
    return pa.string() if pa.types.is_timestamp(kind) else kind


def _may_be_rounded(column: pa.ChunkedArray) -> bool:
    if pa.types.is_list(column.type):
        return _may_be_rounded(pc.list_flatten(column))
    if pa.types.is_struct(column.type):
        return any(map(_may_be_rounded, column.flatten()))
    return pa.types.is_floating(column.type) and (pc.max(pc.abs(column)).as_py() or 0) >= 2**53


def _document(value: Any, wanted: set[str]) -> Frame:
    if not isinstance(value, dict):
        is_many = isinstance(value, list) and (not value or isinstance(value[0], list | dict))
        return _of_rows(value if is_many else [value])
    kinds, parts = set(map(type, value.values())), list(value.values())
    if {"columns", "data"} <= set(value) and kinds == {list}:  # pandas' "split"
        return _of_rows([dict(zip(value["columns"], row, strict=False)) for row in value["data"]])
    if kinds == {dict}:  # pandas' "columns", or objects under their ids
        is_counted = all(map(str.isdecimal, parts[0]))
        if is_counted and all(map(str.isdecimal, value)) and len(set(map(tuple, parts))) == 1:
            raise InputError(
                "its rows and its columns both have numbers for names, so either may be which; "
                'save it with orient="records"'
            )
        if is_counted and not all(map(str.isdecimal, value)):
            return _of_rows([{k: own.get(row) for k, own in value.items()} for row in parts[0]])
        return _of_rows(parts)._replace(row_ids=labels.from_python(list(value)))
    nested = [
        k for k, v in value.items() if isinstance(v, list) and v and isinstance(v[0], list | dict)
    ]
    is_by_column = kinds == {list} and any(names.fits(names.KNOWN, k) or k in wanted for k in value)
    if is_by_column and len(value) > 1 and len(set(map(len, parts))) == 1:
        return as_frame({name: _column(own) for name, own in value.items()})
    if len(nested) == 1 and nested[0] not in wanted:  # as in {"orders": [...]}
        return _of_rows(value[nested[0]])
    if kinds == {list} and len(value) > 1:  # a basket under each id
        return _of_rows(parts)._replace(row_ids=labels.from_python(list(value)))
    return _of_rows([value])


def _of_rows(rows: list[Any]) -> Frame:
    if set(map(type, rows)) != {dict}:
        return as_frame({"items": rows})
    fields = _fields(rows)
    return Frame(list(fields), list(fields.values()), len(rows))


def _fields(objects: list[dict[str, Any]]) -> dict[str, pa.Array]:
    keys = dict.fromkeys(itertools.chain.from_iterable(objects))
    return {key: _column(list(map(methodcaller("get", key), objects))) for key in keys}


def _column(values: list[Any]) -> pa.Array:
    """Values that share no type stay as their JSON, so that an unused field does no harm."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {list}:
        lists = [own or () for own in values]
        flat = _column(list(itertools.chain.from_iterable(lists)))
        return pa.LargeListArray.from_arrays(offsets_of(np.array(list(map(len, lists)))), flat)
    if kinds == {dict} and (fields := _fields([own or {} for own in values])):
        return pa.StructArray.from_arrays(list(fields.values()), list(fields))
    with suppress(InputError):
        return labels.from_python(values)
    return pa.array([None if own is None else json.dumps(own) for own in values], pa.large_string())
