"""The settings of `neural-solver`. Those of `offline` decide how its tracks are finished."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat

from rinktrack.core.settings import Settings, Share

Chance = Annotated[float, Field(gt=0, lt=1)]


class SolverSettings(Settings):
    min_score: Share = 0.25  # boxes from here up are nodes
    min_chance: Chance = 0.8  # of a link between two detections; the rest wait for tracklets
    drop_after_s: NonNegativeFloat = 1.35  # the longest gap that a link can span
