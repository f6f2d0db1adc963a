"""The figures of docs/games.md, docs/analytics.md and docs/ratings.md that need real games."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import polars as pl

from rinktrack.analytics import Games, analyze
from rinktrack.analytics.gim.actions import actions_of
from rinktrack.analytics.gim.routes import ROUTES, held_out_log_loss
from rinktrack.analytics.gim.success import SUCCESSES
from rinktrack.analytics.gpiv.outcomes import counted_chances, smoothed_chances
from rinktrack.analytics.ingesting import ingest
from rinktrack.analytics.schema import UNBLOCKED_SHOTS
from rinktrack.analytics.stored import load_arrays, part
from rinktrack.training.game_split import split_games
from rinktrack.training.gpiv import outcome_log_loss
from rinktrack.training.xg import xg_scores

SOURCES = {
    "NHL 2018-19": "nhl/pbp_2018_19",
    "hockeyR": "nhl/published_xg/*.gz",
    "hockeyR 2021-22": "nhl/published_xg/no_xg",
    "NHL 2024-25": "nhl/api_web/*.tar.xz",
    "Stathletes": "stathletes/events",
    "Wisehockey": "wisehockey/*Wisehockey*",
}


def ingested(source: str, data: Path, scratch: Path) -> Games:
    return ingest((data.parent / "analytics").glob(SOURCES[source]), scratch / source).games


def box_score_agreement(season: Games, analytics: Path) -> dict[str, int]:
    """The box scores have no game ids: away and home rows take turns, in order of game."""
    folder = analytics / "nhl/boxscores"
    teams = pl.read_parquet(folder / "team_box_2019.parquet")
    count = len(season.games)
    ours = season.games.sort("game_id").select("away_goals", "home_goals").to_numpy()
    scores = teams["goals"][: 2 * count].to_numpy().reshape(-1, 2)
    skaters = pl.read_parquet(folder / "player_box_2019.parquet").drop_nulls("position")
    boxed = skaters.head(2 * 18 * count).group_by("player_id").agg(pl.sum("goals"))
    players = boxed.join(analyze("players", season), "player_id", "left")
    return {
        "final scores": int((ours == scores).all(axis=1).sum()),
        "players' goals": int((players["goals"] == players["goals_right"]).sum()),
        "players": len(players),
    }


def sources_and_xg(data: Path, scratch: Path) -> Iterator[dict]:
    for source in SOURCES:
        games = ingested(source, data, scratch)
        told = games.events.filter(~pl.col("derived"))
        shots = told.filter(pl.col("type").is_in(UNBLOCKED_SHOTS))
        counts = {"games": len(games.games), "events": len(told), "shots": len(shots)}
        counts["% attacking half"] = 100 * (shots["x_m"] > 0).mean()
        unseen = split_games(games.select())[1] if source.startswith("NHL") else games
        values = analyze("xg", unseen)
        yield {"source": source} | counts | _thousandths(values)
        if source == "hockeyR":
            on_goal = values.filter(pl.col("type") != "missed_shot").drop_nulls("source_xg")
            yield {"source": "hockeyR, on goal"} | _thousandths(on_goal)
            yield {"source": "its own xG"} | _thousandths(on_goal.with_columns(xg="source_xg"))


def _thousandths(shots: pl.DataFrame) -> dict:
    return {k: v if isinstance(v, int) else f"{v:.4f}" for k, v in xg_scores(shots).items()}


def ratings(data: Path, scratch: Path) -> Iterator[dict]:
    season = ingested("NHL 2018-19", data, scratch)
    figures = box_score_agreement(season, data.parent / "analytics")
    teams = analyze("teams", season, strength="5v5").sort("corsi_share", descending=True)
    figures["attempts per 60"] = 3600 * teams["corsi_for"].sum() / teams["time_s"].sum()
    figures |= {f"Corsi rank, {t}": teams["team"].index_of(t) + 1 for t in ("SJS", "TBL", "STL")}
    for kind, window_s, value in analyze("ampp", season, by="event")[
        "kind", "window_s", "value"
    ].rows():
        figures[f"value, {kind}, {window_s} s"] = value
    regulars = analyze("ampp", season).filter(pl.col("time_s") > 60_000, role="skater")
    figures |= {f"{n}, s.d. over 1,000 minutes": regulars[n].std() for n in ("ampp", "ridge")}
    for row in analyze("gpiv", season, by="correlation").iter_rows(named=True):
        figures |= {f"GPIV {row['metric']}, {n}": row[n] for n in ("spearman", "most_gpiv")}
    sheets = pd.read_excel(data.parent / "analytics/gpiv/GPIV-points.xlsx", sheet_name=None)
    theirs, ours = pd.concat(sheets.values()), analyze("gpiv", season)
    figures["GPIV per point"] = ours["gpiv_points"].sum() / ours["points"].sum()
    figures["GPIV per point, published"] = theirs["GPIV Points"].sum() / theirs["Points"].sum()
    fitting, held_out = split_games(season)
    smoothed = smoothed_chances(load_arrays(None, "gpiv")[0])
    figures["GPIV log loss, smoothed"] = outcome_log_loss(smoothed, held_out, False)
    figures["GPIV log loss, counted"] = outcome_log_loss(counted_chances(fitting), held_out, True)
    actions, arrays = actions_of(held_out), load_arrays(None, "gim")[0]
    for route in ROUTES:
        players = analyze("gim", season, route=route).filter(role="skater")
        figures[f"GIM and points, {route}"] = players.select(pl.corr("gim", "points")).item()
        for success in SUCCESSES:
            loss = held_out_log_loss(part(route, arrays), actions, route, success)
            figures[f"{success}, {route}"] = loss
    yield from ({"figure": name, "value": f"{value:.4g}"} for name, value in figures.items())


def transitions_and_turnovers(data: Path, scratch: Path) -> Iterator[dict]:
    for source in ("Stathletes", "Wisehockey"):
        games = ingested(source, data, scratch)
        tries = analyze("transitions", games, by="event").group_by("type", "kind")
        kinds = tries.agg(count=pl.len(), success=100 * pl.mean("success")).sort("type", "kind")
        share = 100 * pl.col("count") / pl.sum("count").over("type")
        zones = analyze("turnovers", games).select(
            kind="zone", count="losses", goals=100 * pl.col("goal_rate"), xg=100 * pl.col("xg_rate")
        )
        table = pl.concat([kinds.with_columns(share=share).drop("type"), zones], how="diagonal")
        yield from ({"source": source} | row for row in table.iter_rows(named=True))
