"""What each command does: read, call the library, hand the result to `Output`."""

import os
import shlex
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

import frayed
from frayed.cli.commands import COMMANDS, QUEST_ONLY
from frayed.cli.flags import PRESENTING, READING, as_arguments
from frayed.cli.output import Output
from frayed.core.errors import InputError, check_choice, counted, printable
from frayed.storage.loading import is_saved
from frayed.tables.result import Result
from frayed.tables.transactions import Transactions
lazy from frayed import synthetic
lazy from frayed.cli import group_file
lazy from frayed.matching.match import match_table
lazy from frayed.recommending.recommend import recommend_table
lazy from frayed.recommending.recommender import Recommender


@dataclass
class Call:
    given: dict[str, Any]
    output: Output

    @property
    def options(self) -> dict[str, Any]:
        return self.among(COMMANDS[self.given["command"]].options)

    def read(self, files: list[str] | None = None) -> Transactions:
        tx = frayed.read(files or self.given["files"], **self.among(READING))
        self.output.say(f"Read {tx.title}")
        return tx

    def among(self, names: Any) -> dict[str, Any]:
        return {name: value for name, value in self.given.items() if name in names}

    def saved_and_data(self) -> tuple[Any, list[str]]:
        """The saved patterns that may come first among the files, or None; and the other files."""
        first, *others = files = self.given["files"]
        if not is_saved(first):
            return None, files
        if not others:
            raise InputError("patterns are counted in the data; name them after the saved patterns")
        return frayed.load(first), others

    @property
    def group_column(self) -> str:
        if len(by := self.given.get("by", [])) != 1:
            raise InputError("give `by` once, with the column that holds each row's group")
        if "groups" not in self.given and "." in by[0] and os.path.isfile(by[0]):
            raise InputError(f"`by` takes a column, not a file; set `groups` {by[0]} `by` COLUMN")
        return by[0]


def mine(call: Call) -> None:
    miner = getattr(frayed, call.given["command"].replace("-", "_"))
    tx = call.read()
    call.output.present(miner(tx, **call.options), tx)


def rules(call: Call) -> None:
    patterns, files = call.saved_and_data()
    tx = call.read(files)
    inputs = (tx,) if patterns is None else (patterns, tx)
    call.output.present(frayed.rules(*inputs, **call.options), tx)


def contrast(call: Call) -> None:
    by, (patterns, files) = call.group_column, call.saved_and_data()
    tx = _with_groups(call, files, by)
    assert tx.carried is not None
    options: dict[str, Any] = call.options | {
        "by": tx.carried.column_names[0],
        "patterns": patterns,
    }
    call.output.present(frayed.contrast(tx, **options), tx)


def _with_groups(call: Call, files: list[str], by: str) -> Transactions:
    if "groups" in call.given:
        tx, encoding = call.read(files), call.given.get("encoding")
        groups = group_file.read_groups(call.given["groups"], by, len(tx), encoding)
        return replace(tx, carried=groups)
    try:
        return Call(call.given | {"carry": [by]}, call.output).read(files)
    except InputError as failure:
        message = str(failure).replace("`carry`", "`by`")
    # Asking for a column rules out the layouts that have none, so the complaint may be of another.
    with suppress(InputError):
        if group_file.has_no_columns(tx := frayed.read(files, **call.among(READING))):
            message = f"read {tx.source}, with no columns for `by`; {group_file.CURE}"
    raise InputError(message)


def recommend(call: Call) -> None:
    name, has_baskets = call.given["saved"], "files" in call.given
    if not has_baskets:
        if "save_model" not in call.given:
            raise InputError("name the baskets to recommend for, or set `save_model` to fit alone")
        if unused := list(call.among(("k", "exclude", "output", "format", "show"))):
            raise InputError(f"`{unused[0]}` is for recommending; name the baskets after {name}")
    source: Any = frayed.load(name) if is_saved(name) else call.read([name])
    if "save_model" in call.given and not isinstance(source, Transactions):
        raise InputError(f"`save_model` needs past baskets to learn from, and {name} holds none")
    if not has_baskets:
        _save_model(call, Recommender().fit(source))
        call.output.flush()
        return
    tx = _open_baskets(call)
    if "save_model" in call.given:
        source = Recommender().fit(source)
    table = recommend_table(source, tx, **call.options)
    if "save_model" in call.given:
        _save_model(call, source)
    n_served = int((table["rank"].to_numpy() == 1).sum())
    title = f"{counted(len(table), 'recommendation')} for {n_served:,} of {len(tx):,} baskets"
    call.output.give_table(title, table)


def _open_baskets(call: Call) -> Transactions:
    try:
        return call.read()
    except InputError:
        if is_saved(call.given["saved"]) or not call.among(READING):
            raise
        # The flags may be for the past orders alone, beside a typed list of baskets.
        return Call({"files": call.given["files"]}, call.output).read()


def _save_model(call: Call, model: Recommender) -> None:
    model.save(call.given["save_model"])
    call.output.say(f"Wrote {call.given['save_model']}")


def match(call: Call) -> None:
    patterns, tx = frayed.load(call.given["saved"]), call.read()
    table = match_table(patterns, tx, **call.options)
    alone = table["pattern"].null_count
    title = f"{len(table) - alone:,} matches; {alone:,} of {len(tx):,} rows match no pattern"
    call.output.give_table(title, table)


def validate(call: Call) -> None:
    result = frayed.validate(frayed.load(call.given["saved"]), call.read(), **call.options)
    curves = result.to_arrow()
    fits = pa.repeat(result.fit, len(curves))
    call.output.give_table(result.title, curves.append_column("fit", fits))


def generate(call: Call) -> None:
    shape, options = (
        call.given.get("shape", "quest"),
        call.among(("n_rows", "n_items", "n_patterns", "seed")),
    )
    check_choice("shape", shape, ("quest", *synthetic.SHAPES))
    if inapplicable := list(call.among(["truth"] if shape == "quest" else QUEST_ONLY)):
        raise InputError(f"`{inapplicable[0]}` does not apply to the shape {shape}")
    if shape == "quest":
        tx = synthetic.quest(**options, **call.among(QUEST_ONLY))
    else:
        tx, truth = synthetic.planted(shape, **options)
        if "truth" in call.given:
            truth.export(call.given["truth"])
    if call.among(("drop_rate", "add_rate")):
        tx = synthetic.add_noise(tx, **call.among(("drop_rate", "add_rate", "seed")))
    call.output.give(tx)


def inspect(call: Call) -> None:
    first, *others = call.given["files"]
    if is_saved(first):
        result = frayed.load(first)
        if not isinstance(result, Result):
            raise InputError(f"{first} holds a {result!r}; give it to frayed recommend")
        origin = f", from {result.made_from}" if result.made_from else ""
        call.output.say(f"Made with {shlex.join(as_arguments(result.options))}{origin}")
        call.output.present(result, call.read(others) if others else None)
        return
    if inapplicable := list(call.among(PRESENTING)):
        raise InputError(f"`{inapplicable[0]}` is for patterns and rules; run summarize with it")
    tx = frayed.read(call.given["files"], **call.among(READING))
    if call.among(("output", "format", "show")):
        call.output.give(tx)
        return
    overview = frayed.inspect(tx)
    data = printable(shlex.join([first, *others, *as_arguments(call.among(READING))]))
    print(f"{overview}\nNext\n  frayed summarize {data} --report report.html")
    print(f"  frayed frequent {data} --min-count {overview.min_count} --kind closed")
