"""Made-up boxes for the trackers."""

import numpy as np

from rinktrack.trackers import Detections


def people_at(*x_px, score=0.9, **fields):
    """Boxes of 40×100 pixels with these left edges."""
    xyxy_px = np.array([[x, 300, x + 40, 400] for x in x_px], float).reshape(-1, 4)
    extras = {name: np.array(value) for name, value in fields.items()}
    return Detections(xyxy_px, np.broadcast_to(score, len(x_px)).astype(float), **extras)
