"""Works out a delimited file's layout from its first rows, or says why it cannot."""

import re
from collections.abc import Iterable
from dataclasses import replace

from frayed.core.errors import InputError
from frayed.core.options import several
from frayed.layouts import names
from frayed.layouts.column_names import find_column, folded
from frayed.readers.infer_baskets import check_cells, has_columns, plan_baskets
from frayed.readers.options import ReadOptions
from frayed.readers.plan import ENOUGH_ROWS, LONGEST_TITLE, Plan
from frayed.readers.sample import Sample, filled, is_number

_BINARY = {"0", "1", "0.0", "1.0", "0,0", "1,0", "0.00", "1.00", "true", "false", ""}


def plan_reading(sample: Sample, options: ReadOptions) -> Plan:
    check_not_result(sample.rows[0])
    layout = options.implied_layout
    if layout == "baskets" and options.item is None and options.item_separator is None:
        return plan_baskets(sample, options)
    table = _plan_columns(sample, options)
    if layout is None:
        return _recognize(table) or _recognize_baskets(sample, table)
    plan = replace(table, options=replace(options, layout=layout))
    if layout == "onehot" and options.id_column is None:
        return _with_id(plan)
    if layout == "long" and (options.transaction is None or options.item is None):
        keys, items = _long_columns(table.names)
        key = options.transaction if options.transaction is not None else _only(keys)
        item = options.item if options.item is not None else _only(items)
        if key is None or item is None:
            raise sample.ambiguity("long data need `transaction` and `item`", _advice(table))
        return replace(plan, options=replace(plan.options, transaction=key, item=item))
    if layout == "baskets" and options.item is None:
        return replace(plan, options=replace(plan.options, item=len(plan.names) - 1))
    return plan


def _plan_columns(sample: Sample, options: ReadOptions) -> Plan:
    """Finds the header of a file whose columns each have a meaning."""
    named = [*several(options.transaction), options.item, options.quantity, options.id_column]
    wanted = {folded(name) for name in named if isinstance(name, str) and not name.isdecimal()}
    top = range(min(LONGEST_TITLE, len(sample.rows)))
    start = next((n for n in top if wanted and wanted <= set(map(folded, sample.rows[n]))), None)
    has_header = True if start is not None or wanted else None
    if start is None:
        width = sample.usual_width
        starts = (
            n for n in top if len(row := sample.rows[n]) == width and 2 * len(filled(row)) > width
        )
        start = 0 if options.skip_rows is not None else next(starts, 0)
        # What is passed over must be a title, which only a header has above it.
        if options.header is False or not (options.header or _is_header(sample.after(start))):
            start = 0
    body = sample.after(start)
    if options.header is not None:
        has_header = options.header
    elif has_header is None:
        has_header = _is_header(body)
    if has_header:
        return Plan(options, body.after(1), body.rows[0], True)
    return Plan(options, body, [f"column_{n}" for n in range(body.usual_width)], False)


def _is_header(sample: Sample) -> bool:
    first, body = sample.rows[0], sample.after(1)
    columns = [set(body.column(place)) for place in range(len(first))]
    if len(set(filled(first))) < len(filled(first)) and all(map(is_number, filled(first))):
        return False
    tops = list(zip(first, columns, strict=True))
    if any(top and not is_number(top) and own and all(map(is_number, own)) for top, own in tops):
        return not all(
            top.casefold() in ("?", "na", "nan") or top in own
            for top, own in tops
            if not is_number(top)
        )
    if (
        sum(not _is_binary([top]) and _is_binary(own) for top, own in tops)
        >= min(2, len(first) - 1)
        > 0
    ):
        return True
    if names.are_numbered(first) and len(first) > 2:
        return True
    return not any(top in own or is_number(top) for top, own in tops)


def _tops_numbers(sample: Sample) -> bool:
    """Whether a word stands above a full column of numbers, as only a header's does."""
    first, body = sample.rows[0], sample.after(1)
    columns = (body.column(place) for place, top in enumerate(first) if not is_number(top))
    return any(len(own) == len(body.rows) > 1 and all(map(is_number, own)) for own in columns)


def check_not_result(header: list[str]) -> None:
    if header[:3] in (["items", "count", "support"], ["antecedent", "consequent", "count"]):
        raise InputError(
            "it is an exported result, not data; to use one again, save it as .parquet"
        )


def _is_binary(cells: Iterable[str]) -> bool:
    return {cell.casefold() for cell in cells} <= _BINARY


