"""Reads numbers as people write them: 1.5, 1,5 or 1,234.5."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core.arrays import Floats
from frayed.core.errors import BadCell
from frayed.core.labels import as_text, is_text

MISSING_WORDS = ("?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "\\N")
_WITH_POINT = r"^[+-]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)([eE][+-]?\d+)?$"
_WITH_COMMA = r"^[+-]?(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?([eE][+-]?\d+)?$"


class Numbers(NamedTuple):
    values: Floats  # NaN where missing
    is_ambiguous: bool = False  # a comma may mark thousands or decimals
    invalid: str | None = None  # the first text that is no number, if there is any
    n_invalid: int = 0

    def checked(self, name: object, wanted: str, cure: str) -> Floats:
        if self.invalid is not None:
            raise BadCell(name, self.invalid, wanted, cure)
        return self.values


def is_numeric(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def without_marks(texts: pa.Array) -> pa.Array:
    """With nulls for blanks and the marks of a missing cell."""
    return pc.if_else(pc.is_in(texts, pa.array(["", *MISSING_WORDS])), None, texts)


def parse(values: pa.Array, *, money: bool = False) -> Numbers:
    if is_numeric(values.type) or pa.types.is_boolean(values.type):
        return Numbers(values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))
    texts = pc.utf8_trim_whitespace(values if is_text(values.type) else as_text(values))
    if not pc.ascii_is_decimal(texts).false_count:  # spares a wide table the expressions below
        return Numbers(texts.cast(pa.float64()).to_numpy(zero_copy_only=False))
    texts = pc.replace_substring(texts, "\u2212", "-")
    texts = pc.replace_substring_regex(texts, "(\\d)[\u00a0\u202f](\\d{3})", r"\1\2")
    texts = (
        pc.replace_substring_regex(texts, "^(-?)[$€£] ?(\\d)|(\\d) ?[$€£]$", r"\1\2\3")
        if money
        else texts
    )
    texts = without_marks(texts)
    by_point, by_comma = (
        pc.match_substring_regex(texts, form).fill_null(True) for form in (_WITH_POINT, _WITH_COMMA)
    )
    fits_point, fits_comma = by_point.false_count == 0, by_comma.false_count == 0
    if not fits_point and not fits_comma:
        closer = min(by_point, by_comma, key=lambda fits: fits.false_count)
        invalid = texts.filter(pc.invert(closer))
        return Numbers(np.zeros(0), False, invalid[0].as_py(), len(invalid))
    plain = pc.replace_substring(texts, "," if fits_point else ".", "")
    plain = pc.utf8_ltrim(pc.replace_substring(plain, ",", "."), "+")
    is_ambiguous = fits_point and fits_comma and pc.match_substring(texts, ",").true_count > 0
    return Numbers(plain.cast(pa.float64()).to_numpy(zero_copy_only=False), is_ambiguous)
