"""The commands that make data sets."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rinktrack.cli.options import Overwrite, check_writable


def convert(
    source: Annotated[Path, Argument(metavar="INPUT", help="A run, or labels in any format.")],
    output: Annotated[
        Path,
        Argument(help=".txt (MOT), .xml (CVAT), .json (COCO), .parquet, .csv or a folder (YOLO)."),
    ],
    video: Annotated[
        Path | None, Option(help="Gives the size, and pictures for COCO and YOLO.")
    ] = None,
    size: Annotated[tuple[int, int] | None, Option(min=1, help="The width and height.")] = None,
    every: Annotated[int, Option(help="Keep each nth labelled frame.")] = 1,
    shift: Annotated[int | None, Option(help="Add this to the frame numbers.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Convert labels between MOTChallenge, CVAT, COCO, YOLO and our tracks table."""
    from rinktrack import labelling

    labels = labelling.convert(
        source, output, video=video, size=size, every=every, shift_frames=shift, overwrite=overwrite
    )
    print(f"{len(labels.boxes):,} boxes on {len(labels.frames):,} frames written to {output}")


def split(
    labelled_set: Annotated[Path, Argument(help="A folder of sequences or of label files.")],
    output: Annotated[Path, Option("--output", "-o", help="Gets train.txt, val.txt and test.txt.")],
    shares: Annotated[tuple[float, float, float], Option(help="Of the clips.")] = (58, 13, 13),
    games: Annotated[Path | None, Option(help="A table with `sequence` and `game`.")] = None,
    seed: int = 0,
    overwrite: Overwrite = False,
) -> None:
    """Split a labelled set so that each game is in one part only."""
    from rinktrack.labelling.splitting import PARTS, split_by_game

    table = split_by_game(labelled_set, shares=shares, games=games, seed=seed)
    for part in PARTS:
        check_writable(output / f"{part}.txt", overwrite)
    output.mkdir(parents=True, exist_ok=True)
    for part in PARTS:
        rows, path = table.filter(split=part), output / f"{part}.txt"
        path.write_text("\n".join(["name", *rows["sequence"], ""]), encoding="utf-8")
        print(
            f"{path}: {len(rows)} clips from {', '.join(rows['game'].unique().sort()) or 'no game'}"
        )
