"""The settings of `neural-solver`."""

from pydantic import NonNegativeFloat

from rinktrack.core.settings import Settings, Share


class SolverSettings(Settings):
    min_score: Share = 0.25
    drop_after_s: NonNegativeFloat = 1.5
