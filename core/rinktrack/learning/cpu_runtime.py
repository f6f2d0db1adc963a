"""Running a network on a CPU, with OpenVINO."""

import os
import platform
import threading
import warnings
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from rinktrack.core.arrays import Floats, Image
from rinktrack.core.compiled import cache_folder
from rinktrack.core.files import atomic_path
from rinktrack.core.threads import usable_cores
from rinktrack.learning.weights import Weights

if TYPE_CHECKING:
    from torch import nn

_MAX_STREAMS = 8  # each holds its own working memory
_FAST_IN_INT8 = ("x86_64", "AMD64")


class CpuRuntime:
    batch_size = 1  # one frame on each core beats all cores on one frame, or on a batch

    def __init__(
        self, build: Callable[[], nn.Module], weights: Weights, size: tuple[int, int]
    ) -> None:
        os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"  # or the import reports usage to Intel
        import openvino

        versions = f"{version('rinktrack')}-openvino{openvino.get_version().partition('-')[0]}"
        graph = cache_folder() / f"{weights.digest}-{size[0]}x{size[1]}-{versions}.xml"
        blank = np.zeros((size[1], size[0], 3), np.uint8)
        if not (graph.exists() and graph.with_suffix(".bin").exists()):
            _convert(openvino, build(), weights, blank, graph)
        streams = min(usable_cores(), _MAX_STREAMS)
        options = {"NUM_STREAMS": streams, "INFERENCE_NUM_THREADS": usable_cores()}
        self._compiled = openvino.Core().compile_model(
            graph, "CPU", options | {"ENABLE_CPU_PINNING": False}
        )
        self._per_thread, self.workers = threading.local(), streams + 1
        # The bindings set themselves up in the first call; two threads doing so can deadlock.
        self([blank])

    def __call__(self, images: Sequence[Image]) -> Floats:
        if not hasattr(self._per_thread, "request"):
            self._per_thread.request = self._compiled.create_infer_request()
        return self._per_thread.request.infer(np.stack(images), share_inputs=True)[0]


def _convert(
    openvino: Any, network: nn.Module, weights: Weights, blank: Image, graph: Path
) -> None:
    import torch

    from rinktrack.learning.quantising import with_rounding

    if platform.machine() in _FAST_IN_INT8:
        network = with_rounding(network, weights.ranges)
    example = torch.from_numpy(blank[None])
    with warnings.catch_warnings(action="ignore"):  # the libraries' notes to each other
        program = torch.export.export(network.eval(), (example,))
        model = openvino.convert_model(program, input=[example.shape])
    with atomic_path(graph) as draft_graph, atomic_path(graph.with_suffix(".bin")):
        openvino.save_model(model, draft_graph, compress_to_fp16=False)
