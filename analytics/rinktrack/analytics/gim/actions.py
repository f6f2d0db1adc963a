"""The actions of a game in order, in the few kinds that every source shares."""

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.games import Games
from rinktrack.analytics.gpiv.contexts import REGULATION_S, game_clock_s, home_manpower
from rinktrack.analytics.ratings.ice_time import teams_of

KINDS = (*schema.SHOT_ATTEMPTS, "faceoff", "hit", "giveaway", "takeaway", "penalty")
SHOWN = (
    *("game_id", "event_id", "period", "period_time_s", "time_s", "frame", "team", "player_id"),
    *("assist1_id", "assist2_id", "type", "strength"),
)
_MOVES = ("pass", "carry", *schema.DUMPS)
_KIND = pl.col("type")


def actions_of(games: Games) -> pl.DataFrame:
    """`side` is 0 for the home team; `lead` and `manpower` are that team's, after the action.

    Play-by-play has no passes. A move that keeps the puck leaves its team as a takeaway at its
    end point would, and one that loses it, as a giveaway.
    """
    is_move = _KIND.is_in(_MOVES)
    is_kept = pl.col("success").fill_null(~_KIND.is_in(schema.DUMPS))
    kind = (
        pl.when(is_move & ~is_kept)
        .then(pl.lit("giveaway"))
        .when(is_move | (_KIND == "recovery"))
        .then(pl.lit("takeaway"))
        .otherwise(_KIND)
    )
    side = (pl.col("team") != pl.col("home_team")).cast(pl.Int32)
    is_goal = _KIND == "goal"

    def place_m(axis: str) -> pl.Expr:
        end = pl.col(f"end_{axis}_m")
        return pl.coalesce(pl.when(is_move).then(end), f"{axis}_m", end)

    facts = games.games.select("game_id", "goal_line_x_m", "home_goals", "away_goals")
    facts = facts.join(teams_of(games).select("game_id", "home_team"), "game_id")
    stretch = pl.struct("game_id", "period", pl.when(pl.col("period").is_null()).then("sequence"))
    return (
        games.scan("events")
        .filter(_KIND.is_in([*KINDS, *_MOVES, "recovery"]), pl.col("team").is_not_null())
        .join(facts.lazy(), "game_id", maintain_order="left")
        .select(
            *SHOWN,
            kind=kind.replace_strict(KINDS, range(len(KINDS)), return_dtype=pl.Int32),
            side=side,
            game=pl.col("game_id").rle_id(),
            stretch=stretch.rle_id(),
            clock_s=pl.coalesce("period_time_s", "time_s"),
            along_m=pl.col("goal_line_x_m") - place_m("x"),
            across_m=place_m("y").abs(),
            lead=(pl.col("home_score") - pl.col("away_score") + is_goal * (1 - 2 * side)),
            manpower=pl.when(~pl.col("penalty_shot")).then(
                home_manpower(with_extra_attacker=False)
            ),
            pulled=pl.col("home_net_empty").fill_null(False).cast(pl.Int32)
            - pl.col("away_net_empty").fill_null(False),
            left_s=(REGULATION_S - game_clock_s("period_time_s")).clip(0),
            result=(pl.col("home_goals") - pl.col("away_goals")).sign(),
        )
        # Where a clip does not say, the game is taken to be level and half over.
        .with_columns(
            pl.col("lead", "manpower").fill_null(0), pl.col("left_s").fill_null(REGULATION_S / 2)
        )
        .collect()
    )
