"""Overlapping the stages of a stream. The heavy libraries release the GIL, so threads suffice."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

_max_cores = sys.maxsize


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _max_cores)


def keep_to_cores(count: int) -> None:
    """Make this process, a worker among others, plan for only so many cores."""
    global _max_cores
    _max_cores = count


def map_ahead[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], workers: int, ahead: int
) -> Iterator[Result]:
    """Map in threads, in order, with at most `ahead` items in flight so that memory stays level."""
    with ThreadPoolExecutor(workers) as pool:
        yield from pool.map(function, items, buffersize=ahead)
