"""How long reports take to write and to open, and their size."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from measuring import RINKTRACK, median_seconds, run_command

from rinktrack.report import write_report

_PLAY_S, _FRAMES_PER_FRAME_OF_PLAY = 3600, 2.5
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_IDS = "^(other_)?track_id$"


def clip_speed(data: Path, scratch: Path) -> Iterator[dict]:
    clip = scratch / "buf_edm"
    run_command(RINKTRACK, "track", data / "clips/buf_edm.mp4", "-o", scratch, "--no-video")
    rows = [_timed("buf_edm", clip), _timed("a game of it", whole_game(clip, scratch / "game"))]
    write_report(clip)
    yield rows[0] | {"function s": median_seconds(lambda: write_report(clip))[0]}
    yield rows[1] | {"function s": None}


def season_speed(data: Path, scratch: Path) -> Iterator[dict]:
    sources = {"Wisehockey": "wisehockey", "2018-19": "nhl/pbp_2018_19/games_2018_19.tar.xz"}
    for name, source in sources.items():
        run_command(RINKTRACK, "ingest", data.parent / "analytics" / source, "-o", scratch / name)
        yield _timed(name, scratch / name)


def _timed(name: str, folder: Path) -> dict:
    seconds, peak_mb = run_command(RINKTRACK, "report", folder)
    page = folder / "report.html"
    opening = {"page MB": page.stat().st_size / 1e6, "opens in s": seconds_to_open(page)}
    return {"input": name, "command s": seconds, "peak MB": peak_mb} | opening


def whole_game(clip: Path, folder: Path) -> Path:
    """Repeat a run's tables for an hour of play, in a broadcast of two and a half hours."""
    folder.mkdir()
    shutil.copy(clip / "run.json", folder)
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
        tab = playwright.chromium.launch(executable_path=chromium, args=_OFFLINE).new_page()
        start_s = time.perf_counter()
        tab.goto(page.as_uri())
        tab.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        return time.perf_counter() - start_s
