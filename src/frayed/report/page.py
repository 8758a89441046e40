"""Gathers what the page shows, and fills in its template."""

import base64
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from frayed import __version__
from frayed.association.rule_table import Rules
from frayed.core.errors import InputError, missing_extra, printable
from frayed.core.options import FilePath
from frayed.matching.presence import known_presence, presence_of
from frayed.storage.atomic import check_writable, replacing
from frayed.tables.overview import inspect
from frayed.tables.patterns import Patterns
from frayed.tables.result import Result
from frayed.tables.transactions import Data, Transactions, non_empty

MOST_LISTED = 500
_MOST_ITEMS = 10_000


def check_report(path: FilePath) -> None:
    """Lets a command refuse before its long work rather than after."""
    from importlib.util import find_spec

    if not isinstance(path, str | os.PathLike):
        raise InputError('give the path first, as in report("report.html", data)')
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"a report is a web page; end {path} in .html")
    check_writable(path)
    if not (find_spec("jinja2") and find_spec("matplotlib")):
        raise missing_extra("a report", "report")


def write_report(result: Result, path: FilePath, data: Data | None, command: str | None) -> None:
    check_report(path)
    import jinja2

    tx = None if data is None else non_empty(data)
    content = _about_rules(result) if isinstance(result, Rules) else _about_patterns(result, tx)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("frayed.report", "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters.update(
        number="{:,}".format, percent=_percent, label=lambda x: printable(str(x))
    )
    page = templates.get_template(f"{content['noun']}s.html").render(
        result=result,
        data=None if tx is None else inspect(tx.without_folder()),
        command="\n".join(map(printable, [command] if command else result.call.split("\n"))),
        version=__version__,
        **content,
    )
    with replacing(path) as file:
        file.write(page.encode(errors="backslashreplace"))


def _about_rules(rules: Rules) -> dict[str, Any]:
    from frayed import plot

    listed = rules.head(_n_listed(sum(side.lengths for side in rules.head(MOST_LISTED).coded())))
    pictures = {"rules": _as_address(plot.rules(rules))} if len(rules) else {}
    return {"noun": "rule", "listed": list(listed), "pictures": pictures}


def _about_patterns(patterns: Any, tx: Transactions | None) -> dict[str, Any]:
    from frayed import plot

    if {"expected", "ratio"} <= set(patterns.preview(0).column_names):
        return {"noun": "pair", "listed": list(patterns.head(MOST_LISTED)), "pictures": {}}
    listed, pictures = patterns.head(_n_listed(patterns.head(MOST_LISTED).lengths)), {}
    if tx is not None and len(patterns):
        pictures["blocks"] = _as_address(plot.blocks(patterns, tx))
        pictures["curves"] = _as_address(plot.curves({"the listed patterns": listed}, tx))
    return {"noun": "pattern", "listed": list(_with_presence(listed, tx)), "pictures": pictures}


def _n_listed(lengths: Any) -> int:
    return min(MOST_LISTED, int(np.searchsorted(np.cumsum(lengths), _MOST_ITEMS)) + 1)


def _with_presence(patterns: Patterns, tx: Transactions | None) -> Iterator[dict[str, Any]]:
    presence = known_presence(patterns) if tx is None else presence_of(patterns, tx)
    shares = iter([] if presence is None else presence.tolist())
    for pattern in patterns.to_arrow().to_pylist():
        bars = list(zip(pattern["items"], shares, strict=False))
        yield pattern | {"bars": sorted(bars, key=lambda bar: -bar[1])}


def _percent(share: float) -> str:
    if 0.995 <= share < 1:
        return ">99%"
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%"


def _as_address(picture: Any) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(picture._repr_svg_().encode()).decode()
