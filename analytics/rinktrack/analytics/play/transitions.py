"""Zone exits and entries, with the types and outcomes of Ramqaj and Châtel (2022)."""

import polars as pl

from rinktrack.analytics import schema

_KEPT_S = 2.0
_ON_THE_LINE_M = 0.4  # a puck this near a blue line stays in the zone that it was in
_POINT = ("time_s", "frame", "x_m", "y_m")
_TEAM, _SIGN, _BLUE_M = pl.col("team"), pl.col("attack_sign"), pl.col("blue_m")
_IS_DUMP = pl.col("detail") == "dump"


def transitions(touches: pl.DataFrame) -> pl.DataFrame:
    """Find each time that a team moves the puck over a blue line, towards the other's goal."""
    legs = _legs(_with_sequels(touches))
    before, after = pl.col("zone_before") * _SIGN, pl.col("zone") * _SIGN
    is_dump_out = pl.col("in_flight") & (pl.col("release") == "dump_out")
    exits = legs.filter(before == -1, (after >= 0) | is_dump_out)
    entries = legs.filter(before <= 0, after == 1)
    return pl.concat(
        [
            _at_line(exits, -1).select(*_KEPT, type=pl.lit("zone_exit"), success=_exit_success()),
            _at_line(entries, 1).select(
                *_KEPT, type=pl.lit("zone_entry"), success=_entry_success()
            ),
        ]
    )


_KEPT = (
    *("game_id", "row", "detail", "player_id", "track_id", "other_player_id", "other_track_id"),
    *("confidence", "time_s", "frame", "end_frame", "rink_x_m", "rink_y_m"),
)


def judged_entries(entries: pl.DataFrame, touches: pl.DataFrame) -> pl.DataFrame:
    """Return `success` for the entries that a vendor has tagged, by the same rules."""
    who = pl.col("player_id").fill_null(0).alias("who")
    tagged = entries.select("row", "play", "team", who, "detail", "time_s")
    return (
        tagged.sort("time_s")
        .join_asof(
            _with_sequels(touches)
            .with_columns(who)
            .drop("row")
            .sort("time_s1", maintain_order=True),
            left_on="time_s",
            right_on="time_s1",
            by=["play", "team", "who"],
            strategy="nearest",
            check_sortedness=False,
        )
        .with_columns(in_flight=pl.col("detail") != "carry")
        .select("row", success=_entry_success())
    )


def _with_sequels(touches: pl.DataFrame) -> pl.DataFrame:
    """Add what became of each touch's possession."""
    possession = ("game_id", "possession")
    was_shot = pl.col("release").is_in(schema.SHOT_ATTEMPTS)
    is_given_up = pl.col("release").is_not_null() & pl.col("next_team").is_not_null()
    ended_s = pl.when(is_given_up).then("time_s1").otherwise("time_s2")
    is_deep = pl.col("x_m2") * _SIGN > _BLUE_M
    return touches.with_columns(
        until_s=ended_s.last().over(possession),
        is_lost=pl.col("next_team").last().over(possession).is_not_null(),
        last_shot_s=pl.when(was_shot).then("time_s1").max().over(possession),
        last_deep_s=pl.when(is_deep).then("time_s2").max().over(possession),
        second_team=pl.col("next_team").shift(-1).over("play"),
    )


def _legs(touches: pl.DataFrame) -> pl.DataFrame:
    """Split the puck's way into carries and flights, each with the zones that it links."""
    release = pl.col("release")
    way = (
        pl.when(release.is_null())
        .then(pl.lit("carry"))
        .when(release == "pass")
        .then(pl.lit("pass"))
        .otherwise(pl.lit("dump"))
    )
    legs = pl.concat(
        touches.with_columns(
            *(pl.col(f"{name}{start}").alias(f"from_{name}") for name in _POINT),
            *(pl.col(f"{name}{start + 1}").alias(f"to_{name}") for name in _POINT),
            row=row,
            in_flight=pl.lit(start == 1),
            detail=detail,
        )
        for start, row, detail in ((0, "row", pl.lit("carry")), (1, "last_row", way))
    ).sort("touch", "in_flight")

    def zone(x_m: pl.Expr) -> pl.Expr:
        return x_m.sign() * (x_m.abs() > _BLUE_M)

    to_m, first_zone = pl.col("to_x_m"), zone(pl.col("from_x_m")).first().over("play")
    is_clear = (to_m.abs() - _BLUE_M).abs() > _ON_THE_LINE_M
    last_clear = pl.when(is_clear).then(zone(to_m)).forward_fill().over("play")
    return legs.with_columns(zone=pl.coalesce(last_clear, first_zone)).with_columns(
        zone_before=pl.coalesce(pl.col("zone").shift().over("play"), first_zone)
    )


def _at_line(legs: pl.DataFrame, line: int) -> pl.DataFrame:
    """Place each leg's event where it crosses the line, or at its start if it never does."""
    from_m, to_m = pl.col("from_x_m"), pl.col("to_x_m")
    share = ((line * _SIGN * _BLUE_M - from_m) / (to_m - from_m)).fill_nan(0).clip(0, 1)
    share = pl.when(pl.col("zone") != pl.col("zone_before")).then(share).fill_null(0)

    def along(name: str) -> pl.Expr:
        return pl.col(f"from_{name}") + (
            share * (pl.col(f"to_{name}") - pl.col(f"from_{name}"))
        ).fill_null(0)

    is_received = (pl.col("detail") == "pass") & (pl.col("next_team") == _TEAM)
    return legs.with_columns(
        time_s=along("time_s"),
        frame=along("frame").round(),
        end_frame="to_frame",
        rink_x_m=along("x_m"),
        rink_y_m=along("y_m"),
        other_player_id=pl.when(is_received).then("next_player_id"),
        other_track_id=pl.when(is_received).then("next_track_id"),
    )


def _exit_success() -> pl.Expr:
    is_retrieved = (pl.col("next_team") == _TEAM) & (pl.col("zone") * _SIGN == 0)
    is_cleared = (pl.col("zone") * _SIGN == 1) & pl.col("next_team").is_not_null()
    dumped = _once_known(is_retrieved | is_cleared, pl.col("next_team"))
    return pl.when(_IS_DUMP).then(dumped).otherwise(_is_kept(unless_s=pl.col("last_deep_s")))


def _entry_success() -> pl.Expr:
    is_retrieved = (pl.col("next_team") == _TEAM) | (pl.col("second_team") == _TEAM)
    dumped = _once_known(is_retrieved, pl.col("second_team"))
    return pl.when(_IS_DUMP).then(dumped).otherwise(_is_kept(unless_s=pl.col("last_shot_s")))


def _is_kept(unless_s: pl.Expr) -> pl.Expr:
    """The team still has the puck two seconds on, unless it has done its job by then."""
    goes_astray = pl.col("in_flight") & pl.col("next_team").ne_missing(_TEAM)
    lasts = (pl.col("until_s") - pl.col("time_s") >= _KEPT_S) | (unless_s >= pl.col("time_s"))
    return _once_known(lasts & ~goes_astray, pl.when("is_lost").then(True))


def _once_known(succeeds: pl.Expr, witness: pl.Expr) -> pl.Expr:
    """A whistle is a failure, but where tracking lost sight first, the outcome is unknown."""
    return pl.when(succeeds).then(True).when(witness.is_not_null() | ~pl.col("derived")).then(False)
