"""Training or fine-tuning the centre-point detector."""

from functools import partial
from pathlib import Path

import torch

from rinktrack.core.errors import InputError
from rinktrack.training.detector.batches import BatchMaker
from rinktrack.training.detector.labelled_sets import load_labelled_set
from rinktrack.training.detector.recipe import DetectorRecipe
from rinktrack.training.detector.simulated_set import simulated_clips
from rinktrack.training.detector.tightening import tighten
from rinktrack.training.detector.validation import validate
from rinktrack.training.losses import detector_losses
from rinktrack.training.passes import Course, Figures, OnProgress, Trainer
from rinktrack.training.pictures import Clip


def train_detector(
    data: str | Path,
    output: str | Path,
    recipe: str | Path = "fine-tune",
    *,
    steps: int | None = None,
    device: str = "auto",
    on_progress: OnProgress | None = None,
) -> Figures:
    """Write a model folder that `--detector` takes, and return the last losses and scores.

    `data` is a YOLO folder, a COCO file, or the folder at which the recipe's paths start.
    `recipe` is a shipped name or a TOML file. Calling again after a stop resumes.
    """
    data, plan = Path(data), DetectorRecipe().read(recipe, steps)
    if data.is_file():
        labelled = plan.train[0].model_copy(update={"labels": data.name})
        data, plan = data.parent, plan.model_copy(update={"train": (labelled,)})
    return Trainer(data, partial(_course, data), device, on_progress).run(plan, Path(output))


def _course(root: Path, recipe: DetectorRecipe, teacher: torch.nn.Module | None) -> Course:
    sets: list[list[Clip]] = []
    weights, held_out = [], []
    for source in recipe.train:
        clips = load_labelled_set(source, root, recipe.architecture)
        if not clips.train:
            raise InputError(f"{root / source.labels}: no pictures outside val/ and test/")
        if teacher is not None and source.loose_labels:
            sets.append([tuple(partial(tighten, s, teacher) for s in clip) for clip in clips.train])
        else:
            sets.append(clips.train)
        weights.append(source.weight)
        held_out += clips.validation
    for source in recipe.validation:
        clips = load_labelled_set(source, root, recipe.architecture)
        held_out += clips.train + clips.validation
    if recipe.simulated.weight:
        sets.append(simulated_clips(recipe.simulated.clips, recipe.architecture.input_size(16 / 9)))
        weights.append(recipe.simulated.weight)
    if not sets:
        raise InputError("the recipe has nothing to train on; add a [[train]] table")
    check = partial(validate, clips=held_out) if held_out else None
    return Course(BatchMaker(recipe, sets, weights), detector_losses, check)
