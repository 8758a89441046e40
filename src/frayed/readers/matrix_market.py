"""Reads Matrix Market files, as one-hot data whose items are the columns' positions."""

import io

lazy from scipy.io import mmread

from frayed.core.errors import InputError, require_extra
from frayed.layouts.coded import Coded
from frayed.layouts.onehot import from_matrix
from frayed.readers.options import ReadOptions
from frayed.readers.source import Source


def is_matrix_market(lines: list[str]) -> bool:
    return lines[0].lower().startswith("%%matrixmarket")


def read_matrix(source: Source, options: ReadOptions) -> Coded:
    if options.columns or "onehot" not in options.layouts:
        raise InputError("a Matrix Market file is one-hot, and takes no option but `transpose`")
    require_extra("scipy.io", "reading Matrix Market", "sparse")
    try:
        matrix = mmread(io.BytesIO((source.text().rstrip() + "\n").encode()), spmatrix=False)
    except (ValueError, OverflowError) as failure:
        raise OSError(failure) from None
    return from_matrix(matrix.T if options.transpose else matrix, None)
