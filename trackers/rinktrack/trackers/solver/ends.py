"""Where and how each node of the graph begins and ends. A node is a tracklet, or one detection."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rinktrack.core import boxes
from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.compiled import compiled
from rinktrack.trackers.looks import unit
from rinktrack.trackers.overlaps import crowding
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Bundle

END_TRAITS = 14
_MEMORIES_S = (0.07, 0.3)  # of the two lines that are fitted to each end


@dataclass(frozen=True, eq=False)
class Ends:
    """One end of each node. Places are a centre and a size, in the steady plane."""

    time_s: Floats  # (M,)
    place: Floats  # (M, 2, 4), by the quick line and by the slow one
    velocity: Floats  # (M, 2, 4)
    centre_px: Floats  # (M, 2), in the picture
    look: Floats  # (M, D), of unit length
    traits: Floats  # (M, END_TRAITS), scaled for the network

    def __getitem__(self, rows: Ints) -> Self:
        return type(self)(*(column.take(rows, axis=0) for column in vars(self).values()))


def heads_and_tails(nodes: Bundle, timeline: Timeline) -> tuple[Ends, Ends]:
    """A timeline whose size is (0, 0) leaves the distance to the picture's edges out."""
    detected = ~np.isnan(nodes.score)
    first = (np.cumsum(detected) - detected)[nodes.first]
    frame, xyxy_px, score = nodes.frame[detected], nodes.xyxy_px[detected], nodes.score[detected]
    last = np.r_[first[1:], len(frame)] - 1
    time_s, crowd = np.array(timeline.times_s(frame), float), crowding(frame, xyxy_px)
    series = np.column_stack([timeline.steady(frame, xyxy_px), boxes.centres(xyxy_px), score])
    series = np.ascontiguousarray(series, float)

    def describe(end: Ints, other_end: Ints, look: Floats, onwards: int) -> Ends:
        lines = [_fit_lines(time_s, series, end, other_end, memory_s) for memory_s in _MEMORIES_S]
        value, slope = np.stack(lines, axis=2)
        value[..., 2:4] = np.maximum(value[..., 2:4], series[end, None, 2:4] / 2)
        box_px = xyxy_px[end]
        width_px, height_px = boxes.sizes(box_px).T
        room_px = np.stack([box_px[:, :2], timeline.size - box_px[:, 2:]])
        room = room_px.min(axis=0).clip(0) / height_px[:, None]
        outwards = (2 * room_px.argmin(axis=0) - 1) * onwards * slope[:, 1, 4:6]
        traits = np.column_stack(
            [
                np.exp(-4 * room) * any(timeline.size),
                np.arcsinh(outwards / height_px[:, None]) * any(timeline.size),
                np.log(width_px / height_px) + 0.6,
                np.arcsinh(onwards * slope[:, 0, 2:4] / value[:, 0, 2:4]) / 2,
                2 * score[end] - 1,
                2 * value[:, 1, 6] - 1,
                2 * crowd.iou[end],
                2 * crowd.hidden[end],
                np.log1p(np.minimum(time_s[last] - time_s[first], 2) / 0.05) / 2,
                1 / (1 + last - first),
                np.log1p(np.minimum(nodes.kit.sum(axis=1) + np.linalg.norm(look, axis=1), 30)) / 2,
            ]
        )
        place, velocity = value[..., :4], slope[..., :4]
        return Ends(time_s[end], place, velocity, series[end, 4:6], unit(look), traits)

    return describe(first, last, nodes.first_look, -1), describe(last, first, nodes.last_look, 1)


@compiled
def _fit_lines(
    time_s: Floats, series: Floats, end: Ints, other_end: Ints, memory_s: float
) -> Floats:
    """Return the (2, M, columns) values and slopes at the ends, by fading least squares."""
    lines = np.zeros((2, len(end), series.shape[1]))
    for node in range(len(end)):
        step = 1 if other_end[node] >= end[node] else -1
        mass = moment = inertia = 0.0
        for row in range(end[node], other_end[node] + step, step):
            offset_s = time_s[row] - time_s[end[node]]
            if abs(offset_s) > 4 * memory_s:
                break
            weight = np.exp(-abs(offset_s) / memory_s)
            mass += weight
            moment += weight * offset_s
            inertia += weight * offset_s**2
            for column in range(series.shape[1]):
                lines[0, node, column] += weight * series[row, column]
                lines[1, node, column] += weight * offset_s * series[row, column]
        # The constant pulls the slope of a very short tracklet towards zero.
        spread = inertia - moment**2 / mass + 3e-4 * mass
        for column in range(series.shape[1]):
            mean = lines[0, node, column] / mass
            slope = (lines[1, node, column] - moment * mean) / spread
            lines[0, node, column], lines[1, node, column] = mean - slope * moment / mass, slope
    return lines
