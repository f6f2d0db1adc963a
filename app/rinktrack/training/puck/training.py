"""`train_puck`: the recipe, the batches and the check on held-out frames."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import torch
from pydantic import NonNegativeInt, PositiveInt

from rinktrack.core.arrays import Bools, Floats
from rinktrack.core.errors import InputError
from rinktrack.core.settings import Share
from rinktrack.cv.puck.finder import PuckArchitecture, puck_candidates
from rinktrack.learning.loop import Batch
from rinktrack.simulation import Broadcast
from rinktrack.training.detector.recipe import CropSide
from rinktrack.training.losses import heatmap_losses
from rinktrack.training.passes import Course, Figures, OnProgress, Recipe, Trainer, cells_of
from rinktrack.training.people.simulated_set import FIRST_SEED
from rinktrack.training.puck.crops import Example, puck_crop, snap_to_dark
from rinktrack.training.stills import LabelledStill, StillSet, read_stills

_SAME_SPOT_PX = 10


class PuckRecipe(Recipe):
    architecture: PuckArchitecture = PuckArchitecture()
    stills: StillSet = StillSet()
    simulated_pictures: PositiveInt = 120
    simulated_share: Share = 0.08
    crop_px: CropSide = 96
    crops: PositiveInt = 48
    cached_pictures: NonNegativeInt = 2000  # of 2.8 MB each


def train_puck(
    data: str | Path,
    output: str | Path,
    recipe: str | Path = "puck",
    *,
    steps: int | None = None,
    device: str = "auto",
    on_progress: OnProgress | None = None,
) -> Figures:
    """Write a model folder for the setting `puck.model`. The arguments are as for the detector."""
    trainer = Trainer(Path(data), partial(_course, Path(data)), device, on_progress)
    return trainer.run(PuckRecipe().read(recipe, steps), Path(output))


def _course(root: Path, recipe: PuckRecipe, teacher: torch.nn.Module | None) -> Course:
    stills, held_out = read_stills(recipe.stills, root, recipe.architecture)
    if not any(len(still.pucks_px) for still in stills):
        raise InputError(f"{root}: has no pucks; name their class in the recipe's `stills.pucks`")
    real = lru_cache(recipe.cached_pictures)(partial(_real, teacher))
    simulated = lru_cache(recipe.cached_pictures)(_simulated)

    def make_batch(_step: int, rng: np.random.Generator) -> Batch:
        examples = (
            simulated(int(rng.integers(recipe.simulated_pictures)))
            if rng.random() < recipe.simulated_share
            else real(stills[rng.integers(len(stills))])
            for _ in range(recipe.crops)
        )
        crops, heat = zip(*(puck_crop(e, recipe.crop_px, rng) for e in examples), strict=True)
        return {"input": np.stack(crops), "heat": np.stack(heat)}

    examples = [_real(None, still) for still in held_out if len(still.pucks_px)][:100]
    return Course(make_batch, heatmap_losses, partial(_validate, examples) if examples else None)


def _real(teacher: torch.nn.Module | None, still: LabelledStill) -> Example:
    image = still.image()
    example = Example(image, snap_to_dark(image, still.pucks_px), still.people_px)
    # In a picture with no puck labelled, the teacher may have found one that was overlooked.
    if teacher is None or not len(example.pucks_px):
        return example
    found_px, is_puck = _candidates(teacher, example)
    return example._replace(decoys_px=found_px[~is_puck])


def _simulated(index: int) -> Example:
    view = Broadcast(FIRST_SEED + index, duration_s=3).render(1 + index % 20 / 10)
    pucks_px = np.reshape([] if view.puck_px is None else view.puck_px, (-1, 2))
    return Example(view.image, pucks_px, view.xyxy_px)


def _candidates(network: torch.nn.Module, example: Example) -> tuple[Floats, Bools]:
    """Return the network's candidates, the best first, and which of them are pucks."""
    image = example.image
    found_px = puck_candidates(cells_of(network, image))[:, :2] * image.shape[1::-1]
    miss_px = np.linalg.norm(example.pucks_px - found_px[:, None], axis=2)
    return found_px, (miss_px < _SAME_SPOT_PX).any(axis=1)


def _validate(examples: Sequence[Example], network: torch.nn.Module) -> Figures:
    """Return the percent of pictures whose best candidate is a puck."""
    hits = sum(bool(_candidates(network, example)[1][:1].any()) for example in examples)
    return {"found_first": 100 * hits / len(examples)}
