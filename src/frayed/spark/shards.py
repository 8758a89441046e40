"""Splits the exact search by item, as Li et al.'s parallel FP-growth does.

Each shard owns some items, gets the rows that hold them, and finds the itemsets whose rarest
item is its own. So no itemset is found twice, and each count is complete.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from frayed.core.arrays import Ints
from frayed.core.rows import Rows
from frayed.core.weighted_rows import WeightedRows
from frayed.exact.search import Counted
from frayed.spark.columns import coded_parts
from frayed.spark.tasks import PICKLED, Batches, keys_of_partitions, n_cores, packed, unpacked

_ENTRIES_PER_SHARD = 5_000_000  # of its own items; the rows around them are several times that
_MOST_SHARDS = 4096


@dataclass(frozen=True)
class Sharding:
    labels: pa.Array
    item_counts: Ints
    n_rows: int
    ranked: Ints
    needs_whole_rows: bool  # or only the items before the shard's own, in `ranked`
    n_shards: int

    @staticmethod
    def n_shards_for(baskets: DataFrame, counts: Ints) -> int:
        cores = n_cores(baskets)
        return max(
            1, min(max(cores, int(counts.sum()) // _ENTRIES_PER_SHARD), len(counts), _MOST_SHARDS)
        )

    @property
    def shard_of_rank(self) -> Ints:
        """Items are dealt out by count, to and fro, so each shard gets common and rare ones."""
        turn, place = np.divmod(np.arange(len(self.ranked)), self.n_shards)
        return np.where(turn % 2, self.n_shards - 1 - place, place)

    def shuffled(self, baskets: DataFrame) -> DataFrame:
        """A partition per shard."""
        keys, known = keys_of_partitions(baskets, self.n_shards), self.labels.take(self.ranked)

        def deal(batches: Batches) -> Batches:
            for rows in coded_parts(batches, known):
                merged = WeightedRows(rows, len(known))
                for shard, own in enumerate(self._cut(merged)):
                    yield packed((shard, own.rows, own.weights), keys[shard])

        return baskets.mapInArrow(deal, PICKLED).repartition(self.n_shards, "key")

    def _cut(self, merged: WeightedRows) -> Iterator[WeightedRows]:
        rows, row = merged.rows, merged.rows.row_of_entry
        shards = self.shard_of_rank.astype(np.uint16)[rows.items]
        order = np.argsort(shards, kind="stable")
        for entries in np.split(
            order, np.cumsum(np.bincount(shards, minlength=self.n_shards))[:-1]
        ):
            last = entries[np.diff(row[entries], append=-1) != 0]
            chosen = row[last]
            starts = rows.offsets[chosen]
            ends = rows.offsets[chosen + 1] if self.needs_whole_rows else last + 1
            own = rows.spans(starts, ends - starts)
            yield WeightedRows(own, len(self.ranked), weights=merged.weights[chosen])

    def received(self, batches: Batches) -> Iterator[Counted]:
        """What a task got, unless that is nothing."""
        parts = list(unpacked(batches))
        for shard in {shard for shard, _, _ in parts}:
            own = np.zeros(len(self.labels), bool)
            own[self.ranked[self.shard_of_rank == shard]] = True
            offsets, ranks = Rows.stack([rows for number, rows, _ in parts if number == shard])
            weights = np.concatenate([weights for number, _, weights in parts if number == shard])
            rows = Rows(offsets, self.ranked.astype(np.uint32)[ranks])
            yield Counted(rows, self.item_counts, self.n_rows, weights, own, shard == 0)
