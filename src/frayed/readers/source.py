"""A file or standard input, as bytes and as text."""

import glob
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from frayed.core.errors import InputError
from frayed.core.options import FilePath

MAX_BYTES = 16 * 2**30
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 2000, 1 << 20
_LONGEST_LINE = 1 << 28
_NOT_TEXT = (
    "it is binary, or not {} text; give its `encoding`, such as cp1252 or utf-16, "
    "or the ending of its format (.gz, .parquet, .xlsx)"
)


@dataclass(frozen=True)
class Source:
    name: str
    origin: Path | bytes  # bytes for what can be read only once
    encoding: str | None = None
    compression: str | None = None

    @property
    def ending(self) -> str:
        path = Path(self.name.lower())
        return (path.with_suffix("") if self.compression else path).suffix

    def open(self) -> Any:
        origin = self.origin
        raw = pa.OSFile(str(origin)) if isinstance(origin, Path) else pa.BufferReader(origin)
        return pa.input_stream(raw, compression=self.compression)

    def content(self) -> bytes:
        with self.open() as stream:
            return _read_all(stream)

    def text(self) -> str:
        """The whole text, with plain line ends."""
        with self._decoding(io.BytesIO(self.content())) as stream:
            return self._checked(stream.read())

    def first_lines(self) -> list[str]:
        lines: list[str] = []
        size = filled = 0
        with self._decoding(self.open()) as stream:
            while filled < _SAMPLE_LINES and (size < _SAMPLE_CHARACTERS or filled < 30):
                self._checked(line := stream.readline(_LONGEST_LINE))
                if len(line) == _LONGEST_LINE:
                    raise InputError(f"a line passes {_LONGEST_LINE:,} characters; split it")
                if not line:
                    break
                lines.append(line)
                size, filled = size + len(line), filled + bool(line.strip())
        if not filled:
            raise InputError("it is empty; give a file with at least one row")
        return lines

    def _decoding(self, stream: Any) -> io.TextIOWrapper:
        return io.TextIOWrapper(stream, self.encoding or "utf-8-sig")

    def _checked(self, text: str) -> str:
        if "\0" in text:
            raise UnicodeError
        return text.removeprefix("\ufeff")

    @contextmanager
    def error_context(self) -> Iterator[None]:
        """Turns whatever goes wrong in reading into one message that names this file."""
        try:
            yield
        except (UnicodeError, InputError, OSError, pa.ArrowException) as failure:
            cause = str(failure).partition("\n")[0]
            if isinstance(failure, MemoryError):
                raise
            if isinstance(failure, UnicodeError) or "invalid UTF8" in cause:
                cause = _NOT_TEXT.format(self.encoding or "UTF-8")
            elif not isinstance(failure, InputError):
                cause = f"it is damaged, or not what its ending says ({cause:.200})"
            raise InputError(f"cannot read {self.name}: {cause}") from None


def sources_of(paths: FilePath | Sequence[FilePath], encoding: str | None) -> list[Source]:
    """A source per file. A folder stands for its files, and so does a pattern with `*`."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    if not isinstance(listed, Sequence) or not listed:
        raise InputError("give a path, or a list of paths; for data in memory see Transactions")
    sources = [_source(name, encoding) for path in listed for name in expanded(path)]
    _check_bytes(sum(s.origin.stat().st_size for s in sources if isinstance(s.origin, Path)))
    return sources


def expanded(given: object) -> list[str]:
    """The names of the files that a path, a folder or a pattern stands for."""
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{given!r:.60} is not a path; for data in memory see Transactions")
    name = os.path.expanduser(given)
    if not os.path.isdir(name):
        return [name] if os.path.exists(name) else sorted(glob.glob(name)) or [name]
    files = [p for p in sorted(Path(name).iterdir()) if not p.name.startswith((".", "_", "~$"))]
    if not files or any(path.is_dir() for path in files):
        raise InputError(f"the folder {name} is empty or holds folders; name the files")
    return [str(path) for path in files]


def _source(name: str, encoding: str | None) -> Source:
    if name == "-":
        return Source("standard input", _read_all(sys.stdin.buffer), encoding)
    try:
        with open(name, "rb") as file:
            origin = Path(name) if os.path.isfile(name) else _read_all(file)
    except (OSError, ValueError) as failure:
        cause = getattr(failure, "strerror", failure)
        raise InputError(f"cannot read {name:.200}: {cause}; check the path") from None
    return Source(name, origin, encoding, _COMPRESSIONS.get(Path(name).suffix.lower()))


def _read_all(stream: Any) -> bytes:
    pieces: list[bytes] = []
    while piece := stream.read(1 << 24):
        pieces.append(piece)
        _check_bytes(sum(map(len, pieces)))
    return b"".join(pieces)


def _check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"the input passes the limit of {MAX_BYTES / 2**30:g} GiB for one machine; "
            "read a part of it, or use `spark`"
        )