def _recognize(table: Plan) -> Plan | None:
    """One-hot, long and list-cell files, where they can be nothing else."""
    body, options, width = table.body, table.options, len(table.names)
    if not body.rows or body.usual_width != width:
        return None
    onehot = replace(table, options=replace(options, layout="onehot"))
    onehot = onehot if options.id_column is not None else _with_id(onehot)
    others = [*several(options.ignore), *several(options.carry), *several(onehot.options.id_column)]
    skipped = {find_column("id_column", name, table.names) for name in others if name is not False}
    cells = [body.column(place) for place in range(width) if place not in skipped]
    is_wide_enough = len(cells) >= (2 if table.has_header else 3)
    if is_wide_enough and any(cells) and all(map(_is_binary, cells)):
        return onehot
    lists = [p for p in range(width) if body.column(p) and all(map(is_list, body.column(p)))]
    if len(lists) == 1 or (lists and options.item is not None):
        column = lists[0] if options.item is None else options.item
        plan = replace(table, options=replace(options, layout="baskets", item=column))
        return plan if options.id_column is not None or lists[0] == 0 else _with_id(plan)
    keys, items = _long_columns(table.names)
    item = options.item if options.item is not None else _only(items)
    if len(keys) != 1 or item is None or any(map(names.is_quantity, table.names)):
        return None
    ids = body.column(table.names.index(keys[0]))
    if len(set(ids)) == len(ids):
        return None
    return replace(table, options=replace(options, layout="long", transaction=keys[0], item=item))


def is_list(cell: str) -> bool:
    return cell.startswith("[") and cell.endswith("]")


def _with_id(plan: Plan) -> Plan:
    """The plan with an id column, if the first can only be one or another is named as one."""
    for place, name in enumerate(plan.names if plan.has_header else plan.names[:1]):
        cells = plan.body.column(place)
        is_unique = len(set(cells)) == len(plan.body.rows)
        has_text = any(not is_number(cell) and len(cell) > 1 for cell in cells)
        is_telling = (has_text and len(cells) > 2) or len(cells) >= ENOUGH_ROWS
        is_named = names.is_id(name) and (is_unique or (name and not _is_binary(cells)))
        if is_named or (place == 0 and is_unique and is_telling and not _is_binary(cells)):
            return replace(plan, options=replace(plan.options, id_column=name or place))
    return plan


def _long_columns(header: list[str]) -> tuple[list[str], list[str]]:
    return list(filter(names.is_key, header)), list(filter(names.is_item, header))


def _only(values: list[str]) -> str | None:
    return values[0] if len(values) == 1 else None


def _advice(table: Plan) -> str:
    keys, items = _long_columns(table.names)
    keys = keys or [name for name in table.names if name and names.is_id(name)]
    cells = [table.body.column(table.names.index(name)) for name in items]
    for mark in ",;|" if items else "":
        if 2 * sum(mark in cell for cell in cells[0]) > len(cells[0]):
            return (
                f'for a list of items in a cell, set `item` "{items[0]}" `item_separator` "{mark}"'
            )
    key, item = (f'"{found[0]}"' if found else "COLUMN" for found in (keys, items[::-1]))
    long = f"`transaction` {key} `item` {item}"
    long += "".join(f' `quantity` "{name}"' for name in filter(names.is_quantity, table.names))
    return (
        f"for a line per order and item set {long}; "
        "otherwise set `layout` to baskets, onehot or table"
    )


def _recognize_baskets(sample: Sample, table: Plan) -> Plan:
    ambiguity = sample.ambiguity("its layout is not clear", _advice(table))
    if len(filled(sample.rows[0])) == 1 < sample.usual_width and table.body.start <= sample.ends[0]:
        ambiguity = InputError(f"{ambiguity}; `skip_rows` passes over a title")
    if table.options.item is not None or table.options.ignore is not None:
        raise ambiguity
    try:
        plan = plan_baskets(sample, table.options)
    except InputError:
        if has_columns(table.body.rows):
            raise ambiguity from None
        raise
    check_cells(plan.body)
    if not plan.has_header and table.options.header is None and _tops_numbers(sample):
        raise ambiguity
    rows = [row[bool(plan.lead) :] for row in plan.body.rows]
    slots = filled(plan.names[bool(plan.lead) :])
    if slots and table.options.header is None:
        is_about_items = all(names.is_item(re.sub(r"\d", "", name)) for name in slots)
        if not (names.are_numbered(slots) or (is_about_items and len(slots) == 1)):
            raise ambiguity
        is_ragged = len({len(filled(row)) for row in rows}) > 1
        if is_about_items and (len(slots) > 1 or is_ragged):
            return plan
    if has_columns(rows) or (plan.lead and max(map(len, map(filled, rows)), default=0) < 2):
        raise ambiguity
    return plan
