"""The settings of a detector training run, as written in a TOML recipe."""

from pathlib import Path
from typing import Annotated, Literal, Self

import torch
from pydantic import Field, PositiveInt

from rinktrack.core.configs import config_path
from rinktrack.core.errors import unknown_name
from rinktrack.core.settings import Settings, Share, read_toml
from rinktrack.cv.architecture import Architecture
from rinktrack.cv.detection.faster_rcnn.architecture import (
    LightRcnnArchitecture,
    ResNetRcnnArchitecture,
)
from rinktrack.cv.detection.faster_rcnn.sizes import resnet_from_torchvision
from rinktrack.cv.detection.layout import DetectorArchitecture
from rinktrack.cv.models import Model
from rinktrack.training.people.recipe import PeopleRecipe

CropSide = Annotated[int, Field(ge=32, multiple_of=16)]


class Batches(Settings):
    crop_px: tuple[CropSide, CropSide] = (256, 192)
    crops: PositiveInt = 16
    whole_frames: PositiveInt = 4
    whole_frames_share: Share = 0.12  # of the steps, at the end


class DetectorRecipe(PeopleRecipe):
    architecture: Architecture
    batches: Batches = Batches()


class CentrePointRecipe(DetectorRecipe):
    detector: Literal["centre-point"] = "centre-point"
    architecture: DetectorArchitecture = DetectorArchitecture()
    learned_loss_weights: bool = True  # between detection and identity, as in FairMOT


class LightRcnnRecipe(DetectorRecipe):
    detector: Literal["faster-rcnn"] = "faster-rcnn"
    architecture: LightRcnnArchitecture = LightRcnnArchitecture()
    batches: Batches = Batches(crop_px=(384, 256), crops=4, whole_frames=2)

    def starting_point(self) -> tuple[Self, torch.nn.Module]:
        """With "centre-point", the shipped detector lends its backbone, which knows hockey."""
        if self.start_from != DetectorArchitecture.kind:
            return super().starting_point()
        network, lender = self.architecture.build(), Model("default", DetectorArchitecture)
        borrowed = lender.network().get_submodule("backbone").state_dict()
        network.get_submodule("backbone.body").load_state_dict(borrowed)
        return self, network


class ResNetRcnnRecipe(DetectorRecipe):
    detector: Literal["faster-rcnn-r50"] = "faster-rcnn-r50"
    start_from: str = "coco"  # which is a download; a torchvision checkpoint will also do
    architecture: ResNetRcnnArchitecture = ResNetRcnnArchitecture()
    batches: Batches = Batches(crop_px=(640, 448), crops=4, whole_frames=2)

    def starting_point(self) -> tuple[Self, torch.nn.Module]:
        if self.start_from == "coco" or Path(self.start_from).is_file():
            return self, resnet_from_torchvision(self.start_from)
        return super().starting_point()


_RECIPES = {
    recipe.architecture.kind: recipe
    for recipe in (CentrePointRecipe(), LightRcnnRecipe(), ResNetRcnnRecipe())
}


def read_detector_recipe(
    name: str | Path | None, detector: str | None, steps: int | None
) -> DetectorRecipe:
    """The recipe's `detector` line says which network it is for, unless `detector` does."""
    stated = read_toml(config_path("recipe", name)).get("detector") if name else None
    kind = str(detector or stated or "default").replace("default", "centre-point")
    if kind not in _RECIPES:
        raise unknown_name("detector", kind, _RECIPES)
    return _RECIPES[kind].read(name or f"fine-tune-{kind}", steps)
