"""The figures of docs/value.md, and the speed of valuing."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from measuring import RINKTRACK, median_seconds, run_command

from rinktrack.analytics import Games, analyze, schema
from rinktrack.analytics.ingesting import ingest
from rinktrack.analytics.passing.plane import as_xy
from rinktrack.analytics.snapshots.tracked import tracked_games
from rinktrack.analytics.value import LiveValue


def held_out_scores(data: Path, scratch: Path) -> Iterator[dict]:
    """Fits the shipped model again, which takes minutes."""
    from rinktrack.training import train_value

    train_value(_wisehockey(data, scratch), scratch / "model")
    yield from pl.read_csv(scratch / "model/scores.csv", infer_schema=False).iter_rows(named=True)


def danger(data: Path, scratch: Path) -> Iterator[dict]:
    """The shipped model on the games that it was fitted on, and on tracking that it never saw."""
    stathletes = ingest(data.parent / "analytics/stathletes", scratch / "stathletes").games
    for source, games in (("wisehockey", _wisehockey(data, scratch)), ("stathletes", stathletes)):
        band = pl.col("x_m").cut([-8, 8, 15, 20], labels=["own", "neutral", "8-15", "15-20", "20+"])
        in_front = analyze("value", games).filter(pl.col("y_m").abs() < 7, pl.col("x_m") < 26)
        by_place = (
            in_front.drop_nulls("value_start")
            .sort("x_m")
            .group_by(kind=band.cast(pl.String), maintain_order=True)
            .agg(count=pl.len(), danger=pl.col("value_start").mean())
        )
        strength = "ev" if source == "wisehockey" else "all"  # its tracking is of power plays
        tables = [analyze("value", games, by=by, strength=strength) for by in ("entry", "pass")]
        for row in pl.concat([by_place, *tables], how="diagonal").iter_rows(named=True):
            shown = {name: row[name] and 100 * row[name] for name in ("danger", "goal_share")}
            yield {"source": source, "kind": row["kind"], "count": row["count"]} | shown


def speed(data: Path, scratch: Path) -> Iterator[dict]:
    games = _wisehockey(data, scratch)
    for name in ("passes", "value"):
        analyze(name, games)
        for copies in (1, 5):
            folder = _repeated(games, copies, scratch / f"times-{copies}")
            words = (RINKTRACK, "analyze", name, folder, "-o", scratch / "table.parquet")
            seconds, peak_mb = run_command(*words)
            (in_python_s,) = median_seconds(lambda name=name, at=folder: analyze(name, at))
            job = f"analyze {name}: {copies * len(games.games)} games"
            yield {"job": job, "command s": seconds, "peak MB": peak_mb, "function s": in_python_s}


def snapshot_speed(data: Path, scratch: Path) -> Iterator[dict]:
    game = next(tracked_games(_wisehockey(data, scratch)))
    now = game.seen_at(game.holds).snapshots
    now, live = now[now.skaters_seen == 10], LiveValue(game.rink)
    own, opponents = (
        np.concatenate([as_xy(places), as_xy(velocity)], axis=-1)
        for places, velocity in ((now.own, now.own_mps), (now.opponents, now.opponents_mps))
    )
    goalie, times_ms = as_xy(now.goalie), []
    for row in range(len(now)):
        start_s = time.perf_counter()
        live(own[row, 0], own[row, 1:], opponents[row], goalie=goalie[row])
        times_ms.append(1000 * (time.perf_counter() - start_s))
    (batch_s,) = median_seconds(lambda: live.batch(own[:, 0], own[:, 1:], opponents, goalie=goalie))
    median_ms, worst_ms = np.percentile(times_ms, [50, 99])
    one_by_one = {"median ms": median_ms, "99th percentile ms": worst_ms}
    yield {"snapshots": len(now)} | one_by_one | {"in a batch, per s": len(now) / batch_s}


def _wisehockey(data: Path, scratch: Path) -> Games:
    return ingest(data.parent / "analytics/wisehockey", scratch / "wisehockey").games


def _repeated(games: Games, copies: int, folder: Path) -> Path:
    shutil.copytree(str(games.origin), folder, dirs_exist_ok=True)
    for name in schema.TABLES:
        renamed = (pl.format("{}-{}", "game_id", pl.lit(n)).alias("game_id") for n in range(copies))
        rows = pl.concat(games.scan(name).with_columns(game_id) for game_id in renamed)
        rows.sink_parquet(folder / f"{name}.parquet")
    return folder
