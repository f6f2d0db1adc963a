"""One game's passes, each with its path, lanes, pressure, chance of success and value."""

import numpy as np
import polars as pl

from rinktrack.analytics.passing.flights import flight_s, puck_paths, receivers_on_arrival
from rinktrack.analytics.passing.movement import FASTEST_MPS, PassSpeed
from rinktrack.analytics.passing.options import LANES, Lanes, gamma_ratio, lanes_of
from rinktrack.analytics.passing.paths import PassTypeSettings
from rinktrack.analytics.passing.plane import NOWHERE, as_xy, known_or_zero
from rinktrack.analytics.passing.pressure import pressure
from rinktrack.analytics.passing.targets import target_slots
from rinktrack.analytics.snapshots.arrays import Snapshots
from rinktrack.analytics.snapshots.holds import PASS
from rinktrack.analytics.snapshots.players import PLAYER, roster
from rinktrack.analytics.snapshots.tracked import TrackedGame
from rinktrack.analytics.value.actions import action_values
from rinktrack.analytics.value.model import ValueModel
from rinktrack.analytics.value.spots import unseen_skaters
from rinktrack.core.arrays import Floats, Ints

_COLUMNS = (
    "game_id event_id period period_time_s time_s frame team strength player_id track_id position"
    " receiver_player_id receiver_track_id target_player_id target_track_id outcome success"
    " p_success value x_m y_m end_x_m end_y_m pass_type bank_x_m bank_y_m distance_m length_m"
    " extra_distance speed_mps gamma gamma_direct gamma_bank gamma_rim gamma_ratio best_lane"
    " most_open_player_id most_open_track_id passer_pressure receiver_pressure movement_gain_m"
    " skaters_seen"
)


def passes_of(
    game: TrackedGame, model: ValueModel, settings: PassTypeSettings | None
) -> pl.DataFrame:
    passes, speed = action_values(game, model, PASS), model.groundwork.speed
    seen = game.seen_at(passes)
    now, seconds = seen.snapshots, flight_s(game, passes)
    target = target_slots(game, passes, seen, speed)
    received = game.slot_of(seen.own, passes["other_player_id"], passes["other_track_id"])
    receiver = np.where(passes["success"].fill_null(False), received, target)
    # A pass that went to somebody out of view was not meant for anyone in it.
    target[(receiver < 0) & (unseen_skaters(now.own, now.own_count) > 0)] = -1
    paths, lanes = puck_paths(game, passes, seconds, settings), carrier_lanes(now, speed)
    gamma = _of_teammate(lanes.gamma, receiver, np.nan)
    wall = (
        paths["wall"]
        .replace_strict(LANES, range(len(LANES)), default=None)
        .fill_null(-1)
        .to_numpy()
    )
    bank = np.where(
        wall > 0, gamma[np.arange(len(wall)), wall], _of_teammate(lanes.bank, receiver, np.nan)
    )
    arrived = receivers_on_arrival(game, passes, seconds)
    errors_m = [
        np.abs(arrived - _of_teammate(places, receiver, NOWHERE))
        for places in (now.own[:, 1:], lanes.reception)
    ]
    pressures = _pressures(now)
    numbers = {
        "gamma_direct": gamma[:, 0],
        "gamma_bank": bank,
        "gamma_rim": gamma[:, -1],
        "gamma_ratio": gamma_ratio(gamma[:, 0], bank),
        "movement_gain_m": errors_m[0] - errors_m[1],
        "flight_s": seconds,
    }
    needing_ends = {
        "p_success": _of_teammate(model.pass_success(now), target, np.nan),
        "passer_pressure": pressures[:, 0],
        "receiver_pressure": _of_teammate(pressures[:, 1:], receiver, np.nan),
    }
    has_ends = passes["attack_sign"].is_not_null().to_numpy() & seen.is_tracked
    numbers |= {name: np.where(has_ends, values, np.nan) for name, values in needing_ends.items()}
    table = passes.with_columns(
        *paths,
        *game.people(_of_teammate(seen.own[:, 1:], target, -1), "target_"),
        *game.people(_of_teammate(seen.own[:, 1:], lanes.most_open + 1, -1), "most_open_"),
        *(finite_or_null(values).alias(name) for name, values in numbers.items()),
        best_lane=lane_names(_of_teammate(lanes.best_lane, receiver, -1)),
    )
    return _finished(table.join(roster(game), PLAYER, "left", maintain_order="left"))


def carrier_lanes(now: Snapshots, speed: PassSpeed) -> Lanes:
    teammates = now.own[:, 1:], known_or_zero(now.own_mps[:, 1:])
    opponents = now.opponents, known_or_zero(now.opponents_mps)
    return lanes_of(now.puck, teammates, opponents, now.rink, speed)


def finite_or_null(values: Floats) -> pl.Series:
    """With no opponent in view a lane is infinite, which only says that its size is unknown."""
    return pl.Series(np.where(np.isfinite(values), values, np.nan), nan_to_null=True)


def lane_names(lanes: Ints) -> pl.Series:
    return pl.Series([*LANES, None])[lanes]


def _of_teammate(values: np.ndarray, slot: Ints, otherwise: complex) -> np.ndarray:
    """Pick from (N, 5, ...) by each row's slot among its own players, where 0 is the carrier."""
    picked = values[np.arange(len(slot)), slot.clip(1) - 1]
    picked[slot < 1] = otherwise
    return picked


def _pressures(now: Snapshots) -> Floats:
    return np.asarray(
        pressure(
            as_xy(now.own),
            as_xy(now.opponents)[:, None],
            (now.rink.goal_line_x_m, 0),
            player_mps=as_xy(now.own_mps),
            opponents_mps=as_xy(now.opponents_mps)[:, None],
        )
    )


def _finished(table: pl.DataFrame) -> pl.DataFrame:
    kind, succeeds = pl.col("pass_type"), pl.col("success")
    distance_m = sum((pl.col(f"rink_end_{a}_m") - pl.col(f"rink_{a}_m")) ** 2 for a in "xy") ** 0.5
    mean_mps = distance_m / pl.col("flight_s")
    # Without a path, the lane that was used is a guess: take the most open.
    gamma = (
        pl.when(kind == "direct")
        .then("gamma_direct")
        .when(kind == "1-bank")
        .then("gamma_bank")
        .when(kind == "rim")
        .then("gamma_rim")
        .when(kind == "indirect")
        .then(pl.max_horizontal("gamma_bank", "gamma_rim"))
        .otherwise(pl.max_horizontal("gamma_direct", "gamma_bank", "gamma_rim"))
    )
    return (
        table.with_columns(pass_type=pl.coalesce("pass_type", "detail"))
        .with_columns(
            receiver_player_id=pl.when(succeeds).then("other_player_id"),
            receiver_track_id=pl.when(succeeds).then("other_track_id"),
            distance_m=distance_m,
            speed_mps=pl.coalesce(
                "path_mps", "speed_mps", pl.when(mean_mps < FASTEST_MPS).then(mean_mps)
            ),
            gamma=gamma,
            value="value_added",
        )
        .select(_COLUMNS.split())
    )
