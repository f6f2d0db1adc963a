"""From habit scores and microstats to links, chances and the development matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.analytics.scouting.habits import forests
from rinktrack.analytics.scouting.habits.microstats import RATES, read_microstats
from rinktrack.analytics.scouting.habits.scores import read_habits
from rinktrack.analytics.scouting.habits.vocabulary import HABITS, MICROSTATS
from rinktrack.analytics.scouting.names import exact_key, find_player
from rinktrack.core.arrays import Floats
from rinktrack.core.errors import InputError, warn
from rinktrack.core.figures import save_figure
from rinktrack.core.tables import write_table

MIN_SCORED = 20
_AXES = ("probability", "frequency")


@dataclass(frozen=True, eq=False)
class Ratings:
    links: pl.DataFrame  # microstat, habit, importance, linked
    validation: pl.DataFrame  # habit, players, accuracy, baseline
    matrix: pl.DataFrame  # player, habit, skill_set, scored, probability, frequency, quadrant
    skill_sets: pl.DataFrame  # player, and a score from 0 to 1 for each skill set


def rate_habits(
    scores: Path,
    microstats: Path,
    output: Path,
    *,
    players: Sequence[str] = (),
    threshold: float = forests.LINK_THRESHOLD,
    seed: int = 0,
    overwrite: bool = False,
) -> Ratings:
    """Write the four tables of `Ratings`, and a picture of the matrix of each of `players`."""
    output = Path(output)
    if (output / "matrix.csv").exists() and not overwrite:
        raise InputError(f"{output}: holds ratings; pass --overwrite or choose another folder")
    habits, rates = read_habits(Path(scores)), read_microstats(Path(microstats))
    known = rates["player"].to_list()
    shown = [known[find_player(name, known)] for name in players]
    ratings = rate(habits, rates, threshold=threshold, seed=seed)
    for name, table in vars(ratings).items():
        write_table(table, output / f"{name}.csv")
    for name in shown:
        from rinktrack.analytics.scouting.habits.figure import plot_matrix

        stem = "".join(letter if letter.isalnum() else "_" for letter in name)
        save_figure(plot_matrix(ratings.matrix, name), output / f"matrix_{stem}.png")
    return ratings


def rate(
    habits: pl.DataFrame,
    microstats: pl.DataFrame,
    *,
    threshold: float = forests.LINK_THRESHOLD,
    seed: int = 0,
) -> Ratings:
    """Rate every player of `microstats`. Both tables are as their readers return them."""
    microstats = microstats.filter(pl.col("minutes") > 0).sort("player")
    marks = _marks_of(microstats["player"], habits)
    rates = microstats.select(RATES).cast(pl.Float64).to_numpy()
    minutes = microstats["minutes"].to_numpy()
    importance = forests.link_importances(marks, rates, minutes, seed)
    chances, majority = forests.cross_validate(marks, rates, minutes, threshold, seed)
    links = _grid("microstat", list(MICROSTATS), importance=importance).filter(
        pl.col("importance").sum().over("microstat") > 0
    )
    cells = _grid(
        "player",
        microstats["player"].to_list(),
        scored=marks,
        probability=chances,
        frequency=_frequencies(rates, minutes, importance * (importance > threshold)),
        majority=majority,
    )
    matrix = _matrix(cells)
    weight = pl.col("frequency").filter(pl.col("probability").is_not_null())
    skill_sets = matrix.group_by("player", "skill_set", maintain_order=True).agg(
        score=(pl.col("probability").dot("frequency") / weight.sum()).fill_nan(None)
    )
    return Ratings(
        links.with_columns(linked=pl.col("importance") > threshold),
        _validation(cells),
        matrix,
        skill_sets.pivot("skill_set", index="player", values="score"),
    )


def _marks_of(players: pl.Series, habits: pl.DataFrame) -> Floats:
    row_of = {exact_key(name): row for row, name in enumerate(players)}
    marks, unmatched = np.full((len(players), len(HABITS)), np.nan), []
    for name, *own in habits.select("player", *HABITS).iter_rows():
        if exact_key(name) in row_of:
            marks[row_of[exact_key(name)]] = np.array(own, float)
        else:
            unmatched.append(f"'{name}'")
    if unmatched:
        warn(f"scored players with no microstats under that name: {', '.join(unmatched)}")
    if (count := np.isfinite(marks).any(1).sum()) < MIN_SCORED:
        raise InputError(f"{count} players have scores and microstats; score at least {MIN_SCORED}")
    return marks


def _frequencies(rates: Floats, minutes: Floats, weights: Floats) -> Floats:
    """The linked microstats as multiples of everyone's rate, averaged by their importance."""
    known = np.isfinite(rates)
    with np.errstate(invalid="ignore"):
        relative = rates / (minutes @ np.nan_to_num(rates) / (minutes @ known))
        return np.nan_to_num(relative) @ weights / (known @ weights)


def _grid(key: str, names: list[str], **values: Floats) -> pl.DataFrame:
    rows = pl.DataFrame({key: names}).join(
        pl.DataFrame({"habit": list(HABITS)}), how="cross", maintain_order="left_right"
    )
    return rows.with_columns(pl.Series(k, v.ravel(), nan_to_null=True) for k, v in values.items())


def _matrix(cells: pl.DataFrame) -> pl.DataFrame:
    """The quadrants meet at the player's own medians, so that even a star has habits to address."""
    sure, often = (pl.col(x) >= pl.col(x).median().over("player") for x in _AXES)
    quadrant = (2 * sure.cast(pl.Int8) + often.cast(pl.Int8)).replace_strict(
        {0: "develop", 1: "address", 2: "expand", 3: "leverage"}
    )
    return cells.select(
        "player",
        "habit",
        pl.col("habit").replace_strict(HABITS).alias("skill_set"),
        pl.col("scored").cast(pl.Int8),
        *_AXES,
        quadrant=quadrant,
    )


def _validation(cells: pl.DataFrame) -> pl.DataFrame:
    """The first row pools all habits. Where no forest applies, the majority class answers."""
    answer = pl.coalesce((pl.col("probability") > 0.5).cast(pl.Float64), "majority")
    scored = cells.drop_nulls("scored")
    both = pl.concat([scored.with_columns(habit=pl.lit("all")), scored])
    return both.group_by("habit", maintain_order=True).agg(
        players=pl.col("player").n_unique(),
        accuracy=(answer == pl.col("scored")).mean(),
        baseline=(pl.col("majority") == pl.col("scored")).mean(),
    )
