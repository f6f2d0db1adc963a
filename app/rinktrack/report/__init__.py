"""Results for people to look at: the report, figures and the annotated video."""

from rinktrack.report.clip.figures import draw_frame, draw_heat_map
from rinktrack.report.gallery import write_figures
from rinktrack.report.writing import write_report

__all__ = ["draw_frame", "draw_heat_map", "write_figures", "write_report"]
