"""`train_jersey`: a pass on painted numbers, then one with the real ones that it reads surely."""

from collections.abc import Mapping
from functools import partial
from itertools import batched
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from pydantic import PositiveInt
from torch import Tensor
from torch.nn import functional

from rinktrack.core.arrays import Image, Ints
from rinktrack.core.errors import InputError
from rinktrack.core.people import OFFICIAL, UNKNOWN
from rinktrack.core.settings import Share
from rinktrack.cv.architecture import Architecture
from rinktrack.cv.crops.jersey import (
    LEGIBLE,
    MIN_HEIGHT_PX,
    TENS,
    UNITS,
    JerseyArchitecture,
    best_readings,
    torso_crop,
)
from rinktrack.cv.images import cut_out, resize
from rinktrack.learning.loop import Batch
from rinktrack.learning.workers import map_on_all_cores
from rinktrack.training.augment import random_camera, random_recolouring, random_tilt
from rinktrack.training.jersey.painting import BODY_HEIGHT_PX, repaint
from rinktrack.training.passes import Course, Figures, OnProgress, Trainer, answers_of
from rinktrack.training.people.library import Library
from rinktrack.training.people.recipe import PeopleRecipe
from rinktrack.training.pictures import Picture

_VIEWS = 3  # of each real crop, which must agree for it to get a label


class JerseyRecipe(PeopleRecipe):
    architecture: JerseyArchitecture = JerseyArchitecture()
    cached_pictures: int = 0  # only the crops are kept
    crops: PositiveInt = 96
    real_share: Share = 0.15  # of the crops, after the first pass


def train_jersey(
    data: str | Path,
    output: str | Path,
    recipe: str | Path = "jersey",
    *,
    video: str | Path | None = None,
    classes: Mapping[str, str] | None = None,
    steps: int | None = None,
    device: str = "auto",
    on_progress: OnProgress | None = None,
) -> Figures:
    """Write a model folder for the setting `jersey.model`. Arguments are as for the detector."""
    root, plan = JerseyRecipe().read(recipe, steps).aimed_at(Path(data), video, classes)
    return Trainer(Path(data), partial(_course, root), device, on_progress).run(plan, Path(output))


def _course(root: Path, recipe: JerseyRecipe, teacher: torch.nn.Module | None) -> Course:
    stills = Library(root, recipe, Architecture(input_area_px=1280 * 720).input_size, "cpu").stills
    found = map_on_all_cores(lambda index: _bodies(stills[index]()), range(len(stills)))
    bodies = [body for in_picture in found for body in in_picture]
    if not bodies:
        raise InputError(f"{root}: has no player {MIN_HEIGHT_PX} px tall at 720p")
    real = [] if teacher is None else _self_labelled(bodies, teacher)

    def example(rng: Generator) -> tuple[Image, int]:
        if real and rng.random() < recipe.real_share:
            body, number = real[rng.integers(len(real))]
        else:
            body = bodies[rng.integers(len(bodies))]
            body, number = repaint(body[:, :: rng.choice([-1, 1])], rng)
        return _random_torso(body, rng), number

    def make_batch(_step: int, rng: Generator) -> Batch:
        crops, numbers = zip(*(example(rng) for _ in range(recipe.crops)), strict=True)
        return {"input": np.stack(crops), "number": np.array(numbers)}

    return Course(make_batch, _losses)


def _bodies(picture: Picture) -> list[Image]:
    people = picture.people
    players = people[(people.role != OFFICIAL) & (people.box_weight == 1)]
    crops = (cut_out(picture.image, box) for box in players.xyxy_px)
    return [
        resize(crop, (round(crop.shape[1] * BODY_HEIGHT_PX / len(crop)), BODY_HEIGHT_PX))
        for crop in crops
        if len(crop) >= MIN_HEIGHT_PX and crop.shape[1] > 0.3 * len(crop)
    ]


def _random_torso(body: Image, rng: Generator) -> Image:
    body = cv2.transform(random_tilt(body, rng), random_recolouring(rng))
    height, width = body.shape[:2]
    if rng.random() < 0.3:
        shrink = rng.uniform(0.55, 1)
        body = cv2.resize(body, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        height, width = body.shape[:2]
    box = np.array([0, 0, width, height * rng.uniform(0.7, 1.1)])
    box[:3] += rng.uniform(-0.08, 0.08, 3) * (width, height, width)
    return torso_crop(random_camera(body, rng), box)


def _self_labelled(bodies: list[Image], teacher: torch.nn.Module) -> list[tuple[Image, int]]:
    """Return the crops that the teacher always reads alike, and a few that it reads worst.

    Many of those that it cannot read are legible, so too many would teach it to give up.
    """

    def views(rows: tuple[int, ...]) -> Image:
        rng = np.random.default_rng(rows[0])
        return np.stack([_random_torso(bodies[row], rng) for row in rows for _ in range(_VIEWS)])

    batches = map_on_all_cores(views, batched(range(len(bodies)), 32))
    readings = np.vstack([best_readings(answers_of(teacher, batch)) for batch in batches])
    numbers, chances = readings.reshape(-1, _VIEWS, 2).transpose(2, 0, 1)
    number: Ints = np.sort(numbers, axis=1)[:, _VIEWS // 2].astype(int)
    agreeing, chance = (numbers == number[:, None]).sum(axis=1), chances.mean(axis=1)
    legible = np.flatnonzero((agreeing == _VIEWS) & (chance > 0.4))
    illegible = np.argsort(chance)[: len(legible) // 2]
    return [(bodies[i], int(number[i])) for i in legible] + [
        (bodies[i], UNKNOWN) for i in illegible
    ]


def _losses(logits: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    number = batch["number"]
    legible = (number != UNKNOWN).float()
    tens, units = (
        functional.cross_entropy(logits[:, place], digit.clamp(min=0), reduction="none")
        for place, digit in ((TENS, number // 10), (UNITS, number % 10))
    )
    return {
        "legible": functional.binary_cross_entropy_with_logits(logits[:, LEGIBLE], legible),
        "digits": ((tens + units) * legible).mean(),
    }
