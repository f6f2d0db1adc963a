"""The networks' losses."""

import torch
from torch import Tensor
from torch.nn import functional
from torchvision.ops import generalized_box_iou_loss

from rinktrack.core.people import UNKNOWN
from rinktrack.cv.detection.layout import CENTRE, IDENTITY, REACH, REACH_UNIT_PX, ROLE

_ROLE_WEIGHTS = (1.0, 2.0, 1.5)  # goalies and officials are rare
_IDENTITY_TEMPERATURE = 0.1


def detector_losses(cells: Tensor, targets: dict[str, Tensor]) -> dict[str, Tensor]:
    """Score (B, rows, columns, C) cells against stacked `cell_targets`."""
    people = targets["share"].sum().clamp(min=1)
    centre = quality_focal_loss(cells[..., CENTRE], targets["centre"]) * targets["counts"]
    on_person = targets["share"] > 0
    cells = cells[on_person]
    wanted = {name: target[on_person] for name, target in targets.items() if name != "input"}
    outwards = cells.new_tensor([-1, -1, 1, 1])
    reach_px = cells[:, REACH].clamp(max=4).exp() * REACH_UNIT_PX
    box = generalized_box_iou_loss(reach_px * outwards, wanted["reach_px"] * outwards)
    role = functional.cross_entropy(
        cells[:, ROLE],
        wanted["role"],
        cells.new_tensor(_ROLE_WEIGHTS),
        ignore_index=UNKNOWN,
        reduction="none",
    )
    central = wanted["centre"] > 0.5
    who = cells[central, IDENTITY], wanted["identity"][central], on_person.nonzero()[central, 0]
    return {
        "centre": centre.sum() / people,
        "box": 3 * (box * wanted["share"] * wanted["box_weight"]).sum() / people,
        "role": 0.5 * (role * wanted["share"]).sum() / people,
        "identity": 0.1 * identity_loss(*who),
    }


def heatmap_losses(logits: Tensor, targets: dict[str, Tensor]) -> dict[str, Tensor]:
    """Focal loss per unit of heat, and a Dice loss so that rare maps count like common ones."""
    wanted, found = targets["heat"], logits.sigmoid()
    shared, total = (wanted * found).sum((0, 1, 2)), (wanted**2 + found**2).sum((0, 1, 2))
    return {
        "focal": quality_focal_loss(logits, wanted).sum() / wanted.sum().clamp(min=1),
        "dice": (1 - (2 * shared + 1) / (total + 1)).mean(),
    }


def quality_focal_loss(logit: Tensor, wanted: Tensor) -> Tensor:
    """Focal loss for soft targets (Li et al. 2020)."""
    entropy = functional.binary_cross_entropy_with_logits(logit, wanted, reduction="none")
    return entropy * (logit.sigmoid() - wanted).square()


def identity_loss(embedding: Tensor, identity: Tensor, picture: Tensor) -> Tensor:
    """A row should resemble its person in another picture more than it does anybody else."""
    embedding = functional.normalize(embedding, dim=1)
    same_person = identity[:, None] == identity
    elsewhere = same_person & (picture[:, None] != picture)
    paired = elsewhere.any(dim=1)
    likeness = embedding[paired] @ embedding.T / _IDENTITY_TEMPERATURE
    among_all = likeness.masked_fill((same_person & ~elsewhere)[paired], -torch.inf).logsumexp(1)
    among_own = likeness.masked_fill(~elsewhere[paired], -torch.inf).logsumexp(1)
    return (among_all - among_own).sum() / paired.sum().clamp(min=1)
