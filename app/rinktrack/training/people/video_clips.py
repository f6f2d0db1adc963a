"""Training pictures from a labelled video: pairs of frames, which show people in two poses."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import cv2
import numpy as np

from rinktrack.core.arrays import Image
from rinktrack.core.errors import InputError
from rinktrack.training.labelled_videos import LabelledVideo
from rinktrack.training.pictures import Clip, People, Picture, Still, people_from_rows


def video_clips(
    video: LabelledVideo, every_s: float, size_for: Callable[[float], tuple[int, int]]
) -> list[Clip]:
    """Decode the video once, and keep the chosen frames as JPEG."""
    source = video.source
    if source is None or not source.has_pictures:
        raise InputError(f"{video.path}: has no pictures; give its video with --video")
    by_frame, size = video.boxes.partition_by("frame", as_dict=True), size_for(source.aspect)
    stills: list[Still] = []
    taken_s, last = -np.inf, 0
    for frame in source.frames():
        last = frame.number
        if (last,) in by_frame and frame.time_s - taken_s >= every_s - 1e-3:
            taken_s = frame.time_s
            people = people_from_rows(by_frame[last,], source.size, size)
            stills.append(partial(_unpack, cv2.imencode(".jpg", frame.image(size))[1], people))
    # Containers often announce one frame more than they hold, and labels follow them.
    if (labelled := max(by_frame)[0]) > last + 1:
        raise InputError(
            f"{video.path}: goes on to frame {labelled}, but {source.path} ends at {last}"
        )
    return list(pairwise(stills)) or [(still,) for still in stills]


def _unpack(jpeg: Image, people: People) -> Picture:
    return Picture(np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), people)
