"""The time and memory of `ingest`, of events from trajectories, and of each `analyze`."""

import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import polars as pl
from measuring import RINKTRACK, median_seconds, run_command
from simulated_tracking import simulated_tracking

from rinktrack.analytics import analyze
from rinktrack.analytics.ingesting import ingest

_SEASON_ANALYSES = ("xg", "teams", "players", "ampp", "gpiv", "gim", "turnovers")
_PANDAS = (
    "import pathlib, sys, pandas;"
    " pandas.concat(map(pandas.read_csv, pathlib.Path(sys.argv[1]).rglob('*.csv')))"
)
_SIMULATED_S = 300


def ingest_times(data: Path, scratch: Path) -> Iterator[dict]:
    """The peer only reads the files and puts them end to end."""
    season, game = _season_files(data, scratch), scratch / "game"
    game.mkdir()
    shutil.copy(min(season.rglob("*.csv")), game)
    peers = {path: run_command(sys.executable, "-c", _PANDAS, path) for path in (game, season)}
    for path, (peer_s, peer_mb) in peers.items():
        yield _ingest_row(path, scratch) | {"pandas s": peer_s, "pandas MB": peer_mb}


def ten_seasons(data: Path, scratch: Path) -> Iterator[dict]:
    """The same season ten times over, under other dates and so with other game ids."""
    season, decade = _season_files(data, scratch), scratch / "decade"
    decade.mkdir()
    for path in season.rglob("*.csv"):
        text = path.read_bytes()
        year = 2018 if b",2018-" in text else 2019
        for back in range(10):
            moved = text.replace(b",%d-" % year, b",%d-" % (year - back))
            (decade / f"{back}-{path.name}").write_bytes(moved)
    for path in (season, decade):
        seconds, peak_mb = run_command(RINKTRACK, "ingest", path, "-o", f"{path}-games")
        yield {"input": path.name, "command s": seconds, "peak MB": peak_mb}


def event_times(data: Path, scratch: Path) -> Iterator[dict]:
    """All of `ingest` on 30 Hz tracking: five simulated minutes, and twelve of those in a row."""
    positions, _ = simulated_tracking(0, _SIMULATED_S)
    for count in (1, 12):
        pl.concat(
            positions.with_columns(
                pl.col("time_s") + copy * _SIMULATED_S, pl.col("scene") + copy * len(positions)
            )
            for copy in range(count)
        ).write_parquet(path := scratch / f"{count * _SIMULATED_S // 60}-minutes.parquet")
        yield _ingest_row(path, scratch)


def analyze_times(data: Path, scratch: Path) -> Iterator[dict]:
    """Transitions need passes, so their input is Stathletes' 31 games."""
    season, tagged = scratch / "season", scratch / "stathletes"
    run_command(RINKTRACK, "ingest", _season_files(data, scratch, "files"), "-o", season)
    run_command(RINKTRACK, "ingest", data.parent / "analytics/stathletes/events", "-o", tagged)
    jobs = [*((name, season) for name in _SEASON_ANALYSES), ("transitions", tagged)]
    commands = [
        run_command(RINKTRACK, "analyze", name, games, "-o", scratch / "table.parquet")
        for name, games in jobs
    ]
    for (name, games), (seconds, peak_mb) in zip(jobs, commands, strict=True):
        row = {"analysis": name, "input": games.name, "command s": seconds, "peak MB": peak_mb}
        row["Python s"] = _seconds(partial(analyze, name, games))
        if name != "ampp":  # which needs more
            game = pl.read_parquet(games / "games.parquet")["game_id"][0]
            row["one game, Python s"] = _seconds(partial(analyze, name, games, game=game))
        yield row


def _season_files(data: Path, scratch: Path, name: str = "season") -> Path:
    archive = data.parent / "analytics/nhl/pbp_2018_19/games_2018_19.tar.xz"
    shutil.unpack_archive(archive, scratch / name, filter="data")
    return scratch / name


def _ingest_row(path: Path, scratch: Path) -> dict:
    output = scratch / "games"

    def call() -> None:
        shutil.rmtree(output)
        ingest(path, output)

    shutil.rmtree(output, ignore_errors=True)
    seconds, peak_mb = run_command(RINKTRACK, "ingest", path, "-o", output)
    row = {"input": path.stem, "command s": seconds, "peak MB": peak_mb}
    return row | {"Python s": _seconds(call)}


def _seconds(call: Callable[[], object]) -> float:
    return median_seconds(call)[0]
