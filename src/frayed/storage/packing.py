"""A model's arrays as one text, for the metadata of a saved file."""

import base64
import dataclasses
import zlib
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.rows import Rows


def packed(model: Any, labels: pa.Array) -> dict[str, str]:
    """A dataclass of `Rows`, arrays and plain values, as an Arrow table of one line."""

    def cell(value: Any) -> pa.Array:
        if isinstance(value, Rows):
            value = pa.LargeListArray.from_arrays(value.offsets, value.items)
        if isinstance(value, np.ndarray | pa.Array):
            return pa.LargeListArray.from_arrays([0, len(value)], value)
        return pa.array([value])

    fields = {field.name: getattr(model, field.name) for field in dataclasses.fields(model)}
    table = pa.table({name: cell(value) for name, value in (fields | {"labels": labels}).items()})
    with pa.ipc.new_stream(sink := pa.BufferOutputStream(), table.schema) as writer:
        writer.write_table(table)
    return {"kind": model.kind, "arrow": base64.b64encode(zlib.compress(sink.getvalue())).decode()}


def unpacked(text: str) -> tuple[dict[str, Any], pa.Array]:
    """The fields and the labels. Damage fails zlib's checksum."""

    def value(cell: pa.Scalar) -> Any:
        if not pa.types.is_large_list(cell.type):
            return cell.as_py()
        if pa.types.is_large_list(cell.values.type):
            return Rows(np.array(cell.values.offsets), np.array(cell.values.values))
        return np.array(cell.values)

    table = pa.ipc.open_stream(zlib.decompress(base64.b64decode(text))).read_all()
    fields = {name: value(table[name][0]) for name in table.column_names if name != "labels"}
    return fields, table["labels"][0].values
