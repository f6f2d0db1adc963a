"""Our tracker for files: `online`, and then second thoughts with the whole scene in view.

Tracks are cut where they are in doubt, the neural solver links the pieces, brief or faint tracks
are dropped, and gaps are filled and the rest smoothed with the camera's motion taken out.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from rinktrack.core.settings import Settings, Share
from rinktrack.trackers.crowd import following_the_crowd
from rinktrack.trackers.doubts import are_opponents, doubtful_steps, with_kit_changes
from rinktrack.trackers.linking import LinkSettings, chained, link
from rinktrack.trackers.smoothing import fill_and_smooth
from rinktrack.trackers.solver.graph import TRACKLET_NEIGHBOURS, Reach, build_graph
from rinktrack.trackers.solver.settings import Chance
from rinktrack.trackers.solver.solving import Solver
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Bundle, History, Tracklet

# The longest gap and the least chance of each early round. Sure links go first, so that the rest
# are judged on longer tracklets.
_SURE_ROUNDS = ((0.25, 0.95), (0.6, 0.9), (0.6, 0.6))


class OfflineSettings(Settings):
    learned: bool = True  # off: `link`'s formula takes the place of the solver
    cut_at_gaps_s: PositiveFloat = 0.06  # linking judges such gaps better, as it sees both sides
    cut_at_overlap: Share = 0.4  # the IoU of two people
    cut_at_kit_change: PositiveFloat = 0.12  # cosine distance
    min_link_chance: Chance = 0.4
    link: LinkSettings = LinkSettings()
    max_gap_s: NonNegativeFloat = 1.35  # after 40 frames at 30 a second, Vats et al. count an exit
    min_duration_s: NonNegativeFloat = 0.3
    min_mean_score: Share = 0.48
    smoothing_s: NonNegativeFloat = 0.055


def cut_where_in_doubt(history: History, settings: OfflineSettings) -> list[Tracklet]:
    """Cut tracks at gaps, overlaps and changes of kit, keeping the detector's own boxes."""
    if not len(history.frame):
        return []
    detected = history.weight[:, None] > 0
    raw = replace(history, xyxy_px=np.where(detected, history.seen.xyxy_px, history.xyxy_px))
    starts = doubtful_steps(raw, settings.cut_at_gaps_s, settings.cut_at_overlap)
    return raw.tracklets(with_kit_changes(raw, starts, settings.cut_at_kit_change))


def finish_scene(
    tracklets: Sequence[Tracklet],
    timeline: Timeline,
    settings: OfflineSettings,
    solver: Solver | None,
) -> list[Tracklet]:
    """Without a solver, links go by the formula."""
    if solver is None:
        tracks = link(tracklets, timeline, settings.link, min(0.5, settings.max_gap_s))
        tracks = [track for track in tracks if _lasts(track, timeline, settings.min_duration_s / 3)]
        tracks = link(tracks, timeline, settings.link, settings.max_gap_s)
    else:
        tracks = list(tracklets)
        timeline = following_the_crowd(timeline, Bundle.of(tracks)) if tracks else timeline
        for gap_s, chance in _SURE_ROUNDS:
            chance = max(chance, settings.min_link_chance)
            tracks = _solve(tracks, timeline, solver, min(gap_s, settings.max_gap_s), chance)
        tracks = [track for track in tracks if _lasts(track, timeline, settings.min_duration_s / 3)]
        tracks = _solve(tracks, timeline, solver, settings.max_gap_s, settings.min_link_chance)
    return [
        fill_and_smooth(track, timeline, settings.smoothing_s)
        for track in tracks
        if _lasts(track, timeline, settings.min_duration_s)
        and np.nanmean(track.score) >= settings.min_mean_score
    ]


def _solve(
    tracklets: list[Tracklet], timeline: Timeline, solver: Solver, gap_s: float, min_chance: float
) -> list[Tracklet]:
    if not tracklets:
        return []
    nodes = Bundle.of(tracklets)
    graph = build_graph(nodes, timeline, Reach(gap_s, TRACKLET_NEIGHBOURS))
    earlier, later = solver.links(graph, min_chance)
    possible = ~are_opponents(nodes.kit[earlier], nodes.kit[later])
    return chained(tracklets, earlier[possible], later[possible])


def _lasts(tracklet: Tracklet, timeline: Timeline, duration_s: float) -> bool:
    """Whether it is seen for this long, or for half of a scene that is too short for that."""
    share = len(tracklet.frame) / len(timeline.time_s)
    return share >= 0.5 or share * (timeline.time_s[-1] - timeline.time_s[0]) >= duration_s
