"""What each command does: read, call the library, hand the result to `Output`."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

import frayed
from frayed.cli.commands import COMMANDS
from frayed.cli.flags import READING
from frayed.cli.output import Output
from frayed.model.transactions import Transactions


@dataclass
class Call:
    given: dict[str, Any]
    output: Output

    @property
    def options(self) -> dict[str, Any]:
        return self._among(COMMANDS[self.given["command"]].options)

    def read(self) -> Transactions:
        tx = frayed.read(self.given["files"][0], **self._among(READING))
        self.output.say(f"Read {tx.title}")
        return tx

    def _among(self, names: Any) -> dict[str, Any]:
        return {name: value for name, value in self.given.items() if name in names}


def mine(call: Call) -> None:
    miner = getattr(frayed, call.given["command"].replace("-", "_"))
    call.output.give(miner(call.read(), **call.options))


def match(call: Call) -> None:
    from frayed.evaluate.match import match_table

    patterns, tx = frayed.load(call.given["saved"]), call.read()
    table = match_table(patterns, tx, **call.options)
    alone = table["pattern"].null_count
    title = f"{len(table) - alone:,} matches; {alone:,} of {len(tx):,} rows match no pattern"
    call.output.give_table(title, table)


def validate(call: Call) -> None:
    result = frayed.validate(frayed.load(call.given["saved"]), call.read(), **call.options)
    curves = result.to_arrow()
    call.output.give_table(result.title, curves.append_column("fit", pa.repeat(result.fit, 11)))
