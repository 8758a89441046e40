"""The entry point: parses the arguments, and turns each expected failure into one line."""

import errno
import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from frayed.cli.commands import COMMANDS, ON_SPARK
from frayed.cli.flags import with_flags
from frayed.cli.parser import build_parser
from frayed.core.errors import InputError, TooManyPatterns, printable
from frayed.core.progress import compile_notice
lazy from frayed.cli import actions, output
lazy from frayed.cli.cluster import run_on_spark
lazy from frayed.core.parallel import thread_limit

_YOUNG_OBJECTS = 500_000  # more than loading makes, as collections would find nothing then


def main(arguments: Sequence[str], *, owns_process: bool = False) -> int:
    parser = build_parser()
    try:
        given = vars(parser.parse_args(arguments))
        if given["command"] is None:
            parser.print_help()
            return 0
        if owns_process and given.get("threads", 0) > 0:
            _cap_pools(given["threads"])
        action = getattr(actions, COMMANDS[given["command"]].action)
        if "by" in given and "spark" not in given and "by" in ON_SPARK.get(given["command"], ()):
            raise InputError("`by` needs `spark`; for this machine alone, set it to 'local[*]'")
        if "spark" in given:
            action = run_on_spark
        with thread_limit(given.get("threads")):
            action(actions.Call(given, output.Output(given, arguments)))
        sys.stdout.flush()
    except (InputError, TooManyPatterns) as failure:
        return _fail(with_flags(str(failure)))
    except MemoryError:
        return _fail("out of memory; raise the threshold, or use a part of the data")
    except OSError as failure:
        if _is_closed_pipe(failure):
            return 0  # the reader, such as head, has all that it wants
        return _fail(f"cannot write the results: {failure.strerror or failure}")
    return 0


def _cap_pools(threads: int) -> None:
    """Arrow, Polars and NumPy size their own pools by these, once, as they load."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"):
        os.environ[name] = str(min(threads, os.cpu_count() or 1))


def _is_closed_pipe(failure: OSError) -> bool:
    # Windows reports one as an invalid argument.
    return failure.errno == errno.EPIPE or (os.name == "nt" and failure.errno == errno.EINVAL)


def _tell(message: str) -> None:
    print(f"frayed: {printable(message)}", file=sys.stderr)


def _fail(message: str) -> int:
    _tell(message)
    return 2


class _Absent:
    """Arrow and Numba load these packages if they can, which doubles the time to start."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name in ("pandas", "scipy", "coverage"):
            raise ModuleNotFoundError(name, name=name)


def run() -> NoReturn:
    compile_notice.always = True
    gc.set_threshold(_YOUNG_OBJECTS)
    warnings.showwarning = lambda message, *_, **__: _tell(str(message))
    if not any(word.startswith("--spark") for word in sys.argv):
        sys.meta_path.insert(0, _Absent)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack a label's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = main(sys.argv[1:], owns_process=True)
    except KeyboardInterrupt:
        print(file=sys.stderr)
        status = 130
    if status != 0 or "numba" in sys.modules:
        # Python would first wait for a compiler at work, and free every array.
        sys.stderr.flush()
        os._exit(status)
    try:
        sys.stdout.flush()
    except OSError:  # on its way out, Python would complain of the closed pipe
        os._exit(status)
    sys.exit(status)
