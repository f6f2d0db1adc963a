"""Running a trained network as fast as the device allows: OpenVINO on a CPU, torch on CUDA."""

import os
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from platformdirs import user_cache_path

from rinktrack.core.arrays import Floats, Image
from rinktrack.core.files import atomic_path
from rinktrack.core.threads import usable_cores

if TYPE_CHECKING:
    from torch import nn

_MAX_CPU_STREAMS = 8  # each holds its own working memory
_CUDA_BATCH = 16


@dataclass(frozen=True)
class Runtime:
    run: Callable[[Image], Floats]  # takes (B, height, width, 3) uint8; safe to call from threads
    batch_size: int  # the largest B
    workers: int  # how many calls at once keep the device busy


def load_runtime(
    build: Callable[[], "nn.Module"], digest: str, size: tuple[int, int], device: str
) -> Runtime:
    """Prepare the network that `build` makes for pictures of one width and height.

    On a CPU, `build` is called only if the cache has nothing for `digest`, so torch stays out.
    """
    if device == "cpu":
        return _openvino_runtime(build, digest, size)
    return torch_runtime(build(), device)


def torch_runtime(network: "nn.Module", device: str) -> Runtime:
    import torch

    network = network.eval().to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    kind = torch.device(device).type

    def run(images: Image) -> Floats:
        with torch.inference_mode(), torch.autocast(kind, torch.float16):
            return network(torch.from_numpy(images).to(device)).float().cpu().numpy()

    return Runtime(run, _CUDA_BATCH, workers=min(usable_cores(), 4))


def _openvino_runtime(
    build: Callable[[], "nn.Module"], digest: str, size: tuple[int, int]
) -> Runtime:
    os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"  # or the import reports usage to Intel
    import openvino

    cache = Path(os.environ.get("RINKTRACK_CACHE") or user_cache_path("rinktrack"))
    versions = f"{version('rinktrack')}-openvino{openvino.get_version().partition('-')[0]}"
    graph = cache / f"{digest}-{size[0]}x{size[1]}-{versions}.xml"
    if not (graph.exists() and graph.with_suffix(".bin").exists()):
        _convert(openvino, build(), size, graph)
    # One frame on each core beats all cores on one frame, or on a batch.
    streams = min(usable_cores(), _MAX_CPU_STREAMS)
    options = {"NUM_STREAMS": streams, "ENABLE_CPU_PINNING": False}
    compiled = openvino.Core().compile_model(graph, "CPU", options)
    per_thread = threading.local()

    def run(images: Image) -> Floats:
        if not hasattr(per_thread, "request"):
            per_thread.request = compiled.create_infer_request()
        return per_thread.request.infer(images, share_inputs=True)[0]

    # OpenVINO's bindings set themselves up in the first call; two threads doing so can deadlock.
    run(np.zeros((1, size[1], size[0], 3), np.uint8))
    return Runtime(run, batch_size=1, workers=streams + 1)


def _convert(openvino: Any, network: "nn.Module", size: tuple[int, int], graph: Path) -> None:
    import torch

    example = torch.from_numpy(np.zeros((1, size[1], size[0], 3), np.uint8))
    with warnings.catch_warnings(action="ignore"):  # the libraries' notes to each other
        program = torch.export.export(network.eval(), (example,))
        model = openvino.convert_model(program, input=[example.shape])
    with atomic_path(graph) as draft_graph, atomic_path(graph.with_suffix(".bin")):
        openvino.save_model(model, draft_graph, compress_to_fp16=False)
