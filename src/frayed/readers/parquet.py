"""Opens Parquet files."""

import pyarrow as pa
lazy import pyarrow.parquet as pq

from frayed.core.errors import InputError
from frayed.core.labels import is_text, plain_array
from frayed.core.rows import check_size
from frayed.layouts import names
from frayed.layouts.column_names import folded
from frayed.layouts.frame import Frame
from frayed.readers.options import ReadOptions
from frayed.readers.source import EmptyFile, Source
from frayed.storage.saving import METADATA_KEY

ENDINGS = (".parquet", ".pq")


def read_parquet(source: Source, options: ReadOptions) -> tuple[Frame, ReadOptions]:
    """Of long data only the named columns are read, so the options come back with their names."""
    source = source.unpacked()
    file = pq.ParquetFile(source.open())
    schema, n_rows = file.schema_arrow, file.metadata.num_rows
    if METADATA_KEY in (schema.metadata or {}):
        raise InputError(
            "it is a saved result, not data; name it before the data, or frayed.load it"
        )
    if not n_rows:
        raise EmptyFile("it has no rows")
    check_size(n_rows, 0)
    wanted = [name for _, name in options.columns]
    is_flat = not any("." in str(name) and name not in schema.names for name in wanted)
    if options.transaction is not None and options.item is not None and is_flat:
        options = options.by_name([*schema.names, *(name for name, _ in source.partition)])
        used = {name for _, name in options.columns}
        coded = [
            name
            for name in schema.names
            if name == options.item and is_text(schema.field(name).type)
        ]
        file = pq.ParquetFile(source.open(), metadata=file.metadata, read_dictionary=coded)
        table = file.read([name for name in schema.names if name in used])
        return Frame(table.column_names, table.columns, n_rows), options
    table = file.read()
    # A saved pandas index is the row ids, unless it is wanted as a column.
    index = [
        name
        for name in (schema.pandas_metadata or {}).get("index_columns", ())
        if name in schema.names
        and folded(name) not in map(folded, wanted)
        and not names.fits(f"{names.KEY}|{names.ITEM}", name)
    ]
    levels = [plain_array(table[name]) for name in index]
    ids = pa.StructArray.from_arrays(levels, index) if len(levels) > 1 else next(iter(levels), None)
    table = table.drop_columns(index)
    return Frame(table.column_names, table.columns, n_rows, ids), options
