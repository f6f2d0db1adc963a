"""One interface to the three ways of estimating a team's chance of success."""

from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.analytics.gim import classifier, markov, recurrent
from rinktrack.analytics.gim.success import SUCCESSES
from rinktrack.analytics.stored import GAMES_TO_FIT, Arrays, load_arrays, part
from rinktrack.core.arrays import Floats
from rinktrack.core.errors import InputError

ROUTES = {"recurrent": recurrent, "markov": markov, "classifier": classifier}


def arrays_for(actions: pl.DataFrame, route: str, success: str, model: str | Path | None) -> Arrays:
    """The two quick routes are fitted on the spot, given enough whole games and no `model`."""
    finished = actions.drop_nulls("result")
    if model is None and route != "recurrent" and finished["game"].n_unique() >= GAMES_TO_FIT:
        return ROUTES[route].fit(finished, success)
    return part(route, load_arrays(model, "gim")[0])


def success_chances(arrays: Arrays, actions: pl.DataFrame, route: str, success: str) -> Floats:
    """(N, 2): the home and the away team's chance of success just after each action."""
    notion = SUCCESSES[success]
    try:
        chances = ROUTES[route].chances(arrays, actions, success)
    except (KeyError, IndexError, ValueError) as error:
        raise InputError("this gim model is of another version; train it again") from error
    if notion.event is None:  # one of the two wins
        return chances / chances.sum(axis=1, keepdims=True)
    rewards = notion.rewards(actions)
    is_settled = rewards if notion.unit else notion.is_decisive(actions)[:, None]
    return np.where(is_settled, rewards, chances)


def held_out_log_loss(arrays: Arrays, actions: pl.DataFrame, route: str, success: str) -> float:
    """The mean over both teams and all actions that do not themselves decide the matter."""
    notion = SUCCESSES[success]
    chances = success_chances(arrays, actions, route, success).clip(1e-6, 1 - 1e-6)
    right = np.where(notion.labels(actions), chances, 1 - chances)
    return float(-np.log(right[~notion.is_decisive(actions)]).mean())
