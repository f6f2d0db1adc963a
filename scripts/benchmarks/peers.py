"""Prints a peer's frames per second. It runs in the peers' environment.

Usage: python peers.py yolo|yolo-openvino VIDEO
"""

import os
import sys
import time
from itertools import islice
from pathlib import Path


def yolo_rate(video: str, exported: bool) -> float:
    os.environ["YOLO_OFFLINE"] = os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
    from ultralytics import YOLO

    model, size = YOLO("yolo26n.yaml"), (384, 640)  # what it makes of 16:9 by default
    if exported:
        if not Path(folder := "yolo26n_openvino_model").exists():
            model.export(format="openvino", imgsz=size)
        model = YOLO(folder, task="detect")
    options = {"tracker": "bytetrack.yaml", "device": "cpu", "imgsz": size}
    results = model.track(video, stream=True, verbose=False, **options)
    list(islice(results, 5))  # start-up
    start_s = time.perf_counter()
    return sum(1 for _ in islice(results, 360)) / (time.perf_counter() - start_s)


if __name__ == "__main__":
    print(yolo_rate(sys.argv[2], exported=sys.argv[1] == "yolo-openvino"))
