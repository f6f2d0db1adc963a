"""Other processes that do a run's work: several on one GPU, or a Ray cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from rinktrack.core.errors import USER_MISTAKES
from rinktrack.core.threads import keep_to_cores, usable_cores

CORES_PER_WORKER = 2
GPU_BYTES_PER_WORKER = 4 * 2**30
MAX_WORKERS_PER_GPU = 8
_IDLE_S = 30  # after which a process gives its GPU memory back


@dataclass(frozen=True)
class Workers(Executor):
    start: Callable[[Callable[[], Any]], Future[Any]]
    count: int  # how many tasks can run at once

    def submit(self, function: Callable[..., Any], /, *items: Any, **_: Any) -> Future[Any]:
        return self.start(partial(_on_own_cores, function, *items))

    def spread[Item, Result](
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """Map in order, and raise a worker's error about the input as if it had arisen here."""
        for result in self.map(function, items, buffersize=2 * self.count):
            if isinstance(result, Exception):
                raise result
            yield result


@cache
def gpu_workers(device: str) -> Workers | None:
    """One Python process cannot feed a GPU. Return None if there is no room for more."""
    import loky
    import torch

    by_memory = torch.cuda.mem_get_info(device)[0] // GPU_BYTES_PER_WORKER
    count = min(usable_cores() // CORES_PER_WORKER, by_memory, MAX_WORKERS_PER_GPU)

    def submit(task: Callable[[], Any]) -> Future[Any]:
        return loky.get_reusable_executor(count, timeout=_IDLE_S).submit(task)

    return Workers(submit, count) if count > 1 else None


def _on_own_cores(function: Callable[[Any], Any], item: Any) -> Any:
    """A user's mistake is returned: raised, it would come back wrapped in a traceback."""
    import cv2
    from threadpoolctl import threadpool_limits

    keep_to_cores(CORES_PER_WORKER)
    cv2.setNumThreads(1)
    try:
        with threadpool_limits(1, "blas"):
            return function(item)
    except USER_MISTAKES as error:
        return error
