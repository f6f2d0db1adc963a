"""Going on with smaller batches when a GPU runs out of memory."""

from collections.abc import Callable
from contextlib import suppress

import torch

from rinktrack.core.errors import InputError


def halving[Result](attempt: Callable[[int], Result], batch_size: int) -> tuple[Result, int]:
    """Call `attempt` with ever smaller batch sizes. Return its result, and the size that fitted."""
    while batch_size:
        with suppress(torch.OutOfMemoryError):
            return attempt(batch_size), batch_size
        torch.cuda.empty_cache()
        batch_size //= 2
    raise InputError("the GPU has no memory left for one picture; free some or use --device cpu")
