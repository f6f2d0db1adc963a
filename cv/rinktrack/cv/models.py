"""Finding a network's weights, and getting it ready to run."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rinktrack.core.arrays import Floats, Image
from rinktrack.core.errors import InputError
from rinktrack.core.settings import override
from rinktrack.cv.architecture import Blueprint
from rinktrack.cv.images import resize
from rinktrack.learning.devices import choose_device
from rinktrack.learning.runtime import Runtime, load_runtime
from rinktrack.learning.weights import open_weights

if TYPE_CHECKING:
    from torch import nn

SHIPPED_MODELS = Path(__file__).with_name("weights")
_CROPS_AT_ONCE = 64


class Model[BlueprintT: Blueprint]:
    """The shipped weights, for the name "default", or a folder that `rinktrack train` wrote."""

    def __init__(self, name: str | Path, kind: Callable[[], BlueprintT]) -> None:
        usual = kind()
        folder = SHIPPED_MODELS / usual.kind if name == "default" else Path(name)
        if not folder.is_dir():
            raise InputError(f"unknown {usual.kind} model '{name}'; give 'default' or a folder")
        self.weights = open_weights(folder, usual.kind)
        self.architecture = override(usual, self.weights.settings, self.weights.path)

    def network(self) -> nn.Module:
        return self.weights.load_into(self.architecture.build())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and other.weights.digest == self.weights.digest

    def __hash__(self) -> int:
        return hash(self.weights.digest)


class Runner:
    """A model on a device, for pictures whose width over height is about `aspect`."""

    def __init__(self, model: Model, aspect: float, device: str, batch: int = 16) -> None:
        self.input_size = model.architecture.input_size(aspect)
        self._runtime = _loaded(model, self.input_size, choose_device(device), batch)
        self.batch_size, self.workers = self._runtime.batch_size, self._runtime.workers

    def cells(self, images: Sequence[Image]) -> Iterator[Floats]:
        """Yield the network's (rows, columns, channels) output for each BGR picture."""
        for batch in batched(images, self.batch_size):
            yield from self._runtime([resize(image, self.input_size) for image in batch])


class CropRunner:
    """A model on a device, for crops of people."""

    def __init__(self, model: Model, device: str) -> None:
        self._outputs, size = model.architecture.outputs, model.architecture.crop_px
        self._runtime = _loaded(model, size, choose_device(device), _CROPS_AT_ONCE)

    def answers(self, crops: Sequence[Image]) -> Floats:
        batches = batched(crops, self._runtime.batch_size)
        return np.vstack([np.empty((0, self._outputs)), *map(self._runtime, batches)])


@lru_cache(maxsize=8)  # a process loads each network once, however many videos it tracks
def _loaded(model: Model, size: tuple[int, int], device: str, batch: int) -> Runtime:
    return load_runtime(model.network, model.weights, size, device, batch)
