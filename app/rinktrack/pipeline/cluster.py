"""Ray as a run's workers. Ray places the tasks, and redoes those of a worker that is lost."""

import logging
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from rinktrack.core.errors import InputError, missing_extra
from rinktrack.pipeline.workers import CORES_PER_WORKER, MAX_WORKERS_PER_GPU, Workers

_RETRIES = 5
_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}


@contextmanager
def ray_workers(address: str, device: str) -> Iterator[Workers]:
    """Start Ray on this machine, for "local", or join a cluster. One joined before is kept."""
    ray = _import_ray()
    if is_ours := not ray.is_initialized():
        _connect(ray, address)
    try:
        yield _workers(ray, device)
    except (ray.exceptions.WorkerCrashedError, ray.exceptions.NodeDiedError) as error:
        raise InputError("Ray lost the same work several times; repeat the command") from error
    finally:
        if is_ours:
            ray.shutdown()


@contextmanager
def on_loopback() -> Iterator[None]:
    """Nodes that start in this block listen on loopback only, and contact nobody."""
    _import_ray()
    private = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
    with (
        patch.dict(os.environ, private),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # With statistics and the dashboard off, this server still asks for cloud metadata.
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield


def _import_ray() -> Any:
    try:
        import ray
    except ImportError as error:
        raise missing_extra("--ray", "ray") from error
    return ray


def _connect(ray: Any, address: str) -> None:
    if address == "local":
        with on_loopback():
            ray.init("local", include_dashboard=False, **_QUIET)
        return
    try:
        ray.init(address, **_QUIET)
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise InputError(f"--ray {address}: no Ray cluster answers there") from error


def _workers(ray: Any, device: str) -> Workers:
    nodes = [
        node["Resources"] for node in ray.nodes() if node["Alive"] and "CPU" in node["Resources"]
    ]
    with_gpus = [node for node in nodes if node.get("GPU") and device != "cpu"]
    cores = min(CORES_PER_WORKER, max((node["CPU"] for node in with_gpus or nodes), default=1))
    count = int(sum(node["CPU"] // cores for node in with_gpus or nodes))
    gpus = sum(node["GPU"] for node in with_gpus)
    per_gpu = min(max(count // gpus, 1), MAX_WORKERS_PER_GPU) if gpus else 0
    # max_calls=0 keeps a worker, and so its models, after a task that used a GPU.
    needs = {"num_cpus": cores, "num_gpus": 1 / per_gpu if gpus else 0}
    call = ray.remote(**needs, max_calls=0, max_retries=_RETRIES)(_call)

    def submit(task: Callable[[], Any]) -> Future[Any]:
        return call.remote(task).future()

    return Workers(submit, max(count, 1))


def _call(task: Callable[[], Any]) -> Any:
    return task()
