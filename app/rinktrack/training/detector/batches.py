"""Drawing augmented batches from weighted sets of clips."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from rinktrack.core import boxes
from rinktrack.learning.loop import Batch
from rinktrack.training.augment import (
    hide_behind_boards,
    random_camera,
    random_recolouring,
    random_view,
)
from rinktrack.training.detector.cutouts import cut_out_people, paste_beside_someone
from rinktrack.training.detector.recipe import DetectorRecipe
from rinktrack.training.people.library import Library
from rinktrack.training.pictures import Picture

_FOCUS_ON_PERSON_SHARE = 0.8  # other crops fall anywhere, and show crowds and benches
_BEHIND_BOARDS_SHARE = 0.1
_IDENTITIES_PER_CLIP = 1_000_000


class BatchMaker:
    """Crops around people for most of the training, and whole frames at its end.

    Crops show many more people a second. Whole frames then settle the statistics that the
    backbone pools over its input.
    """

    def __init__(
        self, recipe: DetectorRecipe, library: Library, targets: Callable[[list[Picture]], Batch]
    ) -> None:
        self._recipe, self._library, self._targets = recipe, library, targets

    def __call__(self, step: int, rng: Generator) -> Batch:
        settings = self._recipe.batches
        if step < self._recipe.schedule.steps * (1 - settings.whole_frames_share):
            size, count, zoom_range = settings.crop_px, settings.crops, (0.62, 1.5)
        else:
            size = self._recipe.architecture.input_size(16 / 9)
            count, zoom_range = settings.whole_frames, (0.85, 1.3)
        views: list[Picture] = []
        while len(views) < count:
            zoom = float(np.exp(rng.uniform(*np.log(zoom_range))))
            views += self._views_of_a_clip(size, zoom, len(views) * _IDENTITIES_PER_CLIP, rng)
        views = _exchange_people(views[:count], rng)
        images = np.stack([random_camera(view.image, rng) for view in views])
        return {"input": images, **self._targets(views)}

    def _views_of_a_clip(
        self, size: tuple[int, int], zoom: float, first_identity: int, rng: Generator
    ) -> list[Picture]:
        """Return one view of each still, around the same person and in the same colours."""
        pictures = self._library.draw(rng)
        identities = pictures[0].people.identity
        on_person = len(identities) and rng.random() < _FOCUS_ON_PERSON_SHARE
        followed = rng.choice(identities) if on_person else None
        recolouring = random_recolouring(rng)
        views = []
        for picture in pictures:
            spots = boxes.centres(picture.people.xyxy_px[picture.people.identity == followed])
            focus_px = spots[0] if len(spots) else rng.random(2) * picture.image.shape[1::-1]
            view = random_view(picture, focus_px, size, zoom, rng)
            if rng.random() < _BEHIND_BOARDS_SHARE:
                view = hide_behind_boards(view, picture, rng)
            people = replace(view.people, identity=view.people.identity + first_identity)
            views.append(Picture(cv2.transform(view.image, recolouring), people))
        return views


def _exchange_people(views: list[Picture], rng: Generator) -> list[Picture]:
    """Paste each person who can be cut out into one other view."""
    cutouts = [(home, cut) for home, view in enumerate(views) for cut in cut_out_people(view)]
    for home, cutout in cutouts:
        for away in rng.permutation(np.delete(np.arange(len(views)), home))[:3]:
            before = views[away]
            views[away] = paste_beside_someone(before, cutout, rng)
            if views[away] is not before:
                break
    return views
