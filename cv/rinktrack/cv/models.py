"""Finding a network's weights, and getting it ready to run."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

from rinktrack.core.arrays import Floats, Image
from rinktrack.core.errors import InputError
from rinktrack.core.settings import override
from rinktrack.core.threads import batched
from rinktrack.cv.architecture import Blueprint
from rinktrack.cv.images import resize
from rinktrack.learning.devices import choose_device
from rinktrack.learning.runtime import load_runtime
from rinktrack.learning.weights import open_weights

if TYPE_CHECKING:
    from torch import nn

SHIPPED_MODELS = Path(__file__).with_name("weights")
BlueprintT = TypeVar("BlueprintT", bound=Blueprint)


class Model(Generic[BlueprintT]):
    """The shipped weights, for the name "default", or a folder that `rinktrack train` wrote."""

    def __init__(self, name: str | Path, kind: Callable[[], BlueprintT]) -> None:
        usual = kind()
        folder = SHIPPED_MODELS / usual.kind if name == "default" else Path(name)
        if not folder.is_dir():
            raise InputError(f"unknown {usual.kind} model '{name}'; give 'default' or a folder")
        self.weights = open_weights(folder, usual.kind)
        self.architecture = override(usual, self.weights.settings, self.weights.path)

    def network(self) -> "nn.Module":
        return self.weights.load_into(self.architecture.build())


class Runner:
    """A model on a device, for pictures whose width over height is about `aspect`."""

    def __init__(self, model: Model, aspect: float, device: str) -> None:
        self.digest, self.device = model.weights.digest, choose_device(device)
        self.input_size = model.architecture.input_size(aspect)
        self.runtime = load_runtime(model.network, self.digest, self.input_size, self.device)
        self.batch_size, self.workers = self.runtime.batch_size, self.runtime.workers

    def cells(self, images: Sequence[Image]) -> Iterator[Floats]:
        """Yield the network's (rows, columns, channels) output for each BGR picture."""
        for batch in batched(images, self.runtime.batch_size):
            yield from self.runtime.run(
                np.stack([resize(image, self.input_size) for image in batch])
            )


class CropRunner:
    """A model on a device, for crops of people."""

    def __init__(self, model: Model, device: str) -> None:
        self.digest, self.device = model.weights.digest, choose_device(device)
        self._outputs, size = model.architecture.outputs, model.architecture.crop_px
        self._runtime = load_runtime(model.network, self.digest, size, self.device)

    def answers(self, crops: Sequence[Image]) -> Floats:
        batches = map(np.stack, batched(crops, self._runtime.batch_size))
        return np.vstack([np.empty((0, self._outputs)), *map(self._runtime.run, batches)])
