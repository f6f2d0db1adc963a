"""`train_solver`: the recipe, the batches and the check on held-out stretches."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from pydantic import NonNegativeInt, PositiveFloat
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from rinktrack.core.errors import InputError
from rinktrack.core.settings import Settings, override
from rinktrack.cv.detection import Detector
from rinktrack.learning.loop import Batch
from rinktrack.trackers.solver.graph import Graph
from rinktrack.trackers.solver.network import SolverArchitecture
from rinktrack.training.labelled_videos import find_labelled_videos, read_labelled_video
from rinktrack.training.passes import Course, Figures, OnProgress, Recipe, Trainer
from rinktrack.training.people.labelled_sets import load_labelled_set
from rinktrack.training.people.recipe import LabelledSet
from rinktrack.training.people.simulated_set import simulated_clips
from rinktrack.training.solver.casts import Cast, cast_of
from rinktrack.training.solver.examples import as_batch, examples_from
from rinktrack.training.solver.footage import Footage, read_footage

_HELD_OUT_SHARE = 0.1  # of each video, at its end, when there is no val/ folder
_VALIDATION_BATCHES = 24
_MAX_DRAWS = 100  # of stretches, to find one with an edge


class CastSet(Settings):
    """The pictures whose people lend their looks to tracks that have no video."""

    stills: LabelledSet | None = None
    still_count: NonNegativeInt = 100
    simulated: NonNegativeInt = 20


class SolverRecipe(Recipe):
    architecture: SolverArchitecture = SolverArchitecture()
    tracks: LabelledSet = LabelledSet()  # its `labels`, `images` and `roles` count
    casts: CastSet = CastSet()
    detector: str = "default"
    stretch_s: PositiveFloat = 20  # of one video, in each batch


def train_solver(
    data: str | Path,
    output: str | Path,
    recipe: str | Path = "fine-tune-solver",
    *,
    video: str | Path | None = None,
    classes: Mapping[str, str] | None = None,
    steps: int | None = None,
    device: str = "auto",
    on_progress: OnProgress | None = None,
) -> Figures:
    """Write a model folder that `--solver` takes. The arguments are as for the detector."""
    given: dict[str, object] = {"images": str(Path(video).absolute())} if video else {}
    given |= {"roles": dict(classes)} if classes else {}
    plan = override(SolverRecipe().read(recipe, steps), {"tracks": given}, "--classes")
    trainer = Trainer(Path(data), partial(_course, Path(data), device), device, on_progress)
    return trainer.run(plan, Path(output))


def _course(root: Path, device: str, recipe: SolverRecipe, _first: object) -> Course:
    learned, held_out = _read_videos(root, recipe, device)
    has_looks = all(footage.seen.embedding is not None for footage in learned + held_out)
    casts = [] if has_looks else _read_casts(root, recipe, device)

    def draw(videos: Sequence[Footage], _step: int, rng: Generator) -> Batch:
        seconds = np.array([footage.frame_count / footage.fps for footage in videos])
        for _ in range(_MAX_DRAWS):
            footage = videos[rng.choice(len(videos), p=seconds / seconds.sum())]
            examples = list(
                examples_from(footage.random_stretch(recipe.stretch_s, rng), casts, rng)
            )
            if any(len(answers) for _, answers in examples):
                return as_batch(examples)
        raise InputError(f"{root}: nobody is labelled in frames that are close in time")

    rng = np.random.default_rng(0)
    checks = [draw(held_out, 0, rng) for _ in range(_VALIDATION_BATCHES * bool(held_out))]
    validate = partial(_validate, checks) if checks else None
    return Course(partial(draw, learned), _losses, validate, Graph._fields)


def _read_videos(
    root: Path, recipe: SolverRecipe, device: str
) -> tuple[list[Footage], list[Footage]]:
    source, parts = recipe.tracks, {False: [], True: []}  # type: LabelledSet, dict[bool, list[Footage]]
    paths = find_labelled_videos(root / source.labels)
    if source.images and len(paths) > 1:
        raise InputError(f"{root / source.labels}: --video goes with the labels of one video only")
    for path in paths:
        video = read_labelled_video(
            path, root / source.images if source.images else None, source.roles
        )
        is_held_out = (
            path.parent.name.startswith("val") and path.parent.parent == root / source.labels
        )
        parts[is_held_out].append(read_footage(video, recipe.detector, device))
    if not parts[False]:
        raise InputError(f"{root / source.labels}: holds no MOT or CVAT tracks to train on")
    if parts[True]:
        return parts[False], parts[True]
    ends = [(f, round(f.frame_count * (1 - _HELD_OUT_SHARE))) for f in parts[False]]
    held_out = [footage.between(end, footage.frame_count) for footage, end in ends]
    return [f.between(0, end) for f, end in ends], [f for f in held_out if f.frame_count > 1]


def _read_casts(root: Path, recipe: SolverRecipe, device: str) -> list[Cast]:
    wanted, rng = recipe.casts, np.random.default_rng(recipe.schedule.seed)
    if not (wanted.simulated or wanted.stills):
        return []
    detector = Detector(recipe.detector, device=device)
    clips = simulated_clips(wanted.simulated, detector.input_size)
    if wanted.stills:
        stills = load_labelled_set(wanted.stills, root, lambda _: detector.input_size).train
        clips += [stills[row] for row in rng.permutation(len(stills))[: wanted.still_count]]
    return [cast for clip in clips if (cast := cast_of(clip, detector, rng))]


def _losses(log_odds: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """Every step of message passing is asked for the answer, and the last one most."""
    losses = binary_cross_entropy_with_logits(
        log_odds, batch["is_link"].expand_as(log_odds), reduction="none"
    )
    return {"link": 10 * (losses[-1].mean() + 0.3 * losses.mean())}


@torch.no_grad()
def _validate(batches: Sequence[Batch], network: torch.nn.Module) -> Figures:
    """Return the percent of the links found, and of those claimed that are right."""
    device = next(network.parameters()).device
    claimed = np.concatenate(
        [
            network(*(torch.from_numpy(batch[name]).to(device) for name in Graph._fields))[-1].cpu()
            for batch in batches
        ]
    )
    is_link = np.concatenate([batch["is_link"] for batch in batches]) > 0
    right = 100 * int(((claimed > 0) & is_link).sum())
    return {
        "links_found": right / max(int(is_link.sum()), 1),
        "links_right": right / max(int((claimed > 0).sum()), 1),
    }
