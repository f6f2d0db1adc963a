"""Prints a peer's frames per second. It runs in the peers' environment.

Usage: python peers.py yolo|faster-rcnn VIDEO
"""

import os
import sys
import time
from itertools import islice


def yolo_rate(video: str) -> float:
    os.environ["YOLO_OFFLINE"] = "1"
    from ultralytics import YOLO

    model = YOLO("yolo26n.yaml")
    results = model.track(video, stream=True, verbose=False, tracker="bytetrack.yaml", device="cpu")
    list(islice(results, 5))  # start-up
    start_s = time.perf_counter()
    return sum(1 for _ in islice(results, 360)) / (time.perf_counter() - start_s)


def faster_rcnn_rate(video: str) -> float:
    import cv2
    import torch
    from torchvision.models.detection import fasterrcnn_resnet50_fpn

    model = fasterrcnn_resnet50_fpn(weights=None, weights_backbone=None).eval()
    capture, ends_s = cv2.VideoCapture(video), []
    with torch.inference_mode():
        for _ in range(4):
            model([torch.from_numpy(capture.read()[1]).permute(2, 0, 1) / 255])
            ends_s.append(time.perf_counter())
    return 3 / (ends_s[-1] - ends_s[0])


if __name__ == "__main__":
    print({"yolo": yolo_rate, "faster-rcnn": faster_rcnn_rate}[sys.argv[1]](sys.argv[2]))
