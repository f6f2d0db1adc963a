"""Which detector and which embeddings a tracker gets, and why some cannot be paired."""

from dataclasses import dataclass

from rinktrack.core.errors import InputError
from rinktrack.cv.video import Source
from rinktrack.pipeline.detectors import CENTRE_POINT, FASTER_RCNNS, OWN, detector_kind
from rinktrack.pipeline.plugins import Maker
from rinktrack.pipeline.settings import RunSettings

NEED_PICTURES = ("deepsort", "tracktor", "fairmot")


@dataclass(frozen=True)
class Pairing:
    detector: str | Maker | None  # None if the given boxes are all that is needed
    reid: str | None  # None if the detector's own embeddings, or none, will do


def pair(settings: RunSettings, source: Source, boxes_given: bool) -> Pairing:
    tracker, detector = settings.tracker, settings.detector
    if not source.has_pictures:
        if tracker in NEED_PICTURES:
            raise InputError(
                f"{source.path}: has no pictures, which {tracker} needs; "
                "sort, online, offline and neural-solver work on boxes alone"
            )
        if not boxes_given:
            raise InputError(f"{source.path}: has no pictures; try --detections public")
        return Pairing(None, None)
    if tracker == "tracktor" and detector == "default":
        detector = "faster-rcnn"
    kind = detector_kind(detector)
    if tracker == "tracktor" and kind not in FASTER_RCNNS:
        raise InputError(
            f"tracktor moves boxes with Faster R-CNN's regression head, which a {kind} detector "
            "lacks; use --detector faster-rcnn"
        )
    if tracker == "fairmot" and (boxes_given or settings.reid or kind not in (CENTRE_POINT, OWN)):
        raise InputError(
            "fairmot takes boxes and embeddings from one network, the centre-point detector; "
            "for other boxes or for --reid, use deepsort"
        )
    lacks_embeddings = boxes_given or kind in FASTER_RCNNS
    wants_reid = tracker in ("deepsort", "tracktor") or (
        tracker == "neural-solver" and lacks_embeddings and settings.hockey
    )
    return Pairing(
        None if boxes_given and tracker != "tracktor" else detector,
        settings.reid or ("default" if wants_reid else None),
    )
