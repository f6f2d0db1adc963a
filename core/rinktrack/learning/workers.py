"""Making training data on all cores, which a GPU needs and Python's threads cannot do."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from rinktrack.core.threads import map_ahead, usable_cores

_MAX_WORKERS = 12
_function_of_this_worker: Callable[[Any], Any]


def map_on_all_cores[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Map in order, a little ahead. `function` must leave CUDA alone, and may be a closure."""
    workers = min(usable_cores(), _MAX_WORKERS)
    if sys.platform != "linux":  # only forked workers share the loaded pictures
        yield from map_ahead(function, items, workers, 2 * workers)
        return
    fork = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(workers, fork, _adopt, (function,)) as pool:
        yield from pool.map(_call, items, buffersize=2 * workers)


def _adopt(function: Callable[[Any], Any]) -> None:
    global _function_of_this_worker
    _function_of_this_worker = function
    os.nice(5)  # the process that feeds the GPU goes first


def _call(item: Any) -> Any:
    return _function_of_this_worker(item)
