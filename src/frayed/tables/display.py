"""Shows the first rows of a table, in a terminal or a notebook. Labels stay plain text."""

import html
from typing import Any, cast

import pyarrow as pa
lazy import polars as pl

from frayed.core.errors import printable
lazy from frayed.tables.column_widths import Column, fitted_lines

SHOWN_ROWS = 20
_SHOWN_ITEMS = 15
PAGE_WIDTH = 100  # where no terminal says otherwise


def cell_text(value: Any, is_measure: bool) -> str:
    if value is None:
        return ""
    if isinstance(value, list | dict):
        parts = [cell_text(p, False) for p in (value.values() if type(value) is dict else value)]
        text = ", ".join(f'"{part}"' if "," in part else part for part in parts[:_SHOWN_ITEMS])
        return text + f" and {len(parts) - _SHOWN_ITEMS:,} more" * (len(parts) > _SHOWN_ITEMS)
    if is_measure and isinstance(value, float):
        return f"{value:,.0f}" if 999.5 <= abs(value) < 1e15 else f"{value:.3g}"
    return f"{value:,}" if is_measure else printable(str(value))


def _is_measure(field: pa.Field) -> bool:
    is_number = pa.types.is_integer(field.type) or pa.types.is_floating(field.type)
    return is_number and field.name not in ("row_id", "item", "group")


def _cells(table: pa.Table) -> list[list[str]]:
    def text(value: Any, field: pa.Field) -> str:
        if field.name.startswith("p_") and pa.types.is_floating(field.type) and value == 0:
            return "<1e-300"  # a p-value too small for a float
        return cell_text(value, _is_measure(field))

    return [[text(row[field.name], field) for field in table.schema] for row in table.to_pylist()]


def as_lines(table: pa.Table, width: int = PAGE_WIDTH, keep: str | None = None) -> list[str]:
    """The table as plain text. The column `keep` stays, however narrow the page."""
    if not len(table):
        return []
    columns = [
        Column(printable(field.name), list(cells), _is_measure(field))
        for field, cells in zip(table.schema, zip(*_cells(table), strict=True), strict=True)
    ]
    return fitted_lines(columns, width, keep)


def as_text(title: str, head: pa.Table, total: int) -> str:
    return "\n".join([printable(title), *as_lines(head), *_left_out(len(head), total)])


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


def to_polars(table: pa.Table) -> pl.DataFrame:
    return cast(pl.DataFrame, pl.from_arrow(table, rechunk=False))
