"""Results for people to look at: the report, its figures and the annotated video."""

from rinktrack.report.writing import write_report

__all__ = ["write_report"]
