"""NHL play-by-play as the hockey_scraper package writes it."""

from collections.abc import Sequence

import polars as pl

from rinktrack.analytics.readers.delimited import Header, read_columns
from rinktrack.analytics.readers.fields import Tables, recode, require, shot_kind, with_dates
from rinktrack.analytics.readers.inputs import InputFile
from rinktrack.analytics.readers.nhl import GAME_ID, nhl_events, nhl_games

SIGNATURE = {"game_id", "date", "period", "event", "seconds_elapsed", "ev_team", "xc", "yc"}
_SIDES = ("home", "away")
_SLOTS = {side: [f"{side}player{slot}" for slot in range(1, 7)] for side in _SIDES}
_NAMES = [*_SLOTS["home"], *_SLOTS["away"]]
_TEXT = "date event description ev_zone type ev_team home_team away_team home_goalie away_goalie"
_NUMBERS = (
    "game_id period seconds_elapsed p1_id p2_id p3_id home_players away_players"
    " home_score away_score home_goalie_id away_goalie_id xc yc"
)
_TYPES = {
    "GOAL": "goal",
    "SHOT": "shot",
    "MISS": "missed_shot",
    "BLOCK": "blocked_shot",
    "FAC": "faceoff",
    "HIT": "hit",
    "GIVE": "giveaway",
    "TAKE": "takeaway",
    "PENL": "penalty",
    "STOP": "stoppage",
    "PSTR": "period_start",
    "PEND": "period_end",
    "GEND": "game_end",
}
_TEAMS = {"L.A": "LAK", "N.J": "NJD", "S.J": "SJS", "T.B": "TBL"}
_ZONES = {"off": "offensive", "neu": "neutral", "def": "defensive"}


def read(files: Sequence[InputFile], header: Header) -> Tables:
    numbers = [*_NUMBERS.split(), *(f"{name}_id" for name in _NAMES)]
    rows = read_columns(files, header, [*_TEXT.split(), *_NAMES], numbers)
    require(rows, ["game_id", "period", "seconds_elapsed", "home_team", "away_team"], files[0])
    rows = rows.with_columns(pl.col("^.*_id$").cast(pl.Int64))
    game = (pl.col("copy") * 10**11 + pl.col("game_id")).rle_id()
    rows = rows.with_columns(game=game)
    games = rows.select("game", "copy", "game_id", "date", "home_team", "away_team")
    games = with_dates(games.filter(pl.col("game").is_first_distinct()), "date", files)
    games = games.with_columns(_team("home_team"), _team("away_team"), number=_game_number())
    facts = games.select("number", GAME_ID, "home_team", "away_team")[rows["game"]]
    rows = rows.with_columns(facts)
    return {
        "games": nhl_games(games, "hockey_scraper"),
        "events": nhl_events(_events(rows)),
        "players": _players(rows),
    }


def _game_number() -> pl.Expr:
    """Game_Id lacks the season. Playoffs end it, even those of September 2020."""
    short, day = pl.col("game_id") % 1_000_000, pl.col("date")
    is_autumn = (day.dt.month() >= 9) & (short // 10_000 != 3)
    return (day.dt.year().cast(pl.Int64) - 1 + is_autumn) * 1_000_000 + short


def _team(column: str) -> pl.Expr:
    return pl.col(column).str.to_uppercase().replace(_TEAMS)


def _events(rows: pl.DataFrame) -> pl.DataFrame:
    kind, first, second = pl.col("kind"), pl.col("p1_id"), pl.col("p2_id")
    is_block, is_goal, is_penalty = kind == "blocked_shot", kind == "goal", kind == "penalty"
    penalty = pl.when(is_penalty).then("type")
    zone = recode(pl.col("ev_zone").str.to_lowercase(), _ZONES)
    from_shooters_side = {"offensive": "defensive", "defensive": "offensive"}
    lineups: dict[str, pl.Expr] = {}
    for side in _SIDES:
        people, has_goalie = pl.col(f"{side}_players"), pl.col(f"{side}_goalie").is_not_null()
        slots = pl.concat_arr(f"{name}_id" for name in _SLOTS[side]).arr.to_list()
        lineups |= {
            f"{side}_on_ice": pl.when(people > 0).then(slots.list.drop_nulls()),
            f"{side}_skaters": pl.when(people > 0).then(people - has_goalie),
            f"{side}_net_empty": pl.when(people > 0).then(~has_goalie),
        }
    return (
        rows.lazy()
        .with_columns(kind=recode(pl.col("event").str.to_uppercase(), _TYPES, "other"))
        .select(
            *("copy", "number", "game_id", "period", "home_score", "away_score"),
            period_time_s="seconds_elapsed",
            type=kind,
            detail=pl.when(is_penalty)
            .then(penalty.str.extract(r"^[^(]*", 0).str.to_lowercase())
            .otherwise(shot_kind("type")),
            penalty_minutes=penalty.str.replace("(maj)", "(5 min)", literal=True).str.extract(
                r"\((\d+) min"
            ),
            penalty_shot=pl.col("description").str.contains("(?i)penalty shot"),
            team=_team("ev_team"),
            player_id=pl.when(is_block).then(second).otherwise(first),
            other_player_id=pl.when(is_block).then(first).when(~is_goal).then(second),
            assist1_id=pl.when(is_goal).then(second),
            assist2_id=pl.when(is_goal).then("p3_id"),
            x_ft="xc",
            y_ft="yc",
            zone=pl.when(is_block).then(zone.replace(from_shooters_side)).otherwise(zone),
            **lineups,
        )
        .collect()
    )


def _players(rows: pl.DataFrame) -> pl.DataFrame:
    def in_slot(side: str, name: str) -> pl.LazyFrame:
        player = pl.col(f"{name}_id")
        is_goalie = player.eq_missing(pl.col(f"{side}_goalie_id"))
        return (
            rows.lazy()
            .filter((pl.col("game").cast(pl.Int64) * 10**8 + player).is_first_distinct())
            .select(
                "copy",
                "game_id",
                team=f"{side}_team",
                player_id=player,
                name=name,
                role=pl.when(is_goalie).then(pl.lit("goalie")).otherwise(pl.lit("skater")),
            )
        )

    # Only a description gives a number. In these events, the first one is that of p1.
    numbers = (
        rows.lazy()
        .filter(pl.col("event").is_in(["SHOT", "MISS", "GOAL", "HIT", "GIVE", "TAKE"]))
        .filter((pl.col("game").cast(pl.Int64) * 10**8 + pl.col("p1_id")).is_first_distinct())
        .select(
            "copy",
            "game_id",
            player_id="p1_id",
            jersey=pl.col("description").str.extract(r"#(\d+)"),
        )
    )
    listed = pl.concat(in_slot(side, name) for side in _SIDES for name in _SLOTS[side])
    return listed.join(numbers, ["copy", "game_id", "player_id"], "left").collect()
