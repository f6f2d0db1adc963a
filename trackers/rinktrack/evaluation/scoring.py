"""From paths to scores."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from rinktrack.core.errors import InputError, unknown_name, warn
from rinktrack.core.people import role_named
from rinktrack.core.threads import map_ahead, usable_cores
from rinktrack.evaluation import identities
from rinktrack.evaluation.average_precision import average_precision
from rinktrack.evaluation.benchmarks import apply_rules, benchmark_named
from rinktrack.evaluation.frame_choice import check_numbering, choose_frames
from rinktrack.evaluation.inputs import Loaded, check_ids, find_result, find_truths, load
from rinktrack.evaluation.metrics.clear import clear_matches
from rinktrack.evaluation.metrics.overlaps import find_overlaps
from rinktrack.evaluation.metrics.sums import Sums
from rinktrack.evaluation.scores import Scores, SequenceScores


@dataclass(frozen=True)
class Options:
    benchmark: str | None = None  # such as "MOT17"; by default the labels' classes decide
    frames: str | None = None  # "all" or "labelled"; by default the stretch that has labels
    by: str | None = None  # "stay" or "person"; by default the ids as they are
    delta_frames: int | None = None  # a longer absence ends a stay; by default 1.33 s
    shift_truth: int | None = None  # added to the frame numbers
    shift_result: int | None = None
    sequences: str | Path | None = None  # a file that lists the sequences to score

    def truths(self, truth: str | Path) -> dict[str, Path]:
        return find_truths(Path(truth), Path(self.sequences) if self.sequences else None)

    def load_result(self, path: Path, truth: Loaded) -> Loaded:
        result = load(path, self.shift_result, is_truth=False)
        if self.shift_truth is None and self.shift_result is None:
            check_numbering(truth, result)
        return result


def evaluate(truth: str | Path, result: str | Path, **options: Any) -> Scores:
    """Score one tracker: two files, or a folder of sequences and a folder of results.

    `options` are the fields of Options, such as `benchmark="MOT17"` or `frames="labelled"`.
    """
    (scores,) = evaluate_many(truth, [result], **options).values()
    return scores


def evaluate_many(
    truth: str | Path, results: Sequence[str | Path], **options: Any
) -> dict[str, Scores]:
    """Score several trackers against labels that are read once. Keys are the results' names."""
    chosen = Options(**options)
    if chosen.benchmark is not None:
        chosen = replace(chosen, benchmark=benchmark_named(chosen.benchmark))
    if chosen.by not in (None, "stay", "person"):
        raise unknown_name("kind of identity", chosen.by, ["stay", "person"])
    truths = chosen.truths(truth)
    files = {
        name: [find_result(Path(r), name, len(truths) == 1, chosen.by == "person") for r in results]
        for name in truths
    }

    def score(name: str) -> list[SequenceScores]:
        return _score_sequence(name, truths[name], files[name], chosen)

    by_sequence = list(map_ahead(score, truths, min(usable_cores(), 8), ahead=len(truths)))
    return {
        label: Scores({scores.name: scores for scores in column})
        for label, column in zip(_labels(results), zip(*by_sequence, strict=True), strict=True)
    }


def evaluate_detections(truth: str | Path, result: str | Path, **options: Any) -> pl.DataFrame:
    """Return COCO's AP, AP50 and AP75 over all people and by role. Ids play no part."""
    chosen = Options(**options)
    truths = chosen.truths(truth)
    sides: tuple[list[pl.DataFrame], ...] = [], []
    for index, (name, path) in enumerate(truths.items()):
        labels = identities.with_people_file(load(path, chosen.shift_truth, is_truth=True))
        found = chosen.load_result(find_result(Path(result), name, len(truths) == 1, True), labels)
        boxes, _ = choose_frames(labels, found, chosen.frames, chosen.benchmark is not None)
        for side, table in zip(sides, (labels.boxes, boxes), strict=True):
            roles = {role: role_named(role) or role for role in table["role"].drop_nulls().unique()}
            side.append(
                table.with_columns(pl.col("frame") + index * 2**32, pl.col("role").replace(roles))
            )
    return average_precision(*(pl.concat(side, how="diagonal_relaxed") for side in sides))


def _score_sequence(
    name: str, path: Path, results: list[Path], options: Options
) -> list[SequenceScores]:
    if options.by == "person":
        path = identities.truth_file_by_person(path)
    truth = load(path, options.shift_truth, is_truth=True)
    delta_frames = options.delta_frames
    if delta_frames is None:
        delta_frames = identities.default_delta_frames(truth.info.fps)
    if options.by == "person":
        truth = identities.by_person(identities.with_people_file(truth))
    check_ids(truth)
    if options.by == "stay":
        truth = identities.by_stay(truth, delta_frames)
    scores = []
    for result_path in results:
        result = options.load_result(result_path, truth)
        result = identities.by_person(result) if options.by == "person" else result
        check_ids(result)
        boxes, frames = choose_frames(truth, result, options.frames, options.benchmark is not None)
        if frames.result_boxes_left_out and options.frames is None:
            warn(
                f"{name}: scored frames {frames.first} to {frames.last}, which the labels cover; "
                f"--frames all counts the {frames.result_boxes_left_out} boxes outside as false"
            )
        try:
            overlaps = find_overlaps(truth.boxes, boxes)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
        overlaps, rules = apply_rules(overlaps, truth.boxes, options.benchmark, path, name)
        matched = clear_matches(overlaps)
        sums = Sums.of(overlaps, matched)
        # Scores outlive this loop, so they keep only what the list of switches needs.
        slim = overlaps.only_close(), np.searchsorted(overlaps.close, matched)
        scores.append(
            SequenceScores(name, rules, frames, sums, delta_frames, truth.labelled_frames, *slim)
        )
    return scores


def _labels(results: Sequence[str | Path]) -> list[str]:
    """Short names for the results; where those would clash, their whole paths."""
    names = [path.stem if path.is_file() else path.resolve().name for path in map(Path, results)]
    names = names if len(set(names)) == len(names) else list(map(str, results))
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{twice[0]}: is given twice")
    return names
