"""The miners on Spark. The same kernels run inside its tasks, on Arrow batches."""

from importlib.util import find_spec

from frayed.core.errors import missing_extra

if find_spec("pyspark") is None:
    raise missing_extra("frayed.spark", "spark")

from frayed.spark import old_pickler
from frayed.spark.group_sums import contrast
from frayed.spark.groups import per_group
from frayed.spark.itemsets import ac_close, frequent
from frayed.spark.matching import match
from frayed.spark.pair_sums import pairs
from frayed.spark.summary import summarize

__all__ = ["ac_close", "contrast", "frequent", "match", "pairs", "per_group", "summarize"]

old_pickler.mend()
