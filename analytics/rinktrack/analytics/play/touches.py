"""Touches: one player's spells with the puck, from first contact to release or loss.

Columns that end in 0 tell where a touch began, in 1 where it ended, and in 2 where the puck
next came to somebody, or was last seen.
"""

import polars as pl

from rinktrack.analytics import schema

_RELEASES = ("pass", *schema.DUMPS, *schema.SHOT_ATTEMPTS)
_KIND = pl.col("type")
_IS_SPELL = (_KIND == "puck_control") & pl.col("detail").eq_missing("controlled")
_IS_ON_PUCK = _IS_SPELL | _KIND.is_in([*_RELEASES, "recovery", "takeaway"])
_PASS_SPEED_MPS = 12.0  # to time a reception that the source does not
_POINT = ("time_s", "frame", "x_m", "y_m")


def with_possession_numbers(events: pl.DataFrame) -> pl.DataFrame:
    """A possession lasts until the other team touches the puck, or the sequence ends."""
    is_alone = pl.col("penalty_shot") | (_KIND == "shootout_attempt")
    shows_owner = (_IS_ON_PUCK | _KIND.is_in(["faceoff", "giveaway"])) & ~is_alone
    owner, play = pl.col("owner"), pl.col("play")
    is_new = owner.is_not_null() & (owner.ne_missing(owner.shift()) | (play != play.shift()))
    new_game = pl.col("game_id").ne_missing(pl.col("game_id").shift())
    return (
        events.with_columns(play=(new_game | (pl.col("sequence").diff() != 0)).cum_sum())
        .with_columns(shown_in=pl.when(shows_owner & pl.col("team").is_not_null()).then(play))
        .with_columns(
            owner=pl.when(pl.col("shown_in").forward_fill() == play).then(
                pl.when(shows_owner).then("team").forward_fill()
            )
        )
        .with_columns(possession=is_new.cast(pl.Int32))
        .with_columns(
            possession=pl.when(owner.is_not_null()).then(
                pl.col("possession").cum_sum().over("game_id")
            )
        )
        .drop("owner", "shown_in")
    )


def touches_of(events: pl.DataFrame) -> pl.DataFrame:
    """Return the touches of the games that follow the puck; play-by-play does not."""
    followed = events.select("game_id", "type").filter(_KIND.is_in(["pass", "puck_control"]))
    if followed.is_empty():
        return pl.DataFrame()
    contacts = _contacts(
        events.filter(pl.col("game_id").is_in(followed["game_id"].unique().implode()))
    )
    who = pl.struct("play", "team", pl.coalesce("player_id", -pl.col("track_id")))
    is_new = who.ne_missing(who.shift()) | pl.col("release").shift().is_not_null()
    first = ("game_id", "play", "possession", "team", "attack_sign", "blue_m", "derived", "row")
    touches = contacts.group_by(is_new.cum_sum().alias("touch"), maintain_order=True).agg(
        pl.col(*first, "player_id", "track_id", *(f"{name}0" for name in _POINT)).first(),
        pl.col("release", "^.*[12]$").last(),
        pl.col("confidence").min(),
        last_row=pl.col("row").last(),
    )
    goes_on = pl.col("play") == pl.col("play").shift(-1)

    def of_next(name: str) -> pl.Expr:
        return pl.when(goes_on).then(pl.col(name).shift(-1))

    return touches.with_columns(
        *(pl.coalesce(of_next(f"{name}0"), f"{name}2").alias(f"{name}2") for name in _POINT),
        next_team=of_next("team"),
        next_player_id=of_next("player_id"),
        next_track_id=of_next("track_id"),
    )


def _contacts(events: pl.DataFrame) -> pl.DataFrame:
    is_somebody = pl.coalesce("player_id", "track_id").is_not_null()
    rows = events.filter(
        _IS_ON_PUCK & (is_somebody | ~_IS_SPELL),
        pl.col("team").is_not_null(),
        ~pl.col("penalty_shot"),
    )
    start = dict(zip(_POINT, map(pl.col, ("time_s", "frame", "rink_x_m", "rink_y_m")), strict=True))
    # An incomplete pass ends, in Stathletes' files, where it was meant to go.
    is_reached = pl.col("outcome").ne_missing("incomplete")
    end = {
        "time_s": pl.col("time_s") + pl.col("duration_s").fill_null(0),
        "frame": pl.col("end_frame"),
        "x_m": pl.when(is_reached).then("rink_end_x_m"),
        "y_m": pl.when(is_reached).then("rink_end_y_m"),
    }
    contacts = rows.select(
        *("game_id", "play", "possession", "team", "attack_sign", "blue_m", "derived", "row"),
        *("player_id", "other_player_id", "track_id", "confidence", "success"),
        *(start[name].alias(f"{name}0") for name in _POINT),
        *(
            pl.coalesce(pl.when(_IS_SPELL).then(end[name]), start[name]).alias(f"{name}1")
            for name in _POINT
        ),
        *(end[name].alias(f"{name}2") for name in _POINT),
        release=pl.when(_KIND.is_in(_RELEASES)).then(_KIND),
        has_spells=_IS_SPELL.any().over("game_id"),
    )
    return pl.concat([contacts, _receptions(contacts)]).sort("row", maintain_order=True)


def _receptions(contacts: pl.DataFrame) -> pl.DataFrame:
    """Without spells of control, only the pass tells where its receiver got the puck."""
    length_m = (
        (pl.col("x_m2") - pl.col("x_m1")) ** 2 + (pl.col("y_m2") - pl.col("y_m1")) ** 2
    ).sqrt()
    next_s = pl.col("time_s0").shift(-1).over("play")
    arrival_s = pl.min_horizontal(
        pl.col("time_s1") + length_m.fill_null(0) / _PASS_SPEED_MPS, next_s
    )
    return (
        contacts.with_columns(time_s2=arrival_s)
        .filter(pl.col("release") == "pass", pl.col("success"), ~pl.col("has_spells"))
        .with_columns(
            *(pl.col(f"{name}2").alias(f"{name}{place}") for name in _POINT for place in (0, 1)),
            player_id="other_player_id",
            release=pl.lit(None, pl.String),
        )
    )
