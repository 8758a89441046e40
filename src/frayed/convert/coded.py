"""What every layout becomes."""

from typing import NamedTuple

import pyarrow as pa

from frayed.rows import Rows


class Coded(NamedTuple):
    rows: Rows
    labels: pa.Array
    row_ids: pa.Array | None = None
