"""What the training commands share: recipes, starting points, and a pass that writes a model."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any, Self

import numpy as np
import torch
from pydantic import NonNegativeInt

from rinktrack.core.arrays import Floats, Image
from rinktrack.core.configs import config_path
from rinktrack.core.errors import InputError
from rinktrack.core.settings import Settings, override, read_toml
from rinktrack.cv.architecture import Blueprint
from rinktrack.cv.models import Model
from rinktrack.learning.balance import PlainSum
from rinktrack.learning.devices import choose_device
from rinktrack.learning.loop import CHECKPOINT_FILE, Batch, Report, Schedule, Task, train
from rinktrack.learning.quantising import measure_ranges
from rinktrack.learning.weights import WEIGHTS_FILE, save_weights

LOG_FILE = "log.jsonl"
_BATCHES_FOR_RANGES = 4
Figures = dict[str, float]
OnProgress = Callable[[int, int], None]  # steps done, and all steps


class Recipe(Settings):
    start_from: str = "default"  # "default", a model folder, "imagenet" (a download) or "random"
    architecture: Blueprint  # a model to start from brings its own
    first_pass_steps: NonNegativeInt = 0  # a short pass, whose network then improves the labels
    schedule: Schedule = Schedule()

    def read(self, name: str | Path, steps: int | None) -> Self:
        """Lay a shipped recipe or a TOML file over this one."""
        path = config_path("recipe", name)
        recipe = override(self, read_toml(path), path)
        return (
            recipe if steps is None else override(recipe, {"schedule": {"steps": steps}}, "--steps")
        )

    def starting_point(self) -> tuple[Self, torch.nn.Module]:
        """Return the network to train, and this recipe with that network's architecture."""
        if self.start_from in ("imagenet", "random"):
            return self, self.architecture.build(self.start_from == "imagenet")
        model = Model(self.start_from, type(self.architecture))
        return self.model_copy(update={"architecture": model.architecture}), model.network()


@dataclass(frozen=True)
class Course:
    """What one pass learns from."""

    make_batch: Callable[[int, np.random.Generator], Batch]
    losses: Callable[[Any, dict[str, torch.Tensor]], dict[str, torch.Tensor]]
    validate: Callable[[torch.nn.Module], Figures] | None = None
    inputs: tuple[str, ...] = ("input",)
    balance: torch.nn.Module = field(default_factory=PlainSum)


@dataclass(frozen=True)
class Trainer[RecipeT: Recipe]:
    data: Path
    # Takes the recipe, and the first pass's network if there has been one.
    make_course: Callable[[RecipeT, torch.nn.Module | None], Course]
    device: str
    on_progress: OnProgress | None

    def run(self, recipe: RecipeT, output: Path) -> Figures:
        """Write a model folder, resuming if it holds a checkpoint. Return the last figures."""
        if not self.data.exists():
            raise InputError(f"{self.data}: no such file or folder")
        if _is_finished(output):
            raise InputError(f"{output}: holds a finished model; choose a new folder")
        if not recipe.first_pass_steps:
            return self._run_pass(recipe, output, None)
        first = output / "first-pass"
        if not _is_finished(first):
            schedule = {"steps": recipe.first_pass_steps, "cosine_share": 1, "cooldown_share": 0}
            self._run_pass(override(recipe, {"schedule": schedule}, "the recipe"), first, None)
        recipe = recipe.model_copy(update={"start_from": str(first.resolve())})
        teacher = recipe.starting_point()[1].to(choose_device(self.device)).eval()
        return self._run_pass(recipe, output, teacher)

    def _run_pass(self, recipe: RecipeT, output: Path, teacher: torch.nn.Module | None) -> Figures:
        device = choose_device(self.device)
        torch.manual_seed(recipe.schedule.seed)
        recipe, network = recipe.starting_point()
        course = self.make_course(recipe, teacher)
        recent: dict[str, list[float]] = defaultdict(list)
        entry: Figures = {}

        def save(trained: torch.nn.Module) -> None:
            shape = recipe.architecture
            ranges = measure_ranges(trained, _samples(course, device)) if shape.runs_in_int8 else {}
            save_weights(trained, output, shape.kind, shape.model_dump(), ranges)

        def on_step(report: Report) -> None:
            for name, loss in report.losses.items():
                recent[f"{name}_loss"].append(loss)
            if report.checkpointed:
                entry.update(step=report.steps_done, **{k: fmean(v) for k, v in recent.items()})
                entry.update(course.validate(report.averaged) if course.validate else {})
                recent.clear()
                save(report.averaged)
                with (output / LOG_FILE).open("a") as log:
                    print(json.dumps(entry), file=log)
            if self.on_progress:
                self.on_progress(report.steps_done, recipe.schedule.steps)

        text = f"{self.data.resolve()} {recipe.model_dump_json()}"
        task = Task(network, course.make_batch, course.losses, text, course.inputs, course.balance)
        save(train(task, recipe.schedule, output, device, on_step))
        (output / "recipe.json").write_text(recipe.model_dump_json(indent=2), encoding="utf-8")
        (output / CHECKPOINT_FILE).unlink()
        return entry


@torch.no_grad()
def answers_of(network: torch.nn.Module, images: Image) -> Floats:
    """Run a network that is in training's hands on a batch of pictures."""
    return network(torch.from_numpy(images).to(next(network.parameters()).device)).cpu().numpy()


def cells_of(network: torch.nn.Module, image: Image) -> Floats:
    return answers_of(network, image[None])[0]


def _samples(course: Course, device: str) -> Iterator[torch.Tensor]:
    for step in range(_BATCHES_FOR_RANGES):
        batch = course.make_batch(step, np.random.default_rng(step))
        yield torch.from_numpy(batch["input"]).to(device)


def _is_finished(folder: Path) -> bool:
    return (folder / WEIGHTS_FILE).exists() and not (folder / CHECKPOINT_FILE).exists()
