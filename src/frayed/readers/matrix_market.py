"""Reads Matrix Market files, as one-hot data whose items are the columns' positions."""

import io

from frayed.core.errors import InputError, missing_extra
from frayed.layouts.coded import Coded
from frayed.layouts.onehot import from_matrix
from frayed.readers.options import ReadOptions
from frayed.readers.source import Source


def is_matrix_market(lines: list[str]) -> bool:
    return lines[0].lower().startswith("%%matrixmarket")


def read_matrix(source: Source, options: ReadOptions) -> Coded:
    if options.columns or "onehot" not in options.layouts:
        raise InputError("a Matrix Market file is one-hot, and takes no option but `transpose`")
    try:
        from scipy.io import mmread
    except ImportError:
        raise missing_extra("reading Matrix Market", "sparse") from None
    try:
        matrix = mmread(io.BytesIO((source.text().rstrip() + "\n").encode()))
    except (ValueError, OverflowError) as failure:
        raise OSError(failure) from None
    return from_matrix(matrix.T if options.transpose else matrix, None)
