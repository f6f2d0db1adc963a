"""Draft probabilities from published rankings (Kumagai, Moreau and Kroetch 2022)."""

from rinktrack.analytics.scouting.draft.fitting import Fit, fit_abilities
from rinktrack.analytics.scouting.draft.forecasting import forecast_draft
from rinktrack.analytics.scouting.draft.rankings import Rankings, read_rankings
from rinktrack.analytics.scouting.draft.settings import DEFAULT, PAPER, DraftSettings
from rinktrack.analytics.scouting.draft.simulating import Drafts, simulate_drafts

__all__ = [
    "DEFAULT",
    "PAPER",
    "DraftSettings",
    "Drafts",
    "Fit",
    "Rankings",
    "fit_abilities",
    "forecast_draft",
    "read_rankings",
    "simulate_drafts",
]
