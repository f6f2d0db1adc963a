"""The page of some games: each section that they have the data for."""

import re
import warnings

import polars as pl

from rinktrack.analytics import Games
from rinktrack.analytics.schema import SHOT_ATTEMPTS
from rinktrack.core.errors import InputError, InputWarning
from rinktrack.report.rendering import render
from rinktrack.report.season.sections import Sections


def season_page(games: Games, game: str | None) -> str:
    """Return the HTML. `game` is the id of the game whose ticker is shown."""
    sections, left_out = [], {}
    builders = Sections(games, game).builders()
    with warnings.catch_warnings(record=True, action="always", category=InputWarning) as caught:
        for title, build in builders.items():
            try:
                sections.append(vars(build()) | {"title": title, "name": _anchor(title)})
            except InputError as error:
                left_out[title] = _without_origin(error, games)
    cautions = (_without_origin(w.message, games) for w in caught if w.category is InputWarning)
    return render(
        "season.html",
        title=_title(games.games),
        subtitle=_subtitle(games.games),
        facts=_facts(games),
        sections=sections,
        left_out=left_out,
        cautions=list(dict.fromkeys(cautions)),
        data={
            "tables": {each["name"]: each["table"] for each in sections if each["table"]},
            "figures": {each["name"]: each["figures"] for each in sections if each["figures"]},
        },
    )


def _anchor(title: str) -> str:
    return title.lower().replace(" ", "-")


def _without_origin(message: object, games: Games) -> str:
    text, origin = str(message), f"{games.origin}: "
    return re.sub(r"^(has|does)\b", r"the data \1", text.removeprefix(origin))


def _title(games: pl.DataFrame) -> str:
    if len(games) == 1 and games["home_team"][0] and games["away_team"][0]:
        return f"{games['away_team'][0]} at {games['home_team'][0]}"
    leagues = games["league"].drop_nulls().unique().sort().str.to_uppercase()
    years = games["season"].drop_nulls().unique().sort()
    seasons = [f"{year}–{(year + 1) % 100:02}" for year in years]
    span = " to ".join(dict.fromkeys(seasons[:1] + seasons[-1:]))
    return f"{', '.join(leagues) or 'Games'} {span}".strip()


def _subtitle(games: pl.DataFrame) -> str:
    days = games["date"].drop_nulls().sort()
    span = " to ".join(dict.fromkeys(f"{day.day} {day:%B %Y}" for day in [*days[:1], *days[-1:]]))
    sources = ", ".join(games["source"].drop_nulls().unique().sort())
    return " · ".join(filter(None, [span, sources and f"from {sources}"]))


def _facts(games: Games) -> dict[str, str]:
    kinds = games.scan("events").select("type").collect()["type"]
    counts = {
        "Games": len(games.games),
        "Teams": games.games.select(
            pl.col("home_team").append(pl.col("away_team")).drop_nulls().n_unique()
        ).item(),
        "Players": games.players["player_id"].n_unique(),
        "Shot attempts": kinds.is_in(SHOT_ATTEMPTS).sum(),
        "Goals": (kinds == "goal").sum(),
    }
    return {name: f"{count:,}" for name, count in counts.items() if count}
