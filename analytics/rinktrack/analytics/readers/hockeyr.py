"""NHL play-by-play as the hockeyR package publishes it."""

from collections.abc import Sequence

import polars as pl

from rinktrack.analytics.readers.delimited import Header, read_columns
from rinktrack.analytics.readers.fields import (
    Tables,
    recode,
    require,
    shot_kind,
    sign_of,
    stable_id,
    with_dates,
    word,
)
from rinktrack.analytics.readers.inputs import InputFile
from rinktrack.analytics.readers.nhl import GAME_ID, nhl_events, nhl_games

SIGNATURE = {"game_id", "event_type", "period_seconds", "event_team_type", "x_fixed", "game_date"}
_SIDES = ("home", "away")
_SLOTS = {s: [*(f"{s}_on_{slot}" for slot in range(1, 8)), f"{s}_goalie"] for s in _SIDES}
_ACTORS = ("event_player_1", "event_player_2", "event_player_3", "event_goalie")
_TEXT = (
    "event_type secondary_type event_team_type game_date home_abbreviation away_abbreviation"
    " event_player_1_type event_player_2_type event_player_3_type"
)
_NUMBERS = (
    "game_id period period_seconds home_score away_score home_skaters away_skaters"
    " penalty_minutes x y x_fixed xg"
)
_PULLED_GOALIE_S, _DELAYED_PENALTY_S = 360, 45
_KEPT_NAMES = "goal shot missed_shot blocked_shot faceoff hit giveaway takeaway penalty"
_TYPES = {name: name for name in f"{_KEPT_NAMES} period_start period_end game_end".split()} | {
    "stop": "stoppage",
    "change": "line_change",
    "failed_shot_attempt": "failed_attempt",
}


def read(files: Sequence[InputFile], header: Header) -> Tables:
    text = [*_TEXT.split(), *_SLOTS["home"], *_SLOTS["away"], *(f"{a}_name" for a in _ACTORS)]
    numbers = [*_NUMBERS.split(), *(f"{a}_id" for a in _ACTORS)]
    rows = read_columns(files, header, text, numbers, "replace")  # some seasons come as Latin-1
    rows = rows.with_columns(
        pl.col("^event_.*_id$").cast(pl.Int64),
        number=pl.col("game_id").cast(pl.Int64),
        home_team=pl.col("home_abbreviation").str.to_uppercase(),
        away_team=pl.col("away_abbreviation").str.to_uppercase(),
        kind=recode(word("event_type"), _TYPES, "other"),
        is_home=word("event_team_type") == "home",
    ).with_columns(GAME_ID)
    require(rows, ["game_id", "period", "period_seconds", "home_team", "away_team"], files[0])
    games = with_dates(rows.unique(["copy", "number"], maintain_order=True), "game_date", files)
    players = _players(rows)
    return {
        "games": nhl_games(games, "hockeyR"),
        "events": nhl_events(_events(_with_lineups(rows, players))),
        "players": players,
    }


def _team(is_home: pl.Expr) -> pl.Expr:
    return pl.when(is_home).then("home_team").when(~is_home).then("away_team")


def _players(rows: pl.DataFrame) -> pl.DataFrame:
    """Those on the ice have only a name, spelt otherwise than in the events that give ids."""
    on_ice = pl.concat(
        rows.select(
            "copy",
            "game_id",
            team=f"{side}_team",
            slot_name=slot,
            role=pl.lit("goalie" if slot.endswith("goalie") else "skater"),
        ).unique()
        for side in _SIDES
        for slot in reversed(_SLOTS[side])
    ).drop_nulls("slot_name")
    is_assist = pl.col("kind") == "goal"
    named = pl.concat(
        rows.select(
            team=_team(pl.col("is_home") == is_own), name=f"{actor}_name", player_id=f"{actor}_id"
        ).unique()
        for actor, is_own in [
            ("event_player_1", pl.lit(True)),
            ("event_player_2", is_assist & (word("event_player_2_type") == "assist")),
            ("event_goalie", pl.lit(False)),
        ]
    ).drop_nulls()

    def letters(column: str) -> pl.Expr:
        return pl.col(column).str.to_lowercase().str.replace_all("[^a-z]", "").alias("key")

    named = (
        named.with_columns(letters("name")).sort("player_id").unique(["team", "key"], keep="first")
    )
    return (
        on_ice.unique(["copy", "game_id", "team", "slot_name"], keep="first")
        .with_columns(letters("slot_name"))
        .join(named, on=["team", "key"], how="left")
        .with_columns(
            player_id=pl.coalesce("player_id", stable_id(pl.col("key"))),
            name=pl.coalesce("name", "slot_name").str.replace(".", " ", literal=True),
        )
    )


