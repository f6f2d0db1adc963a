"""Each player's position and time in view, and totals by player."""

import polars as pl

from rinktrack.analytics.snapshots.tracked import TrackedGame

PLAYER = ["player_id", "team"]
_LONGEST_STEP_S, _USUAL_STEPS = 20.0, 30
_STOPS = ("stoppage", "goal", "penalty", "period_end")
_LINE, _MIN_RANKED_S = 4, 60.0  # skaters in view to rank them, and how long to tell a position


def seconds_seen(game: TrackedGame, counts: pl.Expr) -> pl.DataFrame:
    """Return each player's seconds in view during play, at the strengths that `counts` keeps."""
    step_s, kind = pl.col("at_s").diff().shift(-1), pl.col("type")
    longest_s = (_USUAL_STEPS * step_s.median()).clip(upper_bound=_LONGEST_STEP_S)
    states = (
        game.events.filter(
            pl.col("clock_s").is_not_null(), kind != "puck_control", ~pl.col("derived")
        )
        .select("clock_s", "home_skaters", "away_skaters", is_stopped=kind.is_in(_STOPS))
        .sort("clock_s", maintain_order=True)
    )
    frames = (
        game.frames.select("at_s", step_s=pl.when(step_s < longest_s).then(step_s))
        .join_asof(states, left_on="at_s", right_on="clock_s", tolerance=2 * _LONGEST_STEP_S)
        .filter(~pl.col("is_stopped").fill_null(False))
        .drop("clock_s")
    )
    home, away = pl.col("home_skaters"), pl.col("away_skaters")
    strength = (
        pl.when(pl.col("team") == pl.lit(game.home_team, pl.String))
        .then(pl.format("{}v{}", home, away))
        .otherwise(pl.format("{}v{}", away, home))
    )
    return (
        game.positions.filter(pl.col("role").is_in(["skater", "goalie"]))
        .join(frames, left_on="clock_s", right_on="at_s")
        .with_columns(strength=strength)
        .filter(counts)
        .group_by(PLAYER)
        .agg(seconds_seen=pl.col("step_s").sum())
    )


def roster(game: TrackedGame) -> pl.DataFrame:
    """Return `name` and `position`: forward, defence, goalie, or null.

    Where the source gives none, defenders are those who are usually among the two rearmost skaters.
    """
    line, usual_step_s = ["clock_s", "team"], game.frames["at_s"].diff().median() or 0.0
    is_back = (pl.col("x_m") * pl.col("attack_sign")).rank().over(line) <= 2
    ranked = (
        game.positions.filter(pl.col("role") == "skater", pl.col("attack_sign").is_not_null())
        .filter(pl.len().over(line) >= _LINE)
        .with_columns(is_back=is_back)
        .group_by(PLAYER)
        .agg(
            is_back=pl.when(pl.len() * usual_step_s >= _MIN_RANKED_S).then(
                pl.col("is_back").mean() > 0.5
            )
        )
    )
    letter = pl.col("position").str.to_uppercase().str.strip_chars_start("LR").str.slice(0, 1)
    defends = pl.coalesce(letter == "D", "is_back")
    position = (
        pl.when((pl.col("role") == "goalie") | (letter == "G"))
        .then(pl.lit("goalie"))
        .when(defends)
        .then(pl.lit("defence"))
        .when(~defends)
        .then(pl.lit("forward"))
    )
    players = game.players.unique(PLAYER, keep="first").join(ranked, PLAYER, "left")
    return players.select(*PLAYER, "name", "jersey", position=position)


def by_player(actions: pl.DataFrame, people: pl.DataFrame, **totals: pl.Expr) -> pl.DataFrame:
    """Sum actions by player, beside the `people` of each game with their seconds seen.

    The last row, with a null `player_id`, holds what could not be attributed.
    """
    team = pl.when(pl.col("player_id").is_not_null()).then("team").alias("team")
    nobody = pl.DataFrame({"player_id": [None]}, {"player_id": pl.Int64})
    known = (
        pl.concat([people, actions.select(PLAYER), nobody], how="diagonal")
        .group_by("player_id", team)
        .agg(
            pl.col("name", "jersey").drop_nulls().first(),
            pl.col("position").drop_nulls().mode().sort().first(),
            pl.col("seconds_seen").sum(),
        )
    )
    totals = {
        "attempts": pl.len(),
        "completions": pl.col("success").sum(),
        "valued": pl.col("value").count(),
        "value": known_sum(pl.col("value")),
    } | totals
    sums = actions.group_by("player_id", team).agg(**totals)
    table = known.join(sums, PLAYER, "left", nulls_equal=True)
    # Whoever took no action has a known total of nothing.
    is_idle = pl.col("attempts").is_null()
    table = table.with_columns(
        pl.when(is_idle).then(0).otherwise(name).alias(name) for name in totals
    )
    return table.with_columns(
        name=pl.when(pl.col("player_id").is_null()).then(pl.lit("unattributed")).otherwise("name"),
        seconds_seen=pl.when(pl.col("seconds_seen") > 0).then("seconds_seen"),
        value_per_60_seen=per_60_seen("value"),
    ).sort(pl.col("player_id").is_null(), -pl.col("value"), *PLAYER, nulls_last=True)


def per_60_seen(name: str) -> pl.Expr:
    is_timed = (pl.col("seconds_seen") > 0) & pl.col("player_id").is_not_null()
    return pl.when(is_timed).then(3600 * pl.col(name) / pl.col("seconds_seen"))


def known_sum(values: pl.Expr) -> pl.Expr:
    """Null, and not zero, where there are values and none is known."""
    return pl.when((values.len() == 0) | (values.count() > 0)).then(values.sum())


def people_of(game: TrackedGame, counts: pl.Expr) -> pl.DataFrame:
    return seconds_seen(game, counts).join(roster(game), PLAYER, "full", coalesce=True)
