"""Overlapping the stages of a stream. The heavy libraries release the GIL, so threads suffice."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_max_cores = sys.maxsize


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _max_cores)


def keep_to_cores(count: int) -> None:
    """Make this process, a worker among others, plan for only so many cores."""
    global _max_cores
    _max_cores = count


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def map_ahead(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int, ahead: int
) -> Iterator[Result]:
    """Map in threads, in order, with at most `ahead` items in flight so that memory stays level."""
    return map_in_pool(ThreadPoolExecutor(workers), function, items, ahead)


def map_in_pool(
    pool: Executor, function: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    """Like `map_ahead`, in any pool, which is shut down at the end."""
    try:
        yield from map_submitted(lambda item: pool.submit(function, item), items, ahead)
    finally:
        pool.shutdown(cancel_futures=True)


def map_submitted(
    submit: Callable[[Item], Future[Result]], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(submit(item))
            if len(pending) >= ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
