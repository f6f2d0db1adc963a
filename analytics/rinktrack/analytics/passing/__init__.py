"""Pass types, passing lanes and pressure (Radke, Brecht and Radke 2022). See docs/passing.md."""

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
