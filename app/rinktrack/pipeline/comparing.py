"""`compare`: several trackers on one labelled set, as in Table 3 of Vats et al. (2022)."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import polars as pl

from rinktrack.core.errors import InputError, warn
from rinktrack.cv.video import open_source
from rinktrack.cv.video.sources import source_of_labels
from rinktrack.evaluation import evaluate
from rinktrack.evaluation.inputs import find_truths
from rinktrack.pipeline.networks import pair
from rinktrack.pipeline.plugins import Maker, name_of
from rinktrack.pipeline.progress import OnProgress
from rinktrack.pipeline.run import MOT_FILE
from rinktrack.pipeline.settings import TRACKERS, load_settings
from rinktrack.pipeline.tracking import track

_SHOWN = ("IDF1", "MOTA", "IDSW", "FP", "FN", "HOTA")
_TRACKS_ONLY: dict[str, Any] = {"video": False, "report": False, "players_only": True}
_PAN = ("label_gaps_share", "pan_switches_share")


def compare(
    labelled_set: str | Path,
    trackers: Sequence[str | Maker] = (),
    *,
    video: str | Path | None = None,
    output: str | Path | None = None,
    frames: str | None = None,
    detections: str | Path | None = None,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> pl.DataFrame:
    """Track and score. Return a row for each tracker by stay, and by person if somebody returns.

    By default every tracker runs that can. Both rows judge the tracker's own `track_id`. The runs
    are kept if `output` is given; `options` are those of `track`.
    """
    truth = Path(labelled_set)
    sources = _sources(truth, video, detections)
    chosen = _able(trackers, list(sources.values()), options)
    rows = []
    with nullcontext(output) if output else tempfile.TemporaryDirectory() as root:
        for tracker in chosen:
            folder = Path(root, Path(name_of(tracker).replace(":", "-")).name)
            frame_count, seconds = 0, 0.0
            for name, (source, boxes) in sources.items():
                given: dict[str, Any] = options | {"tracker": tracker, "detections": boxes}
                run = track(source, folder, on_progress=on_progress, **_TRACKS_ONLY | given)
                shutil.copy(run.folder / MOT_FILE, folder / f"{name}.txt")
                frame_count += len(run.frames)
                seconds += run.info["seconds"]["analysis"] + run.info["seconds"]["merge"]
            rows += [
                {"tracker": name_of(tracker)} | row | {"frames_per_s": frame_count / seconds}
                for row in _scores(truth, folder, frames)
            ]
    return pl.DataFrame(rows).sort("by", descending=True, maintain_order=True)


def _sources(
    truth: Path, video: str | Path | None, detections: str | Path | None
) -> dict[str, tuple[Path, str | Path | None]]:
    """Return what to track for each sequence, with the boxes to take if there are any."""
    truths = find_truths(truth)
    if len(truths) > 1 and (video or detections not in (None, "public")):
        raise InputError(f"{truth}: holds several sequences, so one video or file cannot serve")
    sources = {}
    for name, labels in truths.items():
        source = Path(video) if video else source_of_labels(labels)
        if source is None:
            raise InputError(f"{labels}: has no video beside it; name one with --video")
        sources[name] = source, detections or (None if _has_pictures(source) else "public")
    return sources


def _has_pictures(source: Path) -> bool:
    return open_source(source, fps=1).has_pictures


def _able(
    asked: Sequence[str | Maker], sources: list[tuple[Path, Any]], options: dict[str, Any]
) -> list[str | Maker]:
    """Refuse a bad choice before any work. Of the default trackers, leave out such ones."""
    opened = [(open_source(source, fps=1), boxes is not None) for source, boxes in sources]
    given = {name: value for name, value in options.items() if name not in ("fps", "overwrite")}
    able, refusals = [], []
    for tracker in dict.fromkeys(asked or TRACKERS):
        settings = load_settings(tracker=tracker, **given)
        try:
            for source, boxes_given in opened:
                pair(settings, source, boxes_given)
            able.append(tracker)
        except InputError as error:
            refusals.append(error)
    if refusals and (asked or not able):
        raise refusals[0]
    for refusal in refusals:
        warn(f"left out: {refusal}")
    return able


def _scores(truth: Path, results: Path, frames: str | None) -> Iterator[dict[str, Any]]:
    for by in ("stay", "person"):
        scores = evaluate(truth, results, by=by, frames=frames)
        pan = scores.pan_switches().row(-1, named=True)
        if by == "stay" or pan["label_gaps"]:
            yield (
                {"by": by}
                | {name: scores.combined[name] for name in _SHOWN}
                | {name: pan[name] if by == "person" else None for name in _PAN}
            )
