"""Runs kernels on threads, while the calling thread shows progress and hears Ctrl-C.

Threads live only as long as one step, so there is no pool for callers to share or for a fork
to inherit.
"""

import functools
import itertools
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import Any, Self

import numpy as np

from frayed.core.options import whole_number
from frayed.core.progress import ProgressBar

_POLL_SECONDS = 0.1

THREAD_LIMIT: ContextVar[int | None] = ContextVar("thread limit", default=None)
_IS_WORKER = ContextVar("is a worker", default=False)


@contextmanager
def thread_limit(threads: int | None) -> Iterator[None]:
    """Every job that starts inside uses at most so many threads."""
    limit = THREAD_LIMIT.get() if threads is None else whole_number("threads", threads)
    token = THREAD_LIMIT.set(limit)
    try:
        yield
    finally:
        THREAD_LIMIT.reset(token)


def limits_threads[Outcome, **Arguments](
    function: Callable[Arguments, Outcome],
) -> Callable[Arguments, Outcome]:
    """Makes a public function's `threads` keyword hold for all its work, encoding included."""

    @functools.wraps(function)
    def limited(*arguments: Arguments.args, **options: Arguments.kwargs) -> Outcome:
        with thread_limit(options.get("threads")):  # type: ignore[arg-type]
            return function(*arguments, **options)

    return limited


class _Stopped(Exception):
    """Ends work whose job was interrupted, or has failed on another thread."""


def available_threads() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Job:
    """The threads, the progress bar and the stop flag of one public call."""

    def __init__(self, title: str) -> None:
        self.threads = THREAD_LIMIT.get() or available_threads()
        self.stop = np.zeros(1, np.int64)  # kernels that run long poll this
        self.stage = ""
        self.done: float | None = None  # set by work of many steps, whose own progress says little
        self._bar = ProgressBar(title)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()

    def map[Task, Outcome](
        self,
        work: Callable[[Task], Outcome],
        tasks: Sequence[Task],
        progress: Callable[[], float] | None = None,
    ) -> list[Outcome]:
        """The results of `work` for each task, in the tasks' order."""
        if _IS_WORKER.get():  # the other threads are busy already
            return [self._unless_stopped(work, task) for task in tasks]
        results: list[Any] = [None] * len(tasks)
        failures: list[BaseException] = []
        tickets = itertools.count()
        finished: list[int] = []

        def take_tasks() -> None:
            _IS_WORKER.set(True)
            try:
                while (index := next(tickets)) < len(tasks):
                    results[index] = self._unless_stopped(work, tasks[index])
                    finished.append(index)
            except BaseException as failure:
                failures.append(failure)
                self.stop[0] = 1

        count = min(self.threads, len(tasks))
        workers = [
            threading.Thread(target=copy_context().run, args=[take_tasks], daemon=True)
            for _ in range(count)
        ]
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
            self.stop[0] = 0  # every worker has ended, so the job can take new work
            raise failures[0]
        return results

    def _unless_stopped[Task, Outcome](
        self, work: Callable[[Task], Outcome], task: Task
    ) -> Outcome:
        if self.stop[0]:
            raise _Stopped
        return work(task)

    def ranges[Outcome](
        self, work: Callable[[int, int], Outcome], size: int, grain: int
    ) -> list[Outcome]:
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
