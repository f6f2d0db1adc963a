"""Which networks a run uses, and why some trackers cannot be paired with some detectors."""

from dataclasses import dataclass

from rinktrack.core.errors import InputError
from rinktrack.cv.crops.jersey import JerseyArchitecture
from rinktrack.cv.crops.reid import ReidArchitecture
from rinktrack.cv.mapping.line_finder import RinkArchitecture
from rinktrack.cv.models import Model
from rinktrack.cv.puck.finder import PuckArchitecture
from rinktrack.cv.video import Source
from rinktrack.pipeline.detectors import (
    CENTRE_POINT,
    FASTER_RCNNS,
    OWN,
    detector_digest,
    detector_kind,
)
from rinktrack.pipeline.given import Given
from rinktrack.pipeline.plugins import Maker
from rinktrack.pipeline.settings import RunSettings
from rinktrack.trackers.solver.network import SolverArchitecture

NEED_PICTURES = ("deepsort", "tracktor", "fairmot")
_ARCHITECTURES = (
    ReidArchitecture,
    SolverArchitecture,
    JerseyArchitecture,
    RinkArchitecture,
    PuckArchitecture,
)


@dataclass(frozen=True)
class Networks:
    """Names or folders. None is a network that the run does without."""

    detector: str | Maker | None
    reid: str | None
    solver: str | None
    jersey: str | None
    rink: str | None
    puck: str | None

    def digests(self) -> dict[str, str]:
        """Check each weight file, without loading it onto a device."""
        found = {"detector": detector_digest(self.detector)} if self.detector else {}
        return found | {
            architecture.kind: Model(name, architecture).weights.digest
            for architecture in _ARCHITECTURES
            if (name := getattr(self, architecture.kind))
        }


def choose_networks(settings: RunSettings, source: Source, given: Given) -> Networks:
    whole = settings.hockey and source.has_pictures and not settings.players_only
    return Networks(
        *pair(settings, source, given.detections is not None),
        solver=settings.solver if settings.uses_solver else None,
        jersey=settings.jersey.model if whole else None,
        rink=settings.rink.model if whole and not given.views else None,
        puck=settings.puck.model if whole else None,
    )


def pair(
    settings: RunSettings, source: Source, boxes_given: bool
) -> tuple[str | Maker | None, str | None]:
    """Return the detector and the re-identification network that the tracker needs."""
    tracker, detector = settings.tracker, settings.detector
    if not source.has_pictures:
        if tracker in NEED_PICTURES:
            raise InputError(
                f"{source.path}: has no pictures, which {tracker} needs; "
                "sort, online, offline and neural-solver work on boxes alone"
            )
        if not boxes_given:
            raise InputError(f"{source.path}: has no pictures; try --detections public")
        return None, None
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
    return (
        None if boxes_given and tracker != "tracktor" else detector,
        settings.reid or ("default" if wants_reid else None),
    )
