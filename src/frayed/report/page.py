"""Gathers what the page shows, and fills in its template."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
lazy import jinja2

from frayed import __version__
from frayed.core.errors import InputError, counted, printable, require_extra
from frayed.core.options import FilePath
from frayed.matching.stripes import sample_of
from frayed.report.columns import columns_of, order_of
from frayed.report.findings import findings_of
from frayed.report.lines import Lines
from frayed.report.nouns import nouns_of
from frayed.report.payload import payload_of
from frayed.report.reach import reach_of
from frayed.storage.atomic import check_writable, replacing
from frayed.tables.overview import inspect
from frayed.tables.result import Result
from frayed.tables.transactions import Data, Transactions, non_empty


def check_report(path: FilePath) -> None:
    """Lets a command refuse before its long work rather than after."""
    if not isinstance(path, str | os.PathLike):
        raise InputError('give the path first, as in report("report.html", data)')
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"a report is a web page; end {path} in .html")
    check_writable(path)
    require_extra("jinja2", "a report", "report")


def write_report(
    result: Result,
    path: FilePath,
    data: Data | None,
    command: str | None,
    *,
    order: Sequence[str] = (),
    hint: str | None = None,
) -> None:
    """`order` names the columns that the result was sorted by, which it does not remember.

    `hint` stands in for the result's own, which names options as Python's keywords.
    """
    check_report(path)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("frayed.report", "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters.update(
        number="{:,}".format, counted=counted, percent=_percent, label=lambda x: printable(str(x))
    )
    hint = result.hint.replace("`", "") if hint is None else hint
    content = _content(result, None if data is None else non_empty(data), command, order, hint)
    page = templates.get_template("page.html").render(content)
    with replacing(path) as file:
        file.write(page.encode(errors="backslashreplace"))


def _percent(share: float) -> str:
    """As `share` in words.js, for the sentences that must be whole before the script runs."""
    if 0.995 <= share < 1:
        return ">99%"
    if share >= 0.1:
        return f"{int(100 * share + 0.5)}%"
    return np.format_float_positional(100 * share, 2, fractional=False, trim="-") + "%"


def _content(
    result: Result, tx: Transactions | None, command: str | None, order: Sequence[str], hint: str
) -> dict[str, Any]:
    lines, nouns = Lines.of(result, order), nouns_of(tx)
    findings, patterns = findings_of(lines), lines.patterns
    tx = None if tx is None else tx.aligned(result)
    about = {"kind": lines.kind, "nouns": nouns._asdict(), "nRows": result.n_rows}
    about |= {"columns": columns_of(lines, nouns), "order": order_of(lines, order)}
    return {
        "result": result,
        "lines": lines,
        "nouns": nouns,
        "findings": findings,
        "reach": None if tx is None or patterns is None else reach_of(patterns, sample_of(tx)),
        "payload": about | payload_of(lines, findings.places, tx),
        "data": None if tx is None else inspect(tx.without_folder()),
        "hint": hint,
        "command": "\n".join(map(printable, [command] if command else result.call.split("\n"))),
        "is_for_shell": bool(command),
        "version": __version__,
    }
