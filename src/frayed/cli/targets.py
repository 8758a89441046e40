"""Refuses a target before any work is done, if writing to it would lose a file."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from frayed.cli.flags import TARGETS, inputs_of
from frayed.core.errors import InputError
from frayed.readers.source import expanded
from frayed.storage import export
from frayed.storage.atomic import check_writable, real_path
from frayed.storage.loading import is_saved
from frayed.storage.signatures import kind_of
lazy from frayed.report.page import check_report
lazy from frayed.storage.recommenders import check_model_name

Identity = tuple[int, int] | str


def check_targets(given: Mapping[str, Any]) -> None:
    targets = {flag: given[flag] for flag in TARGETS if flag in given}
    inputs = set(_inputs(given)) if targets else set()
    taken: dict[Identity, str] = {}
    for flag, name in targets.items():
        _check_form(flag, name)
        path = real_path(name)
        # Spark reads the folders within a folder too.
        folders = path.parents if "spark" in given else [path.parent]
        if inputs & set(map(_identity, [path, Path(name).expanduser().parent, *folders])):
            raise InputError(
                f"{name} is an input, or in a folder of inputs; write to another place"
            )
        if (other := taken.setdefault(_identity(path), flag)) != flag:
            raise InputError(f"`{other}` and `{flag}` both name {name}; give each its own file")
        if "force" not in given and path.exists() and path.stat().st_size:
            _check_replaceable(name, _kind_written(flag, given))


def _check_form(flag: str, name: str) -> None:
    if flag == "report":
        check_report(name)
    elif flag == "save_model":
        check_model_name(name)
        check_writable(name)
    else:
        export.format_of(name)
        check_writable(name)


def _check_replaceable(name: str, kind: str) -> None:
    if (found := kind_of(name)) != kind:
        cause = f"holds {found}, not {kind}" if found else "does not look like frayed's output"
        raise InputError(f"{name} exists, and {cause}; name another file, or add `force`")


def _kind_written(flag: str, given: Mapping[str, Any]) -> str:
    if flag != "output":
        return {"report": "a report", "save_model": "a model"}.get(flag, "results")
    converts = given["command"] == "inspect" and not is_saved(given["files"][0])
    return "data" if converts or given["command"] == "generate" else "results"


def _inputs(given: Mapping[str, Any]) -> Iterator[Identity]:
    """Every file and folder that the command will read."""
    for name in inputs_of(given):
        if name == "-":
            with suppress(OSError, ValueError, AttributeError):  # it may be closed, or no file
                status = os.fstat(sys.stdin.fileno())
                yield status.st_dev, status.st_ino
            continue
        name = name.removeprefix("file:") if "spark" in given else name
        yield _identity(name)
        with suppress(InputError):  # the reader says what is wrong with a folder
            yield from map(_identity, expanded(name))


def _identity(path: str | Path) -> Identity:
    """The same for all the names and links of one file."""
    try:
        status = os.stat(os.path.expanduser(path))
    except OSError:
        return os.path.normcase(real_path(path))
    return status.st_dev, status.st_ino
