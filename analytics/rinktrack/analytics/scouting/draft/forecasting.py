"""From files of rankings to a folder of draft probabilities."""

import hashlib
import json
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import polars as pl
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from rinktrack.analytics.scouting.draft import fitting, simulating
from rinktrack.analytics.scouting.draft.fitting import Fit
from rinktrack.analytics.scouting.draft.rankings import Rankings, read_rankings
from rinktrack.analytics.scouting.draft.simulating import Drafts
from rinktrack.analytics.scouting.draft.taken import read_taken
from rinktrack.analytics.scouting.names import find_player
from rinktrack.core.errors import InputError
from rinktrack.core.files import atomic_path
from rinktrack.core.tables import write_table


def forecast_draft(
    rankings: Path,
    output: Path,
    *,
    taken: Path | None = None,
    at_picks: Sequence[int] = (),
    players: Sequence[str] = (),
    aliases: Path | None = None,
    day_first: bool | None = None,
    period_days: int = fitting.PERIOD_DAYS,
    draws: int = fitting.DRAWS,
    noise: float = simulating.DRAFT_DAY_NOISE,
    simulations: int = simulating.SIMULATIONS,
    seed: int = 0,
    overwrite: bool = False,
    progress: fitting.Progress = lambda *_: None,
) -> tuple[Fit, Drafts]:
    """Fit the rankings, simulate the draft, and write its tables and figures into `output`.

    `taken` lists the picks so far, and `players` those whose distributions are drawn.
    """
    rankings, output = Path(rankings), Path(output)
    if (output / "consensus.csv").exists() and not overwrite:
        raise InputError(f"{output}: holds a forecast; pass --overwrite or choose another folder")
    if output.resolve() == rankings.resolve():
        raise InputError(f"{output}: the results would be read as rankings; choose another folder")
    if not 0 <= noise <= 20:
        raise InputError(f"the noise must be from 0 to 20, not {noise}")
    lists = read_rankings(rankings, aliases=aliases, day_first=day_first)
    made = read_taken(taken, lists.players, aliases) if taken else []
    shown = [find_player(name, lists.players) for name in players]
    output.mkdir(parents=True, exist_ok=True)
    fit = _stored_fit(output / "fit.safetensors", lists, period_days, draws, seed, progress)
    drafts = simulating.simulate_drafts(
        lists.players, fit.ability, taken=made, noise=noise, simulations=simulations, seed=seed
    )
    distributions = drafts.distributions()
    matrix = distributions.with_columns(pl.format("pick_{}", "pick").alias("pick"))
    write_table(distributions, output / "distributions.csv")
    write_table(matrix.pivot("pick", index="player", values="probability"), output / "picks.csv")
    _draw(drafts, shown, output)
    write_table(drafts.consensus(at_picks), output / "consensus.csv")
    return fit, drafts


def _stored_fit(
    path: Path, lists: Rankings, days: int, draws: int, seed: int, progress: fitting.Progress
) -> Fit:
    """Fit once for the same rankings, so that each update on draft day takes seconds."""
    settings = repr((lists.periods(days).tolist(), draws, seed, version("rinktrack")))
    digest = hashlib.sha256(lists.ranks.tobytes() + settings.encode()).hexdigest()
    try:
        with safe_open(path, "numpy") as file:
            return Fit(file.get_tensor("ability"), json.loads((file.metadata() or {})[digest]))
    except (FileNotFoundError, SafetensorError, KeyError):
        pass
    fit = fitting.fit_abilities(lists, period_days=days, draws=draws, seed=seed, progress=progress)
    with atomic_path(path) as draft:
        save_file({"ability": fit.ability}, draft, {digest: json.dumps(fit.summary)})
    return fit


def _draw(drafts: Drafts, shown: list[int], output: Path) -> None:
    from rinktrack.analytics.scouting.draft import figures

    for name, figure in {
        "abilities": figures.abilities_figure(drafts),
        "picks": figures.picks_figure(drafts),
        "distributions": figures.distributions_figure(drafts, shown or drafts.on_board()[:4]),
    }.items():
        with atomic_path(output / f"{name}.png") as draft:
            figure.savefig(draft, dpi=120)
