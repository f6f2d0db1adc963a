"""Deep SORT (Wojke et al. 2017): a gallery of embeddings, a gate, a cascade, and then overlap.

As in the paper, motion only gates the cascade (λ = 0). It departs in counting seconds where the
paper counts frames, and in its embedding network, which is a MobileNet trained on hockey.
"""

import numpy as np
from pydantic import NonNegativeFloat, PositiveInt

from rinktrack.core.arrays import Floats
from rinktrack.core.settings import Share
from rinktrack.trackers.appearance_tracker import AppearanceSettings, AppearanceTracker
from rinktrack.trackers.stages import Stages


class DeepSortSettings(AppearanceSettings):
    min_score: Share = 0.5
    confirm_after_s: NonNegativeFloat = 0.06  # three sightings in a row
    max_distance: NonNegativeFloat = 0.45
    min_iou: Share = 0.3
    gallery_size: PositiveInt = 100


class DeepSortTracker(AppearanceTracker[DeepSortSettings]):
    def __init__(self, settings: DeepSortSettings | None = None) -> None:
        super().__init__(settings or DeepSortSettings())

    def _match(self, stages: Stages, unlike: Floats, surprise: Floats, apart: Floats) -> None:
        # Tracks seen lately choose first, since the gate of a long lost one takes in anybody.
        seen_s = self._live.records["seen_s"]
        for moment_s in np.unique(seen_s[self._confirmed])[::-1]:
            stages.match(self._confirmed & (seen_s == moment_s), unlike, self.settings.max_distance)
        stages.match(self._live.in_sight, apart, 1 - self.settings.min_iou)

    def _remember(self, looks: Floats, look: Floats) -> Floats:
        return np.vstack([looks, look])[-self.settings.gallery_size :]
