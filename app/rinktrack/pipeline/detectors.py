"""From the name of a detector to one that is ready to run."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

from rinktrack.core.arrays import Image
from rinktrack.core.detections import Detections
from rinktrack.core.errors import InputError
from rinktrack.cv.detection import Detector
from rinktrack.cv.detection.faster_rcnn.architecture import (
    LightRcnnArchitecture,
    ResNetRcnnArchitecture,
)
from rinktrack.cv.detection.layout import DetectorArchitecture
from rinktrack.cv.models import Model
from rinktrack.cv.video import Source
from rinktrack.learning.devices import choose_device
from rinktrack.learning.weights import kind_of_weights
from rinktrack.pipeline import plugins

CENTRE_POINT = DetectorArchitecture.kind
FASTER_RCNNS = {rcnn.kind: rcnn for rcnn in (LightRcnnArchitecture, ResNetRcnnArchitecture)}
OWN = "plug-in"
_FROM_COCO = ResNetRcnnArchitecture.kind


class AnyDetector(Protocol):
    @property
    def input_size(self) -> tuple[int, int]: ...
    @property
    def batch_size(self) -> int: ...
    @property
    def workers(self) -> int: ...

    def __call__(self, images: Sequence[Image]) -> list[Detections]: ...


def detector_kind(choice: str | plugins.Maker) -> str:
    if callable(choice) or plugins.is_plugin(choice):
        return OWN
    names = (CENTRE_POINT, *FASTER_RCNNS)
    if choice in ("default", *names):
        return choice.replace("default", CENTRE_POINT)
    if not Path(choice).is_dir():
        raise InputError(
            f"unknown detector '{choice}'; give {', '.join(names)}, a folder or FILE.py:NAME"
        )
    return kind_of_weights(Path(choice))


def detector_digest(choice: str | plugins.Maker) -> str:
    """Name the weights. A plug-in's, and torchvision's, go by the detector's name."""
    kind, name = detector_kind(choice), plugins.name_of(choice)
    return name if kind == OWN or name == _FROM_COCO else _stored(name, kind).weights.digest


def open_detector(
    choice: str | plugins.Maker, source: Source, device: str, min_score: float = 0.2
) -> AnyDetector:
    kind, name = detector_kind(choice), plugins.name_of(choice)
    if kind == OWN:
        return plugins.OwnDetector(plugins.make(choice), name, source.size)
    if kind not in FASTER_RCNNS:
        return Detector("default" if name == kind else name, source.aspect, device, min_score)

    from rinktrack.cv.detection.faster_rcnn.detector import FasterRcnnDetector

    model = None if name == _FROM_COCO else _stored(name, kind)
    size = (model.architecture if model else ResNetRcnnArchitecture()).input_size(source.aspect)
    network = _faster_rcnn(model, choose_device(device))
    return FasterRcnnDetector(network, size, min_score, knows_roles=model is not None)


def _stored(name: str, kind: str) -> Model:
    return Model("default" if name == kind else name, FASTER_RCNNS.get(kind, DetectorArchitecture))


@lru_cache(maxsize=1)
def _faster_rcnn(model: Model | None, device: str) -> Any:
    from rinktrack.cv.detection.faster_rcnn.sizes import resnet_from_torchvision

    return (model.network() if model else resnet_from_torchvision("coco")).eval().to(device)
