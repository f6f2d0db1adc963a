"""What the solver learns from: boxes whose identities are known, and random stretches of them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from numpy.random import Generator

from rinktrack.core import boxes
from rinktrack.core.arrays import Floats, Image, Ints, group_rows
from rinktrack.core.detections import Detections
from rinktrack.core.errors import InputError
from rinktrack.core.matching import match
from rinktrack.core.tables import BOX_COLUMNS
from rinktrack.cv.detection import Detector
from rinktrack.cv.kits import measure_kits
from rinktrack.cv.video import Source
from rinktrack.training.labelled_videos import LabelledVideo

_USUAL_FPS = 30.0  # of labels that come with neither a video nor a seqinfo.ini
_RATES_HZ = (60, 30, 30, 30, 30, 15, 10)


@dataclass(frozen=True, eq=False)
class Footage:
    """Rows are in order of person, then of frame. Frames count from 0."""

    person: Ints
    frame: Ints
    seen: Detections  # a detector's, if they have embeddings; otherwise the labels' own boxes
    fps: float
    size: tuple[int, int]

    def __getitem__(self, rows: Ints) -> Self:
        return replace(self, person=self.person[rows], frame=self.frame[rows], seen=self.seen[rows])

    @property
    def frame_count(self) -> int:
        return int(self.frame.max(initial=-1)) + 1

    def between(self, first: int, end: int) -> Self:
        part = self[np.flatnonzero((self.frame >= first) & (self.frame < end))]
        return replace(part, frame=part.frame - first)

    def random_stretch(self, duration_s: float, rng: Generator) -> Self:
        """Return some seconds at another speed and frame rate, perhaps mirrored or backwards."""
        count = round(duration_s * self.fps)
        middle = int(rng.choice(self.frame))
        part = self.between(max(middle - count // 2, 0), middle + count // 2 + 1)
        stride = max(round(self.fps / rng.choice(_RATES_HZ)), 1)
        part = part[np.flatnonzero(part.frame % stride == rng.choice(part.frame) % stride)]
        frame, xyxy_px = part.frame // stride, part.seen.xyxy_px
        if rng.random() < 0.5:
            frame = frame.max() - frame
        if rng.random() < 0.5:
            xyxy_px = xyxy_px[:, [2, 1, 0, 3]] * [-1, 1, -1, 1] + [self.size[0], 0] * 2
        wider = np.exp(rng.normal(0, 0.08))
        seen = replace(part.seen, xyxy_px=xyxy_px * [wider, 1, wider, 1])
        size = round(self.size[0] * wider), self.size[1]
        fps = self.fps / stride * np.exp(rng.normal(0, 0.06))
        return type(self)(part.person, frame, seen, fps, size)[np.lexsort((frame, part.person))]


def read_footage(video: LabelledVideo, detector: str, device: str) -> Footage:
    """With pictures, the detector's boxes take the identities of the labels that they match."""
    table, source = video.boxes, video.source
    if "ignored" in table.columns:
        table = table.filter(~pl.col("ignored").fill_null(False))
    if table["track_id"].has_nulls() or table["track_id"].is_unique().all():
        raise InputError(f"{video.path}: nobody keeps one id from frame to frame")
    table = table.unique(["track_id", "frame"], keep="first").sort("track_id", "frame")
    seen = Detections(table.select(BOX_COLUMNS).to_numpy(order="c"), np.ones(len(table)))
    sound = np.flatnonzero(seen.is_sound())
    size = source.size if source else tuple(seen.xyxy_px[sound, 2:].max(axis=0).astype(int))
    person, frame = (
        table["track_id"].rank("dense").to_numpy().astype(int),
        table["frame"].to_numpy(),
    )
    footage = Footage(person, frame, seen, source.fps if source else _USUAL_FPS, size)[sound]
    if source and source.has_pictures:
        footage = _as_detected(footage, source, Detector(detector, source.aspect, device))
        if not len(footage.person):
            raise InputError(f"{video.path}: the detector finds none of its boxes in {source.path}")
    return replace(footage, frame=footage.frame - footage.frame.min())


def find_labelled(detector: Detector, image: Image, xyxy_px: Floats) -> tuple[Ints, Detections]:
    """Return which labelled boxes the detector finds, with their embeddings and kits."""
    (found,) = detector([image])
    rows, columns = match(1 - boxes.iou_matrix(xyxy_px, found.xyxy_px), 0.6)
    return rows, replace(found[columns], kit=measure_kits(image, found.xyxy_px[columns]))


def _as_detected(labels: Footage, source: Source, detector: Detector) -> Footage:
    rows_of = {int(labels.frame[rows[0]]): rows for rows in group_rows(labels.frame)}
    scale, matched, parts = np.divide(detector.input_size, source.size), [], []
    for frame in source.frames():
        if (rows := rows_of.get(frame.number)) is not None:
            xyxy_px = labels.seen.xyxy_px[rows] * np.tile(scale, 2)
            found, seen = find_labelled(detector, frame.image(detector.input_size), xyxy_px)
            matched.append(rows[found])
            parts.append(seen.scaled(*1 / scale))
    if not parts:
        return labels[np.empty(0, int)]
    rows = np.concatenate(matched)
    return replace(labels[rows], seen=Detections.concatenate(parts))[np.argsort(rows)]
