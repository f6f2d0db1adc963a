"""Roles from the detector's votes, and teams from kit colours, with no labels."""

import numpy as np

from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.people import OFFICIAL, SKATER, UNKNOWN
from rinktrack.cv.kits import BIN_COLOURS
from rinktrack.trackers.looks import unit

_MIN_KIT_DISTANCE = 0.06  # two clusters closer than this, by cosine, are one team
_MIN_LEANING = 0.08  # a track is -1 at the dark team's mean and +1 at the light team's
_MAX_TRACK_WEIGHT = 100.0  # so that no single long track makes a team


def decide_roles(role_votes: Floats) -> Ints:
    """Return an index into ROLES, or UNKNOWN, for (N, 3) votes or (N, 0) without any."""
    if not role_votes.size:
        return np.full(len(role_votes), UNKNOWN)
    return np.where(role_votes.any(axis=1), role_votes.argmax(axis=1), UNKNOWN)


def decide_teams(kits: Floats, roles: Ints) -> Ints:
    """Return an index into TEAMS, or UNKNOWN, for each track's summed kit histogram.

    Skaters are split in two by weighted k-means; then each player joins the nearer group.
    """
    teams = np.full(len(kits), UNKNOWN)
    skaters = np.isin(roles, (SKATER, UNKNOWN))
    if not kits.size or skaters.sum() < 2:
        return teams
    colours = unit(np.sqrt(kits))
    weight = np.minimum(kits.sum(axis=1), _MAX_TRACK_WEIGHT)
    dark, light = _two_means(colours[skaters], weight[skaters])
    if 1 - unit(dark) @ unit(light) < _MIN_KIT_DISTANCE:
        return teams
    axis = light - dark
    leaning = (2 * colours - dark - light) @ axis / (axis @ axis)
    return np.where((roles != OFFICIAL) & (np.abs(leaning) > _MIN_LEANING), leaning > 0, teams)


def _lightness(colours: Floats) -> Floats:
    """The weakest channel is the amount of white, so a bright red still counts as dark."""
    return np.square(colours) @ (BIN_COLOURS.min(axis=1) + BIN_COLOURS[:, 1])


def _two_means(colours: Floats, weight: Floats) -> Floats:
    """Start from the best split by lightness, and return the darker and the lighter centre."""
    order = np.argsort(_lightness(colours))
    colours, weight = colours[order], weight[order]
    mass = np.cumsum(weight)[:-1]
    pull = np.cumsum(weight[:, None] * (colours - np.average(colours, 0, weight)), axis=0)[:-1]
    separation = np.square(pull).sum(axis=1) / (mass * (weight.sum() - mass))
    is_light = np.arange(len(colours)) > separation.argmax()
    for _ in range(20):
        centres = np.array([np.average(colours[s], 0, weight[s]) for s in (~is_light, is_light)])
        nearer = np.square(colours[:, None] - centres).sum(axis=2).argmin(axis=1) == 1
        if (nearer == is_light).all() or nearer.all() or not nearer.any():
            break
        is_light = nearer
    return centres[np.argsort(_lightness(centres))]
