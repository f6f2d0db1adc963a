"""`train_rink`: a pass on the simulator, then one with the real frames that it can fit."""

from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from pydantic import PositiveInt

from rinktrack.core.settings import Share
from rinktrack.cv.mapping.line_finder import RinkArchitecture
from rinktrack.learning.loop import Batch
from rinktrack.training.detector.recipe import CropSide
from rinktrack.training.losses import heatmap_losses
from rinktrack.training.passes import Course, Figures, OnProgress, Recipe, Trainer
from rinktrack.training.rink.pictures import VIEWS_PER_ARENA, lines_crop, simulated_arena
from rinktrack.training.rink.self_labelling import self_labelled
from rinktrack.training.stills import StillSet, read_stills


class RinkRecipe(Recipe):
    architecture: RinkArchitecture = RinkArchitecture()
    stills: StillSet = StillSet()
    simulated_arenas: PositiveInt = 250
    real_share: Share = 0.5  # of the crops, after the first pass
    crop_px: tuple[CropSide, CropSide] = (320, 224)
    crops: PositiveInt = 8


def train_rink(
    data: str | Path,
    output: str | Path,
    recipe: str | Path = "rink",
    *,
    steps: int | None = None,
    device: str = "auto",
    on_progress: OnProgress | None = None,
) -> Figures:
    """Write a model folder for the setting `rink.model`. The arguments are as for the detector."""
    trainer = Trainer(Path(data), partial(_course, Path(data)), device, on_progress)
    return trainer.run(RinkRecipe().read(recipe, steps), Path(output))


def _course(root: Path, recipe: RinkRecipe, teacher: torch.nn.Module | None) -> Course:
    stills, _ = read_stills(recipe.stills, root, recipe.architecture)
    size = recipe.architecture.input_size(16 / 9)
    arena = cache(partial(simulated_arena, size=size, stills=stills))
    real = [] if teacher is None else self_labelled(stills, teacher)

    def make_batch(_step: int, rng: np.random.Generator) -> Batch:
        pictures = (
            real[rng.integers(len(real))]
            if real and rng.random() < recipe.real_share
            else arena(int(rng.integers(recipe.simulated_arenas)))[rng.integers(VIEWS_PER_ARENA)]
            for _ in range(recipe.crops)
        )
        crops, heat = zip(*(lines_crop(p, recipe.crop_px, rng) for p in pictures), strict=True)
        return {"input": np.stack(crops), "heat": np.stack(heat)}

    return Course(make_batch, heatmap_losses)
