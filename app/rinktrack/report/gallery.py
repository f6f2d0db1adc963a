"""`figures`: the figures of a run or of games, as files."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rinktrack.analytics import open_games
from rinktrack.analytics.registry import ANALYSES, figures_of
from rinktrack.core.errors import InputError, unknown_name, warn
from rinktrack.core.figures import save_figure
from rinktrack.report.clip.figures import draw_frame, draw_heat_map

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("png", "svg", "pdf")
_OF_A_RUN = "rink"


def write_figures(
    run_or_games: str | Path,
    output: str | Path,
    names: Sequence[str] = (),
    *,
    file_format: str = "png",
    seasons: Iterable[int | str] = (),
    game_types: Iterable[str] = (),
    frames: Sequence[int] = (),
    player_ids: Sequence[int] = (),
) -> list[Path]:
    """Save the figures of some analyses in a folder; by default, of all that the data allows.

    The name "rink" gives a run's heat map, also of each of `player_ids`, and its `frames`.
    """
    source, known = Path(run_or_games), [_OF_A_RUN, *ANALYSES]
    if (file_format := file_format.lower()) not in FORMATS:
        raise unknown_name("format", file_format, FORMATS)
    for name in set(names).difference(known):
        raise unknown_name("analysis", name, known)
    if (frames or player_ids) and _OF_A_RUN not in names:
        names = [*names, _OF_A_RUN]
    games, paths = open_games(source).select(seasons, game_types), []
    for name in names or (known if (source / "run.json").is_file() else ANALYSES):
        try:
            if name == _OF_A_RUN:
                drawn = _rink_figures(source, frames, player_ids)
            else:
                drawn = figures_of(name, games)
            for title, ax in drawn:
                paths.append(Path(output) / f"{name}-{title}.{file_format}")
                save_figure(ax, paths[-1])
        except InputError as error:
            if names:
                raise
            warn(f"no figures of {name}: {error}")
    return paths


def _rink_figures(
    run: Path, frames: Sequence[int], player_ids: Sequence[int]
) -> Iterator[tuple[str, Axes]]:
    yield "heat", draw_heat_map(run)
    yield from ((f"heat-{player}", draw_heat_map(run, player)) for player in player_ids)
    yield from ((f"frame-{frame}", draw_frame(run, frame)) for frame in frames)
