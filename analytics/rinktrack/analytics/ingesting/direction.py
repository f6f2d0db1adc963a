"""Which way each team attacks in each period of a vendor's game."""

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.ends import with_attack_signs

_PERIOD = ["game_id", "period"]
_PLACES = ("rink_x_m", "rink_y_m", "rink_end_x_m", "rink_end_y_m")
_IN_AN_END_ZONE_M = 7.0
_MIN_AGREEMENT = 0.3  # the votes' mean, where each is +1 or -1
_MIXED_AGREEMENT, _NEARBY_EVENTS = 0.5, 15
_SIDE = pl.col("is_home").cast(pl.Int32) * 2 - 1
_VOTES_TO_OVERRULE = 8  # feeds do sometimes name the wrong end


def with_directions(
    events: pl.DataFrame, positions: pl.DataFrame, games: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Fill `attack_sign` in both tables, and say in `direction` how it is known."""
    periods = _periods(events, positions, games)
    if len(positions):
        told = periods.filter(pl.col("how") != "assumed").select(*_PERIOD, "home_team", "home_sign")
        side = (pl.col("team") == pl.col("home_team")).cast(pl.Int32) * 2 - 1
        positions = with_attack_signs(
            positions.join(told, _PERIOD, "left", maintain_order="left")
            .with_columns(attack_sign=pl.coalesce(pl.col("home_sign") * side, "attack_sign"))
            .select(positions.columns)
        )
        events, periods = _turned_to_fit(events, periods, positions)
    known = events.select(_PERIOD).join(periods, _PERIOD, "left", maintain_order="left")
    home_sign, how = pl.lit(known["home_sign"]), pl.lit(known["how"])
    if periods["is_mixed"].any():
        # Outdoors, teams change ends within a period; and a scorer may turn round in mid-game.
        nearby = _vote().fill_null(0).rolling_sum(_NEARBY_EVENTS, center=True, min_samples=1)
        local = nearby.over(_PERIOD).sign().replace(0, None).cast(pl.Int32)
        home_sign = pl.when(known["is_mixed"]).then(local).otherwise(home_sign)
        how = pl.when(known["is_mixed"]).then(pl.lit("inferred")).otherwise(how)
    return events.with_columns(attack_sign=home_sign * _SIDE, direction=how), positions


def _vote() -> pl.Expr:
    """The home team's sign, as far as one event's zone or shot tells it."""
    x_m, zone = pl.coalesce("rink_x_m", "rink_end_x_m"), pl.col("zone")
    is_attacking = pl.col("type").is_in([*schema.SHOT_ATTEMPTS, "shootout_attempt", "zone_entry"])
    end = pl.when(zone == "defensive").then(-1).when((zone == "offensive") | is_attacking).then(1)
    return pl.when(x_m.abs() > _IN_AN_END_ZONE_M).then(_SIDE * end * x_m.sign())


def _periods(events: pl.DataFrame, positions: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Return `home_sign` for each period: the source's word, or else a vote of zones and shots."""
    votes = (
        events.lazy()
        .with_columns(
            vote=_vote(),
            stated=pl.when(pl.col("direction").ne_missing("inferred")).then(
                _SIDE * pl.col("attack_sign")
            ),
            is_assumed=pl.col("direction").eq_missing("assumed"),
        )
        .group_by(_PERIOD)
        .agg(
            pl.col("vote", "stated").mean(),
            pl.col("is_assumed").any(),
            votes=pl.col("vote").count(),
        )
        .collect()
    )
    odd_period = pl.col("period") % 2 == 1
    from_start = (pl.col("home_starts_right") == odd_period).cast(pl.Int32) * 2 - 1
    stated = pl.coalesce(pl.col("stated").sign().replace(0, None), from_start)
    voted = pl.when(pl.col("vote").abs() >= _MIN_AGREEMENT).then(pl.col("vote").sign())
    is_overruled = pl.col("vote") * pl.col("votes") * stated <= -_VOTES_TO_OVERRULE
    is_stated = stated.is_not_null() & ~is_overruled.fill_null(False)
    return (
        votes.join(positions.select(_PERIOD).unique(), _PERIOD, "full", coalesce=True)
        .join(games.select("game_id", "home_team", "home_starts_right"), "game_id")
        .select(
            *_PERIOD,
            "home_team",
            home_sign=pl.when(is_stated).then(stated).otherwise(voted).cast(pl.Int32),
            is_mixed=(pl.col("vote").abs() < _MIXED_AGREEMENT)
            & (pl.col("votes") >= _NEARBY_EVENTS),
            how=pl.when("is_assumed")
            .then(pl.lit("assumed"))
            .when(is_stated)
            .then(pl.lit("given"))
            .when(voted.is_not_null())
            .then(pl.lit("inferred")),
        )
    )


def _turned_to_fit(
    events: pl.DataFrame, periods: pl.DataFrame, positions: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Where a source hid the true ends, or had no shot to tell them by, tracking shows them."""
    seen = positions.select(*_PERIOD, home_team="team", seen_sign="attack_sign").drop_nulls()
    key = [*_PERIOD, "home_team"]
    seen = seen.group_by(key).agg(pl.col("seen_sign").sum().sign().replace(0, None))
    periods = periods.join(seen, key, "left")
    is_new = pl.col("seen_sign").is_not_null() & pl.col("how").fill_null("assumed").eq("assumed")
    turn = pl.when(is_new).then(pl.col("seen_sign") * pl.col("home_sign")).fill_null(1)
    turns = events.select(_PERIOD).join(
        periods.select(*_PERIOD, turn=turn), _PERIOD, "left", maintain_order="left"
    )
    return events.with_columns(pl.col(_PLACES) * turns["turn"]), periods.with_columns(
        home_sign=pl.when(is_new).then("seen_sign").otherwise("home_sign"),
        how=pl.when(is_new).then(pl.lit("inferred")).otherwise("how"),
    )
