"""Shows the first rows of a table, in a terminal or a notebook. Labels stay plain text."""

import html
import io
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from frayed.errors import printable

if TYPE_CHECKING:
    from rich.console import Console

SHOWN_ROWS = 20


def cell_text(value: Any, is_measure: bool) -> str:
    if value is None:
        return ""
    if isinstance(value, list | dict):
        parts = [cell_text(p, False) for p in (value.values() if type(value) is dict else value)]
        return ", ".join(f'"{part}"' if "," in part else part for part in parts)
    if is_measure and isinstance(value, float):
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.3g}"
    return f"{value:,}" if is_measure else printable(str(value))


def _is_measure(field: pa.Field) -> bool:
    is_number = pa.types.is_integer(field.type) or pa.types.is_floating(field.type)
    return is_number and field.name not in ("row_id", "item")


def _cells(table: pa.Table) -> list[list[str]]:
    return [
        [cell_text(row[field.name], _is_measure(field)) for field in table.schema]
        for row in table.to_pylist()
    ]


def print_table(console: "Console", table: pa.Table) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    shown = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for field in table.schema:
        is_measure = _is_measure(field)
        heading = printable(field.name)
        shown.add_column(
            # A heading on two lines leaves the labels more room.
            Text(heading.replace("_", "\n") if is_measure else heading),
            justify="right" if is_measure else "left",
            no_wrap=is_measure,
            overflow="fold",
        )
    for row in _cells(table):
        shown.add_row(*map(Text, row))
    console.print(shown)


def as_text(title: str, head: pa.Table, total: int) -> str:
    from rich.console import Console

    page = io.StringIO()
    if len(head):
        print_table(Console(file=page, width=100, color_system=None, force_jupyter=False), head)
    lines = [printable(title), *(line.rstrip() for line in page.getvalue().splitlines())]
    return "\n".join(lines + _left_out(len(head), total))


def as_html(title: str, head: pa.Table, total: int) -> str:
    sides = ["right" if _is_measure(field) else "left" for field in head.schema]

    def line(tag: str, cells: list[str]) -> str:
        parts = (
            f'<{tag} style="text-align:{side}">{html.escape(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(parts)}</tr>"

    body = "".join(line("td", row) for row in _cells(head))
    # The classes keep a notebook from reading dollar signs as mathematics.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(title)}</p><table>'
        f"<thead>{line('th', head.column_names)}</thead><tbody>{body}</tbody></table>"
        f"<p>{''.join(_left_out(len(head), total))}</p></div>"
    )


def _left_out(shown: int, total: int) -> list[str]:
    return [f"... and {total - shown:,} more"] if total > shown else []
