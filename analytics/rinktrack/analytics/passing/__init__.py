"""Pass types, passing lanes and pressure (Radke, Brecht and Radke 2022). See docs/passing.md."""

from importlib import import_module
from typing import Any

from rinktrack.analytics.passing.lanes import lane_gamma, lane_outline
from rinktrack.analytics.passing.movement import PassSpeed, expected_reception, fit_pass_speed
from rinktrack.analytics.passing.options import LANES, Lanes, gamma_ratio, passing_lanes
from rinktrack.analytics.passing.paths import PASS_TYPES, PassPath, PassTypeSettings, classify_pass
from rinktrack.analytics.passing.pressure import PressureZone, pressure

__all__ = [
    "LANES",
    "PASS_TYPES",
    "Lanes",
    "PassPath",
    "PassSpeed",
    "PassTypeSettings",
    "PressureZone",
    "classify_pass",
    "expected_reception",
    "fit_pass_speed",
    "gamma_ratio",
    "lane_gamma",
    "lane_outline",
    "passing_lanes",
    "pressure",
]

# These read game tables and the value model, which itself builds on the geometry above.
_ON_TABLES = {
    "analyze_passes": "analysis",
    "passes_figures": "analysis",
    "lanes_by_frame": "frames",
    "draw_bank_passes": "figures",
    "draw_distribution": "figures",
    "draw_lanes": "figures",
    "draw_pass_types": "figures",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_TABLES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_ON_TABLES[name]}"), name)
