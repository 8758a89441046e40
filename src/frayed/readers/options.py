"""What a user may say about how to read a file."""

import codecs
from dataclasses import dataclass, fields
from typing import Any

from frayed.core.errors import InputError, check_choice
from frayed.core.options import whole_number
from frayed.layouts.column_names import Column, Columns

_TEXT = ("separator", "header", "skip_rows")
OPTIONS_OF = {
    "baskets": (*_TEXT, "id_column", "item", "item_separator", "carry"),
    "long": (*_TEXT, "transaction", "item", "quantity", "carry", "value"),
    "onehot": (*_TEXT, "id_column", "ignore", "carry"),
    "table": (*_TEXT, "id_column", "ignore", "bins", "missing", "carry"),
    "weblog": ("gap", "keep"),
}
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class ReadOptions:
    """None leaves an option to the file."""

    layout: str | None = None
    transaction: Columns = None
    item: Column | None = None
    quantity: Column | None = None
    id_column: Column | None = None
    ignore: Columns = None
    item_separator: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    separator: str | None = None
    encoding: str | None = None
    sheet: Column | None = None
    bins: int | None = None
    missing: Any = None
    gap: float | None = None
    keep: Any = None
    carry: Columns = None
    value: Columns = None
    map_items: Any = None

    def __post_init__(self) -> None:
        if self.layout is not None:
            check_choice("layout", self.layout, OPTIONS_OF)
        if self.header not in (None, True, False):
            raise InputError("`header` must be True or False; `skip_rows` passes over a title")
        if self.skip_rows is not None:
            whole_number("skip_rows", self.skip_rows, least=0)
        for name in ("separator", "item_separator"):
            if (value := getattr(self, name)) is not None:
                value = _SEPARATOR_NAMES.get(value, value)
                if not isinstance(value, str) or len(value.encode()) != 1 or value in '"\r\n':
                    raise InputError(f"`{name}` must be one character, or tab; got {value!r}")
                object.__setattr__(self, name, value)
        try:
            codecs.encode("", self.encoding or "utf-8").decode()
        except (LookupError, TypeError, AttributeError):
            raise InputError(f"`encoding` {self.encoding!r} is unknown; try cp1252") from None
        except UnicodeError:
            pass  # a byte-order mark: the encoding exists

    @property
    def implied_layout(self) -> str | None:
        """The layout that was named, or that only one layout's options imply."""
        fitting = [layout for layout in OPTIONS_OF if not self._inapplicable(layout)]
        return self.layout or (fitting[0] if len(fitting) == 1 else None)

    def check_use(self, layout: str) -> None:
        if inapplicable := self._inapplicable(layout):
            raise InputError(
                f"`{inapplicable[0]}` does not apply to the {layout} layout; "
                "leave it out, or set `layout`"
            )

    def _inapplicable(self, layout: str) -> list[str]:
        known = ("layout", "encoding", "sheet", "map_items", *OPTIONS_OF[layout])
        given = (field.name for field in fields(self) if getattr(self, field.name) is not None)
        return [name for name in given if name not in known]
