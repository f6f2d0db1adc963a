"""The draft model's settings: the paper's, and ours, which predict later rankings better."""

from typing import Annotated

from pydantic import Field, PositiveInt

from rinktrack.core.settings import Settings, Share

TREND_DAYS = 84


class DraftSettings(Settings):
    period_days: PositiveInt = 21
    # The weights of places 33 to 64 of a ranking, and of later ones, which get less care.
    deep_weights: tuple[Share, Share] = (0.6, 0.3)
    # The share of a player's rise or fall over TREND_DAYS that goes on until draft day.
    trend: Share = 0.3
    # How far clubs stray from rankers, as a standard deviation of ability; fitted on 2019's picks.
    noise: Annotated[float, Field(ge=0, le=20)] = 1.0
    draws: Annotated[int, Field(ge=50, le=20_000)] = 400  # for each chain
    simulations: Annotated[int, Field(ge=100, le=100_000)] = 10_000
    seed: Annotated[int, Field(ge=0)] = 0


DEFAULT = DraftSettings()
PAPER = DraftSettings(period_days=91, deep_weights=(1, 1), trend=0, noise=0)
