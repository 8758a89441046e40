"""Cuts each visitor's events into sessions, wherever there is a long pause."""

from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Floats, Ints
from frayed.core.options import positive

GAP_MINUTES = 30


class Sessions(NamedTuple):
    """They are numbered in the order in which they start."""

    of_event: Ints
    first_events: Ints


def sessions_of(visitors: Ints, seconds: Ints | Floats, gap: float | None) -> Sessions:
    """For one event or more. `gap` is the longest pause within a session, in minutes."""
    pause = 60 * (GAP_MINUTES if gap is None else positive("gap", gap))
    events = np.lexsort((seconds, visitors))
    is_first = np.append(
        True, (np.diff(visitors[events]) != 0) | (np.diff(seconds[events]) > pause)
    )
    firsts = events[is_first]
    order = np.argsort(seconds[firsts], kind="stable")
    of_event = np.empty(len(events), np.int64)
    of_event[events] = np.argsort(order)[np.cumsum(is_first) - 1]
    return Sessions(of_event, firsts[order])
