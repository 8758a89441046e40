"""A file or standard input, as bytes and as text."""

import glob
import io
import os
import sys
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa

from frayed.core.errors import BadCell, InputError
from frayed.core.options import FilePath

MAX_BYTES = 16 * 2**30
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
SAMPLE_LINES, _SAMPLE_CHARACTERS = 2000, 1 << 20
LONGEST_LINE = 1 << 26
_HIDDEN = (".", "_", "~$")
Partition = tuple[tuple[str, str | None], ...]  # from folders such as day=3
_NOT_TEXT = (
    "it is binary, or not {} text; give its `encoding`, such as cp1252 or utf-16, "
    "or the ending of its format (.gz, .parquet, .xlsx)"
)


class EmptyFile(InputError):
    """Among several files, such a one is passed over."""

    def __init__(self, cause: str = "it is empty; give a file with at least one row") -> None:
        super().__init__(cause)


@dataclass(frozen=True)
class Source:
    name: str
    origin: Path | bytes  # bytes for what can be read only once
    encoding: str | None = None
    compression: str | None = None
    partition: Partition = ()

    @property
    def ending(self) -> str:
        path = Path(self.name.lower())
        return (path.with_suffix("") if path.suffix in _COMPRESSIONS else path).suffix

    def open(self) -> Any:
        origin = self.origin
        raw = pa.OSFile(str(origin)) if isinstance(origin, Path) else pa.BufferReader(origin)
        return pa.input_stream(raw, compression=self.compression)

    def content(self) -> bytes:
        if self.compression is None:
            return self.origin.read_bytes() if isinstance(self.origin, Path) else self.origin
        with self.open() as stream:
            return _read_all(stream)

    def unpacked(self) -> Source:
        """The same, but cheap to read more than once."""
        return replace(self, origin=self.content(), compression=None) if self.compression else self

    def without_last(self, n_lines: int | None) -> Source:
        """Less its last lines. Those of spaces and bare separators do not count."""
        if not n_lines:
            return self
        text = self.text()
        end = len(text)
        while n_lines and end > 0:
            start = text.rfind("\n", 0, end)
            n_lines -= bool(text[start + 1 : end].strip(' \t,;|"'))
            end = start
        return replace(self, origin=text[: end + 1].encode(), encoding=None, compression=None)

    def holds(self, byte: bytes) -> bool:
        with self.open() as stream:
            return any(byte in block for block in iter(lambda: stream.read(1 << 18), b""))

    def text(self) -> str:
        """The whole text, with plain line ends."""
        with self._decoding(io.BytesIO(self.content())) as stream:
            return self._checked(stream.read())

    def first_lines(self, skipped: int = 0) -> list[str]:
        lines: list[str] = []
        size = filled = 0
        with self._decoding(self.open()) as stream:
            while filled < SAMPLE_LINES and (size < _SAMPLE_CHARACTERS or filled < 30):
                self._checked(line := stream.readline(LONGEST_LINE))
                check_line(len(line))
                if not line:
                    break
                lines.append(line)
                if len(lines) > skipped:
                    size, filled = size + len(line), filled + bool(line.strip())
        if not filled:
            raise EmptyFile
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
            if isinstance(failure, MemoryError | BadCell):
                raise
            if isinstance(failure, UnicodeError) or "invalid UTF8" in cause:
                cause = _NOT_TEXT.format(self.encoding or "UTF-8")
            elif not isinstance(failure, InputError):
                cause = f"it is damaged, or not what its ending says ({cause:.200})"
            kind = EmptyFile if isinstance(failure, EmptyFile) else InputError
            raise kind(f"cannot read {self.name}: {cause}") from None


def check_line(length: int) -> None:
    if length >= LONGEST_LINE:
        raise InputError(f"a line passes the limit of {LONGEST_LINE:,} characters; split it")


def sources_of(paths: FilePath | Sequence[FilePath], encoding: str | None) -> list[Source]:
    """A source per file. A folder, a zip file or a pattern with `*` stands for its files."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    if not isinstance(listed, Sequence) or not listed:
        raise InputError("give a path, or a list of paths; for data in memory see Transactions")
    sources = [_source(name, encoding) for path in listed for name in expanded(path)]
    _check_bytes(sum(s.origin.stat().st_size for s in sources if isinstance(s.origin, Path)))
    return [own for source in sources for own in _unzipped(source)]


def expanded(given: object) -> list[str]:
    """The names of the files that a path, a folder or a pattern stands for."""
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{given!r:.60} is not a path; for data in memory see Transactions")
    name = os.path.expanduser(given)
    if not os.path.isdir(name):
        return [name] if os.path.exists(name) else sorted(glob.glob(name)) or [name]
    files = [p for p in sorted(Path(name).iterdir()) if not p.name.startswith(_HIDDEN)]
    if files and all(path.is_dir() and "=" in path.name for path in files):  # Hive's partitions
        return [name for path in files for name in expanded(path)]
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
    return _named(name, origin, encoding)


def _named(name: str, origin: Path | bytes, encoding: str | None) -> Source:
    path = Path(name)
    pairs = (unquote(folder).partition("=") for folder in path.parent.parts if "=" in folder)
    partition = tuple((k, None if v == "__HIVE_DEFAULT_PARTITION__" else v) for k, _, v in pairs)
    return Source(name, origin, encoding, _COMPRESSIONS.get(path.suffix.lower()), partition)


def _unzipped(source: Source) -> list[Source]:
    if source.ending != ".zip":
        return [source]
    with source.error_context():
        try:
            archive = zipfile.ZipFile(io.BytesIO(source.content()))
            members = [
                own
                for own in sorted(archive.infolist(), key=lambda own: own.filename)
                if not own.is_dir()
                and not any(part.startswith(_HIDDEN) for part in Path(own.filename).parts)
            ]
            if not members:
                raise EmptyFile
            _check_bytes(sum(own.file_size for own in members))
            return [
                _named(f"{source.name}/{own.filename}", archive.read(own), source.encoding)
                for own in members
            ]
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as failure:
            raise OSError(failure) from None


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
