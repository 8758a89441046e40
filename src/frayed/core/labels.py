"""Turns users' labels into item codes and back. Codes follow the labels' sorted order."""

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from numbers import Integral
from typing import Any
lazy import difflib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core.arrays import Codes, Ints, Mask, Places
from frayed.core.errors import InputError
from frayed.core.parallel import Job
from frayed.core.rows import Rows, starts_of_runs
lazy from frayed.core.spelling import Speller

MISSING = -1
_CHUNK_ROWS = 1 << 16
_ENTRIES_PER_TASK = 1 << 18
_FIRST_BYTES = np.array([256**n - 1 for n in range(9)], np.uint64)
_COLLECTIONS = (list, tuple, set, frozenset)


def is_text(kind: pa.DataType) -> bool:
    types = pa.types
    return types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind)


def as_text(values: pa.Array) -> pa.Array:
    """A whole number is spelled the same whether an integer, a float or a decimal holds it."""
    if values.type == pa.uuid():
        texts = [None if own is None else str(own) for own in values.to_pylist()]
        return pa.array(texts, pa.large_string())
    if pa.types.is_floating(values.type):
        is_whole = pc.and_(pc.equal(pc.floor(values), values), pc.less(pc.abs(values), 2.0**63))
        integers = pc.if_else(is_whole, values, None).cast(pa.int64(), safe=False)
        return pc.coalesce(integers.cast(pa.large_string()), values.cast(pa.large_string()))
    texts = values.cast(pa.large_string())
    if pa.types.is_decimal(values.type):
        return pc.replace_substring_regex(texts, r"\.0+$", "")
    return texts


def from_python(values: Sequence[Any]) -> pa.Array:
    """An array of the values in their own type, or as text if their types are mixed."""
    kinds = set(map(type, values)) - {type(None)}
    try:
        if kinds <= {str} or kinds <= {int}:
            return pa.array(values, pa.large_string() if kinds <= {str} else pa.int64())
        return _from_distinct(values)
    except OverflowError:
        return _from_distinct(values)
    except (TypeError, pa.ArrowException, UnicodeError) as failure:
        raise InputError(
            f"labels must be plain text, numbers or dates, not nested values ({failure})"
        ) from None


def flatten(baskets: list[Any]) -> tuple[Ints, pa.Array]:
    """The length of each basket, and all their values in a row."""
    baskets = as_sequences(baskets)
    lengths = np.fromiter(map(len, baskets), np.int64, len(baskets))
    return lengths, from_python(list(itertools.chain.from_iterable(baskets)))


def as_sequences(baskets: list[Any]) -> list[Any]:
    """Each basket as a list or a tuple."""
    if (kinds := set(map(type, baskets))) <= {list, tuple}:
        return baskets
    if not kinds <= set(_COLLECTIONS):
        baskets = list(itertools.starmap(_as_collection, enumerate(baskets)))
    return list(map(tuple, baskets))


def _as_collection(position: int, basket: Any) -> Collection[Any]:
    if isinstance(basket, _COLLECTIONS):
        return basket
    if isinstance(basket, np.ndarray) and basket.ndim == 1:
        return basket.tolist()
    if not isinstance(basket, Iterable) and _plain(basket) is None:
        return ()
    if isinstance(basket, str | bytes | Mapping) or not isinstance(basket, Iterable):
        kind = "string" if isinstance(basket, str) else type(basket).__name__
        raise InputError(
            f"basket {position} is the {kind} {basket!r:.60}; "
            "give each basket as a list of items, such as ['milk'], and split any text first"
        )
    return list(basket)


def _from_distinct(values: Sequence[Any]) -> pa.Array:
    # With its type in the key, so that 1 and True stay apart.
    keys = list(zip(map(type, values), values, strict=True))
    places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    distinct = [_plain(value) for _, value in places]
    if len(set(map(type, distinct)) - {type(None)}) > 1:
        distinct = [int(v) if type(v) in (float, Decimal) and _is_whole(v) else v for v in distinct]
    present = [value for value in distinct if value is not None]
    kinds = {type(value) for value in present}
    if kinds & {tuple, frozenset}:
        raise TypeError(f"got {next(v for v in present if type(v) in (tuple, frozenset))!r}")
    too_wide = kinds == {int} and not -(2**63) <= min(present) <= max(present) < 2**63
    is_exact = all(abs(value) <= 2**53 for value in present if type(value) is int)
    if kinds == {int, float} and is_exact:
        distinct = [None if value is None else float(value) for value in distinct]
    elif len(kinds) > 1 or too_wide:
        spelled: dict[str, Any] = {}
        for value in present:
            if type(twin := spelled.setdefault(str(value), value)) is not type(value):
                raise InputError(
                    f"the labels {twin!r} and {value!r} would be the same text; give them one type"
                )
        distinct = [None if value is None else str(value) for value in distinct]
    codes = np.fromiter(map(places.__getitem__, keys), np.int64, len(keys))
    return pa.array(distinct).take(codes)


