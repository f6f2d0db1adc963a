"""Who the players of a table are, and what they scored."""

import polars as pl

from rinktrack.analytics.games import Games

PLAYER = ["season", "player_id"]
_WITHOUT_ASSISTS = ("stathletes", "positions", "video")  # sources that record none


def with_season(rows: pl.DataFrame, games: Games) -> pl.DataFrame:
    seasons = games.games.select("game_id", "season")
    return rows.join(seasons, "game_id", maintain_order="left")


def joined(table: pl.DataFrame, other: pl.DataFrame, key: list[str]) -> pl.DataFrame:
    """A left join in which an unknown season equals itself."""
    return table.join(other, key, "left", nulls_equal=True, maintain_order="left")


def with_names(table: pl.DataFrame, games: Games, key: list[str] = PLAYER) -> pl.DataFrame:
    """Put name, number, role, games and team after the key; a traded player's teams as in A/B."""
    facts = {
        "team": pl.col("team").unique(maintain_order=True).str.join("/"),
        **{name: pl.col(name).drop_nulls().last() for name in ("name", "jersey", "position")},
        "role": pl.col("role").drop_nulls().max(),  # one who ever skates is no goalie
        "games": pl.col("game_id").n_unique(),
    }
    facts = {name: value for name, value in facts.items() if name not in key}
    roster = with_season(games.players, games).group_by(key).agg(**facts)
    if games.games["source"].is_in(_WITHOUT_ASSISTS).all():
        table = table.with_columns(pl.when(False).then(pl.col("^.*assists.*$")))
    return joined(table, roster, key).select(*key, *facts, pl.exclude(*key, *facts))


def credits(goals: pl.DataFrame) -> pl.DataFrame:
    """Give each goal a row for its scorer and for each assist, told apart by `credit`."""
    columns = {"player_id": "goal", "assist1_id": "first_assist", "assist2_id": "second_assist"}
    return pl.concat(
        goals.with_columns(player_id=column, credit=pl.lit(credit))
        for column, credit in columns.items()
    ).drop_nulls("player_id")


def scoring(goals: pl.DataFrame, key: list[str]) -> pl.DataFrame:
    is_goal = pl.col("credit") == "goal"
    counts = {"goals": is_goal.sum(), "assists": (~is_goal).sum(), "points": pl.len()}
    return credits(goals).group_by(key).agg(**counts)


def from_both_sides(events: pl.LazyFrame) -> pl.LazyFrame:
    """Make two rows of each event: `is_for` its team, and against the other, with `on_ice`."""

    def on_ice() -> pl.Expr:
        listed = pl.when("is_home").then("home_on_ice").when(~pl.col("is_home")).then("away_on_ice")
        is_valid = ~pl.col("impossible_lineup").fill_null(False) & ~pl.col("penalty_shot")
        return pl.when(is_valid).then(listed)

    against = events.with_columns(
        ~pl.col("is_home"),
        -pl.col("score_lead"),
        pl.col("strength").str.reverse(),
        team="opponent",
        is_for=False,
    )
    return pl.concat([events.with_columns(is_for=True), against]).with_columns(on_ice=on_ice())


def per_60(amount: pl.Expr, time_s: str = "time_s") -> pl.Expr:
    return ratio(3600 * amount, pl.col(time_s))


def ratio(top: pl.Expr, bottom: pl.Expr) -> pl.Expr:
    return pl.when(bottom > 0).then(top / bottom)


def share_se(share: pl.Expr, count: pl.Expr) -> pl.Expr:
    """The binomial standard error, kept above zero by adding two to each side (Agresti-Coull)."""
    widened = (share * count + 2) / (count + 4)
    return (widened * (1 - widened) / (count + 4)).sqrt()
