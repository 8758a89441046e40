import os
import shutil
from typing import NamedTuple

import pytest

from frayed.cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def java():
    if not (shutil.which("java") or os.environ.get("FRAYED_FULL_TESTS")):
        pytest.skip("Spark needs Java 17, which is not installed")
    # Short jobs end before the JVM's optimizing compiler pays for its time.
    os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")


@pytest.fixture(scope="session")
def spark(java):
    from pyspark.sql import SparkSession

    from frayed.spark.session import on_this_machine

    builder = SparkSession.builder.master("local-cluster[2,1,2048]").config(map=on_this_machine())
    with builder.config("spark.log.level", "OFF").getOrCreate() as session:
        yield session


@pytest.fixture
def cli(capfd):
    def call(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capfd.readouterr())

    return call
