"""How long reports take to write and to open, and their size."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from measuring import RINKTRACK, median_seconds, run_command

from rinktrack.report import write_report

_PLAY_S, _FRAMES_PER_FRAME_OF_PLAY = 3600, 2.5
_IDS = "^(other_)?track_id$"


def speed(data: Path, scratch: Path) -> Iterator[dict]:
    clip, season = scratch / "buf_edm", scratch / "season"
    run_command(RINKTRACK, "track", data / "clips/buf_edm.mp4", "-o", scratch)
    archive = data.parent / "analytics/nhl/pbp_2018_19/games_2018_19.tar.xz"
    run_command(RINKTRACK, "ingest", archive, "-o", season)
    game = whole_game(clip, scratch / "game")
    for name, folder in {"buf_edm": clip, "a game of it": game, "2018-19": season}.items():
        seconds, peak_mb = run_command(RINKTRACK, "report", folder)
        row = {"input": name, "command s": seconds, "peak MB": peak_mb, "function s": None}
        if folder == clip:
            write_report(clip)
            row["function s"] = median_seconds(lambda: write_report(clip))[0]
        page = folder / "report.html"
        yield row | {"page MB": page.stat().st_size / 1e6, "opens in s": seconds_to_open(page)}


def whole_game(clip: Path, folder: Path) -> Path:
    """Repeat a run's tables for an hour of play, in a broadcast of two and a half hours."""
    folder.mkdir()
    for name in ("run.json", "annotated.mp4"):
        shutil.copy(clip / name, folder)
    frames = pl.read_parquet(clip / "frames.parquet")
    frame_s, period = frames["time_s"].diff().median(), int(_FRAMES_PER_FRAME_OF_PLAY * len(frames))
    copy = pl.int_range(round(_PLAY_S / frame_s / len(frames)), eager=True).alias("copy")
    rest = pl.DataFrame({"frame": range(len(frames) + 1, period + 1), "scene": 2, "view": "no-ice"})
    rest = rest.with_columns(time_s=(pl.col("frame") - 1) * frame_s)
    steps = {"^(end_)?frame$": period, "^time_s$": period * frame_s, _IDS: 1000}
    steps |= {"^(scene|sequence|possession|event_id)$": 1000}
    for path in clip.glob("*.parquet"):
        table = pl.read_parquet(path)
        if path.stem in ("frames", "puck"):
            own = rest if path.stem == "frames" else rest.select("frame", "time_s")
            table = pl.concat([table, own], how="diagonal_relaxed")
        tiled = copy.to_frame().join(table, how="cross", maintain_order="left_right")
        moved = (pl.col(names) + pl.col("copy") * step for names, step in steps.items())
        tiled.with_columns(moved).drop("copy").cast(table.schema).write_parquet(folder / path.name)
    return folder


def seconds_to_open(page: Path) -> float | None:
    """From asking for the page until its scripts have run and it has been painted."""
    if not (chromium := shutil.which("chromium")):
        return None
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        start_s = time.perf_counter()
        tab.goto(page.as_uri())
        tab.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        return time.perf_counter() - start_s
