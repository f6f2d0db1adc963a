"""Sampling the players' abilities with Hamiltonian Monte Carlo."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from rinktrack.analytics.scouting.draft.density import Lists, log_posterior, pack_lists, unpack
from rinktrack.analytics.scouting.draft.rankings import Rankings
from rinktrack.analytics.scouting.draft.settings import DEFAULT, TREND_DAYS, DraftSettings
from rinktrack.core.arrays import Floats
from rinktrack.core.errors import InputError, missing_extra
from rinktrack.core.threads import map_ahead, usable_cores

CHAINS, MAX_R_HAT = 4, 1.05
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True, eq=False)
class Fit:
    ability: Floats  # (draws, players), in the last period; each draw sums to zero
    rise: Floats  # (players,), the mean gain over TREND_DAYS, beyond the usual pull to zero
    # The periods; nu, tau and sigma; the worst R-hat and effective sample size among these.
    summary: dict[str, Any]


def fit_abilities(
    rankings: Rankings, settings: DraftSettings = DEFAULT, progress: Progress = lambda *_: None
) -> Fit:
    """Run four chains. If they disagree, run longer ones, twice at most."""
    if not (find_spec("mici") and find_spec("arviz_stats")):
        raise missing_extra("the draft model", "scouting")
    from arviz_stats.base import array_stats

    lists = pack_lists(
        rankings.ranks, rankings.periods(settings.period_days), settings.deep_weights
    )
    periods = len(lists.standardised)
    lag = min(round(TREND_DAYS / settings.period_days), periods - 1)
    for length in (settings.draws, 2 * settings.draws, 4 * settings.draws):
        progress("Chains", 0, CHAINS)
        run, chains = partial(_run_chain, lists, lag, length, settings.seed), []
        for chain in map_ahead(run, range(CHAINS), min(usable_cores(), CHAINS), CHAINS):
            chains.append(chain)
            progress("Chains", len(chains), CHAINS)
        # (parameters, chains, draws)
        trace = np.stack([chain["last"] for chain in chains]).transpose(2, 0, 1)
        with np.errstate(all="ignore"):  # a stuck chain has no variance
            r_hat = float(array_stats.rhat(trace).max())
        if r_hat < MAX_R_HAT:
            break
    else:
        raise InputError(
            f"the fit did not converge (R-hat {r_hat:.2f}); add rankings, or raise --draws"
        )
    nu, tau, sigma = np.median(trace[-3:], axis=(1, 2)).tolist()
    sizes = {"rankings": len(rankings.ranks), "periods": periods, "draws": CHAINS * length}
    summary = sizes | {"r_hat": r_hat, "effective_draws": int(array_stats.ess(trace).min())}
    drift = {"nu": nu, "tau": tau} if periods > 1 else {"nu": None, "tau": None}
    ability = np.ascontiguousarray(trace[:-3].reshape(len(rankings.players), -1).T)
    rise = np.mean([chain["rise"] for chain in chains], axis=(0, 1))
    return Fit(ability, rise, summary | drift | {"sigma": sigma})


def _run_chain(lists: Lists, lag: int, draws: int, seed: int, chain: int) -> dict[str, Floats]:
    """For each draw, `last` holds the last period's abilities, then nu, tau and sigma."""
    import mici

    def slope_and_energy(point: Floats) -> tuple[Floats, float]:
        value, gradient = log_posterior(point, lists)
        return -gradient, -value

    def parameters(state: Any) -> dict[str, Floats]:
        ability, nu, tau, sigma = unpack(state.pos, lists.standardised)
        ability -= ability.mean(1, keepdims=True)
        rise = ability[-1] - nu**lag * ability[-1 - lag]
        return {"last": np.append(ability[-1], (nu, tau, sigma)), "rise": rise}

    random = np.random.default_rng([seed, chain])
    with np.errstate(all="ignore"):  # a path that overflows is rejected
        result = mici.sample_hmc_chains(
            max(draws * 5 // 8, 150),
            draws,
            [random.uniform(-1, 1, lists.standardised.size + 3)],
            lambda point: slope_and_energy(point)[1],
            grad_neg_log_dens=slope_and_energy,
            seed=random,
            # Long paths of random length: NUTS turns back before nu and sigma have moved.
            sampler_class=mici.samplers.RandomMetropolisHMC,
            sampler_kwargs={"n_step_range": (20, 70)},
            adapters=[
                mici.adapters.DualAveragingStepSizeAdapter(),
                mici.adapters.OnlineVarianceMetricAdapter(),
            ],
            trace_funcs=[parameters],
            display_progress=False,
        )
    return {name: chains[0] for name, chains in result.traces.items()}
