"""Scores for trackers and detectors, and the label formats."""

from rinktrack.evaluation.accumulator import to_motmetrics
from rinktrack.evaluation.formats.any_format import read_labels, write_labels
from rinktrack.evaluation.labels import Labels
from rinktrack.evaluation.scores import Scores, comparison_table
from rinktrack.evaluation.scoring import evaluate, evaluate_detections, evaluate_many

__all__ = [
    "Labels",
    "Scores",
    "comparison_table",
    "evaluate",
    "evaluate_detections",
    "evaluate_many",
    "read_labels",
    "to_motmetrics",
    "write_labels",
]
