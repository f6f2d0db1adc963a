"""What each person wears."""

from dataclasses import dataclass, replace

from numpy.random import Generator

from rinktrack.core.people import OFFICIAL
from rinktrack.cv.brush import Colour, random_colour
from rinktrack.simulation.lineup import (
    PLACE_ROLE,
    PLACES,
    TEAM,
    goalie_of,
    skaters_of,
    substitutes_of,
)

BLACK, WHITE = (25, 25, 25), (228, 228, 228)


@dataclass(frozen=True)
class Outfit:
    role: int
    jersey: Colour
    trim: Colour
    pants: Colour
    socks: Colour
    helmet: Colour
    gloves: Colour
    number: int | None
    stature: float  # 1 is average


def dress_people(rng: Generator) -> list[Outfit]:
    jerseys = (random_colour(rng, 40, 170), WHITE)
    trims = (random_colour(rng, 200), random_colour(rng, 50, 190))
    pants = [random_colour(rng, 20, 120) for _ in jerseys]
    helmets = (pants[0], WHITE)
    numbers = rng.choice(range(2, 99), PLACES, replace=False).tolist()
    outfits = []
    for role, team, number in zip(PLACE_ROLE.tolist(), TEAM[:PLACES], numbers, strict=True):
        stature, gloves = _stature_and_gloves(rng)
        if role == OFFICIAL:
            outfit = Outfit(role, WHITE, BLACK, BLACK, BLACK, BLACK, (140, 160, 210), None, stature)
        else:
            kit = jerseys[team], trims[team], pants[team], jerseys[team], helmets[team]
            outfit = Outfit(role, *kit, gloves, number, stature)
        outfits.append(outfit)
    for team, own_rng in enumerate(rng.spawn(2)):
        starters = [outfits[place] for place in (*skaters_of(team), goalie_of(team))]
        free = sorted(set(range(2, 99)) - {starter.number for starter in starters})
        for number in own_rng.choice(free, len(substitutes_of(team)), replace=False).tolist():
            stature, gloves = _stature_and_gloves(own_rng)
            outfits.append(replace(starters[0], number=number, stature=stature, gloves=gloves))
    return outfits


def _stature_and_gloves(rng: Generator) -> tuple[float, Colour]:
    return rng.uniform(0.93, 1.07), random_colour(rng, 15, 90)
