"""A `Recommender` as Parquet: a line per item, with its neighbours named by their lines."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.errors import InputError
from frayed.core.labels import encode, plain_array
from frayed.core.options import FilePath
from frayed.core.rows import Rows
from frayed.recommending.item_model import ItemModel
from frayed.recommending.recommender import Learnt, Recommender, learnt_by
from frayed.storage.atomic import replacing
from frayed.storage.export import write_tables
from frayed.storage.restoring import bins_of, list_column, number_columns, require
from frayed.storage.saving import FORMAT_VERSION, METADATA_KEY

_LARGEST = 1e6  # far above any fitted value, and far below one whose strength overflows


def check_model_name(path: FilePath) -> None:
    if Path(path).suffix.lower() != ".parquet":
        raise InputError(f"a model is saved as Parquet; end {path} in .parquet")


def save_recommender(recommender: Recommender, path: FilePath) -> None:
    check_model_name(path)
    learnt = learnt_by(recommender)
    offsets, neighbours = learnt.model.neighbours
    about = {
        "format_version": FORMAT_VERSION,
        "type": "Recommender",
        "n_rows": learnt.n_rows,
        "n_items": len(learnt.labels),
        "bins": dict(learnt.bins),
    }
    columns = {
        "item": learnt.labels,
        "count": learnt.counts,
        "bias": learnt.model.biases,
        "neighbours": pa.LargeListArray.from_arrays(offsets, neighbours),
        "weights": pa.LargeListArray.from_arrays(offsets, learnt.model.weights),
    }
    with replacing(path) as file:
        table = pa.table(columns, metadata={METADATA_KEY: json.dumps(about)})
        write_tables([table], file, "parquet")


def restored_recommender(table: pa.Table, about: dict[str, Any]) -> Recommender:
    """Checks all that a kernel relies on, since any Parquet tool can edit the file."""
    n_rows, n_items = about["n_rows"], about["n_items"]
    require(type(n_rows) is int and n_rows > 0, "it has no number of rows")
    codes, labels = encode(plain_array(table["item"]))
    is_whole = len(table) > 0 and np.array_equal(codes, np.arange(n_items))
    require(is_whole, "its lines were sorted, dropped or repeated")
    numbers = number_columns(table, ("item", "neighbours", "weights"), n_rows)
    lists, values = list_column(table, "neighbours"), list_column(table, "weights")
    lengths = lists.value_lengths().to_numpy()
    require(lengths == values.value_lengths().to_numpy(), "`weights` do not fit `neighbours`")
    places = lists.flatten().cast(pa.int64()).to_numpy()
    require((places >= 0) & (places < n_items), "one of the `neighbours` names no line")
    weights = np.array(values.flatten().cast(pa.float64()).to_numpy())
    for own in weights, numbers["bias"]:
        require(np.abs(own) < _LARGEST, "a weight or a bias is out of range")
    model = ItemModel(Rows.from_lengths(lengths, places), weights, numbers["bias"])
    recommender = Recommender()
    recommender._learnt = Learnt(model, labels, numbers["count"], n_rows, bins_of(about))
    return recommender
