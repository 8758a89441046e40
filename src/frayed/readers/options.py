"""What a user may say about how to read a file."""

import codecs
from dataclasses import dataclass, replace
from typing import Any

from frayed.core.errors import InputError, check_choice
from frayed.core.options import several, whole_number
from frayed.layouts.column_names import Column, Columns, find_column

_CELLS = ("separator", "header", "skip_rows", "skip_footer", "carry")
OPTIONS_OF = {
    "baskets": (*_CELLS, "id_column", "ignore", "item", "item_separator", "missing"),
    "long": (
        *(*_CELLS, "transaction", "item", "quantity", "value", "missing"),
        *("time", "gap", "fill_down"),
    ),
    "onehot": (*_CELLS, "id_column", "ignore", "transpose"),
    "table": (*_CELLS, "id_column", "ignore", "bins", "missing"),
    "weblog": ("gap", "keep", "depth"),
}
_COLUMNS = ("transaction", "item", "quantity", "time", "value", "id_column", "ignore", "carry")
_SEVERAL = ("transaction", "value", "ignore", "carry")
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
    skip_footer: int | None = None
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
    time: Column | None = None
    fill_down: bool = False
    transpose: bool = False
    depth: int | None = None

    def __post_init__(self) -> None:
        if self.layout is not None:
            check_choice("layout", self.layout, OPTIONS_OF)
            self.check_use(self.layout)
        if self.header not in (None, True, False):
            raise InputError("`header` must be True or False; `skip_rows` passes over a title")
        for name in ("skip_rows", "skip_footer"):
            if (value := getattr(self, name)) is not None:
                whole_number(name, value, least=0)
        for name in ("separator", "item_separator"):
            if (value := getattr(self, name)) is not None:
                value = _SEPARATOR_NAMES.get(value, value)
                if not isinstance(value, str) or len(value.encode()) != 1 or value in '"\r\n':
                    raise InputError(f"`{name}` must be one character, or tab; got {value!r}")
                object.__setattr__(self, name, value)
        try:
            codecs.encode("", self.encoding or "utf-8").decode()
        except LookupError, TypeError, AttributeError:
            raise InputError(f"`encoding` {self.encoding!r} is unknown; try cp1252") from None
        except UnicodeError:
            pass  # a byte-order mark: the encoding exists

    @property
    def layouts(self) -> list[str]:
        """The layout that was named, or else those that the other options allow."""
        if self.layout is not None:
            return [self.layout]
        fitting = [layout for layout in OPTIONS_OF if not self._inapplicable(layout)]
        if self.time is None and self.gap is not None and "weblog" in fitting:
            return ["weblog"]
        if not fitting:
            self.check_use(min(OPTIONS_OF, key=lambda layout: len(self._inapplicable(layout))))
        return fitting

    @property
    def given(self) -> dict[str, Any]:
        """What the user said, and the `layouts` that this allows."""
        return self._said | {"layouts": self.layouts}

    @property
    def columns(self) -> list[tuple[str, Column]]:
        """Each column that an option names, with that option."""
        pairs = ((option, name) for option in _COLUMNS for name in several(getattr(self, option)))
        return [(option, name) for option, name in pairs if name is not False]

    def by_name(self, header: list[Any]) -> ReadOptions:
        """The options with their columns spelled as in the header."""
        found: dict[str, Any] = {}
        for option, wanted in self.columns:
            place = find_column(option, wanted, header)
            if header.index(name := header[place]) != place:
                raise InputError(f"two columns are named {name!r}; rename one")
            found[option] = [*found.get(option, ()), name] if option in _SEVERAL else name
        return replace(self, **found)

    def check_use(self, layout: str) -> None:
        if inapplicable := self._inapplicable(layout):
            raise InputError(
                f"`{inapplicable[0]}` does not apply to the {layout} layout; "
                "leave it out, or set `layout`"
            )
        if layout == "long" and self.gap is not None and self.time is None:
            raise InputError("`gap` needs `time`, the column that says when each line happened")

    @property
    def _said(self) -> dict[str, Any]:
        said = {name: value for name, value in vars(self).items() if value is not None}
        return {k: v for k, v in said.items() if v or k not in ("transpose", "fill_down")}

    def _inapplicable(self, layout: str) -> list[str]:
        known = ("layout", "encoding", "sheet", *OPTIONS_OF[layout])
        return [name for name in self._said if name not in (*known, "map_items")]
