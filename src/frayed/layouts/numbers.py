"""Reads numbers as people write them: 1.5, 1,5 or 1,234.5."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core.arrays import Floats, Integers, Mask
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
    found = parse_columns(values, np.zeros(len(values), np.int8), np.array([money]))
    if n_invalid := len(found.invalid):
        return Numbers(np.zeros(0), False, found.invalid[0].as_py(), n_invalid)
    return Numbers(found.values, bool(found.is_ambiguous[0]))


class ColumnNumbers(NamedTuple):
    values: Floats  # NaN where missing, and not to be used in a column with an invalid text
    invalid: pa.Array  # the texts that are no numbers
    n_invalid: Integers  # in each column
    is_ambiguous: Mask  # for each column


def parse_columns(values: pa.Array, column: Integers, takes_money: Mask) -> ColumnNumbers:
    """The texts of many columns at once. Each column has its own decimal mark."""
    n_columns = len(takes_money)
    texts = pc.utf8_trim_whitespace(values if is_text(values.type) else as_text(values))
    is_plain = pc.ascii_is_decimal(texts)  # these are spared the expressions below
    if not is_plain.false_count:
        amounts, none = np.asarray(texts.cast(pa.float64())), np.zeros(n_columns, np.int64)
        return ColumnNumbers(amounts, texts[:0], none, none > 0)
    amounts = np.array(pc.if_else(is_plain, texts, None).cast(pa.float64()))
    others = np.flatnonzero(~np.asarray(is_plain.fill_null(True)))
    column = column[others]
    texts = _without_ornaments(texts.take(others), takes_money[column])

    def count(is_counted: Mask) -> Integers:
        return np.bincount(column[is_counted], minlength=n_columns)

    by_point, by_comma = (
        np.asarray(pc.match_substring_regex(texts, form).fill_null(True))
        for form in (_WITH_POINT, _WITH_COMMA)
    )
    unfit_point, unfit_comma = count(~by_point), count(~by_comma)
    n_invalid = np.minimum(unfit_point, unfit_comma)
    has_point = (unfit_point == n_invalid)[column]
    for grouping, is_chosen in ((",", has_point), (".", ~has_point)):
        is_chosen = is_chosen & (n_invalid == 0)[column]
        plain = pc.replace_substring(texts.filter(is_chosen), grouping, "")
        plain = pc.utf8_ltrim(pc.replace_substring(plain, ",", "."), "+")
        amounts[others[is_chosen]] = np.asarray(plain.cast(pa.float64()))
    n_commas = count(np.asarray(pc.match_substring(texts, ",").fill_null(False)))
    is_ambiguous = (unfit_point + unfit_comma == 0) & (n_commas > 0)
    invalid = texts.filter(~np.where(has_point, by_point, by_comma))
    return ColumnNumbers(amounts, invalid, n_invalid, is_ambiguous)


def _without_ornaments(texts: pa.Array, may_be_money: Mask) -> pa.Array:
    texts = pc.replace_substring(texts, "\u2212", "-")
    texts = pc.replace_substring_regex(texts, "(\\d)[\u00a0\u202f](\\d{3})", r"\1\2")
    if may_be_money.any():
        bare = pc.replace_substring_regex(texts, "^(-?)[$€£] ?(\\d)|(\\d) ?[$€£]$", r"\1\2\3")
        texts = pc.if_else(may_be_money, bare, texts)
    return without_marks(texts)
