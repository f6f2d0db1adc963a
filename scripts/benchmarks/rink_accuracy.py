"""Metres and the puck: on the labelled clips, on simulated ones, and where there is no rink."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.core.rink import IIHF, NHL
from rinktrack.cv.mapping.mapping import transform
from rinktrack.evaluation import evaluate
from rinktrack.pipeline import Run, track
from rinktrack.simulation import Broadcast, write_clip

CLIPS = {"buf_edm": "buf_edm_labels", "sea_mtl_60fps": "sea_mtl_labels"}
_SEEDS = range(9005, 9009)
Row = dict[str, object]


def on_labelled_clips(data: Path, scratch: Path) -> Iterator[Row]:
    for clip, labels in CLIPS.items():
        run = track(data / f"clips/{clip}.mp4", scratch, video=False, report=False)
        yield {"clip": clip} | against_labels(run, data / "clips" / labels)


def against_labels(run: Run, labels: Path) -> Row:
    points = pl.read_csv(labels / "rink.csv").join(run.frames, "frame")
    mapped = points.drop_nulls("image_to_rink")
    homographies = np.array(mapped["image_to_rink"].to_list()).reshape(-1, 3, 3)
    found_m = transform(homographies, mapped.select("u_px", "v_px").to_numpy().astype(float))
    miss_m = np.linalg.norm(found_m - mapped.select("x_m", "y_m").to_numpy(), axis=1)
    miss_px = _distances(pl.read_csv(labels / "puck.csv").join(run.puck, "frame"), "u_px", "v_px")
    return {
        "points mapped": f"{len(mapped)} of {len(points)}",
        "median m": np.median(miss_m),
        "90th percentile m": np.percentile(miss_m, 90),
        "pucks": len(miss_px),
        "within 10 px": (miss_px <= 10).sum(),
        "wrong": (miss_px > 10).sum(),
    } | _speeds(run)


def on_simulated_clips(_data: Path, scratch: Path) -> Iterator[Row]:
    for seed in _SEEDS:
        clip = write_clip(
            Broadcast(seed, 10, rink=(NHL, IIHF)[seed % 2]), scratch / str(seed)
        ).parent
        yield {"seed": seed} | against_simulator(
            track(clip, scratch / "runs", video=False, report=False), clip
        )


def against_simulator(run: Run, clip: Path) -> Row:
    truth = pl.read_parquet(clip / "gt/tracks.parquet").select(
        "frame", "x_m", "y_m", true_id="track_id"
    )
    pairs = evaluate(clip, run.folder).matches().join(truth, ["frame", "true_id"])
    miss_m = _distances(pairs.join(run.tracks, ["frame", "track_id"]), "x_m", "y_m").fill_null(
        np.inf
    )
    in_view = pl.read_parquet(clip / "gt/puck.parquet").drop_nulls("u_px").join(run.puck, "frame")
    puck_m = _distances(in_view, "x_m", "y_m").fill_null(np.inf)
    return {"player median m": miss_m.median(), "puck within 0.5 m %": 100 * (puck_m <= 0.5).mean()}


def on_other_footage(data: Path, scratch: Path) -> Iterator[Row]:
    others = [*data.glob("clips/brief/*"), *data.glob("clips/short*"), *data.glob("clips/lowres/*")]
    for path in (*sorted(others), *sorted(data.glob("pedestrians/*"))):
        run = track(path, scratch, video=False, report=False, all_frames=True)
        yield {
            "clip": path.stem,
            "mapped %": 100 * run.frames["image_to_rink"].is_not_null().mean(),
            "quality": run.frames["mapping_quality"].mean(),
            "puck placed %": 100 * run.puck["u_px"].is_not_null().mean(),
        } | _speeds(run)


def _speeds(run: Run) -> Row:
    skaters = run.tracks.filter(role="skater").drop_nulls("vx_mps")
    speed_mps = (skaters["vx_mps"] ** 2 + skaters["vy_mps"] ** 2).sqrt()
    return {
        "speeds under 12 m/s %": ((speed_mps < 12).cast(pl.Float64) * 100).mean(),
        "top m/s": speed_mps.max(),
    }


def _distances(joined: pl.DataFrame, *axes: str) -> pl.Series:
    """Between the two sides of a join; null where one side has no place."""
    x, y = (joined[axis] - joined[f"{axis}_right"] for axis in axes)
    return (x**2 + y**2).sqrt()
