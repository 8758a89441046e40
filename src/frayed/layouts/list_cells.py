"""Cells that hold a whole basket: a list, or a text such as `milk,bread` or `['milk', 'bread']`."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.errors import BadCell
from frayed.core.rows import offsets_of
from frayed.layouts.frame import is_arrow

_LIST = re.compile(r"(?:frozenset\()?[\[{](.*)[\]}]\)?|c?\((.*)\)|(?:frozen)?set\(\)", re.DOTALL)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_PART = re.compile(rf"({_QUOTED})(?=[\s,]|$)|([^,\s][^,]*)")
_NUMPY_SCALAR = re.compile(rf"\bnp\.\w+\(({_QUOTED}|[^()]*)\)")
_OBJECT = re.compile(rf"\{{\s*(?:{_QUOTED})\s*:")
_ASIDE = re.compile(r"""c?\([^'")]""")  # words in brackets, as in (not set), are no tuple
_SPACED_NUMBERS = re.compile(r"[\d\s.-]+")
_SEEN = 1000


def is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def _first_texts(column: Any) -> list[str]:
    if not is_arrow(column) or not labels.is_text(column.type):
        return []
    return [cell.strip() for cell in column[:_SEEN].to_pylist() if cell and cell.strip()]


def holds_lists(column: Any) -> bool:
    """Texts are judged by the first of them; a stray one is refused when it is read."""
    if is_arrow(column) and is_list(column.type):
        return True
    cells = _first_texts(column)
    lists = [x for x in cells if _LIST.fullmatch(x) and not (_ASIDE.match(x) or _OBJECT.match(x))]
    is_telling = any(re.search(r"""[,'" ]|^\[\d*\]""", cell) for cell in lists)
    return is_telling and len(lists) >= 0.9 * len(cells)


def holds_mark(column: Any, mark: str) -> bool:
    return any(mark in cell for cell in _first_texts(column))


def joined_by(column: Any) -> str | None:
    """The mark that parts texts into items that recur."""
    cells = {cell for cell in _first_texts(column) if not _OBJECT.search(cell)}
    for mark in "|;,":
        parts = [part.strip() for cell in cells for part in cell.split(mark)]
        if len(parts) > 1.2 * len(cells) and len(set(parts)) < len(parts):
            return mark
    return None


def parsed(cells: pa.Array, name: object) -> list[Any]:
    """The lists that JSON, Python, NumPy, R and databases write."""
    texts = [cell or "[]" for cell in cells.to_pylist()]
    with suppress(ValueError, RecursionError):
        lists = json.loads(f"[{','.join(texts)}]")
        if len(lists) == len(texts) and set(map(type, lists)) <= {list}:
            return lists
    return [_items(text, name) for text in texts]


def _items(cell: str, name: object) -> list[str]:
    is_whole = not (re.search(r"\s\.\.\.[\s,]", cell) or _OBJECT.match(cell))
    if (found := _LIST.fullmatch(cell)) and is_whole:
        inner = _NUMPY_SCALAR.sub(r"\1", found[1] or found[2] or "")
        if _SPACED_NUMBERS.fullmatch(inner):
            return inner.split()
        with suppress(ValueError, SyntaxError):
            return [
                bare.strip() or (ast.literal_eval(quoted) if "\\" in quoted else quoted[1:-1])
                for quoted, bare in _PART.findall(inner)
                if bare not in ("None", "nan", "NULL")
            ]
    raise BadCell(name, cell, "a whole list", "set `item_separator`, or `transaction`")


def with_objects(column: Any, name: object) -> Any:
    """Texts that spell lists of objects, as JSON or Python do, as such; else the column."""
    if not any(cell[0] == "[" and _OBJECT.match(cell, 1) for cell in _first_texts(column)):
        return column
    places, distinct = labels.distinct_values(labels.trimmed(labels.plain_array(column)))
    lists = [_objects(cell or "[]", name) for cell in distinct.to_pylist()]
    keys = dict.fromkeys(key for own in lists for entry in own for key in entry)
    kind = pa.large_list(pa.struct(dict.fromkeys(map(str, keys), pa.large_string())))
    return pa.array(lists, kind).take(places)


def _objects(cell: str, name: object) -> list[dict[str, Any]]:
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, AttributeError, RecursionError):
            return [{k: v if v is None else str(v) for k, v in x.items()} for x in parse(cell)]
    raise BadCell(name, cell, "a whole list of objects", "mend that cell")


def field_of(column: Any, key: str) -> Any:
    """A field of objects, or of the objects in lists; None if they have no such field."""
    column = labels.plain_array(column)
    if pa.types.is_struct(column.type):
        return pc.struct_field(column, [key]) if column.type.get_field_index(key) >= 0 else None
    if not is_list(column.type) or (inner := field_of(column.flatten(), key)) is None:
        return None
    lengths = pc.list_value_length(column).fill_null(0).to_numpy()
    return pa.LargeListArray.from_arrays(offsets_of(lengths), inner)
