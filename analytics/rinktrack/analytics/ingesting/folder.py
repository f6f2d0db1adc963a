"""Filling a games folder, or adding to one."""

import json
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.games import Games, open_games
from rinktrack.analytics.ingesting.copies import Copies
from rinktrack.analytics.ingesting.finishing import finish
from rinktrack.analytics.ingesting.joining import joined_runs
from rinktrack.analytics.readers.fields import Tables
from rinktrack.analytics.readers.reading import as_copy, read_paths
from rinktrack.core.errors import InputError, InputWarning, warn
from rinktrack.core.rink import rink_named
from rinktrack.core.threads import map_ahead

_NAMED_GAMES = 5


@dataclass(frozen=True)
class Ingested:
    games: Games  # all that the folder now holds
    game_ids: list[str]  # those that this call read
    skipped: list[str]  # a message for each input that could not be read


def ingest(
    paths: str | Path | Iterable[str | Path],
    output: str | Path,
    *,
    rink: str = "nhl",
    clock: str | Path | None = None,
    on_progress: Callable[[str, int, int | None], None] | None = None,
) -> Ingested:
    """Add the games in files, folders and archives to the games folder `output`.

    A game that is there twice counts once, and the fuller copy wins. An input that cannot be
    read is skipped with a warning. `rink` is that of plain tables of positions. With a `clock`
    file, the runs among `paths` are joined to the one game that the other paths hold.
    """
    inputs = [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    output, report = Path(output), on_progress or (lambda *_: None)
    earlier = _earlier_games(output)
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".rinktrack-", dir=output.parent) as name:
        scratch, skipped = Path(name), []
        copies = Copies(scratch)
        read = _read_joined(inputs, Path(clock), rink, scratch) if clock else None
        for found in read or read_paths(inputs, rink_named(rink)):
            if isinstance(found, InputError):
                skipped.append(str(found))
            else:
                copies.add(found)
                report("reading", len(copies.game_ids), None)
        _warn_of_skipped(skipped, is_all=not copies.game_ids)
        game_ids = sorted(copies.game_ids)
        chunks = copies.fullest(earlier)
        finished = []
        for number, tables in enumerate(map_ahead(finish, chunks, workers=1, ahead=2)):
            for table, rows in tables.items():
                rows.write_parquet(scratch / f"{table}.{number}", compression_level=1)
            finished.append(tables["games"])
            report("checking", sum(map(len, finished)), len(game_ids))
        is_unread = ~pl.col("game_id").is_in(game_ids)
        for table in schema.TABLES:
            pieces = [scratch / f"{table}.{number}" for number in range(len(finished))]
            kept = earlier.scan(table).filter(is_unread) if earlier else None
            _join_pieces(pieces, kept, scratch / f"{table}.parquet")
        _publish(scratch, output)
    _warn_of_gaps(pl.concat(finished))
    return Ingested(open_games(output), game_ids, skipped)


def _read_joined(
    inputs: list[Path], clock: Path, rink: str, scratch: Path
) -> Iterator[Tables | InputError]:
    runs = [path for path in inputs if (path / "run.json").is_file()]
    if not runs or len(runs) == len(inputs):
        raise InputError("--clock needs at least one run folder, and the game's play-by-play")
    with warnings.catch_warnings(action="ignore", category=InputWarning):  # the caller gives them
        told = ingest([path for path in inputs if path not in runs], scratch / "told", rink=rink)
    yield from map(InputError, told.skipped)
    yield from read_paths([scratch / "told"], rink_named(rink))
    joined = joined_runs(runs, told.games, clock)
    yield {name: as_copy(name, table) for name, table in joined.items()}


def _earlier_games(output: Path) -> Games | None:
    if (output / schema.INFO_FILE).is_file():
        return open_games(output)
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output}: exists and is not a games folder; choose another -o")
    return None


def _join_pieces(pieces: list[Path], kept: pl.LazyFrame | None, path: Path) -> None:
    if len(pieces) == 1 and kept is None:
        pieces[0].rename(path)
        return
    tables = [pl.scan_parquet(piece, glob=False) for piece in pieces]
    pl.concat(tables if kept is None else [kept, *tables]).sink_parquet(path, compression_level=1)


def _publish(scratch: Path, output: Path) -> None:
    info = json.dumps({"format_version": schema.FORMAT_VERSION})
    (scratch / schema.INFO_FILE).write_text(info + "\n", encoding="utf-8")
    output.mkdir(exist_ok=True)
    for name in (*(f"{table}.parquet" for table in reversed(schema.TABLES)), schema.INFO_FILE):
        (scratch / name).replace(output / name)


def _warn_of_skipped(messages: list[str], is_all: bool) -> None:
    for message in messages[:-1] if is_all else messages:
        warn(f"skipped {message}")
    if is_all:
        raise InputError(
            messages[-1] if messages else "the inputs hold no events, shifts or positions"
        )


def _warn_of_gaps(games: pl.DataFrame) -> None:
    ids = games.filter(~pl.col("complete"))["game_id"]
    for game_id in ids.head(_NAMED_GAMES):
        warn(f"{game_id}: the events end before the game does; kept as far as they go")
    if len(ids) > _NAMED_GAMES:
        warn(
            f"{len(ids) - _NAMED_GAMES} more games end early; `complete` in games.parquet marks all"
        )
