"""The first step of a run: tracking the stretches that are not stored yet, here or on workers.

A stretch is a minute between fixed frame numbers. Its pieces depend on its own frames and a few
around them, so a run gives the same tables however it was stopped or spread.
"""

import sys
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, groupby, takewhile
from pathlib import Path

from rinktrack.core.errors import InputWarning, warn
from rinktrack.cv.video import between
from rinktrack.pipeline.job import Job
from rinktrack.pipeline.observing import Observer, Sighting
from rinktrack.pipeline.pace import LEAD_IN_LOOKS
from rinktrack.pipeline.piece_files import save_stretch, saved_stretches
from rinktrack.pipeline.pieces import Piece, track_pieces
from rinktrack.pipeline.progress import OnProgress, counted
from rinktrack.pipeline.workers import Workers

Stretch = tuple[int, list[Piece]]
_STAGE = "Tracking"


def track_stretches(
    job: Job, folder: Path, helper: Observer | Workers, on_progress: OnProgress | None
) -> None:
    """Store each stretch in `folder` as soon as it is done."""
    saved, expected = saved_stretches(folder), job.expected_frames
    done = min(len(saved) * job.pace.stretch, expected or sys.maxsize)
    spans = _missing(job, saved)
    if isinstance(helper, Observer):
        sightings = chain.from_iterable(_watch(job, helper, span) for span in spans)
        for stretch, pieces in _pieces(
            job, counted(sightings, _STAGE, expected, on_progress, done)
        ):
            save_stretch(stretch, pieces, folder)
        return
    if job.frames is not None:
        spans = [range(stretch, stretch + 1) for span in spans for stretch in span]
    for stretches, messages in helper.spread(partial(_track_on_worker, job), spans):
        for stretch, pieces in stretches:
            save_stretch(stretch, pieces, folder)
            done += sum(len(piece.frame) for piece in pieces)
        for message in messages:
            warn(message)
        if on_progress:
            on_progress(_STAGE, done, expected)


def _missing(job: Job, saved: set[int]) -> list[range]:
    """Return the unbroken spans of stretches that are still to do."""
    if (frames := job.frames) is None:
        return [range(max(saved, default=-1) + 1, sys.maxsize // job.pace.stretch - 1)]
    if not frames:
        return []
    every = range(job.pace.stretch_of(frames[0]), job.pace.stretch_of(frames[-1]) + 1)
    spans = (list(span) for is_saved, span in groupby(every, saved.__contains__) if not is_saved)
    return [range(span[0], span[-1] + 1) for span in spans]


def _watch(job: Job, observer: Observer, span: range) -> Iterator[Sighting]:
    own = job.pace.frames_of(span)
    first = max(own.start - LEAD_IN_LOOKS * job.pace.people, 1)
    frames = between(job.source, job.start_s, job.end_s, first, job.device())
    # The frame after the last tells the camera's motion up to it.
    sightings = observer.watch(takewhile(lambda frame: frame.number <= own.stop, frames))
    return (sighting for sighting in sightings if sighting.frame in own)


def _pieces(job: Job, sightings: Iterable[Sighting]) -> Iterator[Stretch]:
    pace = job.pace
    for stretch, group in groupby(sightings, lambda sighting: pace.stretch_of(sighting.frame)):
        yield stretch, list(track_pieces(group, job.settings))


def _track_on_worker(job: Job, span: range) -> tuple[list[Stretch], list[str]]:
    with warnings.catch_warnings(record=True, action="always", category=InputWarning) as caught:
        stretches = list(_pieces(job, _watch(job, job.observer(), span)))
    return stretches, [str(w.message) for w in caught or () if w.category is InputWarning]
