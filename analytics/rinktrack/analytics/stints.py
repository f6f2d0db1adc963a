"""Stints: stretches of a period in which nobody comes on or goes off."""

import polars as pl

SIDES = ("home", "away")
_PERIOD = ["game_id", "period"]


def is_impossible() -> pl.Expr:
    """A team has three to six skaters, and at most six players with its goalie."""
    return pl.any_horizontal(
        ~pl.col(f"{side}_skaters").is_between(3, 6)
        | (pl.col(f"{side}_on_ice").list.len() > 6).fill_null(False)
        for side in SIDES
    )


def stints_from_shifts(
    shifts: pl.DataFrame, players: pl.DataFrame, games: pl.DataFrame
) -> pl.DataFrame:
    """Cut each period at every change. A player with overlapping shifts counts once."""
    cuts = pl.concat(shifts.select(*_PERIOD, start_s=edge) for edge in ("start_s", "end_s"))
    cuts = cuts.unique().sort(pl.all()).with_row_index("stint")
    cuts = cuts.with_columns(end_s=pl.col("start_s").shift(-1).over(_PERIOD))
    person = ["game_id", "team", "player_id"]
    on_ice = (
        shifts.lazy()
        .join(cuts.lazy().select(*_PERIOD, "start_s", first="stint"), [*_PERIOD, "start_s"])
        .join(cuts.lazy().select(*_PERIOD, end_s="start_s", end="stint"), [*_PERIOD, "end_s"])
        .join(players.lazy().select(*person, "role"), person, "left")
        .join(games.lazy().select("game_id", "home_team"), "game_id")
        .select(
            "player_id",
            is_home=pl.col("team") == pl.col("home_team"),
            is_goalie=pl.col("role").eq_missing("goalie"),
            stint=pl.int_ranges("first", "end", dtype=pl.UInt32),
        )
        .explode("stint")
        .filter(pl.struct("stint", "player_id").is_first_distinct() | pl.col("player_id").is_null())
        .sort("player_id")
        .collect()
    )
    for side, is_own in zip(SIDES, (pl.col("is_home"), ~pl.col("is_home")), strict=True):
        lineups = (
            on_ice.filter(is_own)
            .group_by("stint")
            .agg(
                pl.col("player_id").alias(f"{side}_on_ice"),
                (pl.len() - pl.col("is_goalie").sum()).cast(pl.Int32).alias(f"{side}_skaters"),
                (~pl.col("is_goalie").any()).alias(f"{side}_net_empty"),
            )
        )
        cuts = cuts.join(lineups, "stint", "left", maintain_order="left")
    stints = cuts.drop("stint").drop_nulls("end_s")
    return stints.with_columns(impossible_lineup=is_impossible().fill_null(True))
