"""A team's shape, as two clusters of its skaters."""

import numpy as np

from rinktrack.analytics.passing.plane import Points, known_or_zero
from rinktrack.analytics.snapshots.arrays import Snapshots
from rinktrack.analytics.value.spots import Features
from rinktrack.core.arrays import Bools


def leading_cluster(places: Points) -> Bools:
    """Cut the single-linkage tree of (..., K) places in two; mark the part farthest to +x."""
    link_m = np.fmin(np.abs(places[..., None] - places[..., None, :]), np.inf)
    for via in range(places.shape[-1]):
        # The height at which two players join is the longest hop on the best way between them.
        link_m = np.minimum(link_m, np.maximum(link_m[..., via, None], link_m[..., None, via, :]))
    leader = np.fmax(places.real, -np.inf).argmax(axis=-1)
    joins_m = np.take_along_axis(link_m, leader[..., None, None], -2)[..., 0, :]
    last_m = np.where(np.isfinite(joins_m), joins_m, 0).max(axis=-1, keepdims=True)
    return joins_m < last_m.clip(1e-9)


def shape_features(snapshots: Snapshots) -> Features:
    """The size, centre and spread of both teams' clusters, with the carrier at the origin."""
    teams = np.stack([snapshots.own, snapshots.opponents], axis=1) - snapshots.own[:, :1, None]
    is_leading = leading_cluster(teams)
    members = np.stack([is_leading, np.isfinite(teams) & ~is_leading], axis=2)
    size = members.sum(axis=-1)
    share = members * (1 / size.clip(1))[..., None]
    places = known_or_zero(teams)[:, :, None]
    centre = (share * places).sum(axis=-1)
    spread_m = (share * np.abs(places - centre[..., None])).sum(axis=-1)
    measures = np.array([size, *np.where(size > 0, [centre.real, centre.imag, spread_m], np.nan)])
    return {
        f"{team}_{part}_{name}": values[:, side, cluster]
        for side, team in enumerate(("own", "opposing"))
        for cluster, part in enumerate(("lead", "rear"))
        for name, values in zip(("size", "x_m", "y_m", "spread_m"), measures, strict=True)
    }
