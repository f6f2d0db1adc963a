"""`report`: one page for a run, or for a folder of games."""

from collections.abc import Iterable
from pathlib import Path

from rinktrack.core.errors import InputError
from rinktrack.core.files import atomic_path

REPORT_FILE = "report.html"


def write_report(
    run_or_games: str | Path,
    output: str | Path | None = None,
    *,
    seasons: Iterable[int | str] = (),
    game_types: Iterable[str] = (),
    game: str | None = None,
) -> Path:
    """Write a page that opens from disk, by default report.html in that folder; return its path.

    A run's page links to its video, so keep the two together. For games, `seasons` and
    `game_types` choose among them, and `game` is the id of the one whose ticker is shown.
    """
    folder = Path(run_or_games)
    path = folder / REPORT_FILE if output is None else Path(output)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a report's name must end in .html")
    if (folder / "run.json").is_file():
        from rinktrack.report.clip.page import clip_page

        if seasons or game_types or game:
            raise InputError(f"{folder}: is a run; --season, --game-type and --game are for games")
        page = clip_page(folder, path)
    else:
        from rinktrack.analytics import open_games
        from rinktrack.report.season.page import season_page

        page = season_page(open_games(folder).select(seasons, game_types), game)
    with atomic_path(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")
    return path
