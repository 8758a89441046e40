"""Lets PySpark 3.5 send functions to its executors from today's Python."""

import functools
from types import ModuleType
from typing import Any

from pyspark import __version__
from pyspark.cloudpickle import cloudpickle


def mend() -> None:
    """Its cloudpickle looks names up by a private function of `pickle`, which has since changed.

    Without this it can pickle no function at all, so nothing that worked is altered.
    """
    if __version__.startswith("3."):
        vars(cloudpickle)["_getattribute"] = _look_up


def _look_up(module: ModuleType, name: str) -> tuple[Any, None]:
    """The second value is the parent, which cloudpickle does not use."""
    return functools.reduce(getattr, name.split("."), module), None
