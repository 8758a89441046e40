"""Builds the argument parser from the tables of commands and flags."""

import argparse
from collections.abc import Mapping
from typing import Any, NoReturn

from frayed import __version__
from frayed.cli.commands import COMMANDS, flags_of, help_of
from frayed.cli.flags import FLAGS, READING, WRITING, flag_of
from frayed.core.errors import InputError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="frayed",
        description="Find the whole patterns in noisy baskets, web sessions and binary tables.",
        epilog="frayed COMMAND --help lists a command's flags.",
    )
    parser.add_argument("--version", action="version", version=f"frayed {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name, command in COMMANDS.items():
        own = commands.add_parser(
            name,
            help=command.summary,
            usage=command.usage(name),
            description=command.description,
            epilog=f"Example: frayed {name} {command.example}",
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )
        _add_flags(own, flags_of(name), command.helps)
        if command.saved:
            own.add_argument("saved", metavar="SOURCE", help=command.saved)
        if name == "generate":
            own.add_argument("shape", metavar="SHAPE", nargs="?", help=FLAGS["shape"]["help"])
        else:
            about = command.helps.get("files", "the data; - is standard input")
            # With nargs="*", argparse would take no files after a flag.
            files = own.add_argument("files", nargs="+", metavar="FILE", help=about)
            files.required = command.needs_files
            _add_flags(own.add_argument_group("reading"), dict.fromkeys(READING), {})
        _add_flags(own.add_argument_group("writing"), dict.fromkeys(WRITING), {})
    return parser


def _add_flags(group: Any, defaults: dict[str, Any], helps: Mapping[str, str]) -> None:
    for keyword, default in defaults.items():
        text = help_of(keyword, default, helps).replace("%", "%%")
        group.add_argument(flag_of(keyword), **FLAGS[keyword] | {"help": text})
