from typing import NamedTuple

import pytest

from frayed.cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capfd):
    def call(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capfd.readouterr())

    return call
