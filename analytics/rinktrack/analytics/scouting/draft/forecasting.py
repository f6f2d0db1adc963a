"""From files of rankings to a folder of draft probabilities."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import polars as pl
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from rinktrack.analytics.scouting.draft.fitting import Fit, Progress, fit_abilities
from rinktrack.analytics.scouting.draft.rankings import Rankings, read_rankings
from rinktrack.analytics.scouting.draft.settings import DEFAULT, DraftSettings
from rinktrack.analytics.scouting.draft.simulating import Drafts, simulate_drafts
from rinktrack.analytics.scouting.draft.taken import read_taken
from rinktrack.analytics.scouting.names import find_player
from rinktrack.core.errors import InputError
from rinktrack.core.figures import save_figure
from rinktrack.core.files import atomic_path
from rinktrack.core.tables import write_table


def forecast_draft(
    rankings: Path,
    output: Path,
    settings: DraftSettings = DEFAULT,
    *,
    taken: Path | None = None,
    at_picks: Sequence[int] = (),
    players: Sequence[str] = (),
    aliases: Path | None = None,
    day_first: bool | None = None,
    overwrite: bool = False,
    progress: Progress = lambda *_: None,
) -> tuple[Fit, Drafts]:
    """Fit the rankings, simulate the draft, and write its tables and figures into `output`.

    `taken` lists the picks so far, and `players` those whose distributions are drawn.
    """
    rankings, output = Path(rankings), Path(output)
    if (output / "consensus.csv").exists() and not overwrite:
        raise InputError(f"{output}: holds a forecast; pass --overwrite or choose another folder")
    if output.resolve() == rankings.resolve():
        raise InputError(f"{output}: the results would be read as rankings; choose another folder")
    lists = read_rankings(rankings, aliases=aliases, day_first=day_first)
    made = read_taken(taken, lists.players, aliases) if taken else []
    shown = [find_player(name, lists.players) for name in players]
    output.mkdir(parents=True, exist_ok=True)
    fit = _stored_fit(output / "fit.safetensors", lists, settings, progress)
    drafts = simulate_drafts(lists.players, fit, settings, made)
    distributions = drafts.distributions()
    matrix = distributions.with_columns(pl.format("pick_{}", "pick").alias("pick"))
    write_table(distributions, output / "distributions.csv")
    write_table(matrix.pivot("pick", index="player", values="probability"), output / "picks.csv")
    _draw(drafts, shown, output)
    write_table(drafts.consensus(at_picks), output / "consensus.csv")
    return fit, drafts


def _stored_fit(path: Path, lists: Rankings, settings: DraftSettings, progress: Progress) -> Fit:
    """Fit once for the same rankings, so that each update on draft day takes seconds."""
    used = settings.model_dump(exclude={"trend", "noise", "simulations"})
    inputs = repr((lists.ranks.shape, lists.dates, used, version("rinktrack")))
    digest = hashlib.sha256(lists.ranks.tobytes() + inputs.encode()).hexdigest()
    with suppress(FileNotFoundError, SafetensorError), safe_open(path, "numpy") as file:
        if summary := (file.metadata() or {}).get(digest):
            return Fit(file.get_tensor("ability"), file.get_tensor("rise"), json.loads(summary))
    fit = fit_abilities(lists, settings, progress)
    with atomic_path(path) as draft:
        arrays = {"ability": fit.ability, "rise": fit.rise}
        save_file(arrays, draft, {digest: json.dumps(fit.summary)})
    return fit


def _draw(drafts: Drafts, shown: list[int], output: Path) -> None:
    from rinktrack.analytics.scouting.draft import figures

    save_figure(figures.plot_abilities(drafts), output / "abilities.png")
    save_figure(figures.plot_picks(drafts), output / "picks.png")
    several = figures.distributions_figure(drafts, shown or drafts.on_board()[:4])
    save_figure(several, output / "distributions.png")
