"""Which frames are scored."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from rinktrack.core.errors import InputError, unknown_name
from rinktrack.evaluation.inputs import Loaded

_MIN_LABELLED_SHARE = 0.8  # labels that span less of their sequence are a stretch of it


@dataclass(frozen=True)
class ScoredFrames:
    first: int
    last: int
    count: int
    result_boxes_left_out: int


def check_numbering(truth: Loaded, result: Loaded) -> None:
    """Refuse to pair a file that counts frames from 0 with one that seems to count from 1."""
    firsts = [loaded.boxes["frame"].min() for loaded in (truth, result)]
    if None not in firsts and firsts.count(0) == 1:
        early, option = (truth, "--shift-truth") if firsts[0] == 0 else (result, "--shift-result")
        raise InputError(
            f"{early.path}: starts at frame 0, and the other file does not; pass {option} 1 to "
            f"count it from 1, or {option} 0 if both files count from 0"
        )


def choose_frames(
    truth: Loaded, result: Loaded, frames: str | None, official: bool
) -> tuple[pl.DataFrame, ScoredFrames]:
    """Return the result's boxes on the frames to score.

    `frames` is "all", "labelled", or None for the stretch that the labels cover.
    """
    if frames not in (None, "all", "labelled"):
        raise unknown_name("choice of frames", frames, ["all", "labelled"])
    labelled, reported = truth.labelled_frames, result.boxes["frame"]
    if not len(labelled):
        raise InputError(f"{truth.path}: holds no labels")
    first, last, length = int(labelled[0]), int(labelled[-1]), truth.info.frame_count
    is_labelled = reported.is_in(labelled)
    if frames == "labelled":
        kept = result.boxes.filter(is_labelled)
        return kept, ScoredFrames(first, last, len(labelled), len(reported) - len(kept))

    is_sparse = len(labelled) > 1 and (step := int(np.median(np.diff(labelled)))) > 1
    if frames is None and is_sparse and (reported.is_between(first, last) & ~is_labelled).any():
        raise InputError(
            f"{truth.path}: has labels about every {step} frames only; pass --frames labelled "
            "(or --frames all, if the frames between are truly empty)"
        )
    whole = length and (official or last - first + 1 >= _MIN_LABELLED_SHARE * length)
    if frames == "all" or whole:
        if length and len(reported) and reported[-1] > max(length, last):
            raise InputError(
                f"{result.path}: goes on to frame {reported[-1]}, but the sequence has {length}; "
                "check that it is the result for this sequence"
            )
        ends = [1, first, last, length or last, *reported.head(1), *reported.tail(1)]
        first, last = min(ends), max(ends)
    kept = result.boxes.filter(reported.is_between(first, last))
    return kept, ScoredFrames(first, last, last - first + 1, len(reported) - len(kept))
