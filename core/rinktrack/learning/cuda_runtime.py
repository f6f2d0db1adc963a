"""Running a network on CUDA: half precision, CUDA graphs, and copies that overlap the work."""

from collections.abc import Sequence
from queue import SimpleQueue

import numpy as np
import torch

from rinktrack.core.arrays import Floats, Image
from rinktrack.learning.gpu_memory import halving

_LANES = 2  # one computes while the other copies


class CudaRuntime:
    """All memory is claimed at the start. Batches have one size, so answers do not vary with it."""

    workers = _LANES + 1

    def __init__(
        self, network: torch.nn.Module, size: tuple[int, int], device: str, batch_size: int
    ) -> None:
        def make_lanes(count: int) -> list[_Lane]:
            network.eval().to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
            return [_Lane(network, (count, size[1], size[0], 3)) for _ in range(_LANES)]

        with torch.cuda.device(device):
            lanes, self.batch_size = halving(make_lanes, batch_size)
        self._free: SimpleQueue[_Lane] = SimpleQueue()
        for lane in lanes:
            self._free.put(lane)

    def __call__(self, images: Sequence[Image]) -> Floats:
        lane = self._free.get()
        try:
            return lane.run(images)
        finally:
            self._free.put(lane)


class _Lane:
    """A stream, with its own graph and pinned buffers."""

    @torch.inference_mode()
    def __init__(self, network: torch.nn.Module, shape: tuple[int, ...]) -> None:
        self._network = network  # the graph points into its weights
        self._stream, self._graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
        self._done = torch.cuda.Event(blocking=True)  # waiting must leave the core to the decoder
        self._staged = torch.zeros(shape, dtype=torch.uint8, pin_memory=True)
        self._input = self._staged.cuda()
        torch.cuda.synchronize()
        with torch.cuda.stream(self._stream), torch.autocast("cuda", cache_enabled=False):
            network(self._input)  # cuDNN cannot set itself up inside a graph
            with torch.cuda.graph(
                self._graph, stream=self._stream, capture_error_mode="thread_local"
            ):
                self._output = network(self._input).float().contiguous()
        self._fetched = torch.empty(self._output.shape, pin_memory=True)

    @torch.inference_mode()
    def run(self, images: Sequence[Image]) -> Floats:
        used = slice(len(images))
        np.stack(images, out=self._staged.numpy()[used])
        with torch.cuda.stream(self._stream):
            self._input[used].copy_(self._staged[used], non_blocking=True)
            self._graph.replay()
            self._fetched[used].copy_(self._output[used], non_blocking=True)
            self._done.record()
        self._done.synchronize()
        return self._fetched.numpy()[used].copy()
