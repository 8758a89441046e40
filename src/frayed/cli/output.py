"""Sends a result to a file, a terminal or a pipe. Everything else goes to standard error."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from frayed.cli.flags import with_flags
from frayed.errors import InputError, check_choice, printable
from frayed.model.result import Result
from frayed.model.transactions import Transactions
from frayed.tables import display, export
from frayed.tables.base import Table
from frayed.tables.files import check_writable
from frayed.tables.plain import PlainTable
from frayed.thresholds import whole_number


class Output:
    """Checks the targets at once, so that no long search ends in a refusal."""

    def __init__(self, given: dict[str, Any], arguments: Sequence[str]) -> None:
        self.report: str | None = given.get("report")
        self.order: str | None = given.get("sort")
        self.command = shlex.join(["frayed", *arguments])
        self.path: str | None = given.get("output")
        self.quiet = "quiet" in given
        self.shown = whole_number("show", given.get("show", display.SHOWN_ROWS), least=0)
        is_for_eyes = sys.stdout.isatty() or "show" in given
        self.form = given.get(
            "format", "table" if is_for_eyes else None if self.path or self.report else "csv"
        )
        self._unsaid: list[str] = []
        if self.form is not None:
            check_choice("format", self.form, ("table", "csv", "jsonl", "spmf"))
        if self.path is not None:
            export.format_of(self.path)
        if self.report is not None:
            from frayed.reporting.report import check_report

            check_report(self.report)
        for target in filter(None, (self.path, self.report)):
            _check_target(target, given)

    def say(self, line: str) -> None:
        """A script sees these lines only after success, so that its error is one line."""
        self._unsaid.append(line)
        if sys.stderr.isatty():
            self.flush()

    def flush(self) -> None:
        for line in () if self.quiet else self._unsaid:
            print(printable(line), file=sys.stderr)
        self._unsaid.clear()

    def present(self, result: Result, tx: Transactions | None) -> None:
        if self.order is not None:
            result = result.sort(self.order)
        if self.report is not None:
            result.report(self.report, tx, command=self.command)
        self.give(result)

    def give(self, result: Table) -> None:
        title = with_flags(result.title)
        if self.path is not None:
            result.export(self.path)
        self.flush()
        if self.form == "table":
            self._show(title, result)
        else:
            self.say(title)
            if self.form is not None:
                result.write(sys.stdout.buffer, self.form)
        for target in filter(None, (self.path, self.report)):
            self.say(f"Wrote {target}")
        self.flush()

    def give_table(self, title: str, table: pa.Table) -> None:
        self.give(PlainTable(title, table))

    def _show(self, title: str, result: Table) -> None:
        from rich.console import Console

        print(printable(title))
        head = result.preview(self.shown)
        if len(head):
            display.print_table(Console(width=None if sys.stdout.isatty() else 100), head)
        if left_out := len(result) - len(head):
            print(f"... and {left_out:,} more; --show N shows more, and --output FILE keeps all")


def _check_target(path: str, given: dict[str, Any]) -> None:
    check_writable(path)
    sources = [Path(name).resolve() for name in [*given.get("files", ()), given.get("saved", "-")]]
    if {Path(path).resolve(), Path(path).resolve().parent} & set(sources):
        raise InputError(f"{path} is an input, or in a folder of inputs; write to another place")
