"""Reading a file of corrections."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from rinktrack.core.errors import InputError, unknown_name
from rinktrack.core.people import ROLES, TEAMS, role_named
from rinktrack.core.table_reader import read_table
from rinktrack.core.tables import conform
from rinktrack.trackers.people.numbers import NUMBERS

_COLUMNS = pl.Schema(
    {"action": pl.String}
    | dict.fromkeys(("track_id", "other_id", "frame", "number"), pl.Int64)
    | dict.fromkeys(("name", "team", "role"), pl.String)
)
_TAKES = {
    "name": ("name", "number", "team", "role"),
    "merge": ("other_id",),
    "separate": ("other_id",),
    "split": ("frame",),
}


@dataclass(frozen=True)
class Correction:
    place: str  # in the user's file, for messages
    action: str
    track_id: int
    other_id: int | None = None
    frame: int | None = None
    number: int | None = None
    name: str | None = None
    team: str | None = None
    role: str | None = None

    def mistake(self, problem: object) -> InputError:
        return InputError(f"{self.place}: {problem}")


def read_corrections(path: Path) -> list[Correction]:
    table = conform(read_table(path, _COLUMNS, ("action", "track_id")), _COLUMNS)
    table = table.with_columns(pl.col("action", "team", "role").str.to_lowercase())
    table = table.with_columns(
        role=pl.Series(
            [role and (role_named(role) or role) for role in table["role"]], dtype=pl.String
        )
    )
    corrections = [
        Correction(f"{path}, data row {row}", **cells)
        for row, cells in enumerate(table.iter_rows(named=True), 1)
    ]
    for correction in corrections:
        _check(correction)
    return corrections


def _check(correction: Correction) -> None:
    choices: dict[str, Sequence[str]] = {"action": list(_TAKES), "team": TEAMS, "role": ROLES}
    for column, known in choices.items():
        if (word := getattr(correction, column)) not in (None, *known):
            raise correction.mistake(unknown_name(column, word, known))
    takes = _TAKES[correction.action]
    filled = [name for name in list(_COLUMNS)[2:] if getattr(correction, name) is not None]
    if not set(filled) & set(takes):
        raise correction.mistake(f"{correction.action} needs the column {' or '.join(takes)}")
    if extra := [name for name in filled if name not in takes]:
        raise correction.mistake(f"{correction.action} takes no {extra[0]}; use a row of its own")
    if correction.number is not None and correction.number not in NUMBERS:
        raise correction.mistake(f"number {correction.number} is not from 0 to 99")
