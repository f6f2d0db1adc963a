"""The `train` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rinktrack.cli.options import Device
from rinktrack.cli.terminal import progress_bars
from rinktrack.core.errors import unknown_name

_MODELS = ("detector", "rink", "puck")


def train(
    model: Annotated[str, Argument(help="detector, rink or puck.")],
    data: Annotated[Path, Argument(help="A YOLO folder, a COCO file or the recipe's data folder.")],
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    recipe: Annotated[str | None, Option(help="A shipped recipe or a TOML file.")] = None,
    steps: Annotated[int | None, Option(help="Train for this many steps instead.")] = None,
    device: Device = "auto",
) -> None:
    """Train or fine-tune a network. After a stop, the same command resumes."""
    if model not in _MODELS:
        raise unknown_name("model", model, _MODELS)
    from rinktrack import training

    with progress_bars() as show:
        last = getattr(training, f"train_{model}")(
            data,
            output,
            *filter(None, [recipe]),
            steps=steps,
            device=device,
            on_progress=lambda done, total: show("Training", done, total),
        )
    print(", ".join(f"{name} {round(value, 3)}" for name, value in last.items()))
    print(f"The model is in {output}")
