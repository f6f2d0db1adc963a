"""The model folders of the metrics: plain arrays, in the same kind of file as the networks'."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save

from rinktrack.core.errors import InputError
from rinktrack.core.files import atomic_path
from rinktrack.learning.weights import FORMAT_VERSION, WEIGHTS_FILE, open_weights

Arrays = dict[str, np.ndarray]
GAMES_TO_FIT = 300  # with fewer whole games, GPIV and GIM use their shipped models
_SHIPPED = Path(__file__).with_name("weights")


def load_arrays(folder: str | Path | None, kind: str) -> tuple[Arrays, dict[str, Any]]:
    """Return the arrays and the settings of a model; without a folder, of the shipped one."""
    weights = open_weights(Path(folder or _SHIPPED / kind), kind)
    arrays = load_file(weights.path)
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise InputError(f"{weights.path}: damaged; train the model again")
    return arrays, weights.settings


def save_arrays(arrays: Arrays, folder: Path, kind: str, settings: Mapping[str, Any]) -> None:
    header = {"format_version": FORMAT_VERSION, "kind": kind, "settings": settings}
    tensors = {name: np.ascontiguousarray(array, np.float32) for name, array in arrays.items()}
    with atomic_path(folder / WEIGHTS_FILE) as draft:
        draft.write_bytes(save(tensors, {"rinktrack": json.dumps(header)}))


def under(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def part(prefix: str, arrays: Arrays) -> Arrays:
    """Take back what `under` put in."""
    start = f"{prefix}."
    return {k.removeprefix(start): array for k, array in arrays.items() if k.startswith(start)}