def _is_whole(number: Any) -> bool:
    return math.isfinite(number) and number == int(number)


def _plain(value: Any) -> Any:
    """A built-in value, with None for every kind of missing one."""
    if isinstance(value, np.generic) and not isinstance(value, np.datetime64):
        value = value.item()
    if type(value).__name__ in ("NAType", "NaTType") or value != value:
        return None
    if type(value).__name__ in ("Interval", "Period"):
        return str(value)
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    # A subclass, such as an enumeration, may print something other than its text.
    return (str.__str__(value) or None) if isinstance(value, str) else value


def distinct_values(values: pa.Array | pa.ChunkedArray) -> tuple[Places, pa.Array]:
    """Each value's place among the distinct ones, which are in order of appearance."""
    if pa.types.is_dictionary(values.type):
        if len(values) > _CHUNK_ROWS and not values.null_count:
            return _distinct_coded(values)
        values = values.cast(values.type.value_type)
    if pa.types.is_nested(values.type):
        raise InputError(f"labels must be plain text, numbers or dates; got {values.type}")
    if values.type in (pa.null(), pa.string_view(), pa.uuid()):
        values = as_text(values)
    if len(values) > _CHUNK_ROWS and (words := _as_words(values)) is not None:
        places, distinct = distinct_values(words)
        texts = pa.array(distinct.to_numpy().view("S8")).cast(values.type)
        return places, texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    if len(values) == 0:
        return np.zeros(0, np.int32), pa.array([], values.type)
    encoded = pc.dictionary_encode(values, null_encoding="encode")
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    return encoded.indices.to_numpy(), encoded.dictionary


def are_distinct(values: pa.Array | pa.ChunkedArray) -> bool:
    is_large = len(values) > _CHUNK_ROWS
    words = _as_words(values) if is_large and is_text(values.type) else values
    if words is None or words.null_count or not pa.types.is_integer(words.type):
        return len(distinct_values(values)[1]) == len(values)
    return bool(starts_of_runs(np.sort(words.to_numpy())).all())


def _distinct_coded(values: pa.Array | pa.ChunkedArray) -> tuple[Places, pa.Array]:
    """The same for a column that has codes already, so that each text is hashed only once."""
    chunks = getattr(values, "chunks", [values])
    merged, words = distinct_values(chained([chunk.dictionary for chunk in chunks]))
    own = np.split(merged, np.cumsum([len(chunk.dictionary) for chunk in chunks])[:-1])
    codes = [new[chunk.indices.to_numpy()] for new, chunk in zip(own, chunks, strict=True)]
    places, used = distinct_values(pa.chunked_array(codes))
    return places, words.take(used)


