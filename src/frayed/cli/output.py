"""Sends a result to a file, a terminal or a pipe. Everything else goes to standard error."""

import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from frayed.cli.flags import TARGETS, flag_of, inputs_of, with_flags
from frayed.cli.targets import check_targets
from frayed.core.errors import check_choice, printable
from frayed.core.options import whole_number
from frayed.storage.export import write
from frayed.tables import display
from frayed.tables.patterns import check_patterns
from frayed.tables.plain import PlainTable
from frayed.tables.result import Result
from frayed.tables.table import Table
from frayed.tables.transactions import Transactions
lazy from frayed.report.page import write_report


class Output:
    """Checks the targets at once, so that no long search ends in a refusal."""

    def __init__(self, given: dict[str, Any], arguments: Sequence[str]) -> None:
        self.report: str | None = given.get("report")
        self.order: list[str] = given.get("sort", [])
        self.all_items = "all_items" in given
        self.command = command_to_share(arguments, given)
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
        check_targets(given)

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
        if self.order:
            result = result.sort(self.order)
        if self.report is not None:
            hint = with_flags(result.hint)
            write_report(result, self.report, tx, self.command, order=self.order, hint=hint)
        if self.all_items:
            self.give_table(result.title, check_patterns(result).all_items_table())
        else:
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
                write(result, sys.stdout.buffer, self.form)
        for target in filter(None, (self.path, self.report)):
            self.say(f"Wrote {target}")
        self.flush()

    def give_table(self, title: str, table: pa.Table) -> None:
        self.give(PlainTable(title, table))

    def _show(self, title: str, result: Table) -> None:
        print(printable(title))
        head = result.preview(self.shown)
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else display.PAGE_WIDTH
        for line in display.as_lines(head, width, next(iter(self.order), None)):
            print(line)
        if left_out := len(result) - len(head):
            print(f"... and {left_out:,} more; --show N shows more, and --output FILE keeps all")


def command_to_share(arguments: Sequence[str], given: dict[str, Any]) -> str:
    """The command for a report, whose readers should not see the sender's folders or tokens."""
    inputs, flags = set(inputs_of(given)), set(map(flag_of, (*TARGETS, "map_items", "groups")))
    words = ["frayed"]
    for word in arguments:
        flag, sign, value = word.partition("=")
        if word in inputs or words[-1] in flags:
            word = Path(word).name or "."
        elif sign and flag in flags:
            word = f"{flag}={Path(value).name}"
        elif "--spark" in (words[-1], flag):
            word = word.partition(";")[0]  # Spark Connect's settings follow the address
        words.append(word)
    return shlex.join(words)
