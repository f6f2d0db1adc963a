"""The figures of docs/scouting.md."""

import json
import time
import warnings
from collections.abc import Iterator
from datetime import date
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
from measuring import RINKTRACK, run_command
from scipy.stats import rankdata, spearmanr
from scouting_simulated import ranked_players, scouted_players

from rinktrack.analytics.scouting import draft, habits
from rinktrack.analytics.scouting.names import near_duplicates
from rinktrack.core.errors import InputWarning

FIRST_ROUND = 32
NOISES = np.arange(0, 3.01, 0.25)


def draft_speed(data: Path, scratch: Path) -> Iterator[dict]:
    taken = scratch / "taken.txt"
    taken.write_text("\n".join(_first_round(data, 2023)[:3]), encoding="utf-8")
    rankings = _drafts(data) / "2023/draft_rankings.csv"
    command = (RINKTRACK, "draft", rankings, "-o", scratch / "draft")
    for job, more in (("fit and simulate", ()), ("update", ("--taken", taken, "--overwrite"))):
        seconds, peak_mb = run_command(*command, *more)
        yield {"job": f"draft 2023: {job}", "seconds": seconds, "peak MB": peak_mb}


def habits_speed(data: Path, scratch: Path) -> Iterator[dict]:
    for players in (262, 2620):
        sheets = scratch / "scores.csv", scratch / "microstats.csv"
        for table, path in zip(scouted_players(0, players), sheets, strict=False):
            table.write_csv(path)
        seconds, peak_mb = run_command(
            RINKTRACK, "habits", "rate", *sheets, "-o", scratch / str(players)
        )
        yield {"job": f"habits rate: {players} players", "seconds": seconds, "peak MB": peak_mb}
    seconds, peak_mb = run_command(RINKTRACK, "datasets", "tracking")
    yield {"job": "datasets", "seconds": seconds, "peak MB": peak_mb}


def against_real_picks(data: Path, scratch: Path) -> Iterator[dict]:
    """Each year is also scored with the noise that fits the other year best."""
    rankings = {year: _rankings(data, year) for year in (2019, 2023)}
    fits = {year: draft.fit_abilities(lists) for year, lists in rankings.items()}
    real = {year: _real_picks(data, year, lists.players) for year, lists in rankings.items()}

    def simulate(year: int, noise: float) -> draft.Drafts:
        return draft.simulate_drafts(
            rankings[year].players, fits[year], draft.DraftSettings(noise=noise)
        )

    best = {y: min(NOISES, key=lambda n: _brier_sum(simulate(y, n), real[y])) for y in real}
    for year, other in ((2019, 2023), (2023, 2019)):
        noises = {"none": 0, "default": draft.DEFAULT.noise, f"fitted on {other}": best[other]}
        for name, noise in noises.items():
            row = {"year": year, "method": f"noise {noise:.2f}, {name}"}
            yield row | _scores(simulate(year, noise), real[year], fits[year].summary["r_hat"])
        ranks = rankings[year].ranks
        ranks = np.where(np.isnan(ranks), np.isfinite(ranks).sum(1, keepdims=True) + 1, ranks)
        late = [day >= date(year, 5, 1) for day in rankings[year].dates or ()]
        for name, rows in (("all", ranks), ("those since 1 May", ranks[late])):
            if len(rows):
                yield {"year": year, "method": f"mean of {name}"} | _errors(
                    rows.mean(0), real[year]
                )
    fit = draft.fit_abilities(rankings[2023], draft.PAPER)
    drafts = draft.simulate_drafts(rankings[2023].players, fit, draft.PAPER)
    yield {"year": 2023, "method": "--paper"} | _scores(drafts, real[2023], fit.summary["r_hat"])


def against_later_rankings(data: Path, scratch: Path) -> Iterator[dict]:
    """Compare settings without any real pick: forecast 2023's late rankings from the others."""
    lists = _rankings(data, 2023)
    is_late = np.array([day >= date(2023, 5, 1) for day in lists.dates])
    early_dates = [day for day, late in zip(lists.dates, is_late, strict=True) if not late]
    early = draft.Rankings(lists.players, lists.ranks[~is_late], early_dates)
    tops = np.where(lists.ranks[is_late] <= FIRST_ROUND, lists.ranks[is_late], np.inf)
    for name, settings in {"paper": draft.PAPER, "default": draft.DEFAULT}.items():
        drafts = draft.simulate_drafts(
            early.players, draft.fit_abilities(early, settings), settings
        )
        errors = [_errors(drafts.pick.mean(0), top)["error of rank"] for top in tops]
        briers = [_brier_sum(drafts, top) for top in tops]
        yield {"settings": name, "error of rank": np.mean(errors), "Brier sum": np.mean(briers)}


