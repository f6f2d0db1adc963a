"""From the name of a detector to one that is ready to run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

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


class AnyDetector(Protocol):
    @property
    def digest(self) -> str: ...
    @property
    def device(self) -> str: ...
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


def open_detector(
    choice: str | plugins.Maker, source: Source, device: str, min_score: float = 0.2
) -> AnyDetector:
    kind, name = detector_kind(choice), plugins.name_of(choice)
    if kind == OWN:
        return plugins.OwnDetector(plugins.make(choice), name, source.size)
    model = "default" if name == kind else name
    if kind not in FASTER_RCNNS:
        return Detector(model, source.aspect, device, min_score)

    from rinktrack.cv.detection.faster_rcnn.detector import FasterRcnnDetector
    from rinktrack.cv.detection.faster_rcnn.sizes import resnet_from_torchvision

    device, from_coco = choose_device(device), name == ResNetRcnnArchitecture.kind
    if from_coco:
        network, digest = resnet_from_torchvision("coco"), "COCO_V1"
        size = ResNetRcnnArchitecture().input_size(source.aspect)
    else:
        stored = Model(model, FASTER_RCNNS[kind])
        network, digest = stored.network(), stored.weights.digest
        size = stored.architecture.input_size(source.aspect)
    return FasterRcnnDetector(network.eval().to(device), size, digest, min_score, not from_coco)
