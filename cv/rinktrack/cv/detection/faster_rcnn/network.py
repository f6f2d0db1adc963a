"""torchvision's Faster R-CNN, taken apart so that one pass of the backbone serves many questions.

It departs from the paper in having one class, person, with a separate head for the role. People
of unknown role can then be learned from, and two roles never claim one body.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.models.detection import FasterRCNN
from torchvision.models.detection.image_list import ImageList
from torchvision.models.detection.roi_heads import fastrcnn_loss

from rinktrack.core.people import ROLES, UNKNOWN

_LARGEST_STRIDE_PX = 32
Features = dict[str, Tensor]


class Verdicts(NamedTuple):
    """What the second stage makes of some boxes."""

    xyxy_px: Tensor
    score: Tensor
    role_odds: Tensor


class FasterRcnn(nn.Module):
    """The names of its parts are torchvision's, so that its checkpoints fit."""

    def __init__(self, whole: FasterRCNN) -> None:
        super().__init__()
        self.backbone, self.rpn, self.roi_heads = whole.backbone, whole.rpn, whole.roi_heads
        self.role = nn.Linear(self.roi_heads.box_predictor.cls_score.in_features, len(ROLES))
        for name, values in (
            ("mean", whole.transform.image_mean),
            ("std", whole.transform.image_std),
        ):
            self.register_buffer(name, 255 * torch.tensor(values)[:, None, None], persistent=False)

    def features(self, images: Tensor) -> tuple[Features, ImageList]:
        """Take (B, H, W, 3) uint8 BGR pictures. Only this step may run in half precision."""
        count, height, width, _ = images.shape
        mean, spread = self.get_buffer("mean"), self.get_buffer("std")
        planes = (images.permute(0, 3, 1, 2).flip(1) - mean) / spread
        padding = (0, -width % _LARGEST_STRIDE_PX, 0, -height % _LARGEST_STRIDE_PX)
        planes = functional.pad(planes, padding).contiguous(memory_format=torch.channels_last)
        levels = {name: level.float() for name, level in self.backbone(planes).items()}
        return levels, ImageList(planes, [(height, width)] * count)

    def judge(self, features: Features, size: tuple[int, int], xyxy_px: Tensor) -> Verdicts:
        """Move boxes onto the people in one picture of this height and width, and score them."""
        heads = self.roi_heads
        described = heads.box_head(heads.box_roi_pool(features, [xyxy_px], [size]))
        logits, shifts = heads.box_predictor(described)
        moved = heads.box_coder.decode_single(shifts[:, 4:], xyxy_px)
        return Verdicts(moved, logits.softmax(1)[:, 1], self.role(described).softmax(1))

    def forward(self, images: Tensor, people: Tensor) -> dict[str, Tensor]:
        """Return the losses. `people` is (N, 6): the picture's index, the box and the role."""
        features, pictures = self.features(images)
        with torch.autocast(images.device.type, enabled=False):
            rows = people.split(people[:, 0].long().bincount(minlength=len(images)).tolist())
            targets = [{"boxes": r[:, 1:5], "labels": r.new_ones(len(r)).long()} for r in rows]
            proposals, losses = self.rpn(pictures, features, targets)
            heads = self.roi_heads
            proposals, owners, labels, wanted = heads.select_training_samples(proposals, targets)
            pooled = heads.box_roi_pool(features, proposals, pictures.image_sizes)
            described = heads.box_head(pooled)
            person, box = fastrcnn_loss(*heads.box_predictor(described), labels, wanted)
            # The added row is for pictures without people, whose proposals have the owner 0.
            roles = [functional.pad(r[:, 5], (0, 1))[o] for r, o in zip(rows, owners, strict=True)]
            role = torch.cat(roles).long().masked_fill(torch.cat(labels) == 0, UNKNOWN)
            role_loss = functional.cross_entropy(
                self.role(described), role, ignore_index=UNKNOWN, reduction="none"
            )
        return {
            "objectness": losses["loss_objectness"],
            "proposal": losses["loss_rpn_box_reg"],
            "person": person,
            "box": box,
            "role": role_loss.mean(),
        }
