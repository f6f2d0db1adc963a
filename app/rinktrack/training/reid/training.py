"""`train_reid`: telling each person from the others in the same picture, teammates included."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from pydantic import PositiveInt
from torch import Tensor

from rinktrack.core import boxes
from rinktrack.core.arrays import Floats, Image
from rinktrack.core.errors import InputError
from rinktrack.cv.crops.reid import ReidArchitecture, body_crop
from rinktrack.cv.detection.layout import DetectorArchitecture
from rinktrack.learning.loop import Batch
from rinktrack.training.augment import random_camera, random_recolouring, random_tilt
from rinktrack.training.losses import identity_loss
from rinktrack.training.passes import Course, Figures, OnProgress, Trainer, answers_of
from rinktrack.training.people.library import Library
from rinktrack.training.people.recipe import PeopleRecipe
from rinktrack.training.pictures import Clip, Picture

_MAX_DRAWS = 1000  # of clips, to fill one batch


class ReidRecipe(PeopleRecipe):
    architecture: ReidArchitecture = ReidArchitecture()
    people: PositiveInt = 48  # in a batch, with two views of each


def train_reid(
    data: str | Path,
    output: str | Path,
    recipe: str | Path = "fine-tune-reid",
    *,
    video: str | Path | None = None,
    classes: Mapping[str, str] | None = None,
    steps: int | None = None,
    device: str = "auto",
    on_progress: OnProgress | None = None,
) -> Figures:
    """Write a model folder that `--reid` takes. The arguments are as for the detector."""
    root, plan = ReidRecipe().read(recipe, steps).aimed_at(Path(data), video, classes)
    trainer = Trainer(Path(data), partial(_course, root, device), device, on_progress)
    return trainer.run(plan, Path(output))


def _course(root: Path, device: str, recipe: ReidRecipe, _first: torch.nn.Module | None) -> Course:
    library = Library(root, recipe, DetectorArchitecture().input_size, device)

    def make_batch(_step: int, rng: Generator) -> Batch:
        pairs: list[list[Image]] = []
        drawn = set()  # the same person twice in a batch would count as two
        for _ in range(_MAX_DRAWS):
            pictures = library.draw(rng)
            if pictures[0] not in drawn:
                drawn.add(pictures[0])
                pairs += _two_views_of_each(pictures[0], pictures[-1], rng)
            if len(pairs) >= recipe.people:
                break
        if not pairs:
            raise InputError(f"{root}: nobody keeps one id from frame to frame")
        return {"input": np.concatenate(pairs[: recipe.people])}

    moving = [clip for clip in library.held_out if len(clip) > 1]
    return Course(make_batch, _losses, partial(_validate, moving) if moving else None)


def _in_both(first: Picture, second: Picture) -> tuple[Floats, Floats]:
    one, other = (p.people[p.people.box_weight > 0] for p in (first, second))
    _, rows, other_rows = np.intersect1d(one.identity, other.identity, return_indices=True)
    return one.xyxy_px[rows], other.xyxy_px[other_rows]


def _two_views_of_each(first: Picture, second: Picture, rng: Generator) -> list[list[Image]]:
    recolouring = random_recolouring(rng)
    pairs = [
        [_random_body(first.image, box, rng), _random_body(second.image, other_box, rng)]
        for box, other_box in zip(*_in_both(first, second), strict=True)
    ]
    for index, pair in enumerate(pairs):
        if len(pairs) > 1 and rng.random() < 0.3:  # somebody else skates in front
            width_px = int(rng.integers(8, 24))
            pair[0][:, :width_px] = pairs[index - 1][1][:, -width_px - 8 : -8]
    return [[_finish(crop, recolouring, rng) for crop in pair] for pair in pairs]


def _random_body(image: Image, xyxy_px: Floats, rng: Generator) -> Image:
    shaken = xyxy_px + rng.normal(0, 0.07, 4) * np.tile(boxes.sizes(xyxy_px), 2)
    return random_tilt(body_crop(image, shaken), rng)


def _finish(crop: Image, recolouring: Floats, rng: Generator) -> Image:
    crop = cv2.transform(crop[:, :: rng.choice([-1, 1])], recolouring)
    return random_camera(crop, rng) if rng.random() < 0.5 else crop


def _losses(embedding: Tensor, _batch: dict[str, Tensor]) -> dict[str, Tensor]:
    row = torch.arange(len(embedding), device=embedding.device)
    return {"identity": identity_loss(embedding, row // 2, row % 2)}


def _validate(clips: list[Clip], network: torch.nn.Module) -> Figures:
    """Return the percent of people whose nearest crop in the clip's other frame is their own."""
    hits = []
    for clip in clips:
        pictures = clip[0](), clip[-1]()
        places = _in_both(*pictures)
        if len(places[0]):
            before, after = (
                answers_of(network, np.stack([body_crop(picture.image, box) for box in xyxy_px]))
                for picture, xyxy_px in zip(pictures, places, strict=True)
            )
            nearest = (before @ after.T / np.linalg.norm(after, axis=1)).argmax(axis=1)
            hits += (nearest == np.arange(len(nearest))).tolist()
    return {"found_first": 100 * sum(hits) / max(len(hits), 1)}
