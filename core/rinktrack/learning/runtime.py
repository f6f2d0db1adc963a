"""The one place that chooses how a network runs: OpenVINO on a CPU, torch on CUDA."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from rinktrack.core.arrays import Floats, Image
from rinktrack.learning.weights import Weights

if TYPE_CHECKING:
    from torch import nn


class Runtime(Protocol):
    batch_size: int  # the most pictures in one call
    workers: int  # how many calls at once keep the device busy

    def __call__(self, images: Sequence[Image]) -> Floats:
        """Take (height, width, 3) uint8 pictures. Any thread may call."""


def load_runtime(
    build: Callable[[], nn.Module],
    weights: Weights,
    size: tuple[int, int],
    device: str,
    batch: int,
) -> Runtime:
    """Prepare the network that `build` makes for pictures of one width and height.

    `batch` is how many it usually gets at once. On a CPU, `build` is called only if the cache has
    nothing for these `weights`, so torch stays out.
    """
    if device == "cpu":
        from rinktrack.learning.cpu_runtime import CpuRuntime

        return CpuRuntime(build, weights, size)
    from rinktrack.learning.cuda_runtime import CudaRuntime

    return CudaRuntime(build(), size, device, batch)
