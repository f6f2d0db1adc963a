"""Box geometry. A box is x1, y1, x2, y2 in the last axis unless its name says otherwise."""

import numpy as np

from rinktrack.core.arrays import Bools, Floats


def sizes(xyxy: Floats) -> Floats:
    return xyxy[..., 2:] - xyxy[..., :2]


def centres(xyxy: Floats) -> Floats:
    return (xyxy[..., :2] + xyxy[..., 2:]) / 2


def areas(xyxy: Floats) -> Floats:
    return (xyxy[..., 2] - xyxy[..., 0]) * (xyxy[..., 3] - xyxy[..., 1])


def to_centre_size(xyxy: Floats) -> Floats:
    return np.concatenate([centres(xyxy), sizes(xyxy)], axis=-1)


def from_centre_size(cxcywh: Floats) -> Floats:
    centre, half = cxcywh[..., :2], cxcywh[..., 2:] / 2
    return np.concatenate([centre - half, centre + half], axis=-1)


def clip(xyxy: Floats, size: tuple[int, int]) -> Floats:
    """Cut boxes to a picture of this width and height."""
    return np.clip(xyxy, 0, np.array(size * 2, xyxy.dtype))


def shared_areas(a: Floats, b: Floats) -> Floats:
    """Return the area that boxes have in common. The leading axes broadcast."""
    width = np.minimum(a[..., 2], b[..., 2]) - np.maximum(a[..., 0], b[..., 0])
    height = np.minimum(a[..., 3], b[..., 3]) - np.maximum(a[..., 1], b[..., 1])
    return np.maximum(width, 0) * np.maximum(height, 0)


def iou(a: Floats, b: Floats) -> Floats:
    """Return intersection over union, 0 for empty boxes. The leading axes broadcast."""
    shared = shared_areas(a, b)
    return shared / np.maximum(areas(a) + areas(b) - shared, 1e-12)


def iou_matrix(a: Floats, b: Floats) -> Floats:
    """Return the (N, M) intersection over union of (N, 4) and (M, 4) boxes."""
    return iou(a[:, None], b[None])


def clear_shares(xyxy: Floats, blocks: Bools | bool = True) -> Floats:
    """Return the share of each of (N, 4) boxes that its worst neighbour among `blocks` leaves."""
    shared = shared_areas(xyxy[:, None], xyxy[None]) * blocks
    np.fill_diagonal(shared, 0)
    return 1 - shared.max(axis=1, initial=0) / np.maximum(areas(xyxy), 1e-12)
