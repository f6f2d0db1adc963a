"""The settings of a detector training run, as written in a TOML recipe."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from rinktrack.core.settings import Settings, Share
from rinktrack.cv.detection.layout import DetectorArchitecture
from rinktrack.training.passes import Recipe

CropSide = Annotated[int, Field(ge=32, multiple_of=16)]


class LabelledSet(Settings):
    """Pictures with YOLO or COCO labels. Paths start at the data folder."""

    labels: str = "."  # a YOLO folder or a COCO file
    images: str | None = None  # where the pictures are, if not in the usual place
    # The role of each class. Without this table, classes go by their names.
    roles: dict[str, Literal["skater", "goalie", "official", "person"]] = Field(
        default_factory=dict
    )
    roles_unknown_in: tuple[str, ...] = ()  # patterns of file names whose classes are not roles
    loose_labels: str | None = None  # boxes that also stand here may hold a stick, and count less
    skip_empty_pictures: bool = False  # for sets in which those were never labelled
    aspect: PositiveFloat | None = None  # true width over height, for pictures stored stretched
    weight: PositiveFloat = 1.0  # how often it is drawn from, relative to the other sets


class SimulatedSet(Settings):
    clips: PositiveInt = 300
    weight: NonNegativeFloat = 0.0


class Batches(Settings):
    crop_px: tuple[CropSide, CropSide] = (256, 192)
    crops: PositiveInt = 16
    whole_frames: PositiveInt = 4
    whole_frames_share: Share = 0.12  # of the steps, at the end
    cached_pictures: NonNegativeInt = 4000  # of 1 MB each


class DetectorRecipe(Recipe):
    architecture: DetectorArchitecture = DetectorArchitecture()
    batches: Batches = Batches()
    train: tuple[LabelledSet, ...] = (LabelledSet(),)
    simulated: SimulatedSet = SimulatedSet()
    validation: tuple[LabelledSet, ...] = ()
