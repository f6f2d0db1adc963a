"""Fitting all the models on some games, and scoring them on others."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import polars as pl

from rinktrack.analytics.passing.movement import fit_pass_speed
from rinktrack.analytics.value.dump_ends import SCALE_M, forward
from rinktrack.analytics.value.equations import MODELS
from rinktrack.analytics.value.features import Groundwork
from rinktrack.analytics.value.model import ValueModel, open_value_model
from rinktrack.analytics.value.scorer import Scorer
from rinktrack.analytics.value.shot_map import ShotMap
from rinktrack.core.threads import map_ahead, usable_cores
from rinktrack.training.value.boosting import fit_scorer
from rinktrack.training.value.datasets import datasets_of
from rinktrack.training.value.dump_network import fit_dump_network, recovered_dumps
from rinktrack.training.value.examples import Examples, as_on_camera
from rinktrack.training.value.priors import RATES
from rinktrack.training.value.scores import auc, calibration_error, log_loss
from rinktrack.training.value.search import best_tuning

MIN_ROWS = 30  # with fewer, counting the camera's copies, the shipped model's part is kept
DUMP_END = "dump_in_end"


def fit_model(
    games: Sequence[Examples], shot_map: ShotMap, trials: int, on_fitted: Callable[[], None]
) -> tuple[ValueModel, list[str]]:
    """Fit on each example twice: as it is, and as a broadcast would show it.

    Also return the names of the parts that were kept from the shipped model.
    """
    rng, kept = np.random.default_rng(0), []
    both = [*games, *(as_on_camera(examples, rng) for examples in games)]
    passes = pl.concat(examples.rows for examples in games)
    length_m = np.hypot(
        *((passes[f"end_{axis}"] - passes[axis]).to_numpy() for axis in ("x_m", "y_m"))
    )
    speed = fit_pass_speed(length_m, passes["speed_mps"].to_numpy())
    dumps = recovered_dumps(both)
    if len(dumps[0]) < MIN_ROWS:
        kept.append(DUMP_END)
    network = open_value_model().groundwork.dump_network if kept else fit_dump_network(*dumps)
    groundwork = Groundwork(speed, shot_map, network)
    data = datasets_of(both, groundwork)
    kept += [
        name
        for name, rows in data.items()
        if len(rows) < MIN_ROWS or not (name in RATES or np.ptp(rows.label))
    ]

    def fit(name: str) -> Scorer:
        if name in kept:
            return open_value_model().scorers[name]
        return fit_scorer(name, data[name], best_tuning(name, data[name], trials))

    scorers = {}
    for name, scorer in zip(
        MODELS, map_ahead(fit, MODELS, usable_cores(), len(MODELS)), strict=True
    ):
        scorers[name] = scorer
        on_fitted()
    return ValueModel(groundwork, scorers), kept


def predictions(model: ValueModel, games: Sequence[Examples]) -> Iterator[pl.DataFrame]:
    """Yield labels and predictions for each model, in full view and as on camera."""
    rng = np.random.default_rng(1)
    for on_camera, shown in ((False, games), (True, [as_on_camera(each, rng) for each in games])):
        for name, data in datasets_of(shown, model.groundwork).items():
            found = model.scorers[name].predict(data.features)
            table = pl.DataFrame({"label": data.label, "truth": data.truth, "found": found})
            yield table.with_columns(model=pl.lit(name), on_camera=on_camera)


def dump_end_misses(
    model: ValueModel, fitted: Sequence[Examples], games: Sequence[Examples]
) -> pl.DataFrame:
    """Return how far each dump-in ended from the network's place, and from the usual one."""
    players, takers, ends = recovered_dumps(games)
    found = forward(model.groundwork.dump_network, players)[np.arange(len(takers)), takers]
    usual = np.median(recovered_dumps(fitted)[2], axis=0)
    misses_m = SCALE_M * np.linalg.norm([found - ends, usual - ends], axis=2)
    return pl.DataFrame({"network_m": misses_m[0], "usual_m": misses_m[1]})


def score_table(predicted: list[pl.DataFrame]) -> pl.DataFrame:
    """One row for each model of Table 2. The action model's is the mean over its five actions."""
    rows = []
    for (name,), both in (
        pl.concat(predicted).group_by("model", maintain_order=True) if predicted else ()
    ):
        label, truth, found = both.filter(~pl.col("on_camera"))[:, :3].to_numpy().T
        camera_label, _, camera_found = both.filter("on_camera")[:, :3].to_numpy().T
        if len(truth):
            scores = (log_loss(truth, found), auc(truth, found), calibration_error(truth, found))
            softer = (auc(label, found), auc(camera_label, camera_found))
            rows.append((name, len(truth), truth.sum(), *scores, *softer))
    numbers = ("rows", "positives", "log_loss", "auc", "ece", "soft_auc", "camera_auc")
    columns = {"model": pl.String} | dict.fromkeys(numbers, pl.Float64)
    name = pl.col("model").str.replace("^action_.*", "action")
    table = pl.DataFrame(rows, columns, orient="row").group_by(name, maintain_order=True).mean()
    return table.cast({"rows": pl.Int64, "positives": pl.Int64})
