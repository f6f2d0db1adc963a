"""All metrics of one sequence as sums, so that sequences combine by adding."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Self

import numpy as np

from rinktrack.core.arrays import Ints
from rinktrack.evaluation.metrics.clear import ClearSums, clear_scores, clear_sums
from rinktrack.evaluation.metrics.hota import HotaSums, hota_scores, hota_sums
from rinktrack.evaluation.metrics.identity import identity_matches, identity_scores
from rinktrack.evaluation.metrics.overlaps import Overlaps


@dataclass(frozen=True)
class Sums:
    true_boxes: int
    result_boxes: int
    hota: HotaSums
    clear: ClearSums
    identity_matches: int

    @classmethod
    def of(cls, overlaps: Overlaps, clear_matches: Ints) -> Self:
        return cls(
            len(overlaps.truth),
            len(overlaps.result),
            hota_sums(overlaps),
            clear_sums(overlaps, clear_matches),
            identity_matches(overlaps),
        )

    @classmethod
    def total(cls, parts: Sequence[Self]) -> Self:
        return cls(
            sum(part.true_boxes for part in parts),
            sum(part.result_boxes for part in parts),
            HotaSums(*np.sum([astuple(part.hota) for part in parts], axis=0)),
            ClearSums(*map(sum, zip(*(astuple(part.clear) for part in parts), strict=True))),
            sum(part.identity_matches for part in parts),
        )

    def scores(self) -> dict[str, float]:
        """Return ratios in percent, and counts as whole numbers."""
        boxes = self.true_boxes, self.result_boxes
        return (
            hota_scores(self.hota, *boxes)
            | clear_scores(self.clear, *boxes)
            | identity_scores(self.identity_matches, *boxes)
        )
