"""Valuing snapshots as they come."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from rinktrack.analytics.passing.plane import NOWHERE, Points, as_points
from rinktrack.analytics.snapshots.arrays import SLOTS, Snapshots
from rinktrack.analytics.snapshots.holds import PASS
from rinktrack.analytics.value.equations import OPTIONS, Valuation
from rinktrack.analytics.value.model import ValueModel, open_value_model
from rinktrack.core.errors import InputError
from rinktrack.core.rink import NHL, Rink

_OFF_RINK_M = 5.0


@dataclass(frozen=True)
class Option:
    action: str
    teammate: int | None  # of a pass: a row of the teammates that were given
    chance: float  # that the carrier takes it
    success: float
    reward: float  # the chance of scoring within 8 s, after a success
    risk: float  # the chance of conceding within 8 s, after a failure
    expected: float  # success × reward − (1 − success) × risk


@dataclass(frozen=True)
class SnapshotValue:
    value: float  # in goals, to the carrier's team
    options: list[Option]
    skaters_seen: int


class LiveValue:
    """A model made ready for one rink, so that the first snapshot is as quick as the rest.

    A player is x and y in metres from centre ice, and vx and vy in m/s if they are known. Leave
    out whoever is out of view, or give NaN. `goalie` is the opponents', `attack_sign` is -1 if the
    carrier attacks -x, and `skaters` is how many each side has on the ice, the carrier's first.
    """

    def __init__(self, rink: Rink = NHL, model: ValueModel | str | Path | None = None) -> None:
        self.rink, self.model = rink, open_value_model(model)
        self((0, 0), [(5, 5)], [(9, 0)])

    def __call__(
        self, carrier: ArrayLike, teammates: ArrayLike, opponents: ArrayLike, **context: ArrayLike
    ) -> SnapshotValue:
        """Value one snapshot; the arguments are those of `batch` without their first axis."""
        given = {"carrier": carrier, "teammates": teammates, "opponents": opponents} | context
        now = self._snapshots(
            **{k: np.asarray(v, float)[None] for k, v in given.items() if v is not None}
        )
        found = self.model.evaluate(now)
        numbers = np.vstack([found.chance, found.success, found.reward, found.risk, found.expected])
        options = [
            Option(action, column - 1 if action == PASS else None, *values)
            for column, (action, values) in enumerate(zip(OPTIONS, numbers.T.tolist(), strict=True))
            if values[0] > 0
        ]
        return SnapshotValue(float(found.value[0]), options, int(now.skaters_seen[0]))

    def batch(
        self, carrier: ArrayLike, teammates: ArrayLike, opponents: ArrayLike, **context: ArrayLike
    ) -> Valuation:
        """Value (N, 4) carriers with (N, up to 5, 4) teammates and (N, up to 6, 4) opponents.

        The context may hold `goalie`, `puck`, `skaters`, `attack_sign`, `score_lead`,
        `game_time_s` and `held_s`, each for all snapshots or for each.
        """
        return self.model.evaluate(self._snapshots(carrier, teammates, opponents, **context))

    def _snapshots(
        self,
        carrier: ArrayLike,
        teammates: ArrayLike,
        opponents: ArrayLike,
        goalie: ArrayLike = (np.nan, np.nan),
        puck: ArrayLike = (np.nan, np.nan),
        skaters: ArrayLike = (np.nan, np.nan),
        attack_sign: ArrayLike = 1,
        score_lead: ArrayLike = np.nan,
        game_time_s: ArrayLike = np.nan,
        held_s: ArrayLike = np.nan,
    ) -> Snapshots:
        carriers = np.asarray(carrier, float)
        if carriers.ndim != 2:
            raise InputError("the carrier is x, y and perhaps vx, vy; in a batch, a row of those")
        each = np.ones(len(carriers))
        sign = (np.asarray(attack_sign) * each)[:, None]
        if (np.abs(sign) != 1).any():
            raise InputError("attack_sign is 1 if the carrier attacks +x, and otherwise -1")
        own = [("carrier", carriers[:, None], 1), ("teammates", teammates, SLOTS - 1)]
        own_side = np.concatenate([self._players(*part, len(each)) for part in own], axis=2) * sign
        rivals = self._players("opponents", opponents, SLOTS, len(each)) * sign
        puck_at, goalie_at = (
            as_points(np.asarray(xy, float)[..., :2]) * sign[:, 0] for xy in (puck, goalie)
        )
        numbers = (*np.asarray(skaters, float).T, score_lead, game_time_s, held_s)
        return Snapshots(
            self.rink,
            np.where(np.isnan(puck_at), own_side[0, :, 0], puck_at),
            own_side[0],
            own_side[1],
            rivals[0],
            rivals[1],
            goalie_at,
            *(np.asarray(number, float) * each for number in numbers),
        )

    def _players(self, name: str, given: ArrayLike, slots: int, count: int) -> Points:
        """Return places and velocities, (2, N, slots)."""
        rows, padded = np.asarray(given, float), np.full((2, count, slots), NOWHERE)
        if not rows.size:
            return padded
        if (
            rows.ndim != 3
            or len(rows) != count
            or rows.shape[1] > slots
            or rows.shape[2] not in (2, 4)
        ):
            raise InputError(
                f"{name}: need up to {slots} rows of x, y and perhaps vx, vy a snapshot"
            )
        half_m = np.array([self.rink.length_m, self.rink.width_m]) / 2
        if (np.abs(rows[..., :2]) > half_m + _OFF_RINK_M).any() or np.isinf(rows).any():
            raise InputError(f"{name}: off the rink; give metres from centre ice")
        for part in range(rows.shape[2] // 2):
            padded[part, :, : rows.shape[1]] = as_points(rows[..., 2 * part : 2 * part + 2])
        return padded
