"""The fitted possession value model, and its folder."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from rinktrack.analytics.passing.movement import PassSpeed
from rinktrack.analytics.snapshots.arrays import Snapshots
from rinktrack.analytics.stored import Arrays, load_arrays, part, save_arrays, under
from rinktrack.analytics.value.dump_ends import LAYERS
from rinktrack.analytics.value.equations import MODELS, Valuation, valuation
from rinktrack.analytics.value.features import Groundwork, Tables
from rinktrack.analytics.value.scorer import Scorer
from rinktrack.analytics.value.shot_map import ShotMap
from rinktrack.core.arrays import Floats
from rinktrack.core.errors import InputError

_KIND = "value"
_SCORER_ARRAYS = ("prior", "splits", "thresholds", "leaves")
_AT_ONCE = 512  # snapshots whose features stay in the processor's cache
_FEW_GAMES = 100


@dataclass(frozen=True, eq=False)
class ValueModel:
    groundwork: Groundwork
    scorers: Mapping[str, Scorer]
    games: int = 0  # that it was fitted on
    periods: int = 0
    goals: int = 0

    def evaluate(self, snapshots: Snapshots) -> Valuation:
        if len(snapshots) <= _AT_ONCE:
            return valuation(self.scorers, Tables(snapshots, self.groundwork))
        parts = [
            vars(valuation(self.scorers, tables)).values() for tables in self._tables(snapshots)
        ]
        return Valuation(*map(np.concatenate, zip(*parts, strict=True)))

    def pass_success(self, snapshots: Snapshots) -> Floats:
        """Return (N, 5) chances that a pass to each teammate arrives."""
        scorer = self.scorers["pass_success"]
        return np.concatenate([scorer.on(tables["pass"]) for tables in self._tables(snapshots)])

    def _tables(self, snapshots: Snapshots) -> Iterator[Tables]:
        for first in range(0, len(snapshots) or 1, _AT_ONCE):
            yield Tables(snapshots[first : first + _AT_ONCE], self.groundwork)

    @property
    def caveat(self) -> str:
        return (
            f"The value model was fitted on {self.periods:,} periods of {self.games:,} games,"
            f" with {self.goals:,} goals"
        )

    def tell_if_small(self) -> None:
        if self.games < _FEW_GAMES:
            logging.getLogger(__name__).warning("%s: take its values as rough.", self.caveat)

    def save(self, folder: Path) -> None:
        arrays = under("dump", dict(self.groundwork.dump_network))
        arrays["shot_map"] = self.groundwork.shot_map.log_odds
        for name, scorer in self.scorers.items():
            arrays |= under(name, {array: getattr(scorer, array) for array in _SCORER_ARRAYS})
        settings = {
            "games": self.games,
            "periods": self.periods,
            "goals": self.goals,
            "speed": asdict(self.groundwork.speed),
            "features": {name: scorer.features for name, scorer in self.scorers.items()},
        }
        save_arrays(arrays, folder, _KIND, settings)


def open_value_model(model: ValueModel | str | Path | None = None) -> ValueModel:
    """Open what `rinktrack train value` wrote, or the shipped model."""
    if isinstance(model, ValueModel):
        return model
    return _load(Path(model)) if model else _shipped()


@cache
def _shipped() -> ValueModel:
    return _load(None)


def _load(folder: Path | None) -> ValueModel:
    arrays, settings = load_arrays(folder, _KIND)
    try:
        return _assembled(arrays, settings)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{folder}: damaged, or of another version; train it again") from error


def _assembled(arrays: Arrays, settings: dict[str, Any]) -> ValueModel:
    network = {name: arrays[f"dump.{name}"].reshape(shape) for name, shape in LAYERS.items()}
    speed = PassSpeed(**{name: float(value) for name, value in settings["speed"].items()})
    scorers = {}
    for name in MODELS:
        own = part(name, arrays)
        own["splits"] = own["splits"].clip(0, 255).astype(np.uint8)
        scorers[name] = Scorer(settings["features"][name], **own)
    groundwork = Groundwork(speed, ShotMap(arrays["shot_map"]), network)
    counts = (int(settings.get(name, 0)) for name in ("games", "periods", "goals"))
    return ValueModel(groundwork, scorers, *counts)
