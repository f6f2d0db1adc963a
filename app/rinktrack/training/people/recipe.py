"""The part of a recipe that says which labelled people to learn from."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from rinktrack.core.settings import Settings, override
from rinktrack.training.passes import Recipe


class LabelledSet(Settings):
    """Labelled pictures or videos. Paths start at the data folder."""

    labels: str = "."  # YOLO, COCO, CVAT or MOT labels, or a folder of sequences or CVAT files
    images: str | None = None  # where the pictures or the video are, if not in the usual place
    # The role of each class. Without this table, classes go by their names.
    roles: dict[str, Literal["skater", "goalie", "official", "person"]] = Field(
        default_factory=dict
    )
    roles_unknown_in: tuple[str, ...] = ()  # patterns of file names whose classes are not roles
    loose_labels: str | None = None  # boxes that also stand here may hold a stick, and count less
    skip_empty_pictures: bool = False  # for sets in which those were never labelled
    aspect: PositiveFloat | None = None  # true width over height, for pictures stored stretched
    every_s: PositiveFloat = 0.5  # between the frames that are taken from a video
    weight: PositiveFloat = 1.0  # how often it is drawn from, relative to the other sets


class SimulatedSet(Settings):
    clips: PositiveInt = 300
    weight: NonNegativeFloat = 0.0


class PeopleRecipe(Recipe):
    train: tuple[LabelledSet, ...] = (LabelledSet(),)
    simulated: SimulatedSet = SimulatedSet()
    validation: tuple[LabelledSet, ...] = ()
    cached_pictures: NonNegativeInt = 4000  # of about 1 MB each

    def aimed_at(
        self, data: Path, video: str | Path | None, classes: Mapping[str, str] | None
    ) -> tuple[Path, Self]:
        """Put a command's arguments in the first set. Return the data folder too."""
        given: dict[str, object] = {"labels": data.name} if data.is_file() else {}
        given |= {"images": str(Path(video).absolute())} if video else {}
        given |= {"roles": dict(classes)} if classes else {}
        if not given:
            return data, self
        first = override(self.train[0] if self.train else LabelledSet(), given, "--classes")
        root = data.parent if data.is_file() else data
        return root, self.model_copy(update={"train": (first, *self.train[1:])})