def _as_words(values: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray | None:
    """Texts of up to 8 bytes as the integers with those bytes, which hash several times faster."""
    if not is_text(values.type) or values.null_count:
        return None
    words, values = [], pa.chunked_array(getattr(values, "chunks", [values]))
    for start in range(0, len(values), _CHUNK_ROWS):
        part = as_text(values[start : start + _CHUNK_ROWS]).combine_chunks()
        offsets = np.frombuffer(part.buffers()[1], np.int64)[part.offset :][: len(part) + 1]
        text, lengths = part.buffers()[2][offsets[0] : offsets[-1]].to_pybytes(), np.diff(offsets)
        if lengths.max() > 8 or b"\0" in text:
            return None
        windows = np.ndarray(len(text) + 1, "<u8", text + bytes(8), strides=1)
        words.append(windows[offsets[:-1] - offsets[0]] & _FIRST_BYTES[lengths])
    return pa.chunked_array(words)


def is_missing(values: pa.Array) -> Mask:
    missing = pc.is_null(values, nan_is_null=True)
    if is_text(values.type):
        missing = pc.or_kleene(missing, pc.equal(values, ""))
    return missing.to_numpy(zero_copy_only=False)


def encode(values: pa.Array | pa.ChunkedArray, *, trim: bool = False) -> tuple[Places, pa.Array]:
    """The code of each value, and the sorted labels. Null, NaN and "" are `MISSING`."""
    places, distinct = distinct_values(values)
    if is_text(distinct.type):
        distinct = as_text(pc.utf8_trim_whitespace(distinct) if trim else distinct)
    order = pc.sort_indices(distinct).to_numpy()
    order = order[~is_missing(distinct)[order]]
    labels, is_new = distinct.take(order), np.ones(len(order), bool)
    is_new[1:] = pc.not_equal(labels[1:], labels[:-1])  # trimming may have made twins
    codes = np.full(len(distinct), MISSING, np.int32)
    codes[order] = np.cumsum(is_new) - 1
    return codes[places], labels.filter(is_new)


def recode(labels: pa.Array, known: pa.Array) -> Places:
    """The place of each label among `known`, or `MISSING`. Unlike types meet as text."""
    if labels is known:
        return np.arange(len(known), dtype=np.int32)
    if labels.type != known.type:
        labels, known = as_text(labels), as_text(known)
    return pc.index_in(labels, value_set=known).fill_null(MISSING).to_numpy()


def decode(rows: Rows, labels: pa.Array) -> pa.ChunkedArray:
    """Each row as a list of labels."""

    if labels.type == pa.uint32() and np.array_equal(labels, np.arange(len(labels))):
        return pa.chunked_array([pa.LargeListArray.from_arrays(rows.offsets, rows.items)])
    take = _taker(labels, len(rows.items))

    def decode_part(start: int, end: int) -> pa.Array:
        part = rows.between(start, end)
        return pa.LargeListArray.from_arrays(pa.array(part.offsets), take(part.items))

    with Job("labelling") as job:
        grain = rows.n_rows * _ENTRIES_PER_TASK // max(1, len(rows.items))
        return pa.chunked_array(job.ranges(decode_part, rows.n_rows, grain))


def _taker(labels: pa.Array, n_entries: int) -> Callable[[Codes], pa.Array]:
    """The quickest way to look up so many labels."""
    if labels.type == pa.large_string() and n_entries > max(_ENTRIES_PER_TASK // 2, len(labels)):
        return Speller(labels).take
    return lambda codes: pc.take(labels, pa.array(codes), boundscheck=False)


def joint_labels(own: pa.Array, known: pa.Array) -> tuple[Places, pa.Array]:
    """The place of each of `own` in a list of `known` followed by those that it lacks."""
    if pa.types.is_signed_integer(own.type) and pa.types.is_signed_integer(known.type):
        own, known = own.cast(pa.int64()), known.cast(pa.int64())
    if own.type != known.type:
        own, known = (own, own[:0]) if len(known) == 0 else (as_text(own), as_text(known))
    codes = recode(own, known).copy()
    unknown = np.flatnonzero(codes == MISSING)
    codes[unknown] = len(known) + np.arange(len(unknown))
    return codes, pa.concat_arrays([known, own.take(unknown)])


def plain_array(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    """One plain array."""
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    if is_text(values.type) or values.type == pa.uuid():
        values = as_text(values)
    return values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values


def trimmed(values: pa.Array) -> pa.Array:
    return pc.utf8_trim_whitespace(values) if is_text(values.type) else values


def named_labels(wanted: Any) -> list[Any]:
    is_one = isinstance(wanted, str | bytes) or not isinstance(wanted, Iterable)
    return [] if wanted is None else [wanted] if is_one else list(wanted)


def codes_of(option: str, wanted: Any, known: pa.Array) -> Ints:
    """The codes of one label or several. An unknown one is taken for a typing error."""
    if not (listed := named_labels(wanted)):
        return np.zeros(0, np.int64)
    codes = recode(from_python(listed), known)
    if np.any(codes < 0):
        unknown = listed[int(np.argmin(codes))]
        cure = suggestion(unknown, known) or "check its spelling"
        raise InputError(f"`{option}` names {unknown!r}, which is not in the data; {cure}")
    return np.unique(codes).astype(np.int64)


def suggestion(unknown: Any, known: pa.Array) -> str:
    """A question that names a label of nearly that spelling, if there is one."""
    names = {name.lower(): name for name in as_text(known[:50_000]).to_pylist()}
    close = difflib.get_close_matches(str(unknown).lower(), names, n=1)
    return f"did you mean {names[close[0]]!r}?" if close else ""


def chained(parts: Sequence[pa.Array | pa.ChunkedArray]) -> pa.ChunkedArray:
    """The parts as one column, of a type that holds every value exactly; of text, if none does."""
    chunks = [chunk for part in parts for chunk in getattr(part, "chunks", [part])]
    kinds = {part.type for part in parts}
    if len(kinds) == 1:
        return pa.chunked_array(chunks, kinds.pop())
    with suppress(pa.ArrowException):
        schemas = [pa.schema({"": kind}) for kind in kinds]
        common = pa.unify_schemas(schemas, promote_options="permissive")[0].type
        # Blanks make floats of whole numbers.
        for kind in [pa.int64()] * any(map(pa.types.is_integer, kinds)) + [common]:
            with suppress(pa.ArrowInvalid):
                return pa.chunked_array([chunk.cast(kind) for chunk in chunks], kind)
    return pa.chunked_array([as_text(plain_array(chunk)) for chunk in chunks], pa.large_string())
