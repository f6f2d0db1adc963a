"""Looks for tracks that have no pictures: people from other pictures lend theirs.

A cast is the people of one picture, each as the detector sees them in several views. Every track
borrows from one of them, so teammates and opponents are as alike as they are in a real frame.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from rinktrack.core.arrays import Floats
from rinktrack.cv.detection import Detector
from rinktrack.trackers.looks import unit
from rinktrack.trackers.overlaps import Crowding
from rinktrack.training.augment import random_camera, random_view
from rinktrack.training.pictures import Clip
from rinktrack.training.solver.flaws import wander
from rinktrack.training.solver.footage import Footage, find_labelled

Cast = dict[str, Floats]  # (people, views, length) for each of _CUES
_CUES = ("embedding", "kit", "role_odds")
_VIEWS = 4
_MIN_PEOPLE = 5


def cast_of(clip: Clip, detector: Detector, rng: Generator) -> Cast | None:
    """Return None if too few people are found in every view."""
    pictures, views = [still() for still in clip], []
    for index in range(_VIEWS):
        picture = pictures[index % len(pictures)]
        size = picture.image.shape[1::-1]
        view = random_view(picture, np.divide(size, 2), size, rng.uniform(0.85, 1.1), rng)
        image = cv2.addWeighted(view.image, 0.5, random_camera(view.image, rng), 0.5, 0)
        rows, seen = find_labelled(detector, image, view.people.xyxy_px)
        views.append((view.people.identity[rows].tolist(), seen))
    people = sorted(set.intersection(*(set(identities) for identities, _ in views)))
    if len(people) < _MIN_PEOPLE:
        return None
    cast = [found[np.array([ids.index(person) for person in people])] for ids, found in views]
    return {cue: np.stack([getattr(s, cue) for s in cast], 1).astype("f4") for cue in _CUES}


def with_looks(labels: Footage, crowd: Crowding, casts: Sequence[Cast], rng: Generator) -> Footage:
    """Views change every moment, poses drift, and whoever is in front shows through."""
    cast, count = casts[int(rng.integers(len(casts)))], len(labels.frame)
    people, _, length = cast["embedding"].shape
    actor = rng.permutation(labels.person.max() + 1)[labels.person] % people
    moment = (np.arange(count) / (labels.fps * rng.uniform(0.2, 1))).astype(int)
    view, other_view = rng.integers(_VIEWS, size=(2, moment[-1] + 1))[:, moment]
    passer_by = rng.integers(people, size=moment[-1] + 1)[moment]
    # The background, or a turned back, now and then makes somebody look partly like another.
    stray = (rng.uniform(0, 0.25) * wander(rng, (count, 1), labels.fps / 2)).clip(0, 0.6)
    covered = (crowd.hidden[:, None] * rng.uniform(0.4, 1.2)).clip(0, 0.9)
    cues = {}
    for name, vectors in cast.items():
        own = vectors[actor, view]
        own += stray * (vectors[passer_by, other_view] - own)
        own += covered * (own[crowd.hidden_by] - own)
        cues[name] = own
    drift = wander(rng, (moment[-1] + 1, length), 2)[moment] * rng.uniform(0.1, 0.8)
    flicker = rng.standard_normal((count, length), "f4") * rng.uniform(0.1, 0.5)
    cues["embedding"] = unit(cues["embedding"] + (drift + flicker) / np.sqrt(length))
    for name in _CUES:
        if rng.random() < 0.12:  # given boxes have kits alone, and other sports have no kits
            del cues[name]
    return replace(labels, seen=replace(labels.seen, **cues))
