"""Tells a person at a terminal or notebook what long work is doing. Programs see nothing."""

import sys
import time
from typing import Any

_DELAY_SECONDS = 1.0
_REDRAW_SECONDS = 0.1


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class ProgressBar:
    """A bar on standard error that appears only once the work has taken a while."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._due = time.monotonic() + _DELAY_SECONDS
        self._bar: Any = None

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due and is_watched()

    def show(self, done: float, stage: str) -> None:
        self._due = time.monotonic() + _REDRAW_SECONDS
        if self._bar is None:
            from tqdm import tqdm

            layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
            self._bar = tqdm(desc=self._title, total=1.0, leave=False, bar_format=layout)
        self._bar.n = min(done, 1.0)
        self._bar.set_description_str(f"{self._title}: {stage}" if stage else self._title)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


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
