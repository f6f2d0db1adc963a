"""Training or fine-tuning a detector."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import torch

from rinktrack.cv.detection.layout import DetectorArchitecture
from rinktrack.cv.models import Model
from rinktrack.learning.balance import LearnedBalance, PlainSum
from rinktrack.learning.devices import choose_device
from rinktrack.training.detector.batches import BatchMaker
from rinktrack.training.detector.recipe import (
    CentrePointRecipe,
    DetectorRecipe,
    read_detector_recipe,
)
from rinktrack.training.detector.targets import listed_people, stacked_cell_targets
from rinktrack.training.detector.tightening import tighten
from rinktrack.training.detector.validation import validate
from rinktrack.training.losses import detector_losses
from rinktrack.training.passes import Course, Figures, OnProgress, Trainer
from rinktrack.training.people.library import Library


def train_detector(
    data: str | Path,
    output: str | Path,
    recipe: str | Path | None = None,
    *,
    detector: str | None = None,
    video: str | Path | None = None,
    classes: Mapping[str, str] | None = None,
    steps: int | None = None,
    device: str = "auto",
    on_progress: OnProgress | None = None,
) -> Figures:
    """Write a model folder that `--detector` takes, and return the last losses and scores.

    `data` is labels in any format, or the folder at which the recipe's paths start. `video` is
    what MOT or CVAT labels belong to, and `classes` gives the role of each class. `recipe` is a
    shipped name or a TOML file; without one, `detector` is fine-tuned. Calling again resumes.
    """
    root, plan = read_detector_recipe(recipe, detector, steps).aimed_at(Path(data), video, classes)
    trainer = Trainer(Path(data), partial(_course, root, device), device, on_progress)
    return trainer.run(plan, Path(output))


def _course(
    root: Path, device: str, recipe: DetectorRecipe, first_pass: torch.nn.Module | None
) -> Course:
    mend = None
    if any(source.loose_labels for source in recipe.train):
        teacher = Model("default", DetectorArchitecture).network()
        teacher = first_pass if isinstance(first_pass, type(teacher)) else teacher
        mend = partial(tighten, teacher.to(choose_device(device)).eval())
    library = Library(root, recipe, recipe.architecture.input_size, device, mend)
    check = partial(validate, clips=library.held_out) if library.held_out else None
    if isinstance(recipe, CentrePointRecipe):
        groups = [("centre", "box", "role"), ("identity",)]
        balance = LearnedBalance(groups) if recipe.learned_loss_weights else PlainSum()
        batches = BatchMaker(recipe, library, stacked_cell_targets)
        return Course(batches, detector_losses, check, balance=balance)
    batches = BatchMaker(recipe, library, listed_people)
    return Course(batches, lambda losses, _: losses, check, inputs=("input", "people"))
