"""Tells a person at a terminal or notebook what long work is doing. Programs see nothing."""

import shutil
import sys
import time

_DELAY_SECONDS = 1.0
_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 20


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class ProgressBar:
    """A bar on standard error that appears only once the work has taken a while."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._start = time.monotonic()
        self._due = self._start + _DELAY_SECONDS
        self._width = 0

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due and is_watched()

    def show(self, done: float, stage: str) -> None:
        self._due = time.monotonic() + _REDRAW_SECONDS
        filled = round(_BAR_WIDTH * min(done, 1.0))
        bar = f"[{'#' * filled:{_BAR_WIDTH}}] {min(done, 1.0):4.0%}"
        self._draw(f"{self._title} {bar} {time.monotonic() - self._start:.0f} s  {stage}")

    def close(self) -> None:
        if self._width:
            self._draw("")

    def _draw(self, line: str) -> None:
        # A bare carriage return is all that terminals and notebooks both understand.
        line = line[: shutil.get_terminal_size().columns - 1]
        print(f"\r{line:{self._width}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._width = len(line)


class CompileNotice:
    """Says once per process why a first run is slow."""

    def __init__(self) -> None:
        self.always = False
        self._given = False

    def give(self) -> None:
        if not self._given and (self.always or is_watched()):
            self._given = True
            print("frayed: compiling for this machine; later runs start at once", file=sys.stderr)


compile_notice = CompileNotice()
