"""The `train` command."""

import inspect
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rinktrack.cli.terminal import progress_bars
from rinktrack.core.errors import InputError, unknown_name
from rinktrack.training import MODELS


def train(
    model: Annotated[str, Argument(help=f"One of {', '.join(MODELS)}.")],
    data: Annotated[Path, Argument(help="Labels, a games folder or the recipe's data folder.")],
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    video: Annotated[Path | None, Option(help="What MOT or CVAT labels belong to.")] = None,
    classes: Annotated[
        str | None, Option(help="The role of each class, as in home=skater,ref=official.")
    ] = None,
    detector: Annotated[
        str | None, Option(help="centre-point (the default), faster-rcnn or faster-rcnn-r50.")
    ] = None,
    recipe: Annotated[str | None, Option(help="A shipped recipe or a TOML file.")] = None,
    steps: Annotated[int | None, Option(help="Train for this many steps instead.")] = None,
    device: Annotated[str | None, Option(help="auto (the default), cpu, cuda or cuda:N.")] = None,
) -> None:
    """Train or fine-tune a model. After a stop, the same command resumes."""
    if model not in MODELS:
        raise unknown_name("model", model, MODELS)
    from rinktrack import training

    options: dict[str, object] = {
        "video": video,
        "detector": detector,
        "recipe": recipe,
        "device": device,
    }
    options |= {"steps": steps, "classes": classes and _parse_classes(classes)}
    given = {name: value for name, value in options.items() if value is not None}
    trainer = getattr(training, f"train_{model}")
    if unused := given.keys() - inspect.signature(trainer).parameters.keys():
        raise InputError(f"`train {model}` takes no --{min(unused)}")
    with progress_bars() as show:
        last = trainer(data, output, on_progress=lambda *n: show("Training", *n), **given)
    print(", ".join(f"{name} {round(value, 3)}" for name, value in last.items()))
    print(f"The model is in {output}")


def _parse_classes(text: str) -> dict[str, str]:
    pairs = [part.rpartition("=") for part in text.split(",")]
    if not all(name.strip() for name, _, _ in pairs):
        raise InputError(f"--classes '{text}': write NAME=ROLE, with commas between several")
    return {name.strip(): role.strip().lower() for name, _, role in pairs}
