"""Runs kernels on threads, while the calling thread shows progress and hears Ctrl-C.

Threads live only as long as one step, so there is no pool for callers to share or for a fork
to inherit.
"""

import itertools
import os
import threading
from collections.abc import Callable, Sequence
from typing import Any, Self, TypeVar

import numpy as np

from frayed.progress import ProgressBar
from frayed.thresholds import whole_number

Task = TypeVar("Task")
Result = TypeVar("Result")

_POLL_SECONDS = 0.1


def available_threads() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Job:
    """The threads, the progress bar and the stop flag of one public call."""

    def __init__(self, title: str, threads: int | None = None) -> None:
        self.threads = available_threads() if threads is None else whole_number("threads", threads)
        self.stop = np.zeros(1, np.int64)  # kernels that run long poll this
        self.stage = ""
        self.done: float | None = None  # set by work of many steps, whose own progress says little
        self._bar = ProgressBar(title)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()

    def map(
        self,
        work: Callable[[Task], Result],
        tasks: Sequence[Task],
        progress: Callable[[], float] | None = None,
    ) -> list[Result]:
        """The results of `work` for each task, in the tasks' order."""
        results: list[Any] = [None] * len(tasks)
        failures: list[BaseException] = []
        tickets = itertools.count()
        finished: list[int] = []

        def take_tasks() -> None:
            try:
                while not self.stop[0] and (index := next(tickets)) < len(tasks):
                    results[index] = work(tasks[index])
                    finished.append(index)
            except BaseException as failure:
                failures.append(failure)
                self.stop[0] = 1

        count = min(self.threads, len(tasks))
        workers = [threading.Thread(target=take_tasks, daemon=True) for _ in range(count)]
        try:
            for worker in workers:
                worker.start()
            for worker in workers:
                while worker.is_alive():
                    worker.join(_POLL_SECONDS)
                    self._show(progress or (lambda: len(finished) / len(tasks)))
        except BaseException:
            self.stop[0] = 1
            raise
        if failures:
            raise failures[0]
        return results

    def ranges(self, work: Callable[[int, int], Result], size: int, grain: int) -> list[Result]:
        """The results of `work(start, end)` over pieces of `range(size)`, about `grain` each.

        The pieces do not depend on the number of threads, so neither do sums over them.
        """
        count = -(-size // max(1, grain))
        if count <= 1:
            self._show(lambda: 1.0)
            return [work(0, size)]
        bounds = [size * piece // count for piece in range(count + 1)]
        return self.map(lambda piece: work(bounds[piece], bounds[piece + 1]), range(count))

    def _show(self, progress: Callable[[], float]) -> None:
        if self._bar.is_due:
            self._bar.show(progress() if self.done is None else self.done, self.stage)
