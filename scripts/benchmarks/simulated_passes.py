"""Puck paths of known type, from a sliding puck that loses speed to the ice and the boards."""

from collections.abc import Iterator

import numpy as np

from rinktrack.core.rink import NHL

_STEP_S = 1 / 240
_STEPS = 600
_FRICTION_PER_S, _BOUNCE, _GRIP = 0.12, 0.7, 0.92  # the last two: speed kept off and along a wall
_GLANCING = 0.45  # the sine of the steepest angle at which the puck clings to a corner
_RIM_TURN_DEG = 50
_CLEAR_M = 1.5  # a bank pass starts and ends at least this far from the wall
SHARES = {"direct": 0.4, "1-bank": 0.3, "rim": 0.2, "other": 0.1}


def simulated_passes(
    seed: int, count: int, rate_hz: float, noise_m: float
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Yield the true type, times and noisy places. The type comes from the boards that were hit."""
    rng = np.random.default_rng(seed)
    wanted = {kind: round(count * share) for kind, share in SHARES.items()}
    while any(wanted.values()):
        for path_m, normals in zip(*_slide(rng, 2000), strict=True):
            steps = int(rng.integers(80, _STEPS))
            kind = _type_of(path_m[:steps], normals[:steps])
            if wanted.get(kind):
                wanted[kind] -= 1
                read = np.round(np.arange(0, steps - 1, 1 / (rate_hz * _STEP_S))).astype(int)
                noise = rng.normal(0, noise_m, (len(read), 2))
                yield kind, read * _STEP_S, path_m[read] + noise


def _slide(rng: np.random.Generator, count: int) -> tuple[np.ndarray, np.ndarray]:
    xy_m = NHL.keep_inside(rng.uniform(-0.5, 0.5, (count, 2)) * [NHL.length_m, NHL.width_m], 0.4)
    heading = rng.uniform(0, 2 * np.pi, count)
    velocity = rng.uniform(7, 24, (count, 1)) * np.column_stack([np.cos(heading), np.sin(heading)])
    paths_m, normals = np.zeros((2, _STEPS, count, 2))
    for step in range(_STEPS):
        free_m = xy_m + velocity * _STEP_S
        paths_m[step] = xy_m = NHL.keep_inside(free_m, 0.04)
        velocity *= 1 - _FRICTION_PER_S * _STEP_S
        hits = np.flatnonzero((free_m != xy_m).any(axis=1))
        normal = (free_m - xy_m)[hits] / np.linalg.norm((free_m - xy_m)[hits], axis=1)[:, None]
        into = (velocity[hits] * normal).sum(axis=1, keepdims=True)
        clings = into < _GLANCING * np.linalg.norm(velocity[hits], axis=1, keepdims=True)
        clings &= (normal != 0).all(axis=1, keepdims=True)
        along = velocity[hits] - into * normal
        velocity[hits] = np.where(clings, along, _GRIP * along - _BOUNCE * into * normal)
        normals[step, hits] = normal
    return paths_m.swapaxes(0, 1), normals.swapaxes(0, 1)


def _type_of(path_m: np.ndarray, normals: np.ndarray) -> str | None:
    """None for what nobody would call a pass of one type, such as a puck taken off the wall."""
    hits = np.flatnonzero(normals.any(axis=1))
    x_m, y_m = np.abs(path_m).T
    if ((np.abs(x_m - NHL.goal_line_x_m - 0.5) < 0.6) & (y_m < 1)).any():
        return None
    if not len(hits):
        return "direct"
    in_corner = normals[hits].all(axis=1)
    if in_corner.sum() > 10:
        angles = np.unwrap(np.arctan2(*normals[hits[in_corner]].T[::-1]))
        return "rim" if np.degrees(np.ptp(angles)) > _RIM_TURN_DEG else None
    first_m = (path_m[hits[0]] - path_m[0]) @ normals[hits[0]]
    last_m = (path_m[hits[-1]] - path_m[-1]) @ normals[hits[-1]]
    if min(first_m, last_m) < _CLEAR_M:
        return None
    return "1-bank" if len(hits) == 1 and not in_corner[0] else "other"
