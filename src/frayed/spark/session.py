"""A Spark session for one command."""

import os
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark import __version__
from pyspark.errors import PySparkException
from pyspark.find_spark_home import _find_spark_home
from pyspark.sql import SparkSession

from frayed.core.errors import InputError
from frayed.spark.tasks import plain_errors


@contextmanager
def session_on(master: str) -> Iterator[SparkSession]:
    is_remote = master.startswith("sc://")
    if not (is_remote or os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise InputError("Spark needs Java 17 or later; install it, or set JAVA_HOME")
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # we use none
    builder = SparkSession.builder.master(master).appName("frayed").config("spark.log.level", "OFF")
    if is_remote:
        builder = SparkSession.builder.remote(master)
    elif master.startswith("local"):
        builder = builder.config(map=on_this_machine())
    try:
        with builder.getOrCreate() as session, plain_errors():
            yield session
    except (PySparkException, Py4JJavaError) as failure:
        cause = getattr(failure, "java_exception", failure)
        raise InputError(f"Spark failed: {str(cause).strip().splitlines()[0]:.400}") from None


def on_this_machine() -> dict[str, Any]:
    """Makes local executors run this Python, and keeps Spark off the network."""
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    os.environ.setdefault("SPARK_HOME", _find_spark_home())
    os.environ.setdefault("SPARK_SCALA_VERSION", "2.12" if __version__ < "4" else "2.13")
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    return {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": str(sys.stderr.isatty()).lower(),
        "spark.sql.shuffle.partitions": str(2 * (os.cpu_count() or 1)),
    }
