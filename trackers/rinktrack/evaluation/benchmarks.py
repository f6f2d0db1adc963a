"""The benchmarks' rules on which boxes count."""

from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.core.errors import InputError, unknown_name
from rinktrack.evaluation.metrics.assignment import best_pairs
from rinktrack.evaluation.metrics.overlaps import Overlaps

_PEDESTRIAN, _OTHER_VEHICLE, _LAST_CLASS = 1, 6, 13
_LOOK_ALIKES = (2, 7, 8, 12)  # on a vehicle, not moving, distractor, reflection
# The classes on which a reported box is neither right nor wrong. None: classes play no part.
_DISTRACTORS: dict[str, tuple[int, ...] | None] = {
    "plain": None,
    "MOT15": None,
    "MOT16": _LOOK_ALIKES,
    "MOT17": _LOOK_ALIKES,
    "MOT20": (*_LOOK_ALIKES, _OTHER_VEHICLE),
    "SportsMOT": _LOOK_ALIKES,
    "DanceTrack": _LOOK_ALIKES,
}


def benchmark_named(name: str) -> str:
    for known in _DISTRACTORS:
        if known.lower() == name.lower():
            return known
    raise unknown_name("benchmark", name, _DISTRACTORS)


def apply_rules(
    overlaps: Overlaps, truth: pl.DataFrame, benchmark: str | None, path: Path, sequence: str
) -> tuple[Overlaps, str]:
    """Drop what does not count, and name the rules used. With no benchmark, the labels decide."""
    counts = ~truth["ignored"].to_numpy()
    class_id = truth["class_id"].to_numpy()
    has_classes = (
        truth["class_id"]
        .cast(pl.Float64)
        .is_in(np.arange(1.0, _LAST_CLASS + 1))
        .all(ignore_nulls=False)
    )
    rules = benchmark or "plain"
    if benchmark is None and has_classes and (class_id != _PEDESTRIAN).any():
        if (counts & (class_id != _PEDESTRIAN)).any():
            raise InputError(
                f"{path}: has several classes that are not flagged as ignored; pass "
                "--benchmark plain to score them all, or --benchmark MOT17 to score class 1"
            )
        rules = "MOT20" if "MOT20" in sequence.upper() else "MOT17"

    kept = np.ones(len(overlaps.result), bool)
    if (distractors := _DISTRACTORS[rules]) is not None:
        if not has_classes:
            raise InputError(
                f"{path}: {rules} needs a class from 1 to {_LAST_CLASS} in column 8 of MOT text; "
                "leave out --benchmark"
            )
        counts &= class_id == _PEDESTRIAN
        if np.isin(class_id[overlaps.true_row[overlaps.close]], _DISTRACTORS["MOT20"] or ()).any():
            matched = best_pairs(overlaps, overlaps.close, overlaps.iou[overlaps.close])
            matched_class = class_id[overlaps.true_row[matched]]
            if (
                benchmark is None
                and "MOT" not in sequence.upper()
                and _OTHER_VEHICLE in matched_class
            ):
                raise InputError(
                    f"{path}: MOT17 and MOT20 score class 6 differently; pass --benchmark"
                )
            kept[overlaps.result_row[matched[np.isin(matched_class, distractors)]]] = False
    return overlaps.keeping(counts, kept), rules
