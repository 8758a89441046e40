"""The entry point: parses the arguments, and turns each expected failure into one line."""

import os
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from frayed.cli.commands import COMMANDS
from frayed.cli.flags import with_flags
from frayed.cli.parser import build_parser
from frayed.errors import InputError, TooManyPatterns, printable
from frayed.progress import compile_notice


def main(arguments: Sequence[str]) -> int:
    parser = build_parser()
    try:
        given = vars(parser.parse_args(arguments))
        if given["command"] is None:
            parser.print_help()
            return 0
        from frayed.cli import actions, output

        action = getattr(actions, COMMANDS[given["command"]].action)
        if "by" in given and "spark" not in given:
            raise InputError("`by` needs `spark`; for this machine alone, set it to 'local[*]'")
        if "spark" in given:
            from frayed.cli.cluster import run_on_spark as action
        action(actions.Call(given, output.Output(given, arguments)))
        sys.stdout.flush()
    except (InputError, TooManyPatterns) as failure:
        return _fail(with_flags(str(failure)))
    except MemoryError:
        return _fail("out of memory; raise the threshold, or use a part of the data")
    except BrokenPipeError:
        return 0  # the reader, such as head, has all that it wants
    except OSError as failure:
        return _fail(f"cannot write the results: {failure.strerror or failure}")
    return 0


def _tell(message: str) -> None:
    print(f"frayed: {printable(message)}", file=sys.stderr)


def _fail(message: str) -> int:
    _tell(message)
    return 2


class _Absent:
    """Arrow and Numba load pandas and SciPy if they can, which doubles the time to start."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name in ("pandas", "scipy"):
            raise ModuleNotFoundError(name, name=name)


def run() -> NoReturn:
    compile_notice.always = True
    warnings.showwarning = lambda message, *_, **__: _tell(str(message))
    if not any(word.startswith("--spark") for word in sys.argv):
        sys.meta_path.insert(0, _Absent)
    try:
        status = main(sys.argv[1:])
    except KeyboardInterrupt:
        print(file=sys.stderr)
        status = 130
    if status != 0 or "numba" in sys.modules:
        # Python would first wait for a compiler at work, and free every array.
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)
