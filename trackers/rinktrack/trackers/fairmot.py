"""FairMOT's association (Zhang et al. 2021), for the embeddings of the centre-point network.

Embedding and motion decide first, and overlap takes what is left. It departs from the paper in
counting seconds, not frames, and in looser thresholds: the filter's noise is a pedestrian's, and
skaters bend and the camera pans. The network's own departures are in `cv.detection.network`.
"""

from pydantic import NonNegativeFloat, PositiveFloat

from rinktrack.core.arrays import Floats
from rinktrack.core.settings import Share
from rinktrack.trackers.appearance_tracker import AppearanceSettings, AppearanceTracker
from rinktrack.trackers.looks import unit
from rinktrack.trackers.stages import Stages


class FairMotSettings(AppearanceSettings):
    min_score: Share = 0.5
    confirm_after_s: NonNegativeFloat = 0.03  # two sightings in a row
    max_distance: NonNegativeFloat = 0.8  # of embedding and motion; a turn changes a skater's look
    motion_weight: Share = 0.005
    gate: PositiveFloat = 38  # twice the published distance
    min_iou: Share = 0.3
    memory: Share = 0.9  # what a match leaves of the track's embedding


class FairMotTracker(AppearanceTracker[FairMotSettings]):
    def __init__(self, settings: FairMotSettings | None = None) -> None:
        super().__init__(settings or FairMotSettings())

    def _predict(self, dt_s: float) -> None:
        self._live.filters.mean[~self._live.in_sight, 3, 1] = 0  # lost tracks stop growing
        super()._predict(dt_s)

    def _match(self, stages: Stages, unlike: Floats, surprise: Floats, apart: Floats) -> None:
        weight, limit = self.settings.motion_weight, self.settings.max_distance
        stages.match(self._confirmed, (1 - weight) * unlike + weight * surprise, limit)
        stages.match(self._confirmed & self._live.in_sight, apart, 1 - self.settings.min_iou)
        stages.match(~self._confirmed, apart, 1 - self.settings.min_iou)

    def _remember(self, looks: Floats, look: Floats) -> Floats:
        return unit(self.settings.memory * looks + (1 - self.settings.memory) * look)
