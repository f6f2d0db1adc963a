"""Training or fine-tuning the centre-point detector."""

import json
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean

import torch

from rinktrack.core.configs import config_path
from rinktrack.core.errors import InputError
from rinktrack.core.settings import override, read_toml
from rinktrack.cv.detection.layout import MODEL_KIND
from rinktrack.cv.detection.models import open_model
from rinktrack.cv.detection.network import CentrePointNetwork
from rinktrack.learning.devices import choose_device
from rinktrack.learning.loop import CHECKPOINT_FILE, Report, Task, train
from rinktrack.learning.weights import WEIGHTS_FILE, save_weights
from rinktrack.training.batches import BatchMaker
from rinktrack.training.labelled_sets import load_labelled_set
from rinktrack.training.losses import detector_losses
from rinktrack.training.pictures import Clip
from rinktrack.training.recipe import DetectorRecipe
from rinktrack.training.simulated_set import simulated_clips
from rinktrack.training.tightening import tighten
from rinktrack.training.validation import validate

LOG_FILE = "log.jsonl"


def train_detector(
    data: str | Path,
    output: str | Path,
    recipe: str | Path = "fine-tune",
    *,
    steps: int | None = None,
    device: str = "auto",
    on_progress: Callable[[int, int], None] | None = None,
) -> dict[str, float]:
    """Write a model folder that `--detector` takes, and return the last losses and scores.

    `data` is a YOLO folder, a COCO file, or the folder at which the recipe's paths start.
    `recipe` is a shipped name or a TOML file. Calling again after a stop resumes.
    """
    data, output, device = Path(data), Path(output), choose_device(device)
    if not data.exists():
        raise InputError(f"{data}: no such file or folder")
    if _is_finished(output):
        raise InputError(f"{output}: holds a finished model; choose a new folder")
    plan = _read_recipe(recipe, steps)
    if data.is_file():
        labelled = plan.train[0].model_copy(update={"labels": data.name})
        data, plan = data.parent, plan.model_copy(update={"train": (labelled,)})
    teacher = None
    if plan.first_pass_steps:
        first_pass = output / "first-pass"
        if not _is_finished(first_pass):
            schedule = {"steps": plan.first_pass_steps, "cosine_share": 1, "cooldown_share": 0}
            short = override(plan, {"schedule": schedule}, recipe)
            _run_pass(short, data, first_pass, device, None, on_progress)
        plan = plan.model_copy(update={"start_from": str(first_pass.resolve())})
        teacher = _starting_point(plan)[1].to(device).eval()
    return _run_pass(plan, data, output, device, teacher, on_progress)


def _is_finished(folder: Path) -> bool:
    return (folder / WEIGHTS_FILE).exists() and not (folder / CHECKPOINT_FILE).exists()


def _run_pass(
    recipe: DetectorRecipe,
    data: Path,
    output: Path,
    device: str,
    teacher: torch.nn.Module | None,
    on_progress: Callable[[int, int], None] | None,
) -> dict[str, float]:
    recipe, network = _starting_point(recipe)
    batches, held_out = _load_data(recipe, data, teacher)
    recent: dict[str, list[float]] = defaultdict(list)
    entry: dict[str, float] = {}

    def on_step(report: Report) -> None:
        for name, loss in report.losses.items():
            recent[f"{name}_loss"].append(loss)
        if report.checkpointed:
            entry.update(step=report.steps_done, **{k: fmean(v) for k, v in recent.items()})
            entry.update(validate(report.averaged, held_out) if held_out else {})
            recent.clear()
            save_weights(report.averaged, output, MODEL_KIND, recipe.architecture.model_dump())
            with (output / LOG_FILE).open("a") as log:
                print(json.dumps(entry), file=log)
        if on_progress:
            on_progress(report.steps_done, recipe.schedule.steps)

    task = Task(network, batches, detector_losses, f"{data.resolve()} {recipe.model_dump_json()}")
    trained = train(task, recipe.schedule, output, device, on_step)
    save_weights(trained, output, MODEL_KIND, recipe.architecture.model_dump())
    (output / "recipe.json").write_text(recipe.model_dump_json(indent=2), encoding="utf-8")
    (output / CHECKPOINT_FILE).unlink()
    return entry


def _read_recipe(name: str | Path, steps: int | None) -> DetectorRecipe:
    path = config_path("recipe", name)
    recipe = override(DetectorRecipe(), read_toml(path), path)
    return recipe if steps is None else override(recipe, {"schedule": {"steps": steps}}, "--steps")


def _starting_point(recipe: DetectorRecipe) -> tuple[DetectorRecipe, CentrePointNetwork]:
    torch.manual_seed(recipe.schedule.seed)
    if recipe.start_from in ("imagenet", "random"):
        return recipe, CentrePointNetwork(recipe.architecture, recipe.start_from == "imagenet")
    weights, architecture = open_model(recipe.start_from)
    network = weights.load_into(CentrePointNetwork(architecture))
    return recipe.model_copy(update={"architecture": architecture}), network


def _load_data(
    recipe: DetectorRecipe, root: Path, teacher: torch.nn.Module | None
) -> tuple[BatchMaker, list[Clip]]:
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
    return BatchMaker(recipe, sets, weights), held_out
