"""The `train` commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from rinktrack.cli.options import Device
from rinktrack.cli.terminal import progress_bars

app = Typer(help="Train or fine-tune a model.", no_args_is_help=True)


@app.command()
def detector(
    data: Annotated[Path, Argument(help="A YOLO folder, a COCO file or the recipe's data folder.")],
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    recipe: Annotated[str, Option(help="fine-tune, detector or a TOML file.")] = "fine-tune",
    steps: Annotated[int | None, Option(help="Train for this many steps instead.")] = None,
    device: Device = "auto",
) -> None:
    """Fine-tune the detector, or train it afresh. After a stop, the same command resumes."""
    from rinktrack.training import train_detector

    with progress_bars() as show:
        last = train_detector(
            data,
            output,
            recipe,
            steps=steps,
            device=device,
            on_progress=lambda done, total: show("Training", done, total),
        )
    print(", ".join(f"{name} {round(value, 3)}" for name, value in last.items()))
    print(f"Use it with: rinktrack track VIDEO --detector {output}")