def _with_lineups(rows: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    ids = players.select(pl.col("team") + pl.col("slot_name"), "player_id").unique("team")
    for side in _SIDES:
        keys = (pl.col(f"{side}_team") + pl.col(slot) for slot in _SLOTS[side])
        people = pl.concat_list(key.replace_strict(*ids, default=None) for key in keys)
        is_listed = (pl.col(f"{side}_skaters") > 0) & ~_has_lost_its_goalie(side)
        rows = rows.with_columns(
            pl.when(is_listed).then(people.list.drop_nulls()).alias(f"{side}_on_ice"),
            pl.when(is_listed).then(pl.col(f"{side}_goalie").is_null()).alias(f"{side}_net_empty"),
            pl.when(is_listed).then(f"{side}_skaters"),
        )
    return rows


def _has_lost_its_goalie(side: str) -> pl.Expr:
    """Where its shift chart is faulty, hockeyR lists no goalie for longer than any coach dares."""
    is_absent, clock_s = pl.col(f"{side}_goalie").is_null(), pl.col("period_seconds")
    spell = pl.struct("copy", "number", "period", is_absent).rle_id()
    is_behind = 2 * pl.col(f"{side}_score") < pl.col("home_score") + pl.col("away_score")
    is_chasing = (is_behind & (pl.col("period") == 3)).first()
    longest_s = pl.when(is_chasing).then(_PULLED_GOALIE_S).otherwise(_DELAYED_PENALTY_S)
    return is_absent & (clock_s.max() - clock_s.min() > longest_s).over(spell)


def _events(rows: pl.DataFrame) -> pl.DataFrame:
    kind, is_home = pl.col("kind"), pl.col("is_home")
    is_goal = kind == "goal"
    # Some seasons file a block under the blocker, whom they then name first.
    is_reversed = word("event_player_1_type").eq_missing("blocker")
    home_sign = (pl.col("x") * pl.col("x_fixed")).sign().replace(0, None)
    home_sign = home_sign.mean().over("copy", "number", "period").sign().replace(0, None)

    def assist(actor: str) -> pl.Expr:
        return pl.when(word(f"{actor}_type") == "assist").then(f"{actor}_id")

    first, second = pl.col("event_player_1_id"), pl.col("event_player_2_id")
    return rows.with_columns(
        period_time_s="period_seconds",
        type=kind,
        detail=pl.when(kind == "penalty")
        .then(word("secondary_type"))
        .otherwise(shot_kind("secondary_type")),
        penalty_shot=word("secondary_type").eq_missing("penalty shot"),
        team=_team(is_home != is_reversed),
        attack_sign=home_sign * sign_of(is_home != is_reversed),
        player_id=pl.when(is_reversed).then(second).otherwise(first),
        other_player_id=pl.when(is_reversed)
        .then(first)
        .when(~kind.is_in(["goal", "shot"]))
        .then(second),
        assist1_id=assist("event_player_2"),
        assist2_id=assist("event_player_3"),
        x_ft="x",
        y_ft="y",
        source_xg="xg",
        # The score on a goal's row includes that goal.
        home_score=pl.col("home_score") - (is_goal & is_home & _counts()),
        away_score=pl.col("away_score") - (is_goal & ~is_home & _counts()),
    )


def _counts() -> pl.Expr:
    return (pl.col("period") < 5) | (pl.col("number") // 10_000 % 100 == 3)
