"""Model folders: half-precision tensors in safetensors, with the network's settings beside them."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError, safe_open

from rinktrack.core.errors import InputError
from rinktrack.core.files import atomic_path

if TYPE_CHECKING:
    from torch import nn

    from rinktrack.learning.quantising import Ranges

WEIGHTS_FILE = "model.safetensors"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Weights:
    """A weight file, opened without importing torch."""

    path: Path
    settings: dict[str, Any]  # what it takes to build the network
    digest: str  # names this exact file in caches and in run.json
    ranges: Ranges  # empty unless it may run in int8

    def load_into[Network: nn.Module](self, network: Network) -> Network:
        from safetensors.torch import load_file

        try:
            network.load_state_dict(load_file(self.path))
        except RuntimeError as error:
            raise InputError(f"{self.path}: its tensors do not fit the network") from error
        return network


def open_weights(folder: Path, kind: str) -> Weights:
    """Open the model folder that `save_weights` wrote for this kind of network."""
    path = folder / WEIGHTS_FILE
    header = _read_header(path)
    if header.get("kind") != kind:
        raise InputError(f"{path}: not a {kind} model from `rinktrack train`")
    if header["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path}: written by a newer rinktrack; upgrade to use it")
    digest = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
    return Weights(path, header["settings"], digest, header.get("ranges", {}))


def kind_of_weights(folder: Path) -> str:
    return _read_header(folder / WEIGHTS_FILE).get("kind", "unknown")


def _read_header(path: Path) -> dict[str, Any]:
    try:
        with safe_open(path, "numpy") as file:
            return json.loads((file.metadata() or {}).get("rinktrack", "{}"))
    except (OSError, SafetensorError, ValueError) as error:
        raise InputError(f"{path}: missing or not a weight file") from error


def save_weights(
    network: nn.Module,
    folder: Path,
    kind: str,
    settings: dict[str, Any],
    ranges: Ranges | None = None,
) -> None:
    from safetensors.torch import save

    tensors = {
        name: (tensor.half() if tensor.is_floating_point() else tensor).contiguous().cpu()
        for name, tensor in network.state_dict().items()
    }
    header = {"format_version": FORMAT_VERSION, "kind": kind, "settings": settings}
    header |= {"ranges": ranges} if ranges else {}
    with atomic_path(folder / WEIGHTS_FILE) as draft:
        draft.write_bytes(save(tensors, {"rinktrack": json.dumps(header)}))
