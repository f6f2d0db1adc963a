"""Recognising files by their content, and reading them in batches."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from pathlib import Path

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.games import open_games
from rinktrack.analytics.readers import (
    hockey_scraper,
    hockeyr,
    nhl_api,
    plain,
    stathletes_events,
    stathletes_shifts,
    stathletes_tracking,
    wisehockey,
)
from rinktrack.analytics.readers.delimited import Header, possible_headers
from rinktrack.analytics.readers.fields import Tables, stable_id
from rinktrack.analytics.readers.inputs import InputFile, walk
from rinktrack.core.errors import InputError
from rinktrack.core.rink import Rink

_BATCH_BYTES = 48 * 2**20
_LOOKS_LIKE_DATA = re.compile(r"\.(csv|tsv|json|parquet)(\.\w+)?$", re.IGNORECASE)
_IN_BATCHES: list[tuple[set[str], Callable[[Sequence[InputFile], Header], Tables]]] = [
    (hockey_scraper.SIGNATURE, hockey_scraper.read),
    (hockeyr.SIGNATURE, hockeyr.read),
    (stathletes_events.SIGNATURE, stathletes_events.read),
    (stathletes_events.SIGNATURE_2022, stathletes_events.read_2022),
    (stathletes_shifts.SHIFTS, stathletes_shifts.read_shifts),
    (stathletes_shifts.ROSTER, stathletes_shifts.read_roster),
    *((names, stathletes_shifts.read_orientations) for names in stathletes_shifts.ORIENTATIONS),
    (stathletes_tracking.SIGNATURE, stathletes_tracking.read),
    (stathletes_tracking.SIGNATURE_2022, stathletes_tracking.read_2022),
    # The Big Data Cup's lists of power plays and camera shots add nothing to its tracking.
    ({"game_name", "penalty_number"}, lambda *_: {}),
    ({"shot_ind", "frame_start_shot"}, lambda *_: {}),
]


@dataclass(frozen=True)
class _Reader:
    batch: object  # files with an equal `batch` are read together
    read: Callable[[Sequence[InputFile]], Tables]


def read_paths(paths: Iterable[Path], rink: Rink) -> Iterator[Tables | InputError]:
    """Yield tables with the game tables' columns and `copy`, and an error for each bad input."""
    waiting: dict[object, tuple[_Reader, list[InputFile]]] = {}
    waiting_bytes = 0

    def is_wanted(file: InputFile) -> bool:
        return bool(_LOOKS_LIKE_DATA.search(file.name) or _recognise(file, rink))

    for path in paths:
        is_empty = True
        for found in walk(path, is_wanted):
            is_empty = False
            if not isinstance(found, InputFile):
                yield _read_folder(found) if isinstance(found, Path) else found
            elif reader := _recognise(found, rink):
                waiting.setdefault(reader.batch, (reader, []))[1].append(found)
                waiting_bytes += len(found.data)
            else:
                yield _unrecognised(found)
            if waiting_bytes > _BATCH_BYTES:
                waiting_bytes = 0
                yield from _read_waiting(waiting)
        if is_empty:
            yield InputError(f"{path}: holds nothing in a format that docs/games.md lists")
    yield from _read_waiting(waiting)


def _recognise(file: InputFile, rink: Rink) -> _Reader | None:
    if file.head.startswith(b"PAR1"):
        return _Reader(object(), lambda files: plain.read_parquet(files[0], rink))
    if re.match(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"', file.head):
        return _Reader(nhl_api, nhl_api.read)
    for header in possible_headers(file):
        names = set(header.names)
        for signature, read in _IN_BATCHES:
            if signature <= names:
                return _Reader(header, partial(_with_header, read, header))
        if names >= wisehockey.SIGNATURE:
            return _Reader(object(), lambda files: wisehockey.read(files[0], header))  # noqa: B023
        if names >= plain.SIGNATURE:
            return _Reader(object(), lambda files: plain.read_csv(files[0], header, rink))  # noqa: B023
    return None


def _unrecognised(file: InputFile) -> InputError:
    signatures = [plain.SIGNATURE, wisehockey.SIGNATURE, *(names for names, _ in _IN_BATCHES)]
    for header in possible_headers(file):
        for signature in signatures:
            if len(missing := signature.difference(header.names)) == 1 and len(signature) > 3:
                close = get_close_matches(name := missing.pop(), set(header.names) - signature, 1)
                hint = f"; should '{close[0]}' be '{name}'?" if close else ""
                return InputError(f"{file.name}: lacks the column {name}{hint}")
    return InputError(f"{file.name}: not in a format that docs/games.md lists")


def _with_header(read: Callable[..., Tables], header: Header, files: Sequence[InputFile]) -> Tables:
    return read(files, header)


def _read_waiting(
    waiting: dict[object, tuple[_Reader, list[InputFile]]],
) -> Iterator[Tables | InputError]:
    for batch in list(waiting):
        yield from _read_batch(*waiting.pop(batch))


def _read_batch(reader: _Reader, files: list[InputFile]) -> Iterator[Tables | InputError]:
    """If a batch fails, halve it until the bad files stand alone."""
    try:
        yield {name: as_copy(name, table) for name, table in reader.read(files).items()}
    except (InputError, pl.exceptions.PolarsError) as error:
        if len(files) > 1:
            yield from _read_batch(reader, files[: len(files) // 2])
            yield from _read_batch(reader, files[len(files) // 2 :])
        elif isinstance(error, InputError):
            yield error
        else:
            yield InputError(f"{files[0].name}: {str(error).splitlines()[0]}")


def _read_folder(folder: Path) -> Tables | InputError:
    try:
        games = open_games(folder)
        tables = {name: as_copy(name, games.scan(name).collect()) for name in schema.TABLES}
    except InputError as error:
        return error
    tables["events"] = tables["events"].filter(~pl.col("derived"))
    if (folder / "run.json").is_file():  # each run numbers its people from 1
        person = stable_id(pl.format("{} {}", "game_id", "player_id"))
        for name in ("positions", "players"):
            tables[name] = tables[name].with_columns(player_id=person)
    return tables


def as_copy(name: str, table: pl.DataFrame) -> pl.DataFrame:
    """Give a table exactly the columns of the game table `name`, and `copy`."""
    table = table if "copy" in table.columns else table.with_columns(copy=0)
    table = schema.shaped(table, pl.Schema(schema.TABLES[name] | {"copy": pl.Int64()}))
    return table.drop_nulls("player_id").unique(maintain_order=True) if name == "players" else table
