"""Telling the caller how far a job has come, and keeping its stages' times."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

OnProgress = Callable[[str, int, int | None], None]  # stage, frames done, frames expected


def counted[Item](
    items: Iterable[Item],
    stage: str,
    expected: int | None,
    on_progress: OnProgress | None,
    done: int = 0,
) -> Iterator[Item]:
    for item in items:
        done += 1
        if on_progress:
            on_progress(stage, done, expected)
        yield item
    if on_progress:
        on_progress(stage, done, done)


@contextmanager
def timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    start_s = time.perf_counter()
    yield
    seconds[stage] = round(time.perf_counter() - start_s, 3)
