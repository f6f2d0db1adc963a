"""Possession value (Murto 2023). See docs/value.md."""

from rinktrack.analytics.value.analysis import analyze_value, value_figures
from rinktrack.analytics.value.curve import value_curve
from rinktrack.analytics.value.equations import OPTIONS, Valuation
from rinktrack.analytics.value.figures import (
    draw_danger,
    draw_player_values,
    draw_value_curve,
    draw_value_map,
)
from rinktrack.analytics.value.live import LiveValue, Option, SnapshotValue
from rinktrack.analytics.value.model import ValueModel, open_value_model

__all__ = [
    "OPTIONS",
    "LiveValue",
    "Option",
    "SnapshotValue",
    "Valuation",
    "ValueModel",
    "analyze_value",
    "draw_danger",
    "draw_player_values",
    "draw_value_curve",
    "draw_value_map",
    "open_value_model",
    "value_curve",
    "value_figures",
]
