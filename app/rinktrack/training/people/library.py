"""All the clips that a recipe names, and drawing from them by weight."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.random import Generator

from rinktrack.core.errors import InputError
from rinktrack.learning.devices import choose_device
from rinktrack.learning.workers import map_on_all_cores
from rinktrack.training.people.labelled_sets import load_labelled_set
from rinktrack.training.people.recipe import PeopleRecipe
from rinktrack.training.people.simulated_set import simulated_clips
from rinktrack.training.pictures import Clip, Picture, Still


class Library:
    """`size_for` gives a picture's width and height from its aspect; `mend` improves its labels."""

    def __init__(
        self,
        root: Path,
        recipe: PeopleRecipe,
        size_for: Callable[[float], tuple[int, int]],
        device: str,
        mend: Callable[[Picture], Picture] | None = None,
    ) -> None:
        mend = mend or (lambda picture: picture)
        self._sets: list[list[Clip]] = []
        self.held_out: list[Clip] = []
        weights = [source.weight for source in recipe.train]
        for source in recipe.train:
            clips = load_labelled_set(source, root, size_for)
            if not clips.train:
                raise InputError(f"{root / source.labels}: no pictures outside val/ and test/")
            self._sets.append(clips.train)
            self.held_out += clips.validation
        for source in recipe.validation:
            clips = load_labelled_set(source, root, size_for)
            self.held_out += clips.train + clips.validation
        if recipe.simulated.weight:
            self._sets.append(simulated_clips(recipe.simulated.clips, size_for(16 / 9)))
            weights.append(recipe.simulated.weight)
        if not self._sets:
            raise InputError("the recipe has nothing to train on; add a [[train]] table")
        self._odds = np.array(weights) / sum(weights)
        self.stills = list(dict.fromkeys(s for clips in self._sets for c in clips for s in c))
        self.load: Callable[[Still], Picture]
        if choose_device(device) == "cpu":
            self.load = lru_cache(recipe.cached_pictures)(lambda still: mend(still()))
        else:
            # The workers that feed a GPU share what is loaded before they start, and cannot mend.
            stills = self.stills[: recipe.cached_pictures]
            pictures = map_on_all_cores(lambda index: stills[index](), range(len(stills)))
            loaded = dict(zip(stills, map(mend, pictures), strict=True))
            self.load = lambda still: loaded.get(still) or still()

    def draw(self, rng: Generator) -> list[Picture]:
        clips = self._sets[rng.choice(len(self._sets), p=self._odds)]
        return [self.load(still) for still in clips[int(rng.integers(len(clips)))]]
