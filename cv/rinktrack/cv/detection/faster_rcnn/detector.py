"""Running Faster R-CNN: its detections, and its second stage as a service for Tracktor."""

from collections.abc import Sequence
from functools import partial
from itertools import batched

import numpy as np
import torch

from rinktrack.core import boxes
from rinktrack.core.arrays import Floats, Image
from rinktrack.core.detections import Detections, Regressor
from rinktrack.cv.detection.faster_rcnn.network import FasterRcnn, Features
from rinktrack.cv.images import resize
from rinktrack.learning.gpu_memory import halving
from rinktrack.learning.precision import has_fast_bfloat16

_SAME_PERSON_IOU = 0.5


class FasterRcnnDetector:
    def __init__(
        self,
        network: FasterRcnn,
        input_size: tuple[int, int],
        min_score: float,
        knows_roles: bool = True,
    ) -> None:
        self._network, self._min_score, self._knows_roles = network, min_score, knows_roles
        self.input_size, self._device = input_size, str(next(network.parameters()).device)
        self.batch_size, self.workers = 1 if self._device == "cpu" else 8, 1

    def __call__(self, images: Sequence[Image]) -> list[Detections]:
        return [detections for detections, _ in self.look(images)]

    def look(self, images: Sequence[Image]) -> list[tuple[Detections, Regressor]]:
        """Return each picture's people, and a regressor that reuses the picture's features."""

        def attempt(size: int) -> list[tuple[Detections, Regressor]]:
            return [found for batch in batched(images, size) for found in self._look(batch)]

        results, self.batch_size = halving(attempt, self.batch_size)
        return results

    @torch.inference_mode()
    def _look(self, images: Sequence[Image]) -> list[tuple[Detections, Regressor]]:
        batch = torch.from_numpy(np.stack([resize(image, self.input_size) for image in images]))
        with torch.autocast(self._device[:4], torch.bfloat16, has_fast_bfloat16(self._device)):
            features, pictures = self._network.features(batch.to(self._device))
        proposals, _ = self._network.rpn(pictures, features)
        results: list[tuple[Detections, Regressor]] = []
        for index, image in enumerate(images):
            own = {name: level[index : index + 1] for name, level in features.items()}
            to_image = np.divide(image.shape[1::-1], self.input_size)
            regress = partial(self._regress, own, to_image)
            judged = regress(proposals[index].cpu().numpy() * np.tile(to_image, 2))
            results.append((self._one_box_each(judged), regress))
        return results

    @torch.inference_mode()
    def _regress(self, features: Features, to_image: Floats, xyxy_px: Floats) -> Detections:
        asked = torch.tensor(xyxy_px / np.tile(to_image, 2), dtype=torch.float32)
        verdicts = self._network.judge(features, self.input_size[::-1], asked.to(self._device))
        moved, score, role_odds = (tensor.cpu().double().numpy() for tensor in verdicts)
        found = Detections(
            boxes.clip(moved, self.input_size),
            score,
            role_odds=role_odds if self._knows_roles else None,
        )
        return found.scaled(*to_image)

    def _one_box_each(self, judged: Detections) -> Detections:
        judged = judged[(judged.score >= self._min_score) & judged.is_sound()]
        return judged[judged.strongest(_SAME_PERSON_IOU)]
