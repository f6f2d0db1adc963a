"""How long teams and players were on the ice, at each strength and score."""

import polars as pl

from rinktrack.analytics.games import Games
from rinktrack.analytics.stints import SIDES, stints_from_shifts
from rinktrack.core.errors import warn

_PERIOD = ("game_id", "period")
_KIND = pl.col("type")
_STATE = [
    f"{side}_{name}" for side in SIDES for name in ("score", "skaters", "net_empty", "on_ice")
]


def spells(games: Games, seen_only: bool = False) -> pl.LazyFrame:
    """Give each event's score and lineups the time from halfway back to halfway on.

    A line change starts its own spell. Tracking counts only the time in which it followed the
    puck; `seen_only` asks for that time even in games that also have a play-by-play.
    """
    clock_s, part = pl.col("clock_s"), pl.col("part")
    ends_at = pl.col("clock_s") + pl.when("derived").then("duration_s").fill_null(0)
    halfway_s = (clock_s + clock_s.shift()) / 2
    is_first = part.ne_missing(part.shift())
    is_tracked, is_counted = (
        pl.col("derived") & (_KIND == "puck_control"),
        pl.col("home_skaters") > 0,
    )
    uses_tracking = (is_tracked.any() if seen_only else pl.col("derived").all()).over("game_id")
    is_told = ~pl.col("derived") & (is_counted | ~is_counted.any().over("game_id"))
    rows = games.scan("events").filter(
        _KIND != "shootout_attempt",
        ~pl.col("penalty_shot"),
        pl.when(uses_tracking).then(is_tracked).otherwise(is_told),
    )
    return (
        rows.with_columns(
            clock_s=pl.coalesce("period_time_s", "time_s"),
            part=pl.struct(*_PERIOD, pl.when("derived").then("sequence")).rle_id(),
        )
        .with_columns(
            start_s=pl.when(is_first | (_KIND == "line_change")).then(clock_s).otherwise(halfway_s)
        )
        .select(
            *_PERIOD,
            *_STATE,
            "start_s",
            "impossible_lineup",
            end_s=pl.when(part == part.shift(-1))
            .then(pl.col("start_s").shift(-1))
            .otherwise(ends_at),
        )
    )


def by_side(stretches: pl.LazyFrame, games: Games) -> pl.LazyFrame:
    """Make two rows of each spell or stint, one as each team sees it."""
    stretches = stretches.join(teams_of(games).lazy(), "game_id")
    is_counted = pl.all_horizontal(pl.col(f"{side}_skaters").is_between(3, 6) for side in SIDES)
    return pl.concat(
        stretches.select(
            "game_id",
            "period",
            "impossible_lineup",
            team=f"{own}_team",
            is_home=pl.when("has_venue").then(own == "home"),
            strength=pl.when(is_counted).then(
                pl.concat_str(f"{own}_skaters", f"{other}_skaters", separator="v")
            ),
            score_lead=pl.col(f"{own}_score") - pl.col(f"{other}_score"),
            on_ice=f"{own}_on_ice",
            time_s=pl.col("end_s") - pl.col("start_s"),
        )
        for own, other in (SIDES, SIDES[::-1])
    )


def teams_of(games: Games) -> pl.DataFrame:
    """Where nobody is known to be at home, the alphabet orders the two teams."""
    table = games.games.select("game_id", "season", "home_team", "away_team")
    table = table.with_columns(has_venue=pl.col("home_team").is_not_null())
    if table["has_venue"].all():
        return table
    named = games.scan("events").select("game_id", team=pl.concat_list("team", "opponent"))
    seen = named.explode("team").group_by("game_id").agg(first=pl.min("team"), last=pl.max("team"))
    return table.join(seen.collect(), "game_id", "left").select(
        *("game_id", "season", "has_venue"),
        home_team=pl.coalesce("home_team", "first"),
        away_team=pl.coalesce("away_team", pl.when(pl.col("last") != pl.col("first")).then("last")),
    )


def team_time(games: Games, seen_only: bool = False) -> pl.DataFrame:
    """Return `time_s` by game, team, period, venue, strength and `score_lead`."""
    rows = by_side(spells(games, seen_only), games).drop_nulls("team")
    key = ("game_id", "team", "period", "is_home", "strength", "score_lead")
    return rows.group_by(key).agg(pl.sum("time_s")).collect()


def player_time(games: Games) -> pl.DataFrame:
    """Return `time_s` by game, team, player and strength: from shifts, or else from events."""
    charted = games.only(games.games.filter(lineups="shifts")["game_id"])
    stints = stints_from_shifts(charted.shifts, charted.players, charted.games)
    listed = games.only(games.games.filter(lineups="events")["game_id"])
    unscored = stints.lazy().with_columns(home_score=0, away_score=0)
    return (
        pl.concat([by_side(unscored, games), by_side(spells(listed), games)])
        .filter(~pl.col("impossible_lineup").fill_null(False), pl.col("time_s") > 0)
        .select("game_id", "team", "strength", "time_s", player_id="on_ice")
        .explode("player_id")
        .drop_nulls("player_id")
        .group_by("game_id", "team", "player_id", "strength")
        .agg(pl.sum("time_s"))
        .collect(engine="streaming")
    )


def warn_of_games_without_lineups(games: Games) -> None:
    if len(ids := games.games.filter(pl.col("lineups").is_null())["game_id"]):
        others = f" and {len(ids) - 1:,} more games" if len(ids) > 1 else ""
        warn(f"{ids[0]}{others}: nothing says who was on the ice; left out of on-ice figures")