def known_abilities(data: Path, scratch: Path) -> Iterator[dict]:
    for seed, (name, settings) in product(
        range(3), {"paper": draft.PAPER, "default": draft.DEFAULT}.items()
    ):
        rankings, truth = ranked_players(seed)
        fit = draft.fit_abilities(rankings, settings)
        low, high = np.quantile(fit.ability, (0.025, 0.975), axis=0)
        yield {
            "seed": seed,
            "settings": name,
            "rank correlation": spearmanr(fit.ability.mean(0), truth).statistic,
            "in 95% interval": np.mean((low <= truth) & (truth <= high)),
        } | {name: fit.summary[name] for name in ("nu", "tau", "sigma")}


def planted_links(data: Path, scratch: Path) -> Iterator[dict]:
    for effect, shuffled in ((0.3, False), (0.15, False), (0.3, True)):
        runs = []
        for seed in range(3):
            scores, microstats, planted = scouted_players(seed, effect=effect)
            if shuffled:
                scores = scores.with_columns(pl.col("player").shuffle(seed))
            start_s = time.perf_counter()
            ratings = habits.rate(scores, microstats)
            found = set(ratings.links.filter("linked").select("microstat", "habit").rows())
            runs.append(
                {"found": len(found & planted) / len(planted)}
                | {"true": len(found & planted) / len(found)}
                | ratings.validation.select("accuracy", "baseline").row(0, named=True)
                | {"seconds": time.perf_counter() - start_s}
            )
        yield {"effect": effect, "shuffled": shuffled} | pl.DataFrame(runs).mean().row(
            0, named=True
        )


def _drafts(data: Path) -> Path:
    return data.parent / "analytics/draft"


def _rankings(data: Path, year: int) -> draft.Rankings:
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        return draft.read_rankings(_drafts(data) / str(year))


def _first_round(data: Path, year: int) -> list[str]:
    if year == 2023:
        text = (_drafts(data) / "results/enriched-v3-2023.json").read_text(encoding="utf-8")
        picks = json.loads(text)["picks"][:FIRST_ROUND]
        return [f"{pick['firstName']['default']} {pick['lastName']['default']}" for pick in picks]
    table = pl.read_csv(_drafts(data) / "results/nhldraft.csv.gz", infer_schema=False)
    return table.filter(year=str(year))["player"].to_list()[:FIRST_ROUND]


def _real_picks(data: Path, year: int, players: list[str]) -> np.ndarray:
    """Each ranked player's pick, or infinity after the first round. Spellings may differ."""
    real = np.full(len(players), np.inf)
    for ranked, picked in near_duplicates([*players, *_first_round(data, year)]):
        if ranked < len(players) <= picked:
            real[ranked] = picked - len(players) + 1
    return real


def _brier_sum(drafts: draft.Drafts, real: np.ndarray) -> float:
    """The squared error of 'gone by pick n', over all players and the first round's picks."""
    gone = real[:, None] <= np.arange(1, FIRST_ROUND + 1)
    return np.square(drafts.chances(FIRST_ROUND).cumsum(1) - gone).sum()


def _errors(expected: np.ndarray, real: np.ndarray) -> dict:
    went = np.isfinite(real)
    return {
        "picks": int(went.sum()),
        "error of rank": np.abs(rankdata(expected, "ordinal") - real)[went].mean(),
        "error of expected pick": np.abs(expected - real)[went].mean(),
    }


def _scores(drafts: draft.Drafts, real: np.ndarray, r_hat: float) -> dict:
    low, high = np.quantile(drafts.pick, (0.1, 0.9), axis=0, method="inverted_cdf")
    held = ((low <= real) & (real <= high))[np.isfinite(real)]
    return _errors(drafts.pick.mean(0), real) | {
        "error of median pick": np.abs(np.median(drafts.pick, 0) - real)[np.isfinite(real)].mean(),
        "in 80% interval": held.mean(),
        "Brier sum": _brier_sum(drafts, real),
        "R-hat": r_hat,
    }
